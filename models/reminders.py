"""Reminders and habits: each has a next occurrence, and at most one awaiting an answer."""

from datetime import date, datetime

from sqlalchemy import Index
from sqlmodel import Field

from kade.models.choices import Progress
from kade.models.columns import Row, choice, stored, table_args
from kade.models.recurrence import Recurrence

PROMPT_STATE = frozenset({"open_for", "prompted_at", "snoozed_until", "follow_up_at"})
"""The columns of an occurrence that awaits its answer. Settling it empties them."""


class Recurring(Row):
    due_at: datetime | None = None
    open_for: datetime | None = None
    """The occurrence that awaits an answer."""
    prompted_at: datetime | None = None
    snoozed_until: datetime | None = None
    active: bool = True
    created_at: datetime

    @property
    def comes_at(self) -> datetime | None:
        """The end of its snooze, or else its next occurrence."""
        return self.snoozed_until or self.due_at

    def prompted_since(self, moment: datetime) -> bool:
        return bool(self.open_for and self.prompted_at and self.prompted_at > moment)


def _due_indexes() -> list[Index]:
    return [Index(None, "user_id", column) for column in ("due_at", "open_for", "snoozed_until")]


class Reminder(Recurring, table=True):
    __table_args__ = table_args(*_due_indexes(), Index(None, "user_id", "follow_up_at"))

    text: str
    repeat: Recurrence | None = stored(Recurrence)
    times_left: int | None = None
    """How many more times a repeat comes, counting the next. None if it has no count."""
    from_done: bool = False
    """Whether a repeat counts afresh from each time that it is done."""
    paused: bool = False
    """Paused until further notice, with no `due_at`."""
    resumes_on: date | None = None
    """The end of a pause that has one. `due_at` is the first occurrence from that day."""
    important: bool = False
    """Whether it comes through quiet."""
    nag: bool = False
    nag_minutes: int | None = None
    """The pace of nagging, if it is not that of the user's follow-ups."""
    follow_up_at: datetime | None = None
    focus: bool = False
    """The check-in at the end of a focus session."""
    todo_id: int | None = None
    outcome: str = ""
    """What the latest answer was, for the messages that asked."""


class Habit(Recurring, table=True):
    __table_args__ = table_args(*_due_indexes())

    title: str
    details: str = ""
    repeat: Recurrence = stored(Recurrence, Recurrence())
    weekly_aim: int | None = None
    """So many days a week, whichever they are. Nudges rest once it is met."""


class HabitEntry(Row, table=True):
    __table_args__ = table_args(Index(None, "habit_id", "day"), Index(None, "user_id", "at"))

    habit_id: int = Field(foreign_key="habit.id", ondelete="CASCADE")
    day: date
    status: Progress = choice(Progress, Progress.DONE)
    note: str = ""
    at: datetime
