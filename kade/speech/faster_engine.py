"""The default engine: faster-whisper, int8, on the CPU."""

import hashlib
import math
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from faster_whisper import WhisperModel
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio
from filelock import FileLock

from kade.speech.audio import RATE, Samples
from kade.speech.engine import TEMPERATURES, Hearing, is_noise
from kade.speech.weights import Weights, cache_folder

_FULL_WINDOW = 30
_SHORTEST_WINDOW = 10
_LONGEST_SHORT_WINDOW = 15
_SHORTEST_LONG_WINDOW = 20
# Without some silence after the last word, Whisper does not know to stop.
_TRAILING_SECONDS = 4
_TRAILING_SECONDS_WHEN_LONG = 2
_BEAMS = 4
_TOKENS_A_SECOND = 8
# A clip of two or three words has no context of its own, and is heard better after an ordinary sentence.
_LEAD_IN = "Here is a quick note to myself."


class FasterEngine:
    def __init__(self, weights: Weights) -> None:
        folder = weights.folder if weights.already_converted else _converted(weights.folder)
        threads = min(psutil.cpu_count() or 1, 4)
        self._whisper = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)
        model = self._whisper.model
        self._tokenizer = Tokenizer(self._whisper.hf_tokenizer, model.is_multilingual, "transcribe", "en")
        self._whisper.feature_extractor = FeatureExtractor(feature_size=model.n_mels)

    def listen(self, piece: Samples) -> Hearing:
        seconds = _window(len(piece) / RATE)
        padded = np.pad(piece, (0, seconds * RATE - len(piece)))
        encoded = self._whisper.encode(self._whisper.feature_extractor(padded, padding=0))
        short = seconds <= _LONGEST_SHORT_WINDOW
        read = partial(self._read_quickly, encoded, len(piece) / RATE, short)
        text = read(_LEAD_IN if short else "")
        return Hearing(
            self._read_carefully(piece) if text is None else text,
            lambda prompt: read(prompt) or "",
            self._tokenizer.encode,
            partial(self._log_probabilities, encoded),
        )

    def _log_probabilities(self, encoded: object, text: list[int], prompt: list[int]) -> list[float]:
        start = self._whisper.get_prompt(self._tokenizer, prompt)
        # Aligning is the one call that scores a given text. The timings are not wanted, so it gets few frames to time.
        [result] = self._whisper.model.align(encoded, start, [text], 100)
        return [math.log(max(probability, 1e-12)) for probability in result.text_token_probs]

    def _read_quickly(self, encoded: object, seconds: float, short: bool, prompt: str) -> str | None:
        """None if the reading went round in circles, stopped early or gave the lead-in back."""
        start = self._whisper.get_prompt(self._tokenizer, [], without_timestamps=True, hotwords=prompt)
        most_tokens = 20 + int(seconds * _TOKENS_A_SECOND)
        [result] = self._whisper.model.generate(
            encoded,
            [start],
            # On rambling speech, a beam search prefers the tidy reading that leaves words out.
            beam_size=_BEAMS if short else 1,
            # CTranslate2 generates at most half of this.
            max_length=min(max(2 * most_tokens, len(start) + most_tokens), self._whisper.max_length),
            return_scores=True,
            return_no_speech_prob=True,
        )
        if is_noise(result.scores[0], result.no_speech_prob):
            return ""
        tokens = result.sequences_ids[0]
        text = str(self._tokenizer.decode(tokens)).strip()
        derailed = (
            len(text.split()) <= max(seconds - 4, 0)
            or len(tokens) >= min(most_tokens, self._whisper.max_length // 2) - 1
            or (short and _repeats(tokens))
            or get_compression_ratio(text) > 2.4
            or "note to myself" in text
        )
        return None if derailed else text

    def _read_carefully(self, piece: Samples) -> str:
        """The library's own way: a full window, timestamps, and another try when it repeats itself."""
        segments, _ = self._whisper.transcribe(
            piece, language="en", temperature=TEMPERATURES, condition_on_previous_text=False
        )
        return "".join(part.text for part in segments if not is_noise(part.avg_logprob, part.no_speech_prob)).strip()


def _window(seconds: float) -> int:
    """Encoding is most of the cost, and grows with the window. Stock Whisper pads every clip to 30 s."""
    if (short := max(int(seconds) + _TRAILING_SECONDS, _SHORTEST_WINDOW)) <= _LONGEST_SHORT_WINDOW:
        return short
    return min(max(int(seconds) + _TRAILING_SECONDS_WHEN_LONG, _SHORTEST_LONG_WINDOW), _FULL_WINDOW)


def _repeats(tokens: list[int]) -> bool:
    """In a short window Whisper sometimes says the whole sentence twice."""
    runs = [tuple(tokens[at : at + 4]) for at in range(len(tokens) - 3)]
    return len(set(runs)) < len(runs)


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
