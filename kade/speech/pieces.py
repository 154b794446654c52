"""Finds the speech in a recording. Whisper makes up words when it is given none, so it is given only these."""

from collections.abc import Iterator

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from kade.speech.audio import RATE, Samples

PIECE_SECONDS = 28
_DETECTION = VadOptions(
    threshold=0.5, min_speech_duration_ms=100, max_speech_duration_s=PIECE_SECONDS, min_silence_duration_ms=500
)


def spoken_pieces(samples: Samples) -> Iterator[Samples]:
    """The speech in order, cut at pauses into pieces that each fit Whisper's window."""
    samples = _audible(samples)
    spans: list[Samples] = []
    for found in get_speech_timestamps(samples, _DETECTION):
        span = samples[found["start"] : found["end"]]
        if spans and sum(map(len, spans)) + len(span) > PIECE_SECONDS * RATE:
            yield np.concatenate(spans)
            spans = []
        spans.append(span)
    if spans:
        yield np.concatenate(spans)


def _audible(samples: Samples) -> Samples:
    """A phone left across the room records speech too faint for the detector."""
    # Not the peak: one tap on the phone would set it.
    level = float(np.quantile(np.abs(samples[::7]), 0.995))
    return np.clip(samples * min(0.1 / level, 50), -1, 1) if 0 < level < 0.1 else samples
