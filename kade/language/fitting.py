"""Fits the classifiers to the examples. Run `python -m kade.language.fitting` after changing examples or features."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kade.language.classifier import SCALE, Classifier
from kade.language.features import features
from kade.meaning.encoder import ENCODER, Vector

Example = tuple[str, str]
"""A text and its label."""
Matrix = NDArray[np.float64]

_FOLDER = Path(__file__).parent
_KIND_FILES = ("adding", "asking", "changing", "chatting")
_STEPS = 120
_WORD_PENALTY = 0.02
_MEANING_PENALTY = 0.03
_SMALLEST_WEIGHT = 12


def labelled(path: Path) -> list[Example]:
    """The lines of a file of examples, each with the [label] above it."""
    examples, label = [], ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("[") and line.endswith("]"):
            label = line[1:-1]
        elif line and label:
            examples.append((line, label))
    return examples


def example_sets() -> dict[str, list[Example]]:
    """What each classifier learns from. Every example of a kind is also an example of no distress."""
    kinds = [example for name in _KIND_FILES for example in labelled(_FOLDER / f"examples/{name}.txt")]
    ordinary = [text for text, _ in kinds]
    # Most long examples are of distress, so length itself would count against a message. Ordinary ones are joined.
    long = [f"{text}, {other}" for text, other in zip(ordinary[::7], ordinary[::-5], strict=False)]
    distress = labelled(_FOLDER / "examples/distress.txt") + [(text, "ordinary") for text in ordinary + long]
    return {"kinds": kinds, "distress": distress}


def digest(examples: list[Example]) -> str:
    return sha256(json.dumps(examples).encode()).hexdigest()[:16]


def fit(examples: list[Example], vectors: dict[str, Vector]) -> Classifier:
    labels = sorted({label for _, label in examples})
    wanted = np.eye(len(labels))[[labels.index(label) for _, label in examples]]
    meanings = np.array([[*vectors[text], 1] for text, _ in examples])
    by_meaning = _regression(lambda w: meanings @ w, lambda error: meanings.T @ error, wanted, _MEANING_PENALTY)
    return Classifier(
        labels=labels,
        by_feature=_fit_words([text for text, _ in examples], wanted),
        by_meaning=np.rint(by_meaning.T * SCALE).astype(int).tolist(),
        examples=digest(examples),
    )


def _fit_words(texts: list[str], wanted: Matrix) -> dict[str, str]:
    """A feature that only one text has is left out."""
    found = [features(text) for text in texts]
    counts = Counter(name for each in found for name in each)
    names = {name: index for index, name in enumerate(sorted(name for name in counts if counts[name] > 1))}
    # A sparse table of texts by features, as the row, column and value of each cell that is filled.
    cells = [(row, names[name], each[name]) for row, each in enumerate(found) for name in each if name in names]
    rows, columns, values = map(np.array, zip(*cells, strict=True))

    def product(into: NDArray[np.int64], taken: NDArray[np.int64], other: Matrix) -> Matrix:
        return np.stack([np.bincount(into, values * column[taken]) for column in other.T], axis=1)

    weights = _regression(
        lambda w: product(rows, columns, w), lambda e: product(columns, rows, e), wanted, _WORD_PENALTY
    )
    written = (
        " ".join(f"{label}:{weight}" for label, weight in enumerate(row) if abs(weight) >= _SMALLEST_WEIGHT)
        for row in np.rint(weights * SCALE).astype(int).tolist()
    )
    return {name: pairs for name, pairs in zip(names, written, strict=True) if pairs}


def _regression(
    scores_of: Callable[[Matrix], Matrix], blame: Callable[[Matrix], Matrix], wanted: Matrix, penalty: float
) -> Matrix:
    """Multinomial logistic regression, by Adam. Rare labels count for more, so that they are not drowned out."""
    importance = wanted @ (wanted.sum(axis=0).mean() / wanted.sum(axis=0))[:, None] ** 0.5
    weights = np.zeros_like(blame(wanted))
    momentum, spread = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, _STEPS + 1):
        scores = scores_of(weights)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        gradient = blame(importance * (odds / odds.sum(axis=1, keepdims=True) - wanted)) + penalty * weights
        momentum = 0.9 * momentum + 0.1 * gradient
        spread = 0.99 * spread + 0.01 * gradient**2
        pace = 0.4 * (1 - step / _STEPS)
        weights -= pace * momentum / (np.sqrt(spread / (1 - 0.99**step)) + 1e-8)
    return weights


def main() -> None:
    ENCODER.enable()
    if not ENCODER.fetch(wait_seconds=600):
        raise SystemExit("Fitting needs the sentence encoder.")
    sets = example_sets()
    texts = {text for examples in sets.values() for text, _ in examples}
    vectors = {text: ENCODER.vector(text) or [] for text in texts}
    ENCODER.disable()
    for name, examples in sets.items():
        fields = json.dumps(asdict(fit(examples, vectors)), separators=(",", ":"))
        (_FOLDER / f"fitted/{name}.json").write_text(fields + "\n", "utf-8")


if __name__ == "__main__":
    main()
