"""A rule is some patterns, a priority, and a function from their slots to what they mean."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from inspect import signature
from typing import Generic, TypeVar

from kade.domain.core.walltime import Clock
from kade.language.patterns import Span, matches, shortlist
from kade.language.slots import SLOTS
from kade.language.words import Words

Meaning = TypeVar("Meaning")


class Mood(IntEnum):
    """How far a message is from a plain statement. A pattern answers up to its own mood."""

    STATEMENT = 0
    REQUEST = 1  # "Can you ...?"
    QUESTION = 2


class Priority(IntEnum):
    """Which rule wins when several fit the same words."""

    LAST_RESORT = 1  # Fits almost any sentence of its shape: "paid the rent".
    GUESS = 2  # As likely something else: "make dinner at 6".
    LOOSE = 3  # A common verb and any name: "move X to 5".
    USUAL = 4
    SPECIAL = 5  # A set phrase, or a special case of another rule: "set my briefing to 7".


@dataclass
class _Message:
    """The words being read, and the `patterns` that may fit them. A run of words is read once as each slot."""

    words: Words
    clock: Clock
    patterns: set[str]
    _values: dict[Span, object] = field(default_factory=dict)

    def fillings(self, pattern: str) -> Iterator[dict[str, object]]:
        """Yield the value of each slot, for each way that the words fit the pattern."""
        if pattern not in self.patterns:
            return
        for spans in matches(pattern, self.words, lambda slot: SLOTS[slot].widest):
            if all(self._value(span) is not None for span in spans):
                yield {span[0]: self._value(span) for span in spans}

    def _value(self, span: Span) -> object:
        if span not in self._values:
            slot, start, end = span
            self._values[span] = None
            with suppress(ValueError, OverflowError):
                self._values[span] = SLOTS[slot].read(self.words[start:end], self.clock)
        return self._values[span]


@dataclass
class Rule(Generic[Meaning]):
    """`meaning` gives None, or raises ValueError, where the words fit a pattern but make no sense."""

    meaning: Callable[..., Meaning | None]
    priority: Priority
    patterns: list[tuple[str, Mood]]

    @cached_property
    def _takes_clock(self) -> bool:
        return "clock" in signature(self.meaning).parameters

    def readings(self, message: _Message, mood: Mood) -> Iterator[Meaning]:
        """Yield what the words mean by each of this rule's patterns that makes sense of them, in order."""
        clock = {"clock": message.clock} if self._takes_clock else {}
        for pattern, answers_up_to in self.patterns:
            for values in message.fillings(pattern) if mood <= answers_up_to else ():
                meaning = None
                with suppress(ValueError, OverflowError):
                    meaning = self.meaning(**values, **clock)
                if meaning is not None:
                    yield meaning


@dataclass
class Rulebook(Generic[Meaning]):
    """The order of the rules means nothing. `priority` is that of the rules that do not state their own."""

    rules: list[Rule[Meaning]] = field(default_factory=list)
    priority: Priority = Priority.USUAL

    def __call__(
        self, *patterns: str, mood: Mood = Mood.REQUEST, priority: Priority | None = None
    ) -> Callable[[Callable[..., Meaning | None]], Callable[..., Meaning | None]]:
        """Make a function a rule. Stacked decorators make one rule, whose patterns may differ in mood."""

        def add(meaning: Callable[..., Meaning | None]) -> Callable[..., Meaning | None]:
            if not self.rules or self.rules[-1].meaning is not meaning:
                self.rules.append(Rule(meaning, self.priority, []))
            rule = self.rules[-1]
            rule.patterns[:0] = [(pattern, mood) for pattern in patterns]  # Decorators run from the bottom up.
            rule.priority = priority or rule.priority
            return meaning

        return add

    def fixed(
        self, meaning: Meaning, *patterns: str, mood: Mood = Mood.REQUEST, priority: Priority | None = None
    ) -> None:
        """Add a rule that always means the same."""
        self(*patterns, mood=mood, priority=priority)(lambda: meaning)

    def read(self, words: Words, clock: Clock, mood: Mood = Mood.STATEMENT) -> Meaning | None:
        """Return what the words mean, or None if no rule fits or the best rules disagree."""
        meanings = [meaning for _, meaning in self.best_readings(words, clock, mood)]
        return meanings[0] if meanings and all(each == meanings[0] for each in meanings) else None

    def best_readings(self, words: Words, clock: Clock, mood: Mood) -> list[tuple[Rule[Meaning], Meaning]]:
        """Return each rule that fits at the highest priority where any does, with its reading."""
        message, rules = self._shortlisted(words, clock)
        for priority in sorted({rule.priority for rule in rules}, reverse=True):
            tried = ((rule, next(rule.readings(message, mood), None)) for rule in rules if rule.priority is priority)
            if found := [(rule, meaning) for rule, meaning in tried if meaning is not None]:
                return found
        return []

    def every_reading(self, words: Words, clock: Clock, mood: Mood) -> Iterator[Meaning]:
        """Yield all that the words could mean, by priority, for a caller that can tell which of them fit."""
        message, rules = self._shortlisted(words, clock)
        for rule in sorted(rules, key=lambda rule: -rule.priority):
            yield from rule.readings(message, mood)

    def _shortlisted(self, words: Words, clock: Clock) -> tuple[_Message, list[Rule[Meaning]]]:
        patterns, owners = self._index
        message = _Message(words, clock, shortlist(patterns, words))
        places = sorted({at for pattern in message.patterns for at in owners[pattern]})
        return message, [self.rules[at] for at in places]

    @cached_property
    def _index(self) -> tuple[tuple[str, ...], dict[str, list[int]]]:
        """Every pattern, and where its rules stand. It is made at the first reading, so add all rules before that."""
        owners: dict[str, list[int]] = {}
        for at, rule in enumerate(self.rules):
            for pattern, _ in rule.patterns:
                owners.setdefault(pattern, []).append(at)
        return tuple(owners), owners
