"""Linear classifiers over a text's words and, when the sentence encoder is here, its meaning.

`fitting.py` makes their weights from the files in `examples/`.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from kade.language.features import features
from kade.meaning.encoder import Vector, similarity

SCALE = 100
"""Weights are stored in hundredths."""
MEANING_SHARE = 0.55


@dataclass(frozen=True)
class Classifier:
    labels: list[str]
    by_feature: dict[str, str]
    """For each feature, "label:weight" pairs, left as text until they are needed because that takes far less memory."""
    by_meaning: list[list[int]]
    """For each label, a weight for each number of a vector, and then a bias."""
    examples: str
    """A digest of what it was fitted to."""

    def chances(self, text: str, meaning: Vector | None = None) -> dict[str, float]:
        """How likely each label is. They add up to 1."""
        scores = self._word_scores(text)
        if meaning is not None:
            meant = [similarity(weights, [*meaning, 1]) for weights in self.by_meaning]
            scores = [(1 - MEANING_SHARE) * a + MEANING_SHARE * b for a, b in zip(scores, meant, strict=True)]
        odds = [math.exp((score - max(scores)) / SCALE) for score in scores]
        return {label: each / sum(odds) for label, each in zip(self.labels, odds, strict=True)}

    def knows(self, word: str) -> bool:
        return word in self.by_feature

    def _word_scores(self, text: str) -> list[float]:
        scores = [0.0] * len(self.labels)
        for feature, strength in features(text).items():
            for pair in self.by_feature.get(feature, "").split():
                label, weight = pair.split(":")
                scores[int(label)] += int(weight) * strength
        return scores


@cache
def fitted(name: str) -> Classifier:
    return Classifier(**json.loads(files("kade.language").joinpath(f"fitted/{name}.json").read_text("utf-8")))
