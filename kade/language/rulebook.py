"""A rule is some patterns and a function from their slots to what they mean."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from inspect import signature
from typing import Generic, NamedTuple, TypeVar

from kade.domain.core.walltime import Clock
from kade.language.patterns import Span, matches
from kade.language.slots import SLOTS
from kade.language.words import Words

Meaning = TypeVar("Meaning")


class Mood(IntEnum):
    """How far a message is from a plain statement. A rule answers up to its own mood."""

    STATEMENT = 0
    REQUEST = 1  # "Can you ...?"
    QUESTION = 2


class Rule(NamedTuple, Generic[Meaning]):
    patterns: tuple[str, ...]
    mood: Mood
    meaning: Callable[..., Meaning | None]
    takes_clock: bool


@dataclass
class Rulebook(Generic[Meaning]):
    """Rules are tried in the order they are written. One that gives None or raises ValueError does not fit."""

    rules: list[Rule[Meaning]] = field(default_factory=list)

    def __call__(
        self, *patterns: str, mood: Mood = Mood.REQUEST
    ) -> Callable[[Callable[..., Meaning | None]], Callable[..., Meaning | None]]:
        def add(meaning: Callable[..., Meaning | None]) -> Callable[..., Meaning | None]:
            # Stacked decorators run from the bottom up.
            place = next((i for i, rule in enumerate(self.rules) if rule.meaning is meaning), len(self.rules))
            self.rules.insert(place, Rule(patterns, mood, meaning, "clock" in signature(meaning).parameters))
            return meaning

        return add

    def fixed(self, meaning: Meaning, *patterns: str, mood: Mood = Mood.REQUEST) -> None:
        """A rule that always means the same."""
        self.rules.append(Rule(patterns, mood, lambda: meaning, False))

    def read(self, words: Words, clock: Clock, mood: Mood = Mood.STATEMENT) -> Meaning | None:
        for rule, spans in self._candidates(words, mood):
            try:
                values = _slot_values(spans, words, clock)
                if rule.takes_clock:
                    values["clock"] = clock
                if (meaning := rule.meaning(**values)) is not None:
                    return meaning
            except (ValueError, OverflowError):
                continue
        return None

    def _candidates(self, words: Words, mood: Mood) -> Iterator[tuple[Rule[Meaning], tuple[Span, ...]]]:
        for rule in self.rules:
            for pattern in rule.patterns if mood <= rule.mood else ():
                for spans in matches(pattern, words, lambda slot: SLOTS[slot].widest):
                    yield rule, spans


def _slot_values(spans: tuple[Span, ...], words: Words, clock: Clock) -> dict[str, object]:
    values = {}
    for slot, start, end in spans:
        values[slot] = SLOTS[slot].read(words[start:end], clock)
        if values[slot] is None:
            raise ValueError(f"not a {slot}")
    return values
