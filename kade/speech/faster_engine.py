"""The default engine: faster-whisper, int8, on the CPU."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
import psutil
from faster_whisper import WhisperModel
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from filelock import FileLock

from kade.speech.audio import RATE, Samples
from kade.speech.weights import Weights, cache_folder


class FasterEngine:
    def __init__(self, weights: Weights) -> None:
        folder = weights.folder if weights.already_converted else _converted(weights.folder)
        threads = min(psutil.cpu_count() or 1, 4)
        self._whisper = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)
        model = self._whisper.model
        self._tokenizer = Tokenizer(self._whisper.hf_tokenizer, model.is_multilingual, "transcribe", "en")
        self._features = FeatureExtractor(feature_size=model.n_mels)

    def hear(self, piece: Samples, prompt: str) -> str:
        window = 15 if len(piece) < 10 * RATE else 30
        features = self._features(np.pad(piece, (0, window * RATE - len(piece))), padding=0)
        start = self._whisper.get_prompt(self._tokenizer, [], without_timestamps=True, hotwords=prompt)
        [result] = self._whisper.model.generate(self._whisper.encode(features), [start], beam_size=1)
        return str(self._tokenizer.decode(result.sequences_ids[0])).strip()


def _converted(source: Path) -> Path:
    file = (source / "model.safetensors").stat()
    identity = hashlib.sha256(f"{source}:{file.st_size}:{file.st_mtime_ns}".encode()).hexdigest()[:12]
    target = cache_folder() / f"{source.name}-int8-{identity}"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            from kade.speech.conversion import convert

            unfinished = Path(f"{target}.part")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            convert(source, unfinished)
            unfinished.rename(target)
    return target
