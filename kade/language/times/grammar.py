"""Runs times.lark over words. The grammar is built once, on first use."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from itertools import pairwise
from typing import Any

from lark import LarkError

from kade.language.times.length import Length
from kade.language.times.parsing import may_be, parse, terminal_of
from kade.language.times.phrase import Phrase
from kade.language.times.repeat_tree import RepeatTree
from kade.language.words import Word, Words

LONGEST_PHRASE = 24
_HOURS = [str(hour) for hour in range(1, 13)]
# Four numbers running, a weekday twice or a unit three times can group in very many ways, and no phrase has them.
_SLOW_NONSENSE = re.compile(r"(?:(?<!\S)[\d.]+ ){4}|\b(\w+days?) .*\b\1 |\b(minute|hour|week) (?:.*\b\2 ){2}")
_MOST_EFFORT = 4000
_tried: ContextVar[set[str] | None] = ContextVar("tried", default=None)


class _TooInvolved(Exception):
    pass


@contextmanager
def limited_effort() -> Iterator[None]:
    """Abandons its block once too much has been parsed in it. It counts words, not seconds, so it is repeatable."""
    token = _tried.set(set())
    try:
        with suppress(_TooInvolved):
            yield
    finally:
        _tried.reset(token)


def _spend(text: str) -> None:
    if (tried := _tried.get()) is not None and text not in tried:
        tried.add(text)
        if sum((each.count(" ") + 1) ** 2 for each in tried) > _MOST_EFFORT:
            raise _TooInvolved


def is_time_word(word: Word) -> bool:
    return not word.literal and terminal_of(word.key) is not None


def _between(left: Word, right: Word) -> str:
    """Return the punctuation between two words, where it changes the meaning: "8, 12" is not "8 12" or "8-12"."""
    dash = right.before.strip() in ("-", "–", "—")
    if dash and terminal_of(left.key) == terminal_of(right.key) == "WEEKDAY":
        return " to "
    if _is_range(left, right):
        return " - " if " " not in right.before else " -- "
    if not right.key[0].isdecimal():
        return " "
    if right.before.endswith("-") and right.text[0].isdecimal():
        return " minus "
    return " , " if _is_next_in_a_list(left, right) else " "


def _is_range(left: Word, right: Word) -> bool:
    """As in "2-3pm" and "11am - noon". Spelled out, "seven-fifteen" is one time."""
    ends_a_time = left.key in ("am", "pm", "noon") or left.text[-1:].isdecimal()
    starts_a_time = right.key == "noon" or right.text[:1].isdecimal()
    return right.before in ("-", "–", "—", " - ", " – ", " — ") and ends_a_time and starts_a_time


def _is_next_in_a_list(left: Word, number: Word) -> bool:
    if left.key in ("am", "pm", "noon"):
        return True
    an_hour = number.text in _HOURS and (len(number.text) == 1 or not number.after)  # "Chapter 3 5pm" has no 3:05.
    return left.key[0].isdecimal() and (an_hour or "," in number.before)


@lru_cache(maxsize=2048)
def _parse(text: str, start: str) -> Any:
    if _SLOW_NONSENSE.search(text + " "):
        return None
    tree = parse(text.split(), start)
    try:
        return tree and RepeatTree().transform(tree)
    except LarkError:
        return None


def for_parsing(words: Words) -> str:
    """Return the words as times.lark spells them."""
    return words[0].key + "".join(_between(left, right) + right.key for left, right in pairwise(words))


def _read(words: Words, start: str) -> Any:
    if not 0 < len(words) <= LONGEST_PHRASE or not all(map(is_time_word, words)):
        return None
    text = for_parsing(words)
    if not may_be(start, words[0].key, words[-1].key):
        return None
    _spend(text)
    return _parse(text, start)


def phrase_of(words: Words) -> Phrase | None:
    if len(words) == 1 and words[0].text.lower() in ("first", "third"):
        return None  # "Do the report first".
    phrase: Phrase | None = _read(words, "phrase")
    return phrase


def duration_of(words: Words) -> Length | None:
    length: Length | None = _read(words, "duration")
    return length


def length_of(words: Words) -> Length | None:
    """A duration whose count may be left out, as it is after "the next" or "another": "hour", "couple of days"."""
    return duration_of(words) or duration_of((Word("a", ""), *words))


def phrases_from(words: Words, start: int) -> Iterator[tuple[int, Phrase]]:
    """Every phrase that begins at `start`, longest first, with where it ends."""
    end = start
    while end < min(len(words), start + LONGEST_PHRASE) and is_time_word(words[end]):
        end += 1
    for stop in range(end, start, -1):
        if phrase := phrase_of(words[start:stop]):
            yield stop, phrase


def marked_as_hours(words: Words) -> Words:
    """Put a "from" before an opening "12-6", for where a time is expected."""
    is_a_range = words[1:] and words[0].is_number and words[1].is_number and words[1].before == "-"
    return (Word("from", "from"), *words) if is_a_range else words
