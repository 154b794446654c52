"""Meds, one row for each dose, the stock ledger, and notes on how a med is working."""

from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from kade.models.amounts import Portion
from kade.models.choices import DoseStatus
from kade.models.columns import Row, choice, stored, table_args
from kade.models.schedule import MedSpec, PlannedChange, RefillPlan, Schedule


class RefillStep(StrEnum):
    """What the user is being chased to do. A med that needs a new prescription goes through the last three."""

    NONE = "none"
    REFILL = "refill"
    ASK_PRESCRIBER = "ask_prescriber"
    CHECK_PHARMACY = "check_pharmacy"
    PICK_UP = "pick_up"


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
    upcoming: tuple[PlannedChange, ...] = stored(tuple[PlannedChange, ...], ())
    changes_at: datetime | None = None
    """When the first of the `upcoming` changes is to be made."""
    running_since: datetime
    """When it was added, restarted or resumed. An interval never counts from before this."""
    stock_counted_at: datetime | None = None
    """When its ledger last got an entry. None if it has none."""
    stock_unit: str = ""
    """What the stock was counted in, such as "ml". Empty for pieces."""
    portion: Portion | None = stored(Portion)
    portion_asked: bool = False
    """Kade asks only once how much stock a dose uses."""
    refill_plan: RefillPlan = stored(RefillPlan, RefillPlan())
    refill_step: RefillStep = choice(RefillStep, RefillStep.NONE)
    refill_todo_id: int | None = None
    refill_at: datetime | None = None
    """When its supply next needs attention."""

    @property
    def spec(self) -> MedSpec:
        return MedSpec.model_construct(**{name: getattr(self, name) for name in MedSpec.model_fields})


class Phase(StrEnum):
    """How far a pending dose's current prompt has come."""

    WAITING = "waiting"
    QUEUED = "queued"
    SENT = "sent"


class Recall(StrEnum):
    """What the user said of a dose that is not logged as taken. A forgotten one counts as skipped."""

    NONE = "none"
    FORGOTTEN = "forgotten"
    UNSURE = "unsure"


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
    usual_amount: str | None = None
    """What was scheduled, when the user took some other `amount`."""
    label: str = ""
    units: float = 1
    """The stock that it used. Set when it is taken."""
    due_at: datetime
    status: DoseStatus = choice(DoseStatus, DoseStatus.PENDING)
    taken_at: datetime | None = None
    recall: Recall = choice(Recall, Recall.NONE)
    cut_off_at: datetime | None = None
    """Nothing is sent about it after this."""
    phase: Phase = choice(Phase, Phase.WAITING)
    prompt_at: datetime
    """`due_at`, or the end of a snooze."""
    sent_at: datetime | None = None
    """When a channel last accepted its prompt."""
    follow_ups: int = 0
    next_at: datetime | None = None
    """When it next needs attention. Always derived from the other columns."""

    @property
    def is_answered(self) -> bool:
        return self.status in (DoseStatus.TAKEN, DoseStatus.SKIPPED)

    @property
    def scheduled_amount(self) -> str:
        return self.amount if self.usual_amount is None else self.usual_amount


class StockEntry(Row, table=True):
    """A count, or a refill. What is left is the latest count, plus the refills and less the doses since."""

    __table_args__ = table_args(Index(None, "med_id", "at"))

    med_id: int = Field(foreign_key="med.id", ondelete="CASCADE")
    at: datetime
    is_refill: bool = False
    quantity: float | None = None
    """None for a refill of unknown size, and for a count that ends the counting."""


class Effect(Row, table=True):
    """A side effect, or a word on how the meds are working."""

    __table_args__ = table_args(Index(None, "user_id", "at"))

    at: datetime
    text: str
