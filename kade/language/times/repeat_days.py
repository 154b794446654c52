"""Which days a repeating phrase falls on. What has no one reading raises ValueError."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Any

from dateutil.relativedelta import relativedelta

from kade.domain.core.walltime import Clock
from kade.language.times.days import days_meant, later_day
from kade.language.times.phrase import LAST_DAY, Phrase
from kade.models.recurrence import EVERY_DAY, Recurrence, Unit

_ONE_OFF = {"ahead", "ago", "week", "weekend", "months_on", "years_on", "days_on", "working_days"}


def recurrence_of(phrase: Phrase, clock: Clock) -> Recurrence:
    """Return the days of a recurrence, without its times."""
    phrase = _within_its_period(_counted_from_month_end(phrase), clock)
    _check(phrase)
    weekdays = set(phrase.weekdays or range(7)) - set(phrase.excepted or ())
    mask = mask_of(weekdays)
    every_day_named = phrase.unit is Unit.WEEK and phrase.weekdays and mask == EVERY_DAY
    repeat = Recurrence(
        unit=Unit.DAY if every_day_named else phrase.unit or Unit.DAY,
        every=phrase.every or 1,
        weekdays_mask=mask,
        month_day=31 if phrase.month_day == LAST_DAY else phrase.month_day,
        days_before_end=phrase.before_end,
        nth=phrase.nth,
        starts_on=_start(phrase, clock),
    )
    if phrase.said & {"month", "slashed", "year"}:
        repeat = repeat.but(**_anniversary(phrase, repeat, clock))
    return repeat.but(ends_on=_end(phrase, repeat.starts_on or clock.today, clock))


def mask_of(weekdays: Iterable[int]) -> int:
    """Return a recurrence's mask for weekdays that count from Monday, 0."""
    return sum(1 << (day + 1) % 7 for day in weekdays)


def _counted_from_month_end(phrase: Phrase) -> Phrase:
    """As in "monthly, 3 days before the end of the month"."""
    if phrase.shift and phrase.month_day == LAST_DAY and phrase.unit is Unit.MONTH and phrase.shift.days < 0:
        return replace(phrase, shift=None, month_day=None, before_end=-phrase.shift.days)
    return phrase


def _within_its_period(phrase: Phrase, clock: Clock) -> Phrase:
    """ "Every day this week" and "every hour today" start and end with it."""
    if phrase.unit in (Unit.WEEK, Unit.MONTH, Unit.YEAR) or phrase.said & {"starts", "ends", "length"}:
        return phrase
    if phrase.week in (0, 1):
        monday = 7 * phrase.week - clock.today.weekday()
        first, last = monday, monday + 6
    elif phrase.days_on == 0 and phrase.unit is Unit.MINUTE:
        first = last = 0
    else:
        return phrase
    starts = Phrase(days_on=first) if first > 0 else None
    return replace(phrase, week=None, days_on=None, starts=starts, ends=Phrase(days_on=last))


def _check(phrase: Phrase) -> None:
    said = phrase.said
    if said & _ONE_OFF or phrase.shift or {"ends", "length"} <= said:
        raise ValueError("both once and repeating")
    if phrase.stops or phrase.second_month_day:
        raise ValueError("more than one recurrence can hold")
    if phrase.month_day and not phrase.month and phrase.unit is not Unit.MONTH:
        raise ValueError("a day of the month that is not monthly")
    if bool(phrase.weekdays and phrase.unit in (Unit.MONTH, Unit.YEAR)) != bool(phrase.nth):
        raise ValueError("which week of which month is not said")


def _start(phrase: Phrase, clock: Clock) -> date | None:
    day = phrase.starts and replace(phrase.starts, times=None)
    return later_day(day, clock) if day and day.said and day != Phrase(week=0) else None


def _end(phrase: Phrase, first: date, clock: Clock) -> date | None:
    if phrase.length:
        return phrase.length.last_day(first)
    return later_day(phrase.ends, clock) if phrase.ends else None


def _anniversary(phrase: Phrase, repeat: Recurrence, clock: Clock) -> dict[str, Any]:
    """Return the fields that pin a yearly repeat to its date. February 29 is the 28th in other years."""
    if repeat.unit is not Unit.YEAR or repeat.starts_on:
        raise ValueError("a date that does not repeat")
    first = days_meant(phrase, clock)[0]
    if (first.month, first.day) != (2, 29) or phrase.year:
        return {"starts_on": first}
    this_year = clock.today + relativedelta(month=2, day=29)
    return {"starts_on": this_year + relativedelta(years=this_year < clock.today, day=29), "month_day": 29}
