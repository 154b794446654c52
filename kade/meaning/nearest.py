"""Which of some texts mean most nearly what a query does.

Vectors are kept in memory, under a hash of their text. So an edit needs no bookkeeping, and nothing is left on disk
of a note that was forgotten.
"""

import heapq
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from kade.meaning.encoder import ENCODER, similarity

RELATED = 0.28
"""The least similarity that counts as being about the same thing."""
CLOSE = 0.42
"""The least for very short texts, or where a wrong answer is worse than none."""
_NEARLY_THE_BEST = 0.08
_SHORTLIST = 20
_MOST_KEPT = 20_000
_STEPS = 400
"""A vector's numbers are under 0.32 or so, which this spreads over a byte."""


class _Known(NamedTuple):
    signs: int
    """A bit for each number. Counting the bits that differ is a quick, rough distance."""
    vector: "array[int]"


_known: dict[int, _Known] = {}


def learn(texts: Sequence[str], most: int) -> None:
    """Work out the vectors of the first `most` texts that have none yet."""
    if len(_known) > _MOST_KEPT:
        _known.clear()
    for text in [text for text in texts if hash(text) not in _known][:most]:
        if known := _encoded(text):
            _known[hash(text)] = known


def nearest(query: str, texts: Sequence[str], limit: int, least: float = RELATED) -> list[int]:
    """The positions of the texts that are about the query, the best first. Empty without the encoder."""
    asked = _encoded(query) if texts else None
    if asked is None:
        return []
    learn(texts, most=50)
    known = [(at, found) for at, text in enumerate(texts) if (found := _known.get(hash(text)))]
    shortlist = heapq.nsmallest(_SHORTLIST, known, key=lambda pair: (pair[1].signs ^ asked.signs).bit_count())
    scores = {at: similarity(asked.vector, found.vector) / _STEPS**2 for at, found in shortlist}
    enough = max(least, max(scores.values(), default=0) - _NEARLY_THE_BEST)
    return sorted((at for at in scores if scores[at] >= enough), key=lambda at: -scores[at])[:limit]


def _encoded(text: str) -> _Known | None:
    if (vector := ENCODER.vector(text)) is None:
        return None
    signs = sum(1 << at for at, number in enumerate(vector) if number > 0)
    return _Known(signs, array("b", (max(-127, min(127, round(number * _STEPS))) for number in vector)))
