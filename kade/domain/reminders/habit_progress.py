"""What a habit's log adds up to: each day's outcome, the week's count, its streak and its strength."""

from bisect import bisect_left
from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import count, takewhile

from sqlmodel import col

from kade.domain.core.scope import Scope
from kade.models.choices import Progress
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import Habit, HabitEntry

Outcomes = dict[date, Progress]
_CREDIT = {Progress.DONE: 1.0, Progress.PARTIAL: 0.5, Progress.SKIPPED: 0.0}
_MEMORY = 0.85
"""How much of a habit's strength survives one occurrence: a miss costs 15% of it."""
_HISTORY = timedelta(days=200)
_WEEK = timedelta(days=7)


def is_once_a_day(repeat: Recurrence) -> bool:
    return repeat.unit is not Unit.MINUTE and len(repeat.times) < 2


def outcomes(scope: Scope, habit: Habit, since: date = date.min) -> Outcomes:
    """Return how each logged day went: its latest entry for a once-a-day habit, and otherwise its best."""
    logged: dict[date, list[Progress]] = defaultdict(list)
    query = scope.select(HabitEntry, HabitEntry.habit_id == habit.id, HabitEntry.day >= since)
    for entry in scope.all(query.order_by(col(HabitEntry.id))):
        logged[entry.day].append(entry.status)
    if is_once_a_day(habit.repeat):
        return {day: statuses[-1] for day, statuses in logged.items()}
    return {day: max(statuses, key=_CREDIT.__getitem__) for day, statuses in logged.items()}


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())


def done_in_week(scope: Scope, habit: Habit, day: date) -> int:
    """The days done in the week, Monday to Sunday, that holds `day`."""
    monday = _monday(day)
    days = outcomes(scope, habit, monday)
    return sum(status is Progress.DONE and one < monday + _WEEK for one, status in days.items())


def streak(scope: Scope, habit: Habit) -> int:
    """How many occurrences running it was done or, with a weekly aim, how many weeks that was met.

    A skip neither counts nor ends it, and nor does today, or this week, while there is still time.
    """
    today, days = scope.clock.today, outcomes(scope, habit)
    first = min(days, default=today)
    if aim := habit.weekly_aim:
        done = Counter(_monday(day) for day, status in days.items() if status is Progress.DONE)
        earlier = (_monday(today) - _WEEK * weeks for weeks in count(1))
        return (done[_monday(today)] >= aim) + len([*takewhile(lambda monday: done[monday] >= aim, earlier)])
    return len([*takewhile(bool, reversed(_by_occurrence(days, first, today, habit.repeat)))])


def strength(scope: Scope, habit: Habit) -> float:
    """From 0 to 1. Each occurrence pulls it toward 1 if it was done and toward 0 if not; a skip is neutral."""
    today = scope.clock.today
    days = outcomes(scope, habit, today - _HISTORY)
    # The log can start before the habit was made: by back-dating, an import or a change of zone.
    first = max(min([scope.clock.day_of(habit.created_at), *days]), today - _HISTORY)
    aim = habit.weekly_aim
    score = 0.0
    for credit in _by_week(days, first, today, aim) if aim else _by_occurrence(days, first, today, habit.repeat):
        score = score * _MEMORY + credit * (1 - _MEMORY)
    return score


def _by_occurrence(days: Outcomes, first: date, today: date, repeat: Recurrence) -> list[float]:
    """Return each occurrence's credit. One can be done until the next, and today's is not yet a miss."""
    pattern_start = repeat.starts_on or first
    scheduled = sorted({*repeat.days(first, today), *(day for day in days if day < pattern_start or day == first)})
    logged, credits = sorted(days), []
    for start, end in zip(scheduled, [*scheduled[1:], date.max], strict=False):
        statuses = [days[day] for day in logged[bisect_left(logged, start) : bisect_left(logged, end)]]
        credit = max((_CREDIT[status] for status in statuses), default=0.0)
        if credit or not (statuses or start >= today):
            credits.append(credit)
    return credits


def _by_week(days: Outcomes, first: date, today: date, aim: int) -> list[float]:
    """Return `aim` credits for each week. A shortfall counts only in a whole week that is over."""
    credits: list[float] = []
    monday = _monday(first)
    while monday <= today:
        week = [_CREDIT[status] for day, status in days.items() if monday <= day < monday + _WEEK]
        earned = sorted(filter(None, week))[-aim:]
        is_whole = first <= monday and monday + _WEEK <= today
        credits += [0.0] * (aim - len(earned)) * is_whole + earned
        monday += _WEEK
    return credits
