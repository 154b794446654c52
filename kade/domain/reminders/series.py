"""Where a repeating reminder goes next: after a pause, a skip, its count, or being done."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Any

from kade.domain.core.walltime import Clock
from kade.models.recurrence import EVERY_DAY, Recurrence, Unit
from kade.models.reminders import Reminder


def clock_for(clock: Clock, row: Reminder) -> Clock:
    """Return the clock that a reminder keeps to: for an important one, a clock with no quiet hours."""
    if not row.important:
        return clock
    return replace(clock, preferences=clock.preferences.but(quiet_hours_start=time(), quiet_hours_end=time()))


def is_plain_period(repeat: Recurrence) -> bool:
    """Whether it is only a gap, such as "every 3 days", and so can count from any day."""
    on_set_days = repeat.weekdays_mask != EVERY_DAY or repeat.month_day or repeat.days_before_end or repeat.days_on
    return not on_set_days and len(repeat.times) <= 1


def is_paused(clock: Clock, row: Reminder) -> bool:
    return row.paused or bool(row.resumes_on and row.resumes_on > clock.today)


def first_from(clock: Clock, repeat: Recurrence, day: date) -> datetime | None:
    """Return the first occurrence on or after a day that is still to come."""
    if repeat.unit is Unit.MINUTE:
        morning = clock.at(day, clock.preferences.default_time)
        return clock.next_prompt(repeat, morning - timedelta(minutes=repeat.every))
    return clock.next_occurrence(repeat, max(clock.now, clock.at(day, time()) - timedelta(seconds=1)))


def unless_paused(clock: Clock, row: Reminder, repeat: Recurrence, first: datetime) -> datetime | None:
    """Return `first`, or what the row's pause makes of it."""
    if row.paused:
        return None
    if row.resumes_on and clock.local(first).date() < row.resumes_on:
        return first_from(clock, repeat, row.resumes_on)
    return first


def is_near(clock: Clock, repeat: Recurrence, due_at: datetime, moment: datetime) -> bool:
    """Whether a moment on an earlier day belongs to the occurrence at `due_at`: it is within half a period of it.

    Never so for a daily thing, since doing it this evening does not do tomorrow morning's.
    """
    endless = repeat.but(ends_on=None, except_on=())
    following = clock.next_occurrence(endless, due_at) or due_at
    days_before = clock.day_of(due_at) - clock.day_of(moment)
    on_most_days = 2 < repeat.weekdays_mask.bit_count() < 7  # The gap after a Friday says nothing of a Thursday.
    return not on_most_days and 2 * days_before < clock.day_of(following) - clock.day_of(due_at)


def shortest_gap(repeat: Recurrence) -> timedelta:
    """Return the least time between two of its times of day."""
    day = sorted(datetime.combine(date.min, at) for at in repeat.times)
    return min(later - earlier for earlier, later in pairwise([*day, day[0] + timedelta(1)]))


def without(clock: Clock, repeat: Recurrence, days: Iterable[date]) -> Recurrence:
    """Leave those days out, and forget the left-out days that have passed."""
    return repeat.but(except_on=sorted(day for day in {*repeat.except_on, *days} if day >= clock.today))


def days_to_come(clock: Clock, row: Reminder, repeat: Recurrence, first: date, last: date) -> list[date]:
    """Return the days from `first` to `last` on which it is still to come, a moved next one included."""
    coming = clock.local(row.due_at).date()
    days = set(repeat.days(max(first, coming), last))
    return sorted(days | {coming} if row.due_at and first <= coming <= last else days)


def count_one(row: Reminder, following: datetime | None) -> dict[str, Any]:
    """Return the columns once an occurrence is used up. After the last of a count, nothing follows."""
    if row.times_left is None:
        return {"due_at": following}
    left = max(row.times_left - 1, 0)
    return {"times_left": left, "due_at": following if left else None}


def past_next(clock: Clock, row: Reminder, *, counted: bool) -> dict[str, Any]:
    """Return the columns once the coming occurrence is settled early. A skipped one is not `counted`."""
    if not (row.repeat and row.due_at):
        return {"due_at": None}
    repeat, following = row.repeat, clock.catch_up(row.repeat, row.due_at)[1]
    if len(repeat.times) == 1:  # So that a later change of time does not bring the day back.
        repeat = without(clock, repeat, [clock.local(row.due_at).date()])
    return {"repeat": repeat} | (count_one(row, following) if counted else {"due_at": following})


def after_answer(clock: Clock, row: Reminder, *, done: bool) -> dict[str, Any]:
    """Return the columns that a done or a skip changes. An open occurrence has had its successor scheduled already."""
    if done and row.from_done and row.repeat and row.due_at:
        return _counted_from_now(clock, row, row.repeat)
    return {} if row.open_for else past_next(clock, row, counted=done)


def _counted_from_now(clock: Clock, row: Reminder, repeat: Recurrence) -> dict[str, Any]:
    """Return the columns for a repeat that counts from when it was done, which is now."""
    if repeat.unit is Unit.MINUTE:
        following = clock.next_prompt(repeat, clock.now)
    elif repeat.ends_on and repeat.ends_on < clock.today:
        following = None
    else:
        # A repeat counts calendar days, and today's time in the small hours falls on the next of those.
        day = clock.today + timedelta(any(at < clock.preferences.day_starts for at in repeat.times))
        repeat = repeat.but(starts_on=min(day, repeat.ends_on or day))
        following = first_from(clock, repeat, day + timedelta(1))
    following = following and unless_paused(clock, row, repeat, following)
    already_counted = row.open_for or (row.outcome == "done" and repeat == row.repeat)
    return {"repeat": repeat} | ({"due_at": following} if already_counted else count_one(row, following))
