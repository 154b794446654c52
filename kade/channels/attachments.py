"""What a message with files becomes: voice memos, imports, and its words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from kade.channels.base import Incoming
from kade.models.choices import InboundKind

_IMPORTED = {".csv", ".tsv", ".txt", ".md", ".markdown", ".json", ".jsonl", ".ics", ".ical", ".zip"}
_WITH_ADVICE = {".xlsx", ".xls", ".ods"}
"""The import refuses these, and says how to save them so that it will not."""


@dataclass(frozen=True)
class Attachment:
    name: str
    url: str | None
    """Where Kade can download it, if it can."""
    link: str
    """Where the user can see it."""
    is_audio: bool

    @property
    def is_for_import(self) -> bool:
        return bool(self.url) and PurePosixPath(self.name).suffix.lower() in _IMPORTED | _WITH_ADVICE


def with_files(message: Incoming, files: Sequence[Attachment]) -> Iterator[Incoming]:
    """Each recording is a memo, and the message's words start the first. Each file to import is a message too."""
    recordings = [file.url for file in files if file.is_audio and file.url]
    for index, url in enumerate(recordings):
        memo_id, caption = f"{message.external_id} {index}", "" if index else message.text
        yield replace(message, external_id=memo_id, text=caption, kind=InboundKind.VOICE, audio=url)
    for index, file in enumerate(file for file in files if file.is_for_import):
        file_id = f"{message.external_id} file {index}"
        yield Incoming(message.sender, file_id, message.sent_at, file.name, InboundKind.FILE, file.url)
    # A photo with no words is still something the user wanted kept.
    shared = "\n".join(f"Shared: {file.name} {file.link}" for file in files if not file.is_for_import)
    if not recordings and (message.text or shared):
        yield replace(message, text=message.text or shared)
