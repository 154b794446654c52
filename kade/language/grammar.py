"""Runs times.lark over words. The grammar is built once, on first use."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from lark import Lark, LarkError, ParseTree, Token
from lark.lexer import Lexer

from kade.language.calendar_tree import CalendarTree
from kade.language.length import Length
from kade.language.phrase import Phrase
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


class _TerminalLexer(Lexer):
    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        return (Token(terminal, str(place)) for place, terminal in enumerate(text.split()))


class _Meaning(CalendarTree):
    """Puts the words back in a tree that holds only their places."""

    def __init__(self, keys: list[str]) -> None:
        super().__init__()
        self._keys = keys

    def __default_token__(self, token: Token) -> Token:
        return token.update(value=self._keys[int(token)])


@cache
def _parser() -> Lark:
    source = files(__package__).joinpath("times.lark").read_text(encoding="utf-8")
    return Lark(source, start=["phrase", "duration"], lexer=_TerminalLexer)


@lru_cache(maxsize=4096)
def _terminal(key: str) -> str | None:
    fitting = (each for each in _parser().terminals if re.fullmatch(each.pattern.to_regexp(), key))
    best = max(fitting, key=lambda each: each.priority, default=None)
    return best.name if best else None


def is_time_word(word: Word) -> bool:
    return _terminal(word.key) is not None


def _between(left: Word, right: Word) -> str:
    """Punctuation only counts where it changes the meaning: "8, 12" is not "8 12", and "5-10" is neither."""
    dashed = right.before.strip() in ("-", "–")
    if dashed and _terminal(left.key) == _terminal(right.key) == "WEEKDAY":
        return " to "
    if not right.key[0].isdecimal():
        return " "
    after_time = left.key in ("am", "pm", "noon")
    if (right.before.endswith("-") and right.text[0].isdecimal()) or (dashed and after_time):
        return " - "
    an_hour = right.text in _HOURS and (len(right.text) == 1 or not right.after)  # "Chapter 3 5pm" has no 3:05.
    return " , " if after_time or (left.key[0].isdecimal() and (an_hour or "," in right.before)) else " "


@lru_cache(maxsize=2048)
def _parse(text: str, start: str) -> Any:
    if _SLOW_NONSENSE.search(text + " "):
        return None
    tree = _tree(" ".join(_terminal(key) or "DASH" for key in text.split()), start)
    try:
        return tree and _Meaning(text.split()).transform(tree)
    except LarkError:
        return None


@lru_cache(maxsize=2048)
def _tree(terminals: str, start: str) -> ParseTree | None:
    """Parsing is the slow part, and "Friday at 3pm" has the same tree as "Monday at 4am"."""
    try:
        return _parser().parse(terminals, start)
    except LarkError:
        return None


def _read(words: Words, start: str) -> Any:
    if not 0 < len(words) <= LONGEST_PHRASE or not all(map(is_time_word, words)):
        return None
    text = words[0].key + "".join(_between(left, right) + right.key for left, right in pairwise(words))
    if _terminal(words[0].key) not in _edges(start, 0) or _terminal(words[-1].key) not in _edges(start, -1):
        return None
    _spend(text)
    return _parse(text, start)


def phrase_of(words: Words) -> Phrase | None:
    phrase: Phrase | None = _read(words, "phrase")
    return phrase


def duration_of(words: Words) -> Length | None:
    length: Length | None = _read(words, "duration")
    return length


def phrases_from(words: Words, start: int) -> Iterator[tuple[int, Phrase]]:
    """Every phrase that begins at `start`, longest first, with where it ends."""
    end = start
    while end < min(len(words), start + LONGEST_PHRASE) and is_time_word(words[end]):
        end += 1
    for stop in range(end, start, -1):
        if phrase := phrase_of(words[start:stop]):
            yield stop, phrase


@cache
def _edges(start: str, side: int) -> frozenset[str]:
    """The terminals that a rule can begin (0) or end (-1) with. Checking them first saves most parses."""
    found, waiting = set[str](), {start}
    while waiting:
        found |= waiting
        rules = (rule for rule in _parser().rules if rule.origin.name in waiting and rule.expansion)
        waiting = {rule.expansion[side].name for rule in rules} - found
    return frozenset(found)
