"""Recognising a note's words in other text."""

import re
from collections.abc import Iterable

from kade.domain.notes import note_index

_RUN = 4
_STEM = 5
_OPENING = 60
"""Receipts and lists cut long text short, but never shorter than this."""
_CODE = re.compile(r"(?!(19|20)\d\d$|\d+(am|pm|mg|mcg|ml|th|st|nd|rd)$)(?=.*\d).{4,}")
"""A PIN or a password gives a note away by itself. A year, a time or an amount does not."""


def opening(text: str) -> str:
    """Its first words, in the form that `flat` gives any text that quotes it."""
    return flat(text)[:_OPENING]


def flat(text: str) -> str:
    return f" {' '.join(note_index.words(text))} "


def _stems(text: str) -> list[str]:
    words = note_index.telling_words(text) or note_index.words(text)
    return [word.removesuffix("s")[:_STEM] if word.isalpha() else word for word in words]


def _runs(stems: list[str]) -> set[tuple[str, ...]]:
    return {tuple(stems[start : start + _RUN]) for start in range(len(stems) - _RUN + 1)}


class Wording:
    """Every wording that one note has had."""

    def __init__(self, versions: Iterable[str]) -> None:
        self.versions = sorted(set(versions), key=len, reverse=True)
        stems = [_stems(version) for version in self.versions]
        self._openings = [opening(version) for version in self.versions if note_index.words(version)]
        self._vocabularies = [set(one) for one in stems if one]
        self._runs = {run for one in stems for run in _runs(one)}
        self._codes = {stem for one in stems for stem in one if _CODE.fullmatch(stem)}

    def is_quoted_in(self, text: str) -> bool:
        """Word for word, or by a code that it holds."""
        words = flat(text)
        return any(one in words for one in self._openings) or not self._codes.isdisjoint(words.split())

    def shows_in(self, text: str) -> bool:
        """Quoted, cut short or reworded."""
        stems = _stems(text)
        most = any(len(known.intersection(stems)) * 3 >= len(known) * 2 for known in self._vocabularies)
        return most or not self._runs.isdisjoint(_runs(stems)) or self.is_quoted_in(text)
