"""Where, within one line, one thing ends and the next begins."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kade.language import word_classes as classes
from kade.language.loose import corrections, forms, framing
from kade.language.loose.destinations import ADD_IT
from kade.language.patterns import fits, leading
from kade.language.times.grammar import phrase_of
from kade.language.times.time_spans import spans
from kade.language.words import Words, starts_sentence, vocabulary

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
_REPORTING_A_DOSE = "[i | ive] [just | already] ((took | taken) (it | them | my) | had (it | my (meds | pills)))"
_OPENING_VERBS = classes.VERBS | vocabulary("skip pause snooze mark note show did took")
_LOOKS_AHEAD = 12
_MOST_WORDS = 130
"""A part that runs on for longer has the whole message kept as it is, so its end is not looked for."""


def parts_of(words: Words, *, commas: bool) -> Iterator[Words]:
    """With `commas`, every comma parts two things."""
    inside_a_time = {at for span in spans(words) for at in range(span.start + 1, span.end)}
    start = 0
    for at in range(1, len(words)):
        if at - start > _MOST_WORDS:
            break
        if at in inside_a_time or (words[at].literal and words[at - 1].literal):
            continue
        left, right = words[start:at], words[at : at + _LOOKS_AHEAD]
        if corrections.opens(left, right) or _parts_here(left, right, commas):
            yield left
            start = at
    if words:
        yield words[start:]


def is_a_list_of_errands(words: Words) -> bool:
    """As "call Jo, oil change, pay rent" is, where "buy milk, eggs and bread" is one errand."""
    starts = [at for at, word in enumerate(words) if not at or ", " in word.before]
    hearts = [framing.without_lead_in(words[at:end]) for at, end in pairwise([*starts, len(words)])]
    errands = sum(len(heart) > 1 and heart[0].key in classes.VERBS for heart in hearts)
    if len(starts) < 3 or max(map(len, hearts)) > 6:
        return False
    return errands > 1 or (errands == 1 and all(len(heart) == 1 for heart in hearts[:2]))


def _parts_here(left: Words, right: Words, commas: bool) -> bool:
    if _must_go_on(left, right):
        return False
    if _is_marked(left, right, commas) or _follows_a_dose(left, right):
        return True
    if leading(_BUYING, framing.without_lead_in(left)) and _names_goods(right[1:]):
        return False
    join = leading(_JOINS, right) or int(right[0].key == "so" and framing.is_owed(right[1:]))
    if join or ", " in right[0].before:
        return _parts_at_a_join(left, right, join)
    return bool(leading(_NEW_THOUGHT, right)) and left[-1].key not in _LEADS_ON and not _sets_the_scene(left)


def _is_marked(left: Words, right: Words, commas: bool) -> bool:
    """By punctuation alone."""
    gap = right[0].before
    is_a_sign = gap in (" + ", " / ") and right[0].key in classes.VERBS
    return starts_sentence(left[-1], right[0]) or (commas and ", " in gap) or is_a_sign


def _parts_at_a_join(left: Words, right: Words, join: int) -> bool:
    """At a comma, or at the `join` words, such as "and also", that open `right`."""
    rest = framing.without_fillers(right)
    if _sets_the_scene(left) or not rest:
        return False
    emphatic = any(word.key in _STRONG_JOINS for word in right[:join]) and (join > 1 or "," in right[0].before)
    return emphatic or _starts_a_clause(rest) or _has_its_own_time(left, rest)


def _must_go_on(left: Words, right: Words) -> bool:
    """Whether they belong together, whatever punctuation stands between them."""
    if not framing.without_lead_in(corrections.content_of(left)):
        return True
    is_its_subject = len(left) == 1 and leading("is | was", right)  # "Tulip42! is the password".
    is_a_price = right[0].before.endswith(("$", "£", "€"))
    return bool(is_its_subject) or is_a_price or _belongs_to_the_last(right) or _is_cut_in_two(left, right)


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
        f"[it] takes | [it] (should | will) take | its due | due | do it"
        f" | {framing.PUT_OFF} | {ADD_IT} | another [1] [set] (for | at) | 1 for",
        words,
    )
    gives_hours = (
        leading("(they | it) (open | opens | close | closes | shut | shuts)", words) and ", " in right[0].before
    )
    return bool(only_a_time or early or goes_on or gives_hours or (words and framing.only_asks_to_be_reminded(words)))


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
    if _speaks_for_itself(piece):
        return True
    if first in classes.QUESTION_WORDS and not leading("(when | where | what | how | why | who) (i | to | we)", piece):
        return first not in ("which", "who") and len(piece) > 1
    if leading("left (side | hand | of)", piece):
        return False
    if first in _OPENING_VERBS or classes.is_past(first):
        return len(piece) > 1 and not any(word.key in _OBJECTS for word in piece[1:3] if first != "took")
    return bool(piece[2:] and forms.is_a_command(piece)) or _has_a_subject(piece)


def _speaks_for_itself(piece: Words) -> bool:
    """It is a request, something in the first person, or a feeling."""
    is_a_feeling = len(piece) < 4 and any(word.key in classes.FEELINGS for word in piece[:2])
    opens_as_one = leading("i | im | ive | were | theres | top up", piece)
    return bool(opens_as_one) or is_a_feeling or framing.is_owed(piece) or framing.is_a_request(piece)


def _has_a_subject(piece: Words) -> bool:
    """As "the car needs oil" has, and "say what they are" has not."""
    if piece[0].key in _NOT_A_SUBJECT or any(word.key in classes.QUESTION_WORDS for word in piece[:3]):
        return False
    return any(word.key in _STATING for word in piece[1:5])


def _has_its_own_time(left: Words, right: Words) -> bool:
    """As in "dentist Tuesday at 2, haircut Friday", and "rang the vet, they can do 3pm"."""
    piece = _first_piece(right)
    named = piece[: next((span.start for span in spans(piece)), 0)]
    if not named or fits("[it] [is] due | by | before | not | until", named):
        return False
    return bool(spans(left) or (leading("they | he | she | its", named) and forms.form_of(left) is forms.Form.PAST))
