"""Finds the time phrases inside a sentence, and tells those that say when from those that only describe."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from kade.language.grammar import duration_of, phrase_of, phrases_from
from kade.language.guards import has_time
from kade.language.patterns import leading
from kade.language.phrase import DAYPARTS, Phrase
from kade.language.places import zone_of
from kade.language.words import Word, Words, bare, is_set_off, vocabulary
from kade.models.recurrence import Unit

_VERBS = vocabulary("is are was were be its starts begins ends opens closes expires due")
_DETERMINERS = vocabulary("the my a our your his her their")
_DESCRIBING = _VERBS | _DETERMINERS | vocabulary("for")
_QUALIFYING = vocabulary("and or not but until before after than since between from past every some")
_BINDING = vocabulary("to of about around next last this that her early late at")
_OPENING = vocabulary("at on in tomorrow today tonight every")
_HABITUAL = vocabulary("hourly daily nightly weekly biweekly monthly quarterly annual")
_PLACING = vocabulary("before after during near by")
_CONTINUING = vocabulary("to about for with at in on that so and re regarding because from")


class Role(Enum):
    WHEN = auto()  # Call mom *at 5*.
    DEADLINE = auto()  # Pay rent by *Friday*.
    DETAIL = auto()  # The party is *at 8*; my *3pm* call; *tomorrow's* game.


class Mention(NamedTuple):
    start: int
    end: int
    phrase: Phrase
    role: Role


def owner_of(words: Words) -> Phrase | None:
    """The day in "tomorrow's" or "last night's"."""
    key = words[-1].key.removesuffix("s").removesuffix("'")
    return phrase_of((*words[:-1], Word(key, ""))) if key != words[-1].key else None


def mentions(words: Words, setting: bool) -> Iterator[Mention]:
    """With `setting` ("set a reminder"), "for 5pm" says when."""
    at = 0
    while at < len(words):
        found = _mention(words, at, setting)
        if found:
            yield found
        at = found.end if found else at + 1


def _mention(words: Words, at: int, setting: bool) -> Mention | None:
    word, previous = words[at], words[at - 1].key if at else "the"
    if word.key.endswith("'s") and (owner := owner_of((word,))):
        return None if previous in ("next", "last", "every") else Mention(at, at + 1, owner, Role.DETAIL)
    if word.key in DAYPARTS or (at and word.before in ("", "-", "/")):
        return None
    if at and is_set_off(word):
        return _saying_when(words, at, setting)
    if word.key in ("start", "starts") or (
        previous in _DETERMINERS and word.key in _HABITUAL and words[at + 1 :] and at
    ):
        return None  # "Start dinner at 5", "my daily walk".
    if previous in _QUALIFYING:
        return None
    # In "call her at 5" and "stop by at 5", the word before the time binds nothing.
    if previous not in _VERBS and at and word.key == "at":
        return _saying_when(words, at, setting)
    if previous in ("her", "this", "that", "early") and word.key in _OPENING:
        return _saying_when(words, at, setting)
    if previous in _DESCRIBING or previous == "by" or (previous in ("to", "about") and word.key.isalpha()):
        return _describing(words, at, Role.DEADLINE if previous == "by" else Role.DETAIL)
    return None if previous in _BINDING else _saying_when(words, at, setting)


def _describing(words: Words, at: int, role: Role) -> Mention | None:
    for end, phrase in phrases_from(words, at):
        dated = phrase.said - {"daypart", "month_day"} or end == len(words)
        unfinished = end < len(words) and (not words[end].before or words[end].key in ("or", "am", "pm"))
        if dated and not (phrase.loose or unfinished or _in_a_zone(words, end)) and has_time(words[at:end]):
            return Mention(at, end, phrase, role)
    return None


def _saying_when(words: Words, at: int, setting: bool) -> Mention | None:
    after_for = [*phrases_from(words, at + 1)] if setting and words[at].key == "for" else []
    if after_for and words[at + 1].key in DAYPARTS:
        return None
    for end, phrase in after_for or phrases_from(words, at):
        counting = words[at].key[0].isdecimal() and (phrase.loose or phrase.said <= {"month_day", "slashed"})
        if counting or (phrase.loose and (after_for or end < len(words))):
            continue
        if runs_out(phrase, words[end:]):
            raise ValueError("an interval that ends")
        if end == len(words) or _carries_on(words[end], phrase):
            return None if phrase.times and _in_a_zone(words, end) else Mention(at, end, phrase, Role.WHEN)
    return None


def runs_out(phrase: Phrase, rest: Words) -> bool:
    """As in "every 5 minutes for an hour"."""
    lasts = leading("for", rest) and any(duration_of(rest[1:end]) for end in (3, 4))
    return phrase.unit is Unit.MINUTE and bool(lasts)


def _carries_on(word: Word, phrase: Phrase) -> bool:
    sure = phrase.times and phrase.times[0].certain
    return word.key in _CONTINUING or is_set_off(word) or bool(sure and word.key in _DETERMINERS | _PLACING)


def _in_a_zone(words: Words, end: int) -> bool:
    """As in "at 9am in Tokyo" and "at 9am (Berlin)"."""
    start = end + (end < len(words) and words[end].key == "in")
    return any(zone_of(bare(words[start : start + size])) for size in (1, 2, 3))
