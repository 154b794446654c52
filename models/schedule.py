"""Everything the user can say about a med, as one value."""

from datetime import date
from enum import StrEnum
from itertools import pairwise
from typing import Self

from pydantic import AwareDatetime, Field, model_validator

from kade.models.recurrence import EVERY_DAY, Day, Recurrence, Unit, Value, WallTime, WeekdaysMask


class DoseTime(Value):
    at: WallTime
    label: str = Field(default="", max_length=40)
    amount: str = Field(default="", max_length=60, description="Empty for the med's own amount")
    units: float | None = Field(default=None, ge=0, le=1000, description="Taken from stock; else read from the amount")
    weekdays_mask: WeekdaysMask = EVERY_DAY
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
    max_per_day: int | None = Field(default=None, ge=1, le=100, description="Doses in any 24 hours")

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


class MedSpec(Value):
    name: str = Field(min_length=1, max_length=80)
    amount: str = Field(default="", max_length=60)
    notes: str = Field(default="", max_length=300)
    schedule: Schedule = Schedule()
    critical: bool = Field(default=False, description="Never held by do-not-disturb")
    active: bool = True
    paused: bool = False
    resumes_on: Day | None = Field(default=None, description="The day a pause ends by itself")
