"""Hears the user's own names for things, and only where they were said.

Primed with a name, Whisper spells it right, but it also hears the name in anything near. So each piece is read
unprimed. Where Whisper was unsure of words that sound like a name, the two readings are weighed against the audio,
each primed with its own spelling. With the same help on both sides, only the sound is left to decide. A name
that passes must then fit better than the other medicines near it, or a drug the user never listed would become theirs.
"""

from collections.abc import Sequence
from functools import cached_property

from kade.speech.engine import Hearing
from kade.speech.soundalikes import Suspect, by_comparison, by_sound, rivals

# Out of 100, for how alike two spellings sound.
_ALIKE = 70
# Log probabilities: of words that Whisper doubts, and of words that it could only guess at.
_UNSURE = -0.15
_GUESSED = -1.5
# Two spellings of one sound come out about level. A different word comes out well ahead of the name.
_LEVEL = -2.35
# Past this many words, some always sound like a name by chance, and each check is slow. So a name that is an everyday
# word gets no help, which it hardly needs, and everyday words earn no second reading.
_LONG_READING = 30


def with_names(hearing: Hearing, names: Sequence[str]) -> str:
    reading = _Reading(hearing)
    rambling = len(reading.words) > _LONG_READING
    if rambling:
        names = [name for name in names if not hearing.knows(name)]
    suspects = sorted(by_sound(reading.words, names), key=lambda one: (-one.likeness, len(one.places)))
    most = 3 + len(reading.words) // 15
    _weigh_the_likeliest(reading, suspects, most)
    if rambling:
        suspects = [one for one in suspects if not hearing.knows(one.heard)]
    _read_again_where_guessed(hearing, reading, suspects, most)
    return reading.corrected()


def _weigh_the_likeliest(reading: "_Reading", suspects: Sequence[Suspect], most: int) -> None:
    tried: list[Suspect] = []
    for one in suspects:
        if one.likeness < _ALIKE or len(tried) == most:
            break
        fresh = reading.is_open(one) and not any(one.name == other.name and one.overlaps(other) for other in tried)
        if fresh and (one.likeness == 100 or reading.belief(one) < _UNSURE):
            tried.append(one)
            reading.consider(one)


def _read_again_where_guessed(hearing: Hearing, reading: "_Reading", suspects: Sequence[Suspect], most: int) -> None:
    guesses = (one.name for one in suspects if reading.is_open(one) and reading.belief(one) < _GUESSED)
    if likeliest := list(dict.fromkeys(guesses))[:most]:
        primed = hearing.read(", ".join(reversed(likeliest)) + ".")
        for one in filter(reading.is_open, by_comparison(reading.words, primed.split(), likeliest)):
            reading.consider(one)


class _Reading:
    def __init__(self, hearing: Hearing) -> None:
        self._hearing = hearing
        self._accepted: list[Suspect] = []
        self.words = hearing.text.split()

    @cached_property
    def _unprimed(self) -> list[float]:
        return self._hearing.weigh(self.words)

    def belief(self, suspect: Suspect) -> float:
        return sum(self._unprimed[place] for place in suspect.places)

    def is_open(self, suspect: Suspect) -> bool:
        return not any(map(suspect.overlaps, self._accepted))

    def consider(self, suspect: Suspect) -> None:
        fit = self._fit(suspect)
        # This test only saves time: priming makes the words as heard likelier still.
        if fit - _LEVEL <= sum(self._unprimed):
            return
        if fit - _LEVEL > sum(self._hearing.weigh(self.words, f"{suspect.heard}.")):
            scored = [(fit, suspect), *((self._fit(rival), rival) for rival in rivals(suspect))]
            self._accepted.append(max(scored, key=lambda pair: pair[0])[1])

    def _fit(self, suspect: Suspect) -> float:
        return sum(self._hearing.weigh(suspect.put_in(self.words), f"{suspect.name}."))

    def corrected(self) -> str:
        words = self.words
        for one in sorted(self._accepted, key=lambda one: -one.places.start):
            words = one.put_in(words)
        return " ".join(words)
