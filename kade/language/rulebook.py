"""A rule is some patterns, a priority, and a function from their slots to what they mean."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from inspect import signature
from typing import Generic, TypeVar

from kade.domain.core.walltime import Clock
from kade.language.patterns import Span, matches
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
class Rule(Generic[Meaning]):
    """`meaning` gives None, or raises ValueError, where the words fit a pattern but make no sense."""

    meaning: Callable[..., Meaning | None]
    priority: Priority
    patterns: list[tuple[str, Mood]]

    def read(self, words: Words, clock: Clock, mood: Mood) -> Meaning | None:
        """Return what the words mean by the first of this rule's patterns that makes sense of them."""
        for spans in self._matches(words, mood):
            try:
                values = _slot_values(spans, words, clock)
                if "clock" in signature(self.meaning).parameters:
                    values["clock"] = clock
                if (meaning := self.meaning(**values)) is not None:
                    return meaning
            except (ValueError, OverflowError):
                continue
        return None

    def _matches(self, words: Words, mood: Mood) -> Iterator[tuple[Span, ...]]:
        for pattern, answers_up_to in self.patterns:
            if mood <= answers_up_to:
                yield from matches(pattern, words, lambda slot: SLOTS[slot].widest)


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
        for priority in sorted(Priority, reverse=True):
            tried = ((rule, rule.read(words, clock, mood)) for rule in self.rules if rule.priority is priority)
            if found := [(rule, meaning) for rule, meaning in tried if meaning is not None]:
                return found
        return []


def _slot_values(spans: tuple[Span, ...], words: Words, clock: Clock) -> dict[str, object]:
    values = {}
    for slot, start, end in spans:
        values[slot] = SLOTS[slot].read(words[start:end], clock)
        if values[slot] is None:
            raise ValueError(f"not a {slot}")
    return values
