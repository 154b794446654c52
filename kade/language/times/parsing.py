"""Finds the best tree for some words under times.lark.

Lark reads the grammar, but its Earley parser weighs every rule at every word, which is most of the time of a reply.
No rule here is empty, so the best reading of a run of words follows from those of shorter runs, which are remembered.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from lark import Lark, ParseTree, Token, Tree
from lark.grammar import Rule

Terminals = tuple[str, ...]


class _Reading(NamedTuple):
    """`sizes` is how many words each symbol of the rule takes."""

    priority: int
    sizes: tuple[int, ...]


@cache
def _grammar() -> Lark:
    source = files(__package__).joinpath("times.lark").read_text(encoding="utf-8")
    return Lark(source, start=["phrase", "duration"], lexer="basic")


@cache
def _terminals() -> re.Pattern[str]:
    """One expression with a named group for each terminal, the highest priority first."""
    ranked = sorted(_grammar().terminals, key=lambda each: -each.priority)
    return re.compile("|".join(f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in ranked))


@lru_cache(maxsize=4096)
def terminal_of(key: str) -> str | None:
    """Return the grammar's name for a word, or None if the word is not in it."""
    found = _terminals().fullmatch(key)
    return found.lastgroup if found else None


def may_be(start: str, first: str, last: str) -> bool:
    """A quick look at the first and last word, which rules out most runs."""
    return terminal_of(first) in _edges(start, 0) and terminal_of(last) in _edges(start, -1)


def parse(keys: Sequence[str], start: str) -> ParseTree | None:
    tokens = [Token(terminal_of(key) or "UNKNOWN", key) for key in keys]
    return _tree(start, tokens) if _best(start, tuple(token.type for token in tokens)) else None


def _tree(symbol: str, tokens: list[Token]) -> ParseTree:
    """Shaped as Lark shapes it: literal words are dropped, and rules named with an underscore are spliced in."""
    best = _best(symbol, tuple(token.type for token in tokens))
    assert best
    rule, reading = best
    children: list[Token | ParseTree] = []
    for each, size in zip(rule.expansion, reading.sizes, strict=True):
        taken, tokens = tokens[:size], tokens[size:]
        if not each.is_term:
            branch = _tree(each.name, taken)
            children += branch.children if each.name.startswith("_") else [branch]
        elif rule.options.keep_all_tokens or not getattr(each, "filter_out", False):
            children += taken
    return Tree(rule.alias or symbol, children)


@lru_cache(maxsize=16_384)
def _best(symbol: str, terminals: Terminals) -> tuple[Rule, _Reading] | None:
    """The highest priority wins, then the rule written first."""
    rules = (
        rule for rule in _opening_with(symbol, terminals[0]) if terminals[-1] in _edges(rule.expansion[-1].name, -1)
    )
    found = [(rule, each) for rule in rules if (each := _shared(tuple(s.name for s in rule.expansion), terminals))]
    return max(found, key=lambda pair: pair[1].priority + (pair[0].options.priority or 0), default=None)


def _shared(symbols: tuple[str, ...], terminals: Terminals) -> _Reading | None:
    """The best way to share out the words among the symbols. In a tie, earlier symbols take more."""
    first, rest = symbols[0], symbols[1:]
    if terminals[0] not in _edges(first, 0):
        return None
    found = []
    for size in range(len(terminals) - len(rest), 0, -1) if rest else [len(terminals)]:
        if (priority := _priority(first, terminals[:size])) is None:
            continue
        if others := _shared(rest, terminals[size:]) if rest else _Reading(0, ()):
            found.append(_Reading(priority + others.priority, (size, *others.sizes)))
    return max(found, key=lambda each: each.priority, default=None)


def _priority(symbol: str, terminals: Terminals) -> int | None:
    """None if the words are not that symbol."""
    if symbol not in _rules():
        return 0 if terminals == (symbol,) else None
    best = _best(symbol, terminals) if terminals[-1] in _edges(symbol, -1) else None
    return best[1].priority + (best[0].options.priority or 0) if best else None


@cache
def _rules() -> dict[str, list[Rule]]:
    rules = defaultdict(list)
    for rule in _grammar().rules:
        rules[str(rule.origin.name)].append(rule)
    return dict(rules)


@cache
def _opening_with(symbol: str, terminal: str) -> list[Rule]:
    return [rule for rule in _rules()[symbol] if terminal in _edges(rule.expansion[0].name, 0)]


@cache
def _edges(symbol: str, side: int) -> frozenset[str]:
    """The terminals that a symbol can begin (0) or end (-1) with."""
    found, waiting = set[str](), {symbol}
    while waiting:
        found |= waiting
        waiting = {rule.expansion[side].name for name in waiting for rule in _rules().get(name, ())} - found
    return frozenset(found)
