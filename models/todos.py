"""Todos, their projects and named lists, and routines."""

from datetime import UTC, date, datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field

from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.columns import Row, choice, stored, table_args
from kade.models.recurrence import Recurrence, Value
from kade.models.reminders import Recurring

LONG_AGO = datetime(1970, 1, 2, tzinfo=UTC)
"""The `done_at` of a todo that was imported as finished, with no date."""


class Shelf(StrEnum):
    """Only an active todo is offered as something to do. The others wait to be asked for."""

    ACTIVE = "active"
    WAITING = "waiting"
    SOMEDAY = "someday"
    ITEM = "item"
    """On a named list, which is its project."""


class Step(Value):
    text: str
    done: bool = False


class Project(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id"))

    name: str
    is_list: bool = False
    """A named list, such as "grocery". It holds items, not things to do."""


class Todo(Row, table=True):
    __table_args__ = table_args(
        Index(None, "user_id", "status", "bucket", "id"),
        Index(None, "user_id", "status", "due_on"),
        Index(None, "user_id", "status", "clarity", "id"),
        Index(None, "user_id", "key"),
        Index(None, "user_id", "snoozed_until"),
        Index(None, "user_id", "woke_at"),
        Index(None, "user_id", "done_at"),
    )

    title: str
    key: str
    """A digest of the title's words, the same however they were typed."""
    bucket: Bucket = choice(Bucket, Bucket.LIST)
    status: TodoStatus = choice(TodoStatus, TodoStatus.OPEN)
    clarity: Clarity = choice(Clarity, Clarity.CLEAR)
    shelf: Shelf = choice(Shelf, Shelf.ACTIVE)
    details: str = ""
    estimate_minutes: int | None = None
    due_on: date | None = None
    project_id: int | None = Field(default=None, foreign_key="project.id", ondelete="SET NULL", index=True)
    steps: tuple[Step, ...] = stored(tuple[Step, ...], ())
    snoozed_until: datetime | None = None
    woke_at: datetime | None = None
    """Set while its return from a snooze is unanswered."""
    done_at: datetime | None = None
    created_at: datetime
    origin: str | None = None
    """A digest of the imported row that it came from, so that importing the file again makes no copy."""

    @property
    def next_step(self) -> str | None:
        return next((step.text for step in self.steps if not step.done), None)


class Routine(Recurring, table=True):
    """A reusable run of steps. While it runs, `open_for` is when the current step was given."""

    __table_args__ = table_args(Index(None, "user_id", "due_at"), Index(None, "user_id", "snoozed_until"))

    name: str
    steps: tuple[str, ...] = stored(tuple[str, ...], ())
    repeat: Recurrence | None = stored(Recurrence)
    position: int = 0
    """The index of the current step."""

    @property
    def title(self) -> str:
        return self.name if self.name.lower().endswith("routine") else f"{self.name} routine"
