"""A change to how often something repeats. Whatever it does not mention stays as it was."""

from collections.abc import Sequence
from datetime import time, timedelta
from typing import Any, Self

from kade.actions.arguments import Arguments, Clearable, Hidden, Weekdays
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.walltime import Clock
from kade.models.recurrence import EVERY_DAY, Day, Recurrence, Unit

_PATTERN = {"unit", "every", "weekdays", "month_day", "nth", "days_before_end"}
"""These say which days, and only make sense together: giving any of them replaces them all."""


class Repeat(Arguments):
    unit: Unit = Unit.DAY
    every: int = 1
    weekdays: Weekdays = EVERY_DAY
    month_day: int | None = None
    """A negative one counts back from the month's end: -1 is its last day."""
    nth: int | None = None
    days_before_end: Hidden[int | None] = None
    except_on: Hidden[tuple[Day, ...]] = ()
    days_on: int | None = None
    days_off: int = 0
    starts_on: Clearable[Day] = None
    ends_on: Clearable[Day] = None

    @classmethod
    def exactly(cls, repeat: Recurrence) -> Self:
        """Replaces everything but the times of day."""
        return cls(weekdays=repeat.weekdays_mask, **repeat.model_dump(exclude={"times", "weekdays_mask"}))

    @classmethod
    def like(cls, repeat: Recurrence) -> Self:
        """Replaces the pattern, and only those dates and limits that `repeat` has."""
        whole = cls.exactly(repeat)
        return whole.without(*(name for name, value in whole if not value and name not in _PATTERN))

    def applied(self, clock: Clock, old: Recurrence | None) -> Recurrence:
        old = old or Recurrence()
        rest = {name: value for name, value in self.given().items() if name not in _PATTERN}
        if rest.get("days_on") == 0:
            rest |= {"days_on": None, "days_off": 0}
        if self.given() and not self.given(*_PATTERN):
            new = old.but(**rest)
        else:
            new = old.but(**self._pattern(clock, old) | rest)
        if self.given("days_on", "days_off") and bool(new.days_on) != bool(new.days_off):
            raise Refusal(Reason.INVALID, "A cycle needs both its days on and its days off.", "days_on")
        return new

    def _pattern(self, clock: Clock, old: Recurrence) -> dict[str, Any]:
        if self.nth and self.weekdays.bit_count() != 1:
            raise Refusal(Reason.INVALID, "nth needs exactly one weekday.", "repeat.nth")
        monthly = self.unit is Unit.DAY and (self.month_day or self.nth or self.days_before_end)
        # A start that has passed was only what the old pattern counted from. A cycle still counts from it.
        still_to_come = old.starts_on and old.starts_on > clock.local().date() + timedelta(1)
        return {
            "unit": Unit.MONTH if monthly else self.unit,
            "every": self.every,
            "weekdays_mask": self.weekdays,
            **self._day_of_month(),
            "nth": self.nth,
            "starts_on": old.starts_on if still_to_come or old.days_on else None,
            "times": () if self.unit is Unit.MINUTE else old.times,
        }

    def _day_of_month(self) -> dict[str, int | None]:
        if self.month_day and self.month_day < -1:
            return {"month_day": None, "days_before_end": -1 - self.month_day}
        return {"month_day": 31 if self.month_day == -1 else self.month_day, "days_before_end": self.days_before_end}


def changed(clock: Clock, old: Recurrence | None, repeat: Repeat | None, times: Sequence[time]) -> Recurrence | None:
    """A reminder's or habit's recurrence after an edit. None if the edit gives neither a pattern nor times."""
    if repeat:
        new = repeat.applied(clock, old)
    elif times:
        new = Repeat().applied(clock, old) if old is None or old.unit is Unit.MINUTE else old
    else:
        return None
    return new.but(times=sorted(set(times))) if times and new.unit is not Unit.MINUTE else new


def arguments_for(repeat: Recurrence | None) -> dict[str, Any]:
    """The `repeat` and `times` with which a reminder's or habit's action asks for this recurrence."""
    if repeat is None:
        return {}
    return {"repeat": Repeat.like(repeat)} | ({"times": repeat.times} if repeat.times else {})
