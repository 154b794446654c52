"""From a phrase to the instant and recurrence it means. What has no one reading raises ValueError."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from kade.domain.core.walltime import Clock
from kade.language.times.days import DAY_FIELDS, days_meant, one_day
from kade.language.times.moments import SaidTime, When
from kade.language.times.phrase import DAYPARTS, Phrase, readings
from kade.language.times.repeat_days import recurrence_of
from kade.models.recurrence import Recurrence, Unit

_SOON = timedelta(hours=3)
_WAKING = range(7, 23)
_FURTHEST = timedelta(days=366 * 50)
_LATE = ("evening", "night", "bedtime", "midnight")  # "Friday at midnight" ends Friday; "Friday at 12am" starts it.


def when_of(phrase: Phrase, clock: Clock) -> When:
    when = _recurring(phrase, clock) if phrase.repeats else _once(phrase, clock)
    if not clock.now < when.at < clock.now + _FURTHEST:
        raise ValueError("not in the foreseeable future")
    return when.but(daypart=phrase.daypart) if phrase.daypart else when


def next_showing(said: SaidTime, clock: Clock) -> datetime:
    """Return when a clock next shows that time, be it am or pm."""
    return min(map(clock.next_time, readings(said)))


def separately(phrase: Phrase) -> list[Phrase]:
    """Return a phrase for each reminder that "at 2 and 4", "Monday and Thursday" or "the 1st and 15th" needs."""
    if phrase.second_month_day:
        days = (phrase.month_day, phrase.second_month_day)
        return [replace(phrase, month_day=day, second_month_day=None) for day in days]
    if phrase.repeats:
        return [phrase]
    times = phrase.settled_times()
    if times[1:]:
        times = tuple(SaidTime(at=at) for at in _ascending(times))
    each_time = [replace(phrase, times=(said,), daypart=None) for said in times] if times[1:] else [phrase]
    return [replace(one, weekdays=(day,)) for day in phrase.weekdays or () for one in each_time] or each_time


def _once(phrase: Phrase, clock: Clock) -> When:
    if phrase.window and not phrase.times:
        return _range_of_hours(phrase, phrase.window, clock)
    if phrase.excepted and phrase.said & DAY_FIELDS:
        return _corrected(phrase, phrase.excepted, clock)
    if phrase.said - DAY_FIELDS - {"times", "daypart", "ahead"}:
        raise ValueError("part of a recurrence")
    return _by_distance(phrase, clock) or _by_calendar(phrase, clock)


def _range_of_hours(phrase: Phrase, window: tuple[SaidTime, SaidTime], clock: Clock) -> When:
    return _lasting_until(_once(replace(phrase, window=None, times=window[:1]), clock), window[1], clock)


def _lasting_until(when: When, end: SaidTime, clock: Clock) -> When:
    return when.but(until=next_showing(end, replace(clock, now=when.at)))


def _corrected(phrase: Phrase, wrong_days: tuple[int, ...], clock: Clock) -> When:
    """As in "Monday, not Friday"."""
    when = _once(replace(phrase, excepted=None), clock)
    if when.day and when.day.weekday() in wrong_days:
        raise ValueError("both that day and not")
    return when


def _by_distance(phrase: Phrase, clock: Clock) -> When | None:
    """Read "in 20 minutes", and "in 3 days" where the present time of day will do."""
    if not phrase.ahead:
        return None
    if not phrase.ahead.is_whole_days and phrase.said - {"days_on"} == {"ahead"}:
        if phrase.days_on:
            raise ValueError("hours from now, on another day")
        return When(at=phrase.ahead.from_now(clock))
    if phrase.said == {"ahead"} and clock.local().hour in _WAKING:
        return When(at=phrase.ahead.from_now(clock), day=one_day(phrase, clock))
    return None


def _by_calendar(phrase: Phrase, clock: Clock) -> When:
    said, calendar_day = phrase.settled_times(), clock.local().date()
    times = said or (_time_still_to_come(phrase, clock),)
    days = days_meant(phrase, clock)
    if not days:
        either_day = [calendar_day, calendar_day + timedelta(1)]
        return When(at=min(_pick(each, either_day, clock) for each in times), times=said)
    is_today = phrase.days_on == 0 and not (phrase.shift or phrase.nth)
    if is_today and calendar_day != clock.today and (said or phrase.daypart != "night"):
        days = [clock.today, calendar_day]  # Past midnight, "today at 9am" can only mean the morning to come.
    at = min(_pick(each, days, clock, late=is_today or each.label in _LATE) for each in times)
    return When(at=at, day=max(day for day in days if day <= clock.local(at).date()), times=said)


def _time_still_to_come(phrase: Phrase, clock: Clock) -> SaidTime:
    """Return the usual time, unless "tonight" is said at 20:40: then the hour that is at least 30 minutes off."""
    usual, local = _usual_time(phrase, clock), clock.local()
    if phrase.daypart is None or phrase.said - {"days_on"} != {"daypart"} or usual.at > local.time():
        return usual
    later = local + timedelta(minutes=89)
    means_today = phrase.days_on == 0 or (phrase.days_on is None and usual.at.hour >= 12)
    return SaidTime(at=time(later.hour)) if means_today and later.hour in DAYPARTS[phrase.daypart].hours else usual


def _usual_time(phrase: Phrase, clock: Clock) -> SaidTime:
    default = clock.preferences.default_time
    if phrase.daypart is None or (phrase.daypart == "morning" and default.hour < 12):
        return SaidTime(at=default)
    return SaidTime(at=DAYPARTS[phrase.daypart].usual)


def _pick(said: SaidTime, days: list[date], clock: Clock, late: bool = False) -> datetime:
    """Return the coming instant of a time on one of the days. A bare hour is the next if soon, else a waking one.

    With `late`, the small hours are those at the end of the day, not its start.
    """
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


def _recurring(phrase: Phrase, clock: Clock) -> When:
    if phrase.window and phrase.unit is not Unit.MINUTE and not phrase.times:
        when = _recurring(replace(phrase, window=None, times=phrase.window[:1]), clock)
        return _lasting_until(when, phrase.window[1], clock)
    repeat, said = recurrence_of(phrase, clock), _times_of_repeat(phrase)
    if phrase.window:
        said, repeat = _through_window(phrase), repeat.but(unit=Unit.DAY, every=1)
    if repeat.unit is Unit.MINUTE:
        return _interval(phrase, repeat, clock)
    if said or phrase.daypart:
        repeat = repeat.but(times=_reminder_times(said or (_usual_time(phrase, clock),), repeat, clock))
    at = _first_occurrence(phrase, repeat, clock)
    if phrase.length and not repeat.starts_on:
        repeat = repeat.but(ends_on=phrase.length.last_day(clock.local(at).date()))
    return When(at=at, times=said, repeat=repeat)


def _times_of_repeat(phrase: Phrase) -> tuple[SaidTime, ...]:
    """Return the times of day that were said, which may be with the start: "starting today at 6"."""
    own, with_start = phrase.settled_times(), phrase.starts.settled_times() if phrase.starts else ()
    said = own or with_start
    if (own and with_start) or phrase.per_day not in (None, len(said)):
        raise ValueError("the times do not add up")
    return said


def _first_occurrence(phrase: Phrase, repeat: Recurrence, clock: Clock) -> datetime:
    """ "Every other Monday" begins on the coming Monday, whichever week that is."""
    anchored = not repeat.starts_on and (phrase.weekdays or phrase.month_day)
    at = clock.next_occurrence(repeat.but(every=1) if anchored else repeat, clock.now)
    if at is None:
        raise ValueError("it never comes")
    return at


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
