"""Finds the words of a transcript that sound like one of the user's names. It never looks at the audio."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache

from rapidfuzz import fuzz, process

from kade.domain.core.medicines import COMMON

# Out of 100, for how alike two spellings sound.
_FAINTLY_ALIKE = 55
_SLACK = 5
_RIVALS = 2
_LONGEST_RUN = 4
_LONGEST_NAME = 60
_DISTINCTIVE_LETTERS = 6
_STRENGTH = re.compile(r"\b\d[\d.,/]*\s*(mg|mcg|ml|iu|g)?\b", re.IGNORECASE)
_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_PUNCTUATED = re.compile(r"(\W*)(.*?)((?:['’]s)?\W*)")
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        ("ph", "f"),
        ("c(?=[eiy])|z", "s"),
        ("ck|qu|[cqg]", "k"),
        ("x", "ks"),
        ("d", "t"),
        ("h|(?<=[^aeiou])e$", ""),
        ("[aeiouy]+", "a"),
        (r"(.)\1+", r"\1"),
    ]
]


@dataclass(frozen=True)
class Suspect:
    """A run of words that may be a name."""

    places: range
    heard: str
    name: str
    replacement: str
    likeness: float

    def overlaps(self, other: "Suspect") -> bool:
        return not set(self.places).isdisjoint(other.places)

    def put_in(self, words: Sequence[str]) -> list[str]:
        return [*words[: self.places.start], self.replacement, *words[self.places.stop :]]


def names_in(vocabulary: Sequence[str]) -> list[str]:
    """As they are spoken: "Adderall XR 20 mg" is "Adderall XR" or "Adderall", and the number is never suggested."""
    names = []
    for entry in vocabulary:
        words = _WORD.findall(_STRENGTH.sub(" ", unicodedata.normalize("NFC", entry)))
        names += [" ".join(words), *(word for word in words if len(word) >= _DISTINCTIVE_LETTERS)]
    return list(dict.fromkeys(name for name in names if _sound(name) and len(name) <= _LONGEST_NAME))


def by_sound(words: Sequence[str], names: Sequence[str]) -> Iterator[Suspect]:
    sounds = {name: _sound(name) for name in names}
    for places, (before, heard, after) in _open_runs(words, names).items():
        sound = _sound(heard)
        for name in names:
            if likeness := fuzz.ratio(sound, sounds[name], score_cutoff=_FAINTLY_ALIKE):
                written = name if places.start else name[0].upper() + name[1:]
                yield Suspect(places, heard, name, before + written + after, likeness)


def by_comparison(words: Sequence[str], primed: Sequence[str], names: Sequence[str]) -> Iterator[Suspect]:
    """Where a primed reading has a name instead. This finds one that ran into its neighbour, as in "mylexapro"."""
    runs = _open_runs(words, names)
    old, new = ([_letters(word) for word in side] for side in (words, primed))
    for _, start, stop, new_start, new_stop in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if parts := runs.get(range(start, stop)):
            replacement = " ".join(primed[new_start:new_stop])
            likeness = fuzz.ratio(_sound(parts[1]), _sound(replacement), score_cutoff=_FAINTLY_ALIKE)
            for name in names:
                if likeness and _letters(name) in _letters(replacement):
                    yield Suspect(range(start, stop), parts[1], name, replacement, likeness)


def rivals(suspect: Suspect) -> Iterator[Suspect]:
    """Other medicines that the same words sound about as much like."""
    heard, sounds = _sound(suspect.heard), _medicine_sounds()
    bar = fuzz.ratio(heard, _sound(suspect.name)) - _SLACK
    ranked = process.extract(heard, sounds, scorer=fuzz.ratio, score_cutoff=max(bar, _FAINTLY_ALIKE), limit=_RIVALS + 1)
    others = [name for sound, _, name in ranked if sound != _sound(suspect.name)]
    for name in others[:_RIVALS]:
        replacement, found = re.subn(re.escape(suspect.name), name, suspect.replacement, flags=re.IGNORECASE)
        if found:
            yield replace(suspect, name=name, replacement=replacement)


@cache
def _medicine_sounds() -> dict[str, str]:
    return {name: _sound(name) for name in COMMON.values()}


def _open_runs(words: Sequence[str], names: Sequence[str]) -> dict[range, tuple[str, ...]]:
    """Each run, split from its punctuation. Words that spell a name are left out, so one med never becomes another."""
    known = {name.casefold() for name in names}
    runs = {
        range(start, stop): parts.groups()
        for start in range(len(words))
        for stop in range(start + 1, min(start + _LONGEST_RUN, len(words)) + 1)
        if (parts := _PUNCTUATED.fullmatch(" ".join(words[start:stop])))
    }
    settled = {place for places, (_, heard, _) in runs.items() if heard.casefold() in known for place in places}
    return {places: parts for places, parts in runs.items() if settled.isdisjoint(places)}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).lower()


def _sound(text: str) -> str:
    """A rough spelling by ear, the same across word breaks: "gone for scene" is near "guanfacine"."""
    text = _letters(text)
    for spelling, sound in _SOUNDS:
        text = spelling.sub(sound, text)
    return text
