"""Everything the user can say about a med, as one value."""

from datetime import date
from enum import StrEnum
from itertools import pairwise
from typing import Self

from pydantic import AwareDatetime, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from kade.models.amounts import DOSE
from kade.models.recurrence import EVERY_DAY, Day, Recurrence, Unit, Value, WallTime, WeekdaysMask


class Follows(Value):
    """A dose timed from the day's first dose of another med or, with no `med_id`, from the same med's dose before."""

    med_id: int | None = None
    hours: float = Field(gt=0, le=18)
    name: SkipJsonSchema[str] = ""
    """The name of that med. Set by Kade."""


class DoseTime(Value):
    """One of a med's doses in a day. If it `follows` another dose, `at` is only where it usually falls."""

    at: WallTime
    label: str = Field(default="", max_length=40)
    amount: str = Field(default="", max_length=60, description="Empty for the med's own amount")
    units: float | None = Field(default=None, ge=0, le=1000, description="Taken from stock; else read from the amount")
    weekdays_mask: WeekdaysMask = EVERY_DAY
    follows: Follows | None = None
    not_after: WallTime | None = Field(default=None, description="No prompt is sent later than this")
    slot: int = Field(default=0, description="Set by Kade. It follows this time of day through edits")
    shift: int = Field(default=0, description="Set by Kade. Days added to the numbers of its doses")


class TaperStep(Value):
    first: Day
    last: Day
    amount: str = Field(min_length=1, max_length=60)
    units: float | None = Field(default=None, ge=0, le=1000)


class ScheduleKind(StrEnum):
    TIMES = "times"
    INTERVAL = "interval"
    AS_NEEDED = "as_needed"


class Schedule(Value):
    """With `times`, doses fall on the days of `repeat`. With `every_hours`, each follows the last one taken.

    With neither, the med is taken as needed. A taper sets the amount by date, and no dose falls outside it.
    """

    times: tuple[DoseTime, ...] = Field(default=(), max_length=24)
    repeat: Recurrence = Recurrence()
    every_hours: float | None = Field(default=None, ge=0.5, le=24 * 90)
    first_at: AwareDatetime | None = Field(default=None, description="The first dose, with every_hours")
    taper: tuple[TaperStep, ...] = Field(default=(), max_length=52)
    min_gap_hours: float | None = Field(default=None, gt=0, le=24 * 30)
    max_per_day: int | None = Field(default=None, ge=1, le=100_000, description="In any 24 hours")
    max_unit: str = Field(default=DOSE, description="What max_per_day counts: dose, tablet, mg...")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.times and self.every_hours:
            raise ValueError("give times of day or every_hours, not both")
        if self.repeat.unit is Unit.MINUTE or self.repeat.times:
            raise ValueError("a med's times go in times or every_hours")
        for index, one in enumerate(self.times):
            if any(one.at == other.at and one.weekdays_mask & other.weekdays_mask for other in self.times[:index]):
                raise ValueError(f"{one.at:%H:%M} is listed twice")
        steps = sorted(self.taper, key=lambda step: step.first)
        if any(step.last < step.first for step in steps) or any(b.first <= a.last for a, b in pairwise(steps)):
            raise ValueError("taper steps must run forward and not overlap")
        return self

    @property
    def kind(self) -> ScheduleKind:
        if self.times:
            return ScheduleKind.TIMES
        return ScheduleKind.INTERVAL if self.every_hours else ScheduleKind.AS_NEEDED

    @property
    def last_day(self) -> date | None:
        ends = [self.repeat.ends_on, max((step.last for step in self.taper), default=None)]
        return min((end for end in ends if end), default=None)

    def step_on(self, day: date) -> TaperStep | None:
        return next((step for step in self.taper if step.first <= day <= step.last), None)


class PlannedChange(Value):
    """An edit that waits for its first day. What is None stays as it is."""

    first: Day
    amount: str | None = Field(default=None, max_length=60)
    times: tuple[DoseTime, ...] | None = None
    repeat: Recurrence | None = None


class RefillPlan(Value):
    """With `supply_days`, the med needs a new prescription for each fill."""

    lead_days: int | None = Field(default=None, ge=0, le=90, description="Days of warning; else the user's setting")
    supply_days: int | None = Field(default=None, ge=1, le=366, description="Days that one prescription covers")
    prescriber: str = Field(default="", max_length=80)


class MedSpec(Value):
    name: str = Field(min_length=1, max_length=80)
    amount: str = Field(default="", max_length=60)
    notes: str = Field(default="", max_length=300)
    schedule: Schedule = Schedule()
    critical: bool = Field(default=False, description="Never held by do-not-disturb")
    active: bool = True
    paused: bool = False
    resumes_on: Day | None = Field(default=None, description="The day a pause ends by itself")
    upcoming: tuple[PlannedChange, ...] = Field(default=(), max_length=24)
    """In order of date."""

    def on(self, day: date) -> Self:
        """The med as it will stand that day, with the changes planned until then made."""
        spec = self
        for change in self.upcoming:
            if change.first <= day:
                spec = spec._changed_by(change)
        return spec

    def _changed_by(self, change: PlannedChange) -> Self:
        plan = {name: value for name in ("times", "repeat") if (value := getattr(change, name)) is not None}
        if change.times:
            plan["every_hours"] = None
        amount = self.amount if change.amount is None else change.amount
        return self.but(amount=amount, schedule=self.schedule.but(**plan), upcoming=self.upcoming[1:])
