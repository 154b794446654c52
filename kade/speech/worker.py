"""The speech process. It reads one JSON request a line, and answers each with JSON lines of `[Reply, text]`."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from kade.speech.errors import BadAudio, SpeechFailed
from kade.speech.weights import Weights

if TYPE_CHECKING:
    from kade.speech.recogniser import Recogniser


class Reply(StrEnum):
    DOWNLOADING = "downloading"
    PASSAGE = "passage"
    DONE = "done"
    BAD_AUDIO = "bad audio"
    FAILED = "failed"


def main(parent: str, engine: str, folder: str, size: str) -> None:
    # First, because on Linux only threads started later inherit it.
    with suppress(psutil.AccessDenied):
        this = psutil.Process()
        this.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None) or max(this.nice(), 10))
    threading.Thread(target=_exit_with, args=[int(parent)], daemon=True).start()
    # Anything a library prints must not be read as a reply.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    from kade.speech.recogniser import Recogniser

    recogniser = Recogniser(engine, Weights(Path(folder), size or None))
    for line in sys.stdin:
        path, vocabulary = json.loads(line)
        for reply in _answer(recogniser, Path(path), vocabulary):
            print(json.dumps(reply), file=replies, flush=True)


def _answer(recogniser: "Recogniser", path: Path, vocabulary: list[str]) -> Iterator[tuple[Reply, str]]:
    try:
        for piece in recogniser.pieces(path):
            if recogniser.weights.needs_download:
                yield Reply.DOWNLOADING, ""
            yield Reply.PASSAGE, recogniser.words(piece, vocabulary)
        yield Reply.DONE, ""
    except BadAudio as error:
        yield Reply.BAD_AUDIO, str(error)
    except SpeechFailed as error:
        yield Reply.FAILED, str(error)
    except Exception as error:
        # Only its kind: the text of an unforeseen error could quote the user's words.
        yield Reply.FAILED, f"Speech recognition failed ({type(error).__name__})."


def _exit_with(parent_id: int) -> None:
    """A closed pipe ends an idle worker. This ends a busy one, whose parent was killed with no chance to stop it."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group, and the parent does the explaining.
    with suppress(KeyboardInterrupt):
        main(*sys.argv[1:])
