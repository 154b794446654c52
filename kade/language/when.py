"""From a phrase to the instant and recurrence it means. What has no one reading raises ValueError."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from kade.domain.core.walltime import Clock
from kade.language.days import DAY_FIELDS, days_meant, one_day
from kade.language.moments import SaidTime, When
from kade.language.phrase import LAST_DAY, Phrase, readings
from kade.models.recurrence import EVERY_DAY, Recurrence, Unit

_SOON = timedelta(hours=3)
_WAKING = range(7, 23)
_FURTHEST = timedelta(days=366 * 50)
_USUAL_HOURS = {"midmorning": 10, "lunch": 12, "afternoon": 14, "midafternoon": 14, "evening": 18, "night": 20}
_LATE = ("evening", "night", "bedtime", "midnight")  # "Friday at midnight" ends Friday; "Friday at 12am" starts it.


def when_of(phrase: Phrase, clock: Clock) -> When:
    when = _recurring(phrase, clock) if phrase.repeats else _once(phrase, clock)
    if not clock.now < when.at < clock.now + _FURTHEST:
        raise ValueError("not in the foreseeable future")
    return when


def _once(phrase: Phrase, clock: Clock) -> When:
    if phrase.said - DAY_FIELDS - {"times", "daypart", "ahead"}:
        raise ValueError("part of a recurrence")
    if phrase.ahead and not phrase.ahead.is_whole_days and phrase.said - {"days_on"} == {"ahead"}:
        if phrase.days_on:
            raise ValueError("hours from now, on another day")
        return When(at=phrase.ahead.from_now(clock))
    if phrase.ahead and phrase.said == {"ahead"} and clock.local().hour in _WAKING:
        return When(at=phrase.ahead.from_now(clock), day=one_day(phrase, clock))
    said, calendar_day = phrase.settled_times(), clock.local().date()
    times = said or (_usual_time(phrase, clock),)
    days = days_meant(phrase, clock)
    if not days:
        return When(
            at=min(_pick(each, [calendar_day, calendar_day + timedelta(1)], clock) for each in times), times=said
        )
    if phrase.days_on == 0 and not phrase.shift and calendar_day != clock.today and (said or phrase.daypart != "night"):
        days = [clock.today, calendar_day]  # Past midnight, "today at 9am" can only mean the morning to come.
    at = min(_pick(each, days, clock, late=each.label in _LATE or phrase.days_on == 0) for each in times)
    return When(at=at, day=max(day for day in days if day <= clock.local(at).date()), times=said)


def _usual_time(phrase: Phrase, clock: Clock) -> SaidTime:
    default = clock.preferences.default_time
    if phrase.daypart is None:
        return SaidTime(at=default)
    if phrase.daypart == "morning":
        return SaidTime(at=default if default.hour < 12 else time(9))
    if phrase.daypart not in _USUAL_HOURS:
        raise ValueError("only the user knows when that is")
    return SaidTime(at=time(_USUAL_HOURS[phrase.daypart]))


def _pick(said: SaidTime, days: list[date], clock: Clock, late: bool = False) -> datetime:
    """With `late`, the small hours are those that end the day. A bare hour is the next if soon, else a waking one."""
    moments = (
        clock.at(day + timedelta(late and at < clock.preferences.day_starts), at)
        for day in days
        for at in readings(said)
    )
    coming = sorted(moment for moment in moments if moment > clock.now)
    if not coming:
        raise ValueError("that time has passed")
    if said.certain or coming[0] - clock.now <= _SOON:
        return coming[0]
    return next((moment for moment in coming if clock.local(moment).hour in _WAKING), coming[0])


def recurrence_of(phrase: Phrase, clock: Clock) -> Recurrence:
    """The days of a recurrence, without its times."""
    unit, said = phrase.unit or Unit.DAY, phrase.said
    if said & {"ahead", "ago", "shift", "week", "weekend", "months_on", "days_on"} or {"ends", "length"} <= said:
        raise ValueError("both once and repeating")
    starts = phrase.starts and replace(phrase.starts, times=None)
    starts_on = one_day(starts, clock) if starts and starts.said else None
    if said & {"month", "slashed", "year"}:
        if unit is not Unit.YEAR or starts_on:
            raise ValueError("a date that does not repeat")
        starts_on = days_meant(phrase, clock)[0]
    elif phrase.month_day and unit is not Unit.MONTH:
        raise ValueError("a day of the month that is not monthly")
    if phrase.weekdays and unit in (Unit.MONTH, Unit.YEAR) and not phrase.nth:
        raise ValueError("which week is not said")
    weekdays = set(phrase.weekdays or range(7)) - set(phrase.excepted or ())
    ends_on = one_day(phrase.ends, clock) if phrase.ends else None
    if phrase.length:
        ends_on = phrase.length.last_day(starts_on or clock.today)
    mask = sum(1 << (day + 1) % 7 for day in weekdays)
    return Recurrence(
        unit=Unit.DAY if unit is Unit.WEEK and phrase.weekdays and mask == EVERY_DAY else unit,
        every=phrase.every or 1,
        weekdays_mask=mask,
        month_day=31 if phrase.month_day == LAST_DAY else phrase.month_day,
        nth=phrase.nth,
        starts_on=starts_on,
        ends_on=ends_on,
    )


def _recurring(phrase: Phrase, clock: Clock) -> When:
    repeat = recurrence_of(phrase, clock)
    said = phrase.settled_times() or (phrase.starts.settled_times() if phrase.starts else ())
    if (phrase.per_day and phrase.per_day != len(said)) or (phrase.times and phrase.starts and phrase.starts.times):
        raise ValueError("the times do not add up")
    if phrase.window:
        said, repeat = _through_window(phrase), repeat.but(unit=Unit.DAY, every=1)
    if repeat.unit is Unit.MINUTE:
        return _interval(phrase, repeat, clock)
    if said or phrase.daypart:
        repeat = repeat.but(times=_reminder_times(said or (_usual_time(phrase, clock),), repeat, clock))
    # "Every other Monday" begins on the coming Monday, whichever week that is.
    anchored = not repeat.starts_on and (phrase.weekdays or phrase.month_day)
    at = clock.next_occurrence(repeat.but(every=1) if anchored else repeat, clock.now)
    if at is None:
        raise ValueError("it never comes")
    if phrase.length and not repeat.starts_on:
        repeat = repeat.but(ends_on=phrase.length.last_day(clock.local(at).date()))
    return When(at=at, times=said, repeat=repeat)


def _interval(phrase: Phrase, repeat: Recurrence, clock: Clock) -> When:
    if phrase.times or phrase.daypart:
        raise ValueError("an interval and a time of day")
    delayed = phrase.starts and not phrase.starts.is_now
    at = _once(phrase.starts, clock).at if phrase.starts and delayed else clock.next_occurrence(repeat, clock.now)
    if at is None:
        raise ValueError("it never comes")
    return When(at=at, repeat=repeat)


def _through_window(phrase: Phrase) -> tuple[SaidTime, ...]:
    """ "every 2 hours from 9 to 5" is five times a day."""
    if phrase.unit is not Unit.MINUTE or phrase.times or phrase.daypart or not phrase.window:
        raise ValueError("a range of hours with no interval")
    first, last = (at.hour * 60 + at.minute for at in _ascending(phrase.window))
    if last <= first:
        raise ValueError("the range runs backwards")
    return tuple(SaidTime(at=time(*divmod(minute, 60))) for minute in range(first, last + 1, phrase.every or 1))


def _reminder_times(said: tuple[SaidTime, ...], repeat: Recurrence, clock: Clock) -> tuple[time, ...]:
    if len(said) > 1 or said[0].certain:
        return tuple(sorted(set(_ascending(said))))
    comes = {clock.next_occurrence(repeat.but(times=(at,)), clock.now): at for at in readings(said[0])}
    coming = sorted((moment, at) for moment, at in comes.items() if moment)
    if not coming:
        raise ValueError("it never comes")
    soon = coming[0][0] - clock.now <= _SOON
    return (next((at for _, at in coming if soon or at.hour in _WAKING), coming[0][1]),)


def _ascending(said: tuple[SaidTime, ...]) -> list[time]:
    """ "9, 1 and 5" runs through one waking day."""
    times: list[time] = []
    for each in said:
        later = [at for at in readings(each) if (at > times[-1] if times else at.hour in _WAKING)]
        times.append((later or readings(each))[0])
    return times
