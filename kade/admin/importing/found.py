"""What a file holds, in Kade's terms but not yet stored."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlmodel import SQLModel

from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.walltime import Clock
from kade.models.choices import Progress
from kade.models.imports import LeftOut, OfferedMed
from kade.models.recurrence import Recurrence
from kade.models.todos import Step

MAX_ROWS = 50_000


def unreadable(name: str, cause: str) -> Refusal:
    return Refusal(Reason.INVALID, f"{name}: {cause}", "file")


def check_size(name: str, count: int, noun: str = "rows") -> None:
    if count > MAX_ROWS:
        raise unreadable(name, f"it has over {MAX_ROWS:,} {noun}, which is the limit. Import it in parts.")


@dataclass(eq=False)
class Entry:
    """One thing to do. A `due` with a time of day is an aware datetime."""

    row: str
    title: str
    project: str = ""
    notes: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    """What Kade has no field for, such as a priority. It is kept in the details."""
    tags: list[str] = field(default_factory=list)
    due: date | None = None
    alarms: list[datetime] = field(default_factory=list)
    repeat: Recurrence | None = None
    from_done: bool = False
    """Its repeat counts afresh from each time that it is done."""
    hidden_until: datetime | None = None
    estimate_minutes: int | None = None
    done: bool = False
    done_at: date | None = None
    created_at: date | None = None
    steps: list[Step] = field(default_factory=list)
    parent: "Entry | None" = None


class HabitDay(NamedTuple):
    status: Progress
    note: str = ""


@dataclass
class FoundHabit:
    row: str
    title: str
    details: str
    times: int
    days: int
    """It is aimed at `times` times in this many days."""
    active: bool = True
    history: dict[date, HabitDay] = field(default_factory=dict)


@dataclass
class Found:
    """The contents of one file. Its reader is given this, empty, to fill in."""

    name: str
    clock: Clock
    kind: str = ""
    """The name of its format, for the preview."""
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    habits: list[FoundHabit] = field(default_factory=list)
    meds: list[OfferedMed] = field(default_factory=list)
    calendar: bytes | None = None
    """The whole file, if it holds events."""
    export: dict[type[SQLModel], list[dict[str, Any]]] | None = None
    """The rows of each table, if it is Kade's own."""
    _left_out: dict[str, list[str]] = field(default_factory=dict)

    def add(self, entry: Entry) -> Entry:
        check_size(self.name, len(self.entries) + 1)
        self.entries.append(entry)
        return entry

    def leave_out(self, row: str, why: str) -> None:
        """With no `row`, it is about the whole file."""
        self._left_out.setdefault(why, []).extend([row] if row else [])

    def keep_as_text(self, entry: Entry, what: str, text: str) -> None:
        """For a value that cannot be understood."""
        entry.notes.append(f"{what.capitalize()}: {text}")
        self.leave_out(entry.row, f"the {what} “{text[:60]}” was not understood, and is kept in the details")

    @property
    def left_out(self) -> list[LeftOut]:
        return [LeftOut(file=self.name, why=why, rows=tuple(rows)) for why, rows in self._left_out.items()]
