"""The handle on the encoder's process, which starts when it is needed and takes its memory with it when it has rested.

Everything that uses it must also work without: `vector` gives None until the weights are here.
"""

import json
import logging
import operator
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from time import monotonic

from kade.meaning import weights

Vector = Sequence[float]
REST_SECONDS = 10 * 60
_STALL_SECONDS = 15
_RETRY_SECONDS = 10 * 60
_LONGEST_TEXT = 1000
_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub")

log = logging.getLogger(__name__)


def similarity(first: Vector, second: Vector) -> float:
    """1 for the same meaning, and about 0 for unrelated texts."""
    return float(sum(map(operator.mul, first, second)))


def installed() -> bool:
    return all(find_spec(name) for name in _LIBRARIES)


class Encoder:
    def __init__(self, rest_seconds: float = REST_SECONDS) -> None:
        self._rest_seconds = rest_seconds
        self._enabled = False
        self._turn = threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        self._download: subprocess.Popen[bytes] | None = None
        self._rest: threading.Timer | None = None
        self._retry_at = 0.0

    @property
    def ready(self) -> bool:
        return self._enabled and monotonic() >= self._retry_at and weights.present()

    @property
    def running(self) -> bool:
        return self._process is not None

    def enable(self) -> None:
        """Use the weights from now on, or from when they arrive. Does nothing on a platform without the libraries."""
        self._enabled = installed()

    def fetch(self, wait_seconds: float) -> bool:
        """Download the weights if they are wanted and missing. Returns whether they are here."""
        if self._enabled and not weights.present():
            log.info("Downloading the sentence encoder (%d MB, once) from huggingface.co.", weights.MEGABYTES)
            with subprocess.Popen(_command("weights"), stdout=subprocess.DEVNULL) as self._download:
                with suppress(subprocess.TimeoutExpired):
                    self._download.wait(wait_seconds)
                self._download.kill()
        return weights.present()

    def vector(self, text: str) -> Vector | None:
        """The text's meaning as 384 numbers, or None if the encoder is off, not downloaded or failing."""
        if not self.ready:
            return None
        with self._turn:
            if self._rest:
                self._rest.cancel()
            try:
                vector = self._ask(text[:_LONGEST_TEXT].encode(errors="replace").decode())
            except (OSError, ValueError):
                log.warning("The sentence encoder failed. If it keeps failing, delete %s.", weights.folder())
                self._retry_at = monotonic() + _RETRY_SECONDS
                self._stop()
                return None
            self._rest = _after(self._rest_seconds, self.unload)
            return vector

    def unload(self) -> None:
        with self._turn:
            self._stop()

    def disable(self) -> None:
        self._enabled = False
        if self._download:
            self._download.kill()
        self.unload()

    def _ask(self, text: str) -> Vector:
        if self._process is None:
            # Its errors are not shown, since they could quote the user's words.
            pipe, hidden = subprocess.PIPE, subprocess.DEVNULL
            self._process = subprocess.Popen(_command("worker"), stdin=pipe, stdout=pipe, stderr=hidden, text=True)
        assert self._process.stdin and self._process.stdout
        watchdog = _after(_STALL_SECONDS, self._process.kill)
        try:
            print(json.dumps(text), file=self._process.stdin, flush=True)
            vector: list[float] = json.loads(self._process.stdout.readline())
        finally:
            watchdog.cancel()
        return vector

    def _stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()
            self._process.wait()
        self._process = None


def _command(module: str) -> list[str]:
    # -P keeps the working folder off the import path.
    return [sys.executable, "-P", "-m", f"kade.meaning.{module}"]


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


ENCODER = Encoder()
"""One for the whole process. It is off until `kade up` or `kade replay` enables it."""
