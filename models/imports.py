"""Files being imported, and what each import brought."""

from datetime import datetime
from enum import StrEnum

from pydantic import AwareDatetime
from sqlalchemy import Index
from sqlmodel import Field

from kade.models.choices import DoseStatus
from kade.models.columns import Row, choice, stored, table_args
from kade.models.recurrence import Value
from kade.models.schedule import MedSpec


class ImportStatus(StrEnum):
    READING = "reading"
    PREVIEW = "preview"
    """It waits for a yes."""
    STORING = "storing"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    UNDONE = "undone"


class LeftOut(Value):
    """Something that could not be carried over, and the rows of one file that it concerns."""

    file: str
    why: str
    rows: tuple[str, ...] = ()


class PastDose(Value):
    due_at: AwareDatetime
    status: DoseStatus
    taken_at: AwareDatetime | None = None
    amount: str = ""


class OfferedMed(Value):
    """A med from a file, which waits for its own yes or no."""

    spec: MedSpec
    stock: float | None = None
    history: tuple[PastDose, ...] = ()
    caveats: tuple[str, ...] = ()
    """How its schedule here differs from the one in the file."""
    is_stored: bool = False
    """One from Kade's own export is stored with its history, and a no stops it."""


class Import(Row, table=True):
    __table_args__ = table_args(Index(None, "status"), Index(None, "user_id", "id"))

    status: ImportStatus = choice(ImportStatus, ImportStatus.READING)
    files: tuple[str, ...] = stored(tuple[str, ...], ())
    folder: str = ""
    """Where the files wait, under imports/ in the data folder."""
    inbound_id: int | None = None
    """The message that brought the file, if one did."""
    address: str | None = Field(default=None, repr=False)
    """Where that message's channel has the file, until it is fetched."""
    in_chat: bool = False
    """Whether it reports and asks in chat."""
    summary: str = ""
    left_out: tuple[LeftOut, ...] = stored(tuple[LeftOut, ...], ())
    meds: tuple[OfferedMed, ...] = stored(tuple[OfferedMed, ...], ())
    rows_done: int = 0
    rows_total: int = 0
    added: dict[str, list[tuple[int, int]]] = stored(dict[str, list[tuple[int, int]]], {})
    """By table, the runs of ids that it added, first and last. An undo deletes these."""
    created_at: datetime

    @property
    def turn(self) -> str:
        return f"import-{self.folder}"
