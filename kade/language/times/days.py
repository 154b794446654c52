"""Which dates a phrase can mean. Nonsense raises ValueError."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from dateutil import rrule
from dateutil.relativedelta import relativedelta

from kade.domain.core.walltime import Clock
from kade.language.places import country_of
from kade.language.times.phrase import LAST_DAY, Phrase

_YEAR_FIELDS = {"year", "years_on"}
DAY_FIELDS = {"days_on", "working_days", "weekdays", "week", "weekend", "nth", "shift"}
DAY_FIELDS |= {"months_on", "month", "month_day", "slashed", *_YEAR_FIELDS}
PERIODS = {"week", "months_on", "month", *_YEAR_FIELDS}
"""A phrase with only these names a stretch of days, such as "next week", and stands for its first."""
_LEAP_YEAR_GAP = 8


def days_meant(phrase: Phrase, clock: Clock, step: int = 1) -> list[date]:
    """Return the dates that fit, nearest first, looking forward (`step` 1) or back (-1). Empty if no day was said."""
    if distance := phrase.ahead or (phrase.ago and -phrase.ago):
        if not distance.is_whole_days:
            raise ValueError("hours are not a day")
        return [_near(distance.after(clock.today), phrase, clock)]
    if not phrase.said & DAY_FIELDS:
        return []
    days = _dates(phrase, clock, step)
    if phrase.weekdays:
        # "Monday the 15th" is the coming 15th or a mistake, never one some months on.
        days = [day for day in days[: 1 if phrase.month_day else 2] if (day.weekday(),) == phrase.weekdays]
    if not days:
        raise ValueError("no such day")
    return [phrase.shift.after(days[0])] if phrase.shift else days


def one_day(phrase: Phrase, clock: Clock, step: int = 1) -> date:
    """Return the date of a phrase that names a day and nothing else."""
    if phrase.said - DAY_FIELDS - {"ahead", "ago"} or not (days := days_meant(phrase, clock, step)):
        raise ValueError("not just a day")
    return days[0]


def later_day(phrase: Phrase, clock: Clock) -> date:
    """Return the day that something starts or ends. Said on a Monday, "Monday" is then the next one."""
    day = one_day(phrase, clock)
    return day + timedelta(7) if day == clock.today and phrase.said == {"weekdays"} else day


def _near(day: date, phrase: Phrase, clock: Clock) -> date:
    """As in "on Friday in two weeks" and "in six weeks, June 25". Any other day beside a distance contradicts it."""
    said = phrase.said & DAY_FIELDS
    if not said:
        return day
    dated = one_day(replace(phrase.without_hours(), ahead=None), clock) if phrase.ahead and phrase.month else None
    if dated and abs(dated - day).days <= 7:
        return dated
    in_weeks = phrase.ahead and not phrase.ahead.months and phrase.ahead.days % 7 == 0
    if said != {"weekdays"} or not in_weeks:
        raise ValueError("two days")
    [weekday] = phrase.weekdays or ()
    return day + timedelta(weekday - day.weekday())


def _dates(phrase: Phrase, clock: Clock, step: int) -> list[date]:
    said = phrase.said & DAY_FIELDS - {"weekdays", "shift"}
    if phrase.nth:
        return _nth_weekdays(phrase, said - {"nth"}, clock.today, step)
    if said & {"month_day", "slashed"}:
        return _numbered_days(phrase, said, clock, step)
    if phrase.weekdays and said <= {"week"}:
        return _weekdays(phrase.weekdays[0], phrase.week, clock.today, step)
    if said == {"days_on"}:
        return [clock.today + timedelta(phrase.days_on or 0)]
    return _days_to_come(phrase, said, clock.today) if step > 0 else []


def _days_to_come(phrase: Phrase, said: set[str], today: date) -> list[date]:
    """Return the days of a phrase that can only look forward: a weekend, working days, or the start of a period."""
    monday = today + timedelta(7 * (phrase.week or 0) - today.weekday())
    if said - {"week"} == {"weekend"}:
        return [day for day in (monday + timedelta(5), monday + timedelta(6)) if day >= today]
    if said == {"working_days"}:
        working = rrule.rrule(rrule.DAILY, today + timedelta(1), byweekday=range(5), count=phrase.working_days)
        return [moment.date() for moment in working][-1:]
    if said == {"week"}:
        return [monday] if monday > today else []
    if said == {"months_on"} or said - _YEAR_FIELDS == {"month"}:
        first = _months(phrase, today, 1)[0]
        if first < today.replace(day=1) and said == {"month"}:
            first += relativedelta(years=1)
        return [first] if first > today else []
    return []


def _weekdays(weekday: int, week: int | None, today: date, step: int) -> list[date]:
    if week == -1:
        return [today - timedelta((today.weekday() - weekday - 1) % 7 + 1)]
    if week is not None:
        return [today + timedelta(7 * week + weekday - today.weekday())]
    nearest = today + step * timedelta(step * (weekday - today.weekday()) % 7)
    return [nearest, nearest + step * timedelta(7)]


def _nth_weekdays(phrase: Phrase, said: set[str], today: date, step: int) -> list[date]:
    """As in "the first Monday of March" and "two Fridays from now"."""
    [weekday], nth = phrase.weekdays or (), phrase.nth or 1
    wanted = rrule.weekdays[weekday](nth)
    if said == {"days_on"}:
        return [today + relativedelta(days=1, weekday=wanted)]
    if not said or said - PERIODS or "week" in said:
        return []
    found = {
        month: month + relativedelta(day=1 if nth > 0 else 31, weekday=wanted) for month in _months(phrase, today, step)
    }
    return _from(today, step, (day for month, day in found.items() if day.month == month.month))[:1]


def _numbered_days(phrase: Phrase, said: set[str], clock: Clock, step: int) -> list[date]:
    if phrase.days_on is not None or (phrase.weekdays and "week" in said):
        return _said_twice(phrase, clock, step)
    if said - _YEAR_FIELDS == {"slashed"} and phrase.slashed:
        month, day = _slashed(phrase.slashed, clock)
        phrase = replace(phrase, month=month, month_day=day)
    elif said - _YEAR_FIELDS != {"month", "month_day"} and not said <= {"month_day", "months_on"}:
        return []
    days = _existing(_months(phrase, clock.today, step), phrase.month_day or 0)
    if phrase.year:
        return days
    return _from(clock.today, step, days)[: 1 if phrase.month else None]


def _said_twice(phrase: Phrase, clock: Clock, step: int) -> list[date]:
    """ "Tomorrow, the 13th" and "next Friday the 22nd" give the day in two ways, which must agree."""
    near = range(14) if phrase.days_on is None else [phrase.days_on]
    dated = _dates(replace(phrase, days_on=None, week=None), clock, step)
    return [day for day in dated if (day - clock.today).days in near and phrase.week != -1]


def _months(phrase: Phrase, today: date, step: int) -> list[date]:
    """Return the first day of each month that the phrase may be in, nearest first."""
    if not phrase.month:
        offsets = range(0, 3 * step, step) if phrase.months_on is None else [phrase.months_on]
        return [today + relativedelta(months=offset, day=1) for offset in offsets]
    if phrase.said & _YEAR_FIELDS:
        return [date(phrase.year or today.year + (phrase.years_on or 0), phrase.month, 1)]
    return [date(today.year + step * n, phrase.month, 1) for n in range(_LEAP_YEAR_GAP + 1)]


def _existing(months: list[date], day: int) -> list[date]:
    days = []
    for month in months:
        with suppress(ValueError):
            days.append(month + relativedelta(day=31) if day == LAST_DAY else month.replace(day=day))
    return days


def _from(today: date, step: int, days: Iterable[date]) -> list[date]:
    """Keep today, and the days on the side of it that `step` looks to."""
    return [day for day in days if (day - today).days * step >= 0]


def _slashed(numbers: tuple[int, int], clock: Clock) -> tuple[int, int]:
    """Month and day. 3/4 is read only where the user's country has one custom."""
    first, second = numbers
    if first == second or second > 12 or (first <= 12 and country_of(clock.zone.key) == "US"):
        return first, second
    if first > 12 or clock.zone.key.startswith(("Europe/", "Australia/")):
        return second, first
    raise ValueError("day and month could be either way round")
