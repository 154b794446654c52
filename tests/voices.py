"""Test speech, made with Piper. The same text and voice give the same samples every time."""

import hashlib
from functools import cache
from pathlib import Path

import av
import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

import kade.speech  # noqa: F401  Turns off the telemetry in the runtime that Piper shares.

RATE = 22_050
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
}
CODECS = {
    ".m4a": "aac",
    ".mp4": "aac",
    ".webm": "libopus",
    ".ogg": "libopus",
    ".opus": "libopus",
    ".mp3": "libmp3lame",
    ".wav": "pcm_s16le",
    ".flac": "flac",
}
_CACHE = user_cache_path("kade", appauthor=False) / "test-voices"


def speak(text, path, *, voice="ljspeech", rate=48_000, layout="mono"):
    """Writes the text, spoken, in the format that the path's suffix names. Returns the path."""
    return write(spoken(text, voice), path, rate=rate, layout=layout)


def spoken(text, voice="ljspeech"):
    """Samples at RATE."""
    saved = _CACHE / f"{voice}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.npy"
    _CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(_CACHE / "lock"):
        if not saved.exists():
            np.save(_CACHE / "unfinished.npy", _synthesise(text, voice))
            (_CACHE / "unfinished.npy").replace(saved)
    return np.load(saved)


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def write(samples, path, **form):
    with Path(path).open("wb") as file:
        encode(samples, file, **form)
    return Path(path)


def encode(samples, file, *, rate=48_000, layout="mono", source_rate=RATE):
    with av.open(file, "w") as container:
        stream = container.add_stream(CODECS[Path(file.name).suffix.lower()], rate=rate, layout=layout)
        for start in range(0, len(samples), RATE):
            block = samples[None, start : start + RATE].astype(np.float32)
            frame = av.AudioFrame.from_ndarray(block, format="flt", layout="mono")
            frame.sample_rate, frame.pts = source_rate, start
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _synthesise(text, voice):
    from piper import SynthesisConfig

    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.7)
    parts = [silence(0.3)]
    for sentence in _voice(voice).synthesize(text, steady):
        parts += [sentence.audio_float_array, silence(0.3)]
    return np.concatenate(parts)


@cache
def _voice(name):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    files = [f"{VOICES[name]}.onnx", f"{VOICES[name]}.onnx.json"]
    for file in files:
        if not (_CACHE / file).exists():
            hf_hub_download("rhasspy/piper-voices", file, local_dir=_CACHE, token=False)
    return PiperVoice.load(*(_CACHE / file for file in files))
