"""The notation that rules are written in: `mark <name> [as] (done | finished)`.

Square brackets are optional, round ones a choice, and angle ones a slot that takes one or more words.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache

from kade.language.words import Words, split

Span = tuple[str, int, int]
_LONGEST_RUN = 16


@dataclass(eq=False)
class _State:
    """A place in a pattern: where each word or slot leads from it, and the patterns that may end there."""

    words: dict[str, list["_State"]] = field(default_factory=dict)
    slots: list[tuple[str, "_State"]] = field(default_factory=list)
    final: frozenset[str] = frozenset()


def _either(states: list[_State]) -> _State:
    union = _State(final=frozenset[str]().union(*(state.final for state in states)))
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
    return _choice(re.findall(r"[][()|]|[^][()|\s]+", pattern), _State(final=frozenset({pattern})))


@lru_cache(maxsize=64)
def _merged(patterns: tuple[str, ...]) -> _State:
    return _either([_compiled(pattern) for pattern in patterns])


def shortlist(patterns: tuple[str, ...], words: Words) -> set[str]:
    """Return the patterns that would fit if a slot took any words. One pass tries them all, and rules out most."""
    states, after_a_slot = {_merged(patterns)}, set[_State]()
    reached = states  # Those that are new since the last word, whose slots have not been entered yet.
    for word in words:
        after_a_slot |= {following for state in reached for _, following in state.slots}
        reached = {following for state in states if word.key in state.words for following in state.words[word.key]}
        reached |= after_a_slot - states
        states = reached | after_a_slot
    return {pattern for state in states for pattern in state.final}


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
                if end == len(words) or following.slots or words[end].key in following.words:
                    yield from walk(following, end, (*spans, (slot, at, end)))

    return walk(_compiled(pattern), 0, ())


def runs(pattern: str, words: Words, widest: int) -> Iterator[tuple[int, int, dict[str, Words]]]:
    """Yield the start, end and slots of each run of the words that fits: leftmost first, then longest."""
    if not shortlist((f"[<before>] ({pattern}) [<after>]",), words):
        return
    for start in range(len(words)):
        for end in range(min(len(words), start + _LONGEST_RUN), start, -1):
            for spans in matches(pattern, run := words[start:end], lambda _: widest):
                yield start, end, {slot: run[first:last] for slot, first, last in spans}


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


def anywhere(pattern: str, words: Words) -> bool:
    """Whether a pattern with no slots fits any run of the words."""
    return any(leading(pattern, words[at:]) for at in range(len(words)))
