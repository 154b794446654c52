"""Meds, and one row for each dose."""

from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from kade.models.choices import DoseStatus
from kade.models.columns import Row, choice, stored, table_args
from kade.models.schedule import MedSpec, Schedule


class Med(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id"))

    name: str
    amount: str = ""
    notes: str = ""
    schedule: Schedule = stored(Schedule, Schedule())
    critical: bool = False
    active: bool = True
    paused: bool = False
    resumes_on: date | None = None
    running_since: datetime
    """When it was added, restarted or resumed. An interval never counts from before this."""
    stock_counted: float | None = None
    """What is left is this, less the doses taken since `stock_counted_at`, so a correction needs no bookkeeping."""
    stock_counted_at: datetime | None = None
    refill_todo_id: int | None = None
    refill_at: datetime | None = None

    @property
    def spec(self) -> MedSpec:
        return MedSpec(**{name: getattr(self, name) for name in MedSpec.model_fields})


class Phase(StrEnum):
    """How far a pending dose's current prompt has come."""

    WAITING = "waiting"
    QUEUED = "queued"
    SENT = "sent"


class Dose(Row, table=True):
    """Name, amount and label are copied from the med, so that editing it leaves the past alone."""

    __table_args__ = table_args(
        UniqueConstraint("med_id", "slot", "occurrence"),
        Index(None, "user_id", "due_at"),
        Index(None, "user_id", "next_at"),
        Index(None, "med_id", "due_at"),
        Index(None, "med_id", "taken_at"),
    )

    med_id: int = Field(foreign_key="med.id", ondelete="CASCADE")
    slot: int | None = None
    """None for an unscheduled dose, 0 for an interval's, else DoseTime.slot."""
    occurrence: int | None = None
    """The ordinal of the user's day, or a running number for an interval."""
    name: str
    amount: str = ""
    label: str = ""
    units: float = 1
    due_at: datetime
    status: DoseStatus = choice(DoseStatus, DoseStatus.PENDING)
    taken_at: datetime | None = None
    phase: Phase = choice(Phase, Phase.WAITING)
    prompt_at: datetime
    """`due_at`, or the end of a snooze."""
    sent_at: datetime | None = None
    """When a channel last accepted its prompt."""
    follow_ups: int = 0
    next_at: datetime | None = None
    """When it next needs attention. Always derived from the other columns."""
