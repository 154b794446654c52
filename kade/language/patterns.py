"""The notation that rules are written in: `mark <name> [as] (done | finished)`.

Square brackets are optional, round ones a choice, and angle ones a slot that takes one or more words.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from kade.language.words import Words, split

Span = tuple[str, int, int]


@dataclass
class _State:
    words: dict[str, list["_State"]] = field(default_factory=dict)
    slots: list[tuple[str, "_State"]] = field(default_factory=list)
    final: bool = False


def _either(states: list[_State]) -> _State:
    union = _State(final=any(state.final for state in states))
    for state in states:
        for key, following in state.words.items():
            union.words.setdefault(key, []).extend(following)
        union.slots += state.slots
    return union


@cache
def _key(word: str) -> str:
    [only] = split(word)
    return only.key


def _choice(tokens: list[str], then: _State) -> _State:
    """Reads alternatives from the end of `tokens` back to their opening bracket."""
    options, state = [], then
    while tokens and (token := tokens.pop()) not in ("(", "["):
        if token == "|":
            options.append(state)
            state = then
        elif token == ")":
            state = _choice(tokens, state)
        elif token == "]":
            state = _either([_choice(tokens, state), state])
        elif token.startswith("<"):
            state = _State(slots=[(token[1:-1], state)])
        else:
            state = _State(words={_key(token): [state]})
    return _either([state, *reversed(options)])


@cache
def _compiled(pattern: str) -> _State:
    return _choice(re.findall(r"[][()|]|[^][()|\s]+", pattern), _State(final=True))


def matches(pattern: str, words: Words, widest: Callable[[str], int] = lambda _: 0) -> Iterator[tuple[Span, ...]]:
    """Each way that all the words fit: literal words before slots, short slots before long."""

    def walk(state: _State, at: int, spans: tuple[Span, ...]) -> Iterator[tuple[Span, ...]]:
        if at == len(words):
            if state.final:
                yield spans
            return
        for following in state.words.get(words[at].key, ()):
            yield from walk(following, at + 1, spans)
        for slot, following in state.slots:
            for end in range(at + 1, min(len(words), at + widest(slot)) + 1):
                yield from walk(following, end, (*spans, (slot, at, end)))

    return walk(_compiled(pattern), 0, ())


def fits(pattern: str, words: Words) -> bool:
    return next(matches(pattern, words), None) is not None


def leading(pattern: str, words: Words) -> int:
    """How many words at the start fit a pattern with no slots, at most."""
    states, longest = [_compiled(pattern)], 0
    for count, word in enumerate(words, 1):
        if not (states := [following for state in states for following in state.words.get(word.key, ())]):
            break
        if any(state.final for state in states):
            longest = count
    return longest
