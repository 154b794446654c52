"""Refusals that need no decoder, so they never wait behind another memo."""

from pathlib import Path

from kade.speech.errors import MAX_BYTES, BadAudio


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
    if size > MAX_BYTES:
        raise BadAudio(f"That file is too large: the limit is {MAX_BYTES // 2**20} MB. Send it in parts.")
    if start.decode("utf-8-sig", "replace").lstrip().startswith("<"):
        raise BadAudio("That file is a web page (HTML), not audio. It may be a login page sent in its place.")
