"""Cuts a brain dump, typed or spoken, into the separate things that it says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from kade.language import word_classes as classes
from kade.language.days import DAY_FIELDS
from kade.language.grammar import phrase_of
from kade.language.loose import corrections, forms, framing
from kade.language.loose.destinations import ADD_IT
from kade.language.patterns import fits, leading
from kade.language.time_spans import spans
from kade.language.words import Words, bare, spelled, split, starts_sentence, vocabulary

_BULLET = re.compile(r"\s*(?:[-*•·–—◦▪☐]\s*|\d{1,2}[.)]\s+)?(?:\[(?P<tick>[ xX]?)\]\s*)?")
_INLINE_NUMBER = re.compile(r"(?:^|\s)\d[.)]\s")
_BEFORE_A_HEADING = re.compile(r"(?<=[a-z]{3}[.!]) (?=(?:[a-z]+ ){0,2}[a-z]+: [^.]*, )", re.IGNORECASE)
_ANNOUNCING = vocabulary("""
    a all are big brain braindump couple do done dump errands few for get got have here heres i is list mind my need of
    ok on plan quick random so some stuff the these things this to todo todos up keep forgetting forget dont gotta
    should still must left remember add please righto we
""")
"""A heading of only these words, and perhaps a day, says nothing but that a list follows."""
_KEEPING_WHOLE = "(note | notes | idea | ideas | thought | quote | fyi | recipe | address | password | [my] routine)"
_JOINS = "[and | but] [oh] [yeah] (also | plus | then | oh and | and) [also | then | oh] | and oh | oh yeah | oh | but"
_STRONG_JOINS = vocabulary("also plus oh")
_NEW_THOUGHT = """
    (i | we | ive) [also | still | really] ((need | have | got) to | gotta | should | must) | remind me | dont forget
    | gonna | (whats | what is) on | need to
"""
_LEADS_ON = vocabulary("""
    that because so if when since think what where how why which who said says me and but know unless until before
    after like to can could you please im do did ill not mean something thing things stuff everything all today
    i we really still also just probably definitely dont no gonna will might may they you he she would now guess
""")
_OBJECTS = vocabulary("it them him her one")
_STATING = vocabulary("needs need wants is are has have was asked got due")
_NOT_A_SUBJECT = vocabulary("it its that thats they he she which who if when because so not no")
_BUYING = "buy | get | grab | order | pick up"
BY_THEN = "(before | by) [then | that] | beforehand"
_OF_WHOLE_DAYS = DAY_FIELDS | {"recurs", "unit", "every"}
_REPORTING_A_DOSE = "[i | ive] [just | already] ((took | taken) (it | them | my) | had (it | my (meds | pills)))"
_LOOKS_AHEAD = 12


@dataclass(frozen=True)
class Clause:
    text: str
    day: str = ""
    """A day that was said once for several things, as in "tomorrow: this, that"."""
    heading: str = ""
    """Any other words that it was listed under."""
    background: str = ""
    """What was said just before it, and explains its "it" or "then"."""
    follows_from: bool = False
    """It is what the clause before it calls for: "the bulb has gone, so I need to get one"."""
    listed: bool = False
    """It is a line or an item of a list, where even a bare noun is a thing to do."""
    ticked: bool = False
    idle: bool = False
    """It comes to nothing, as "hmm" and "buy milk, no, scratch that" do."""

    def in_context(self, title: str) -> str:
        """The title, with the words that it would be a riddle without."""
        context = self.heading or self.background
        return f"{title} ({context})" if context else title


def clauses_of(text: str) -> list[Clause]:
    lines = [line for line in _lines(text) if split(line)]
    found: list[Clause] = []
    under = Clause("", listed=len(lines) > 1)
    for line in lines:
        bullet = _BULLET.match(line)
        assert bullet
        words = split(line[bullet.end() :])
        if (bullet["tick"] or "").lower() == "x":
            found.append(Clause(spelled(words), ticked=True))
        elif leading(_KEEPING_WHOLE, words) and _heading_size(words):
            if not bullet[0].strip():  # It takes the lines below it too, unless it is one item of a list.
                return [*found, Clause("\n".join(lines[lines.index(line) :]).strip())]
            found.append(Clause(line[bullet.end() :].strip()))
        else:
            under, words = _under_heading(words, under, first_of_many=line is lines[0] and under.listed)
            found += _clauses(words, under, commas=under.listed and len(lines) == 1)
    return found or [Clause(text, idle=True)] * bool(lines or not text.strip("?!.… "))


def _lines(text: str) -> list[str]:
    numbered = len(_INLINE_NUMBER.findall(text)) > 1 and "\n" not in text
    return _INLINE_NUMBER.split(text) if numbered else _BEFORE_A_HEADING.sub("\n", text).splitlines()


def _heading_size(words: Words) -> int:
    return next((at + 1 for at in range(len(words[:8])) if _ends_a_heading(words, at)), 0)


def _ends_a_heading(words: Words, at: int) -> bool:
    """A colon does, but for that of "1:1", and so does the dash of "things to do - ..."."""
    gap = words[at].after
    if gap.startswith(":"):
        return gap[1:2].isspace() or not words[at + 1 :]
    return gap in (" - ", " – ", " — ") and all(word.key in _ANNOUNCING for word in words[: at + 1])


def _under_heading(words: Words, under: Clause, *, first_of_many: bool) -> tuple[Clause, Words]:
    """What a heading such as "things for tomorrow:" says of the items after it, and the words that follow it."""
    marked = _heading_size(words)
    size = marked or len(words) * first_of_many
    heading, rest = words[:size], words[size:]
    day = next((span for span in spans(heading) if span.phrase.said <= DAY_FIELDS | {"daypart"}), None)
    other = framing.without(heading, day.start, day.end) if day else heading
    announces = all(word.key in _ANNOUNCING or word.is_number for word in other)
    lists_things = not rest or sum("," in word.before or ";" in word.before for word in rest[1:]) > 0
    if not size or not (announces or (marked and lists_things)):
        return under, words
    said_day = bare(heading[day.start : day.end]) if day else ""
    return Clause(
        "", said_day, "" if announces else bare(framing.without_ending("stuff | things", other)), listed=True
    ), rest


def _clauses(words: Words, under: Clause, *, commas: bool) -> Iterator[Clause]:
    day = under.day
    if _is_a_list_of_errands(words):
        under, commas = replace(under, listed=True), True
    for part in corrections.applied([*_parts(words, commas=commas)]):
        heart = framing.without_fillers(part)
        if not heart:
            continue
        own = [span for span in spans(heart) if span.phrase.said & DAY_FIELDS or span.phrase.ahead]
        if own and own[0].start == 0:
            day = day_in(heart[: own[0].end])
        if not (own and own[0].end - own[0].start == len(heart) and heart != words):
            opens_the_message = part[0] == words[0] and not leading("first", part)
            text = _text(part if opens_the_message else heart)
            yield replace(under, text=text, day="" if own else day, follows_from=_follows_from(part))


def _follows_from(part: Words) -> bool:
    is_curt = ", " in part[0].before and leading("need | gotta | should | must | better | have to", part)
    return bool(is_curt) or (bool(leading("so", part)) and framing.is_owed(part[1:]))


def _text(words: Words) -> str:
    return spelled(words) + ("?" if "?" in words[-1].after and not spelled(words).endswith("?") else "")


def day_in(words: Words) -> str:
    """The "tomorrow" of "tomorrow at 9", or the "every Sunday" of "every Sunday at 9"."""
    runs = (words[start:end] for start, last, _ in spans(words) for end in range(last, start, -1))
    return next((bare(run) for run in runs if (phrase := phrase_of(run)) and phrase.said <= _OF_WHOLE_DAYS), "")


def is_due_by_then(words: Words) -> bool:
    return framing.without_ending(BY_THEN, words) != words and not leading(
        "(stop | swing | drop | come) by", words[-2:]
    )


def _parts(words: Words, *, commas: bool) -> Iterator[Words]:
    """With `commas`, every comma parts two things."""
    inside_a_time = {at for span in spans(words) for at in range(span.start + 1, span.end)}
    start = 0
    for at in range(1, len(words)):
        if at in inside_a_time or (words[at].literal and words[at - 1].literal):
            continue
        left, right = words[start:at], words[at : at + _LOOKS_AHEAD]
        if corrections.opens(left, right) or _parts_here(left, right, commas):
            yield left
            start = at
    if words:
        yield words[start:]


def _is_a_list_of_errands(words: Words) -> bool:
    """As "call Jo, oil change, pay rent" is, where "buy milk, eggs and bread" is one errand."""
    starts = [at for at, word in enumerate(words) if not at or ", " in word.before]
    hearts = [framing.without_lead_in(words[at:end]) for at, end in pairwise([*starts, len(words)])]
    errands = sum(len(heart) > 1 and heart[0].key in classes.VERBS for heart in hearts)
    if len(starts) < 3 or max(map(len, hearts)) > 6:
        return False
    return errands > 1 or (errands == 1 and all(len(heart) == 1 for heart in hearts[:2]))


def _parts_here(left: Words, right: Words, commas: bool) -> bool:
    if not framing.without_lead_in(corrections.content_of(left)) or _belongs_to_the_last(right):
        return False
    if len(left) == 1 and leading("is | was", right):
        return False  # "Tulip42! is the password".
    if _is_cut_in_two(left, right):
        return False
    if starts_sentence(left[-1], right[0]) or (commas and ", " in right[0].before):
        return True
    if _follows_a_dose(left, right):
        return True
    if right[0].before in (" + ", " / ") and right[0].key in classes.VERBS:
        return True
    if leading(_BUYING, framing.without_lead_in(left)) and _names_goods(right[1:]):
        return False
    join = leading(_JOINS, right) or int(right[0].key == "so" and framing.is_owed(right[1:]))
    if not join and ", " not in right[0].before:
        return bool(leading(_NEW_THOUGHT, right)) and left[-1].key not in _LEADS_ON and not _sets_the_scene(left)
    rest = framing.without_fillers(right)
    if _sets_the_scene(left) or not rest:
        return False
    emphatic = any(word.key in _STRONG_JOINS for word in right[:join]) and (join > 1 or "," in right[0].before)
    tells_what_came_of_it = (
        forms.form_of(left) is forms.Form.PAST and leading("they | he | she | its", rest) and spans(rest)
    )
    return emphatic or bool(tells_what_came_of_it) or _starts_a_clause(rest) or _each_has_its_time(left, rest)


def _follows_a_dose(left: Words, right: Words) -> bool:
    """Whatever comes after "took it," is another matter, unless it says when or how."""
    left = framing.without_fillers(left)
    if leading("need to | gotta", right):
        return bool(left[1:] and leading("[i] took", left)) and left[-1].key not in _LEADS_ON | {"i"}
    goes_on = leading("at | around | about | like | but | only | with | for", right) or not right[1:]
    return ", " in right[0].before and bool(leading(_REPORTING_A_DOSE, left)) and not goes_on


def _is_cut_in_two(left: Words, right: Words) -> bool:
    """As dictation leaves "Need to call. The bank. About the card." where the speaker paused."""
    if not right[0].before.startswith(". "):
        return False
    heart = framing.without_lead_in(left)
    lacks_an_object = len(heart) == 1 and heart[0].key in classes.VERBS and leading("the | my | a", right)
    goes_on = lacks_an_object or leading("about | with | for (the | my)", right)
    return bool(goes_on) and forms.form_of(_first_piece(right)) is forms.Form.PHRASE


def _names_goods(words: Words) -> bool:
    """In "get soap and floss at CVS", "floss" is no verb."""
    return bool(words) and words[0].key in classes.VERBS and bool(leading("at | from", words[1:]))


def _belongs_to_the_last(right: Words) -> bool:
    """As "remind me the day before" and "it takes 20 minutes to get there" do."""
    words = framing.without_closing(framing.without_fillers(_first_piece(right)))
    times = spans(words[2:])
    only_a_time = leading("remind me", words) and times and (times[0].start, times[0].end) == (0, len(words) - 2)
    early = leading("remind me", words) and words[-1].key in ("before", "ahead", "earlier", "beforehand")
    goes_on = leading(
        f"[it] takes | [it] (should | will) take | its due | due | {ADD_IT} | another [1] [set] (for | at) | 1 for",
        words,
    )
    return bool(only_a_time or early or goes_on) or (bool(words) and framing.only_asks_to_be_reminded(words))


def _first_piece(words: Words) -> Words:
    ends = (at for at in range(2, len(words)) if re.search(r"[,.;!?] ", words[at].before) or words[at].key == "and")
    return words[: next(ends, len(words))]


def _sets_the_scene(left: Words) -> bool:
    """Whether it is only a time, a condition or a place for what follows: "after lunch, call Jo"."""
    words = framing.after_the_request(left)
    is_a_place = leading("at", words) and len(words) > 3
    return (forms.sets_the_scene(words) and not is_a_place) or phrase_of(words) is not None


def _starts_a_clause(words: Words) -> bool:
    piece = _first_piece(words)
    first = piece[0].key
    if framing.is_owed(piece) or framing.is_a_request(piece) or leading("i | im | ive | were | theres | top up", piece):
        return True
    if any(word.key in classes.FEELINGS for word in piece[:2]) and len(piece) < 4:
        return True
    if first in classes.QUESTION_WORDS and not leading("(when | where | what | how | why | who) (i | to | we)", piece):
        return first not in ("which", "who") and len(piece) > 1
    if leading("left (side | hand | of)", piece):
        return False
    if first in classes.VERBS | {"skip", "pause", "snooze", "mark", "note", "show", "did", "took"} or classes.is_past(
        first
    ):
        return len(piece) > 1 and not any(word.key in _OBJECTS for word in piece[1:3] if first != "took")
    if any(word.key in classes.QUESTION_WORDS for word in piece[:3]):
        return False  # "And say what they are".
    return first not in _NOT_A_SUBJECT and any(word.key in _STATING for word in piece[1:5])


def _each_has_its_time(left: Words, right: Words) -> bool:
    """As in "dentist Tuesday at 2, haircut Friday"."""
    piece = _first_piece(right)
    times = spans(piece)
    named = (
        times and times[0].start > 0 and not fits("[it] [is] due | by | before | not | until", piece[: times[0].start])
    )
    return bool(named and spans(left))
