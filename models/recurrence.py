"""The one model of "how often", shared by meds, reminders and habits."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Annotated, Self

from dateutil import rrule
from dateutil.relativedelta import relativedelta
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

EVERY_DAY = 127
WEEKDAYS = 62
WEEKENDS = 65


def _not_a_flag(value: object) -> object:
    """True would otherwise count as 1, which is Sundays only."""
    if isinstance(value, bool):
        raise ValueError("give a number from 1 to 127")
    return value


Day = Annotated[date, Field(ge=date(1990, 1, 1), le=date(2200, 1, 1))]
WallTime = Annotated[time, AfterValidator(lambda at: at.replace(second=0, microsecond=0, tzinfo=None))]
WeekdaysMask = Annotated[
    int, Field(ge=1, le=EVERY_DAY, description="Bit 0 is Sunday; 62 is Monday to Friday"), BeforeValidator(_not_a_flag)
]


class Value(BaseModel):
    """An immutable value, stored as JSON inside a row."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed, validated again."""
        return self.model_validate({**dict(self), **changes})


def weekday_bit(day: date) -> int:
    return 1 << day.isoweekday() % 7


class Unit(StrEnum):
    MINUTE = "minute"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


class Recurrence(Value):
    """Which days, and for reminders and habits at which wall times. A med's times are in its Schedule."""

    unit: Unit = Unit.DAY
    every: int = Field(default=1, ge=1, le=10_080)
    weekdays_mask: WeekdaysMask = EVERY_DAY
    month_day: int | None = Field(default=None, ge=1, le=31, description="A short month uses its last day")
    days_before_end: int | None = Field(default=None, ge=1, le=27, description="Days before each month's last")
    nth: int | None = Field(default=None, ge=-1, le=4, description="With one weekday: 1 is a month's first, -1 last")
    days_on: int | None = Field(default=None, ge=1, le=366)
    days_off: int = Field(default=0, ge=0, le=366)
    times: tuple[WallTime, ...] = Field(default=(), max_length=24)
    starts_on: Day | None = Field(default=None, description="Also what `every` and a cycle count from")
    ends_on: Day | None = None
    except_on: tuple[Day, ...] = Field(default=(), max_length=366, description="Days that are left out")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.starts_on and self.ends_on and self.ends_on < self.starts_on:
            raise ValueError("it ends before it starts")
        if self.unit is not Unit.MINUTE and self.every > 366:
            raise ValueError("every must be 366 or less")
        return self

    def days(self, first: date, last: date) -> Iterator[date]:
        """The calendar days it falls on, from `first` to `last` inclusive."""
        start = self.starts_on or first
        first, last = max(first, start), min(last, self.ends_on or last)
        for moment in self._rule(start, first, last):
            day = moment.date()
            resting = self.days_on and (day - start).days % (self.days_on + self.days_off) >= self.days_on
            if day >= first and not resting and day not in self.except_on:
                yield day

    def _rule(self, start: date, first: date, last: date) -> rrule.rrule:
        # rrule walks from its start, so the start is brought forward by whole periods: year ten costs as year one.
        weekdays = [day for day in rrule.weekdays if self.weekdays_mask >> (day.weekday + 1) % 7 & 1]
        until = datetime.combine(last, time())
        if self.unit in (Unit.MINUTE, Unit.DAY):
            every = self.every if self.unit is Unit.DAY else 1
            begin = first - timedelta((first - start).days % every)
            return rrule.rrule(rrule.DAILY, begin, every, byweekday=weekdays, until=until)
        if self.unit is Unit.WEEK:
            monday = start - timedelta(start.weekday())
            begin = first - timedelta((first - monday).days % (7 * self.every))
            on = [rrule.weekdays[start.weekday()]] if self.weekdays_mask == EVERY_DAY else weekdays
            return rrule.rrule(rrule.WEEKLY, begin, self.every, wkst=rrule.MO, byweekday=on, until=until)
        months = self.every * (12 if self.unit is Unit.YEAR else 1)
        elapsed = (first.year - start.year) * 12 + first.month - start.month
        begin = first.replace(day=1) - relativedelta(months=elapsed % months)
        if self.nth:
            return rrule.rrule(rrule.MONTHLY, begin, months, byweekday=[day(self.nth) for day in weekdays], until=until)
        if self.days_before_end:
            return rrule.rrule(rrule.MONTHLY, begin, months, bymonthday=-1 - self.days_before_end, until=until)
        wanted = self.month_day or start.day
        return rrule.rrule(rrule.MONTHLY, begin, months, bymonthday=(wanted, -1), bysetpos=1, until=until)
