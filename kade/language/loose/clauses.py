"""Cuts a brain dump, typed or spoken, into the separate things that it says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from kade.language.loose import boundaries, corrections, framing
from kade.language.patterns import fits, leading
from kade.language.times.days import DAY_FIELDS
from kade.language.times.grammar import phrase_of
from kade.language.times.time_spans import Span, spans
from kade.language.words import Words, bare, spelled, split, vocabulary

_BULLET = re.compile(r"\s*(?:[-*•·–—◦▪☐]\s*|\d{1,2}[.)]\s+)?(?:\[(?P<tick>[ xX]?)\]\s*)?")
_INLINE_NUMBER = re.compile(r"(?:^|\s)\d[.)]\s")
_BEFORE_A_HEADING = re.compile(r"(?<=[a-z]{3}[.!]) (?=(?:[a-z]+ ){0,2}[a-z]+: [^.]*, )", re.IGNORECASE)
_ANNOUNCING = vocabulary("""
    a all are big brain braindump couple do done dump errands few for get got have here heres i is list mind my need of
    ok on plan quick random so some stuff the these things this to todo todos up keep forgetting forget dont gotta
    should still must left remember add please righto we jobs chores
""")
"""A heading of only these words, and perhaps a day, says nothing but that a list follows."""
_THINGS = "things | stuff | jobs"
_KEEPING_WHOLE = "(note | notes | idea | ideas | thought | quote | fyi | recipe | address | password | [my] routine)"
_OF_WHOLE_DAYS = DAY_FIELDS | {"recurs", "unit", "every"}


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
    runs_on: bool = False
    """Only a comma parts it from the clause before."""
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
    is_idle = not found and (lines or not text.strip("?!.… "))
    return [Clause(text, idle=True)] if is_idle else found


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
    announces = all(word.key in _ANNOUNCING for word in words[: at + 1]) or leading(_THINGS, words)
    return gap in (" - ", " – ", " — ") and bool(announces)


def _under_heading(words: Words, under: Clause, *, first_of_many: bool) -> tuple[Clause, Words]:
    """What a heading such as "things for tomorrow:" says of the items after it, and the words that follow it."""
    marked = _heading_size(words)
    size = marked or len(words) * first_of_many
    heading, rest = words[:size], words[size:]
    opening = [Span(0, 1, phrase)] if (phrase := phrase_of(heading[:1])) else []  # The "sat" of "sat jobs:".
    day = next((span for span in [*spans(heading), *opening] if span.phrase.said <= DAY_FIELDS | {"daypart"}), None)
    other = framing.without(heading, day.start, day.end) if day else heading
    announces = all(word.key in _ANNOUNCING or word.is_number for word in other)
    lists_things = not rest or sum("," in word.before or ";" in word.before for word in rest[1:]) > 0
    if not size or not (announces or (marked and lists_things)):
        return under, words
    said_day = bare(heading[day.start : day.end]) if day else ""
    topic = "" if announces else bare(_topic(other))
    return Clause("", said_day, topic, listed=True), rest


def _topic(heading: Words) -> Words:
    """The "house" of "things for the house" and of "house stuff"."""
    return framing.without_ending(_THINGS, heading[leading(f"({_THINGS}) for [the]", heading) :])


def _clauses(words: Words, under: Clause, *, commas: bool) -> Iterator[Clause]:
    words, shared = _without_a_day_for_all(words)
    day = shared or under.day
    if boundaries.is_a_list_of_errands(words):
        under, commas = replace(under, listed=True), True
    for part in corrections.applied([*boundaries.parts_of(words, commas=commas)]):
        heart = framing.without_fillers(part)
        if not heart:
            continue
        own = [span for span in spans(heart) if span.phrase.said & DAY_FIELDS or span.phrase.ahead]
        if own and own[0].start == 0:
            day = day_in(heart[: own[0].end])
        if not (own and own[0].end - own[0].start == len(heart) and heart != words):
            opens_the_message = part[0] == words[0] and not leading("first", part)
            text = _text(part if opens_the_message else heart)
            yield replace(
                under,
                text=text,
                day="" if own else day,
                follows_from=_follows_from(part),
                runs_on=part[0].before == ", ",
            )


def _without_a_day_for_all(words: Words) -> tuple[Words, str]:
    """The words less a closing "all by Monday", and that day."""
    for span in spans(words)[-1:]:
        for start in range(max(1, span.start - 3), span.start):
            if span.end == len(words) and fits("(all | both) [due] [by | before | for]", words[start : span.start]):
                return words[:start], day_in(words[span.start :])
    return words, ""


def _follows_from(part: Words) -> bool:
    is_curt = part[0].before in (", ", " ") and leading("need | gotta | should | must | better | have to", part)
    return bool(is_curt) or (bool(leading("so", part)) and framing.is_owed(part[1:]))


def _text(words: Words) -> str:
    text = spelled(words).removesuffix(" /")
    return text + "?" * ("?" in words[-1].after and not text.endswith("?"))


def day_in(words: Words) -> str:
    """The "tomorrow" of "tomorrow at 9", or the "every Sunday" of "every Sunday at 9"."""
    bounds = (pair for span in spans(words) for pair in combinations(range(span.start, span.end + 1), 2))
    runs = sorted((words[start:end] for start, end in bounds), key=len, reverse=True)
    return next((bare(run) for run in runs if (phrase := phrase_of(run)) and phrase.said <= _OF_WHOLE_DAYS), "")
