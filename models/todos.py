"""Todos and their projects."""

from datetime import date, datetime

from sqlalchemy import Index
from sqlmodel import Field

from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.columns import Row, choice, stored, table_args
from kade.models.recurrence import Value


class Step(Value):
    text: str
    done: bool = False


class Project(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id"))

    name: str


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
    due_on: date | None = None
    project_id: int | None = Field(default=None, foreign_key="project.id", ondelete="SET NULL", index=True)
    steps: tuple[Step, ...] = stored(tuple[Step, ...], ())
    snoozed_until: datetime | None = None
    woke_at: datetime | None = None
    """Set while its return from a snooze is unanswered."""
    done_at: datetime | None = None
    created_at: datetime
