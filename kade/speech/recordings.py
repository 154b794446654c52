"""Recordings as files. These refusals need no decoder, so they never wait behind another memo."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from kade.speech.errors import DAMAGED, MAX_BYTES, BadAudio


def copy(source: BinaryIO, target: BinaryIO) -> None:
    while block := source.read(2**20):
        _check_size(target.tell() + len(block))
        target.write(block)


def delete_if_older(path: Path, moment: datetime) -> None:
    with suppress(FileNotFoundError):
        if path.stat().st_mtime < moment.timestamp():
            path.unlink()


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadAudio(f"That file is too large: the limit is {MAX_BYTES // 2**20} MB. Send it in parts.")


def screen(path: Path) -> None:
    try:
        if not path.is_file():
            raise BadAudio("That is a folder, not a recording." if path.is_dir() else "There is no such file.")
        size = path.stat().st_size
        with path.open("rb") as file:
            start = file.read(1024)
    except OSError as error:
        raise BadAudio(f"I could not read that file: {error.strerror}.") from None
    if size == 0:
        raise BadAudio("That file is empty.")
    _check_size(size)
    # FFmpeg overlooks a wav that is shorter than its header says. One written as a stream claims 2 GB or more.
    if start.startswith(b"RIFF") and size < 0.9 * int.from_bytes(start[4:8], "little") < 2**30:
        raise BadAudio(DAMAGED)
    if start.decode("utf-8-sig", "replace").lstrip().startswith("<"):
        raise BadAudio("That file is a web page (HTML), not audio. It may be a login page sent in its place.")
