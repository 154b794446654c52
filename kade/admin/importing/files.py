"""Files as bytes and as text, and the limits on them."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import PurePosixPath
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import chardet

from kade.admin.importing.found import unreadable
from kade.domain.core.errors import storable

MAX_BYTES = 100 * 2**20
"""For all the files of one import, unpacked. Only Kade's own export is ever near it."""
MAX_FILES = 2000
_TOO_LARGE = f"it is over the limit of {MAX_BYTES // 2**20} MB."

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp932")
_COLOURS = re.compile(rb"\x1b\[[\d;]*m")
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.DOTALL)
_NOT_PART_OF_A_NAME = re.compile(r"( \[\w+\]| ?\(\d+\))+$")
"""A Todoist project's id, and what a browser adds to a second download."""


@dataclass
class File:
    name: str
    data: bytes

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace("\\", "/"))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def title(self) -> str:
        return _NOT_PART_OF_A_NAME.sub("", unicodedata.normalize("NFC", self.path.stem))

    @cached_property
    def text(self) -> str:
        """With plain line ends and spaces, and without the colours or code fence of a copy from a terminal or chat."""
        data = _COLOURS.sub(b"", self.data)
        encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise unreadable(self.name, "it is not text. Save it as CSV or UTF-8 text.")
        text = re.sub(r"\r\n?", "\n", storable(data.decode(encoding, "replace")).removeprefix("\ufeff"))
        fenced = _FENCED.fullmatch(text)
        return unicodedata.normalize("NFC", fenced[1] if fenced else text).replace("\u00a0", " ")

    @property
    def is_zip(self) -> bool:
        return self.data.startswith((b"PK\x03\x04", b"PK\x05\x06")) or self.suffix == ".zip"


def loaded(streams: Iterable[tuple[str, BinaryIO]]) -> Iterator[File]:
    """Read each named stream in turn, and refuse the one that takes them past the limit."""
    room = MAX_BYTES
    for name, stream in streams:
        data = stream.read(room + 1)
        room -= len(data)
        if room < 0:
            raise unreadable(name, _TOO_LARGE)
        yield File(name, data)


def unzipped(archive: File, room: int) -> list[File]:
    """The files in a zip, which may take `room` bytes in all. None is read before their sizes are checked."""
    try:
        with ZipFile(BytesIO(archive.data)) as zipped:
            members = [one for one in zipped.infolist() if not (one.is_dir() or _is_clutter(one.filename))]
            if len(members) > MAX_FILES:
                raise unreadable(archive.name, f"it holds over {MAX_FILES:,} files, which is the limit.")
            if sum(member.file_size for member in members) > room:
                raise unreadable(archive.name, f"unpacked, {_TOO_LARGE}")
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise unreadable(archive.name, "it is packed in an unusual way. Unzip it first.")
            # Read by its stated size, since a zip can hold more than it says.
            return [File(one.filename, zipped.open(one).read(one.file_size)) for one in members]
    except (BadZipFile, EOFError, ValueError, NotImplementedError, zlib.error):
        raise unreadable(archive.name, "the zip is damaged or cut off.") from None
    except RuntimeError:
        raise unreadable(archive.name, "the zip has a password. Unzip it first.") from None


def _is_clutter(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
