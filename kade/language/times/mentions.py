"""Finds the time phrases inside a sentence, and tells those that say when from those that only describe."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from kade.language.guards import has_time
from kade.language.patterns import leading
from kade.language.places import zone_of
from kade.language.times.grammar import phrase_of, phrases_from
from kade.language.times.parsing import terminal_of
from kade.language.times.phrase import DAYPARTS, Phrase
from kade.language.words import Word, Words, bare, is_set_off, vocabulary

_VERBS = vocabulary("is are was were be its starts begins ends opens closes expires due")
_DETERMINERS = vocabulary("the my a our your his her their")
_DESCRIBING = _VERBS | _DETERMINERS | vocabulary("for")
_QUALIFYING = vocabulary("and or not but until before after than since between from past every some")
_BINDING = vocabulary("to of about around next last this that her early late at")
_OPENING = vocabulary("at on in tomorrow today tonight every")
_HABITUAL = vocabulary("hourly daily nightly weekly biweekly monthly quarterly annual")
_FRACTIONS = vocabulary("1/2 1/3 2/3 1/4 3/4 1/8 3/8 24/7 50/50 20/20")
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
    """Return the time phrase that starts at this word, if one does."""
    word = words[at]
    if word.key.endswith("'s") and not word.literal and (owner := owner_of((word,))):
        qualified = at and words[at - 1].key in ("next", "last", "every")
        return None if qualified else Mention(at, at + 1, owner, Role.DETAIL)
    role = _role(words, at)
    if role is None:
        return None
    return _saying_when(words, at, setting) if role is Role.WHEN else _describing(words, at, role)


def _role(words: Words, at: int) -> Role | None:
    """Return what a time starting at this word would do, going by the word before. None if none can start here."""
    word = words[at]
    shaded = word.key.startswith(("early", "late"))  # "Late afternoon" names nothing but a time; "dinner" may.
    if (word.key in DAYPARTS and not shaded) or (at and word.before in ("", "-", "/")):
        return None
    if at and is_set_off(word):
        return Role.WHEN
    if _is_everyday_word(words, at):
        return None
    return _role_after(words[at - 1].key, word.key) if at else Role.DETAIL


def _is_everyday_word(words: Words, at: int) -> bool:
    """As in "*start* dinner at 5", "my *daily* walk" and "plan *Christmas*"."""
    if terminal_of(words[at].key) == "HOLIDAY" and at and words[at - 1].key not in ("by", "due"):
        return not leading("day | eve | morning | night", words[at + 1 :])
    determined = 0 < at < len(words) - 1 and words[at - 1].key in _DETERMINERS
    starting = words[at].key in ("start", "starts") and not leading("start of", words[at:])
    return starting or (determined and words[at].key in _HABITUAL)


def _role_after(previous: str, first: str) -> Role | None:
    if previous in _QUALIFYING:
        return None
    # In "call her at 5" and "stop by at 5", the word before the time binds nothing.
    if first == "at" and previous not in _VERBS:
        return Role.WHEN
    if previous in ("her", "this", "that", "early") and first in _OPENING:
        return Role.WHEN
    if previous == "by":
        return Role.DEADLINE
    if previous in _DESCRIBING or (previous in ("to", "about") and first.isalpha()):
        return Role.DETAIL
    return None if previous in _BINDING else Role.WHEN


def _describing(words: Words, at: int, role: Role) -> Mention | None:
    start = at - bool(at and words[at - 1].key in ("due", "by"))  # "Due 1/20" is a date; "the 1/2 cup" is not.
    for end, phrase in phrases_from(words, at):
        dated = phrase.said - {"daypart", "month_day"} or end == len(words)
        if dated and not phrase.loose and _ends_cleanly(words, end) and has_time(words[start:end]):
            return Mention(at, end, phrase, role)
    return None


def _ends_cleanly(words: Words, end: int) -> bool:
    unfinished = end < len(words) and (not words[end].before or words[end].key in ("or", "am", "pm"))
    return not (unfinished or _in_a_zone(words, end))


def _saying_when(words: Words, at: int, setting: bool) -> Mention | None:
    after_for = [*phrases_from(words, at + 1)] if setting and words[at].key == "for" else []
    if after_for and words[at + 1].key in DAYPARTS:
        return None
    for end, phrase in after_for or phrases_from(words, at):
        if _may_be_a_number(words[at:end], phrase, closing=end == len(words) and not after_for):
            continue
        if end == len(words) or _carries_on(words[end], phrase):
            return (
                None
                if (phrase.times or phrase.window) and _in_a_zone(words, end)
                else Mention(at, end, phrase, Role.WHEN)
            )
    return None


def _may_be_a_number(said: Words, phrase: Phrase, closing: bool) -> bool:
    """Whether it is as likely part of the thing to do: "read chapter *3*", "buy *1/2*". Not so "seven-fifteen"."""
    if not said[0].key[0].isdecimal():
        return bool(phrase.loose) and not closing
    spoken_clock = len(said) > 1 and all(word.is_number and word.text[0].isalpha() for word in said[:2])
    if phrase.loose:
        return not spoken_clock
    if phrase.said == {"slashed"}:
        return said[0].key in _FRACTIONS
    return phrase.said <= {"month_day", "slashed"}


def _carries_on(word: Word, phrase: Phrase) -> bool:
    """Whether the word after a time goes on with the sentence, so that the time stands by itself."""
    sure = phrase.times and phrase.times[0].certain
    return word.key in _CONTINUING or is_set_off(word) or bool(sure and word.key in _DETERMINERS | _PLACING)


def _in_a_zone(words: Words, end: int) -> bool:
    """As in "at 9am in Tokyo" and "at 9am (Berlin)"."""
    start = end + (end < len(words) and words[end].key == "in")
    return any(zone_of(bare(words[start : start + size])) for size in (1, 2, 3))
