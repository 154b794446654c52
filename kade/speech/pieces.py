"""Finds the speech in a recording. Whisper makes up words when it is given none, so it is given only these."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from kade.speech.audio import RATE, Samples

_PIECE_SECONDS = 29
# A pause this short is kept, since it may be a mumble that the detector missed.
_PAUSE_SECONDS = 3
_DETECTION = VadOptions(
    threshold=0.5,
    min_speech_duration_ms=100,
    max_speech_duration_s=_PIECE_SECONDS - _PAUSE_SECONDS,
    min_silence_duration_ms=500,
)


def spoken_pieces(samples: Samples) -> Iterator[Samples]:
    """The speech in order, cut at pauses into pieces that each fit Whisper's window."""
    # Not the peak: one tap on the phone would set it.
    level = max(float(np.quantile(np.abs(samples[::7]), 0.995)), 0.002)
    # The detector misses a hoarse or distant voice unless it is loud, and does not mind clipping.
    found = get_speech_timestamps(_amplified(samples, 1.5 / level), _DETECTION)
    spans: list[Samples] = []
    for this, following in zip_longest(found, found[1:]):
        runs_on = following and following["start"] - this["end"] < _PAUSE_SECONDS * RATE
        span = _amplified(samples[this["start"] : following["start"] if runs_on else this["end"]], max(0.1 / level, 1))
        if spans and sum(map(len, spans)) + len(span) > _PIECE_SECONDS * RATE:
            yield np.concatenate(spans)
            spans = []
        spans.append(span)
    if spans:
        yield np.concatenate(spans)


def _amplified(samples: Samples, gain: float) -> Samples:
    louder = samples * np.float32(gain)
    return louder.clip(-1, 1, out=louder)
