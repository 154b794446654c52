"""What a med's schedule calls for on each day. Nothing here touches the database."""

from collections.abc import Iterator
from datetime import date, time, timedelta

from kade.models.meds import Med
from kade.models.recurrence import weekday_bit
from kade.models.schedule import DoseTime

DAY_BREAK = time(4)
"""Where one day's doses end. Were it the user's own setting, changing that would renumber doses already planned."""


def is_on(med: Med, day: date) -> bool:
    """Whether it is neither deactivated nor paused that day."""
    return med.active and not is_paused(med, day)


def is_paused(med: Med, day: date) -> bool:
    return med.paused and (med.resumes_on is None or day < med.resumes_on)


def is_finished(med: Med, day: date) -> bool:
    """Whether its course or taper ended before that day."""
    last = med.spec.on(date.max).schedule.last_day
    return last is not None and last < day


def runs_on(med: Med, day: date) -> bool:
    """Whether it is on that day, and within its taper if it has one."""
    return is_on(med, day) and (not med.schedule.taper or med.schedule.step_on(day) is not None)


def amount_on(med: Med, day: date, one: DoseTime | None = None) -> str:
    """The amount due on a day: the taper's, else that time's own, else the med's."""
    if step := med.schedule.step_on(day):
        return step.amount
    if one and one.amount:
        return one.amount
    planned = [change.amount for change in med.upcoming if change.first <= day and change.amount is not None]
    return planned[-1] if planned else med.amount


def every_time(med: Med) -> list[DoseTime]:
    """Its times of day, with those of the changes that are planned."""
    return [*med.schedule.times, *(one for change in med.upcoming for one in change.times or ())]


def occurrences(med: Med, first: date, last: date) -> Iterator[tuple[date, DoseTime]]:
    """Each dose on those calendar days, in order."""
    changes = [change.first for change in med.upcoming if first < change.first <= last]
    ends = [*(day - timedelta(1) for day in changes), last]
    for start, end in zip([first, *changes], ends, strict=True):
        plan = med.spec.on(start).schedule
        for day in plan.repeat.days(start, end) if plan.times else ():
            if runs_on(med, day):
                yield from ((day, one) for one in plan.times if one.weekdays_mask & weekday_bit(day))
