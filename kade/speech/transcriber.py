"""The host's handle on the speech process. It imports nothing heavy: the models live in the worker."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from kade.settings import Settings
from kade.speech.errors import BadAudio, SpeechFailed
from kade.speech.recordings import screen
from kade.speech.weights import SIZES, Weights
from kade.speech.worker import Reply

WARM_SECONDS = 10 * 60
STALL_SECONDS = 10 * 60
_DOWNLOAD_SECONDS = 2 * 60 * 60
UNAVAILABLE = (
    "Voice memos are not available on this machine: the speech libraries need Python 3.14 or older, "
    "and 64-bit Linux (not Alpine), Windows, or macOS 14 on Apple silicon."
)


class Transcriber:
    """Transcribes one file at a time. The process starts at the first, and stops when it has been idle a while."""

    def __init__(
        self, settings: Settings, *, warm_seconds: float = WARM_SECONDS, stall_seconds: float = STALL_SECONDS
    ) -> None:
        self._engine = settings.kade_whisper_engine
        self._weights = Weights.named(settings.kade_whisper_model, settings.kade_home)
        self._warm_seconds = warm_seconds
        self._stall_seconds = stall_seconds
        self._turn = threading.Lock()
        self._worker: _Worker | None = None
        self._closed = False

    def transcribe(
        self, path: Path, vocabulary: Sequence[str] = (), on_download: Callable[[], object] = lambda: None
    ) -> str:
        """The words on one line, or "" for no speech.

        `vocabulary` is any number of names to listen for. `on_download` is called if the weights must be fetched first.
        """
        screen(path)
        if problem := self.problem():
            raise SpeechFailed(problem)
        with self._turn:
            worker = self._warm_worker()
            try:
                return worker.ask(path, vocabulary, self._stall_seconds, on_download)
            finally:
                worker.stop_after(self._warm_seconds)

    def needs_download(self) -> bool:
        return self._weights.needs_download

    def problem(self) -> str | None:
        """What stops transcription from working, and how to mend it."""
        weights = self._weights
        if not find_spec("faster_whisper"):
            return UNAVAILABLE
        if self._engine == "openai-whisper" and not find_spec("whisper"):
            return "openai-whisper is not installed. Install Kade's `whisper` extra, or unset KADE_WHISPER_ENGINE."
        if weights.size or (weights.already_converted and self._engine == "faster-whisper"):
            return None
        if not weights.folder.is_dir():
            return f"KADE_WHISPER_MODEL is neither a folder nor a size. The sizes are {', '.join(SIZES)}."
        if missing := weights.missing():
            return f"The KADE_WHISPER_MODEL folder lacks {', '.join(missing)}. Copy them from an openai/whisper model."
        return None

    def close(self) -> None:
        """Stops the process for good. A transcription under way or waiting raises `SpeechFailed`."""
        self._closed = True
        while not self._turn.acquire(timeout=0.05):
            if worker := self._worker:
                worker.kill()
        try:
            if self._worker:
                self._worker.stop()
        finally:
            self._turn.release()

    def _warm_worker(self) -> "_Worker":
        if self._closed:
            raise SpeechFailed("Kade is shutting down.")
        if not (self._worker and self._worker.claim()):
            self._worker = _Worker(self._engine, self._weights)
        return self._worker


class _Worker:
    def __init__(self, engine: str, weights: Weights) -> None:
        # -P keeps the working folder off the import path.
        command = [sys.executable, "-P", "-m", "kade.speech.worker", str(os.getpid())]
        try:
            self._process = subprocess.Popen(
                [*command, engine, str(weights.folder), weights.size or ""],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        except OSError as error:
            raise SpeechFailed(f"Speech recognition could not start: {error.strerror}.") from None
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._idle: threading.Timer | None = None

    def ask(self, path: Path, vocabulary: Sequence[str], patience: float, on_download: Callable[[], object]) -> str:
        try:
            print(json.dumps([str(path.resolve()), list(vocabulary)]), file=self._requests, flush=True)
            return self._gather(patience, on_download)
        except BadAudio:
            raise
        except (OSError, ValueError):
            self.stop()
            raise SpeechFailed("Speech recognition stopped before it finished.") from None
        except BaseException:
            # Whatever it has yet to say about this memo must never be read as the next one.
            self.stop()
            raise

    def _gather(self, patience: float, on_download: Callable[[], object]) -> str:
        words: list[str] = []
        reply = None
        while True:
            watchdog = _after(_DOWNLOAD_SECONDS if reply == Reply.DOWNLOADING else patience, self.kill)
            try:
                reply, text = json.loads(self._replies.readline())
            finally:
                watchdog.cancel()
            match Reply(reply):
                case Reply.DOWNLOADING:
                    on_download()
                case Reply.PASSAGE:
                    words += text.split()
                case Reply.DONE:
                    return " ".join(words)
                case Reply.BAD_AUDIO:
                    raise BadAudio(text)
                case Reply.FAILED:
                    raise SpeechFailed(text)

    def stop_after(self, seconds: float) -> None:
        self._idle = _after(seconds, self._release)

    def claim(self) -> bool:
        """Calls off the idle stop. False if the process has gone."""
        if self._idle:
            self._idle.cancel()
            self._idle.join()
        if self._process.poll() is not None:
            self._release()
        return self._process.returncode is None

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        self.claim()
        self._release()

    def _release(self) -> None:
        self.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer
