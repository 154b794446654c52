"""What a classifier sees of a text: its words, their classes, and the kind of time that it names."""

import math
import re
from itertools import combinations, pairwise

from kade.language.loose.framing import without_fillers
from kade.language.times.grammar import limited_effort
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import Span, spans
from kade.language.word_classes import classes_of
from kade.language.words import Words, split

_MOST_WORDS = 80
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_STEM = 4
_SIGN_STRENGTH = 0.3


def features(text: str) -> dict[str, float]:
    """Each feature that the text has, with how strongly it counts."""
    words = split(text)[:_MOST_WORDS]
    tokens = _tokens(without_fillers(words) or words)
    classes = [[token] if token.startswith("<") else classes_of(token) for token in tokens]
    wording = _of_words(tokens) | _of_classes(tokens, classes)
    signs = _signs(text, classes)
    # A long text must not be surer than a short one only because it has more words.
    strength = 1 / math.sqrt(len(wording))
    return dict.fromkeys(sorted(wording), strength) | dict.fromkeys(sorted(signs), _SIGN_STRENGTH) | {"(any)": 1}


def _of_words(tokens: list[str]) -> set[str]:
    """Each word, its first letters, and each pair of neighbours."""
    return {
        *(token for token in tokens if not token[0].isdecimal()),
        *(f"{token[:_STEM]}-" for token in tokens if token.isalpha() and len(token) >= _STEM),
        *map(" ".join, pairwise(["^", *tokens, "$"])),
    }


def _of_classes(tokens: list[str], classes: list[list[str]]) -> set[str]:
    """Neighbours and the opening, with each word as its class, and which classes come together."""
    shapes = ["^", *(found[0].upper() if found else token for token, found in zip(tokens, classes, strict=True)), "$"]
    present = sorted({name for found in classes for name in found})
    return {*map(" ".join, pairwise(shapes)), " ".join(shapes[:3]), *map("+".join, combinations(present, 2))}


def _signs(text: str, classes: list[list[str]]) -> set[str]:
    """The broad facts: its length, its punctuation, its classes, and the class that it opens with."""
    return {
        f"length {min(len(classes), 9) // 2}",
        *(mark for mark in ("?", ": ") if mark in text),
        *(name.upper() for found in classes for name in found),
        *(f"^ {name.upper()}" for found in classes[:1] for name in found or ["other"]),
    }


def _tokens(words: Words) -> list[str]:
    """The words' keys, with each time phrase as one token."""
    found: list[Span] = []
    with limited_effort():
        found = spans(words)
    tokens = [_DRAWN_OUT.sub(r"\1", word.key) for word in words]
    for start, end, phrase in reversed(found):
        tokens[start:end] = _time_tokens(phrase)
    return tokens


def _time_tokens(phrase: Phrase) -> list[str]:
    if phrase.repeats:
        return ["<repeat>"]
    if phrase.ago or phrase.days_on == -1 or phrase.week == -1:
        return ["<past>"]
    if phrase.is_exact:
        return ["<soon>" if phrase.ahead else "<clock>"]
    return ["<today>" if phrase.days_on == 0 else "<day>"]
