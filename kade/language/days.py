"""Which dates a phrase can mean. Nonsense raises ValueError."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from kade.domain.core.walltime import Clock
from kade.language.phrase import LAST_DAY, Phrase
from kade.language.places import country_of

DAY_FIELDS = {"days_on", "weekdays", "week", "weekend", "months_on", "year", "month", "month_day", "slashed", "shift"}


def days_meant(phrase: Phrase, clock: Clock, step: int = 1) -> list[date]:
    """The dates that fit, nearest first, looking forward (`step` 1) or back (-1). Empty if no day was said."""
    distance = phrase.ahead or (phrase.ago and -phrase.ago)
    if distance:
        if phrase.said & DAY_FIELDS or not distance.is_whole_days:
            raise ValueError("two days")
        return [distance.after(clock.today)]
    if not phrase.said & DAY_FIELDS:
        return []
    days = _dates(phrase, clock, step)
    if phrase.weekdays:
        days = [day for day in days[: 1 + (not phrase.month_day)] if (day.weekday(),) == phrase.weekdays]
    if not days:
        raise ValueError("no such day")
    return [phrase.shift.after(day) for day in days[:1]] if phrase.shift else days


def one_day(phrase: Phrase, clock: Clock, step: int = 1) -> date:
    """The date of a phrase that names a day and nothing else."""
    if phrase.said - DAY_FIELDS - {"ahead", "ago"} or not (days := days_meant(phrase, clock, step)):
        raise ValueError("not just a day")
    return days[0]


def _dates(phrase: Phrase, clock: Clock, step: int) -> list[date]:
    today, said = clock.today, phrase.said & DAY_FIELDS - {"weekdays", "shift"}
    if said == {"days_on"}:
        return [today + timedelta(phrase.days_on or 0)]
    if said == {"weekend"}:
        weekend = (today + timedelta(weekday - today.weekday()) for weekday in (5, 6))
        return [day for day in weekend if day >= today and step > 0]
    if said & {"month_day", "slashed"} and (phrase.days_on is not None or (phrase.weekdays and "week" in said)):
        # "Tomorrow, the 13th" and "next Friday the 22nd" say the day twice, and the two must agree.
        near = range(14) if phrase.days_on is None else [phrase.days_on]
        dated = _dates(replace(phrase, days_on=None, week=None), clock, step)
        return [day for day in dated if (day - today).days in near and phrase.week != -1]
    if phrase.weekdays and said <= {"week"}:
        weekday = phrase.weekdays[0]
        if phrase.week == -1:
            return [today - timedelta((today.weekday() - weekday - 1) % 7 + 1)]
        if phrase.week is not None:
            return [today + timedelta(7 * phrase.week + weekday - today.weekday())]
        nearest = today + step * timedelta(step * (weekday - today.weekday()) % 7)
        return [nearest, nearest + step * timedelta(7)]
    if said - {"year"} in ({"slashed"}, {"month", "month_day"}):
        month, day = _slashed(phrase.slashed, clock) if phrase.slashed else (phrase.month or 1, phrase.month_day or 1)
        if phrase.year:
            return [date(phrase.year, month, day)]
        return _existing([date(today.year + step * n, month, 1) for n in range(9)], day, today, step)[:1]
    if phrase.month_day and said <= {"month_day", "months_on"}:
        months = range(0, 3 * step, step) if phrase.months_on is None else [phrase.months_on]
        return _existing([today + relativedelta(months=n, day=1) for n in months], phrase.month_day, today, step)
    return []


def _existing(months: list[date], day: int, today: date, step: int) -> list[date]:
    days = []
    for month in months:
        with suppress(ValueError):
            days.append(month + relativedelta(day=31) if day == LAST_DAY else month.replace(day=day))
    return [each for each in days if (each - today).days * step >= 0]


def _slashed(numbers: tuple[int, int], clock: Clock) -> tuple[int, int]:
    """Month and day. 3/4 is read only where the user's country has one custom."""
    first, second = numbers
    if first == second or second > 12 or (first <= 12 and country_of(clock.zone.key) == "US"):
        return first, second
    if first > 12 or clock.zone.key.startswith(("Europe/", "Australia/")):
        return second, first
    raise ValueError("day and month could be either way round")
