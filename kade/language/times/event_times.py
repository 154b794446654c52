"""When an event is: "Thursday 2-3pm", "March 16-20". Words that say no such thing raise ValueError."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, time, timedelta

from kade.domain.core.walltime import Clock
from kade.domain.events.events import Timing
from kade.language.patterns import fits, leading
from kade.language.times import ranges
from kade.language.times.days import one_day
from kade.language.times.grammar import duration_of, limited_effort, phrase_of
from kade.language.times.length import Length
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import Phrase, readings
from kade.language.times.repeat_days import recurrence_of
from kade.language.times.when import when_of
from kade.language.words import Words, split
from kade.models.recurrence import Recurrence, Unit

_DAY = timedelta(days=1)


def read_times(text: str, clock: Clock) -> Timing | None:
    """When an event is, and nothing else: "Thursday 2-3pm", "March 16-20"."""
    with suppress(ValueError, OverflowError), limited_effort():
        return times_in(split(text), clock)
    return None


def times_in(words: Words, clock: Clock, *, half: int | None = None) -> Timing:
    """When an event is. With `half`, a bare hour is am (0) or pm (1)."""
    words = _without_all_day(words)
    for index in range(1, len(words)):
        if length := lasting(words[index:]):
            found = times_in(words[:index], clock, half=half)
            if not (found.repeat and length.is_whole_days):
                return replace(found, ends_at=length.from_now(replace(clock, now=found.starts_at)))
    if span := _from_and_to(words, clock, half):
        return span
    phrase = phrase_of(words)
    if phrase is None or phrase.said <= {"week", "weekend"}:
        if not fits("[this | next | the] (week | weekend)", words):
            raise ValueError("not a time")
        return _whole_days(*ranges.days_in(words, clock), clock)
    return _starting(phrase, clock, half)


def _without_all_day(words: Words) -> Words:
    index = next((index for index in range(len(words)) if leading("all day", words[index:])), len(words))
    return words[:index] + words[index + 2 :]


def lasting(words: Words) -> Length | None:
    """As in "for 2 hours"."""
    return duration_of(words[1:]) if leading("for", words) else None


def _whole_days(first: date, last: date, clock: Clock, repeat: Recurrence | None = None) -> Timing:
    return Timing(clock.at(first, time()), clock.at(last + _DAY, time()), True, repeat)


def _starting(phrase: Phrase, clock: Clock, half: int | None) -> Timing:
    if phrase.is_exact or phrase.daypart:
        (said,) = phrase.settled_times() or [None]
        if said and half is not None and not said.certain:
            phrase = replace(phrase, times=(SaidTime(at=readings(said)[half]),))
        elif said and phrase.repeats and 7 <= said.at.hour < 12:  # A 9:45 standup is not at night once 9:45 has gone.
            phrase = replace(phrase, times=(said.but(certain=True),))
        when = when_of(phrase, clock)
        if when.repeat and when.repeat.unit is Unit.MINUTE:
            raise ValueError("too often for an event")
        return Timing(when.at, repeat=when.repeat)
    if not phrase.repeats:
        return _whole_days(day := one_day(phrase, clock), day, clock)
    repeat = recurrence_of(phrase, clock)
    if repeat.unit is Unit.MINUTE or not (repeat.starts_on or phrase.weekdays or phrase.month_day):
        raise ValueError("no day is said")
    first = repeat.starts_on or clock.today
    return _whole_days(first, first, clock, repeat)


def _from_and_to(words: Words, clock: Clock, half: int | None) -> Timing | None:
    for left, right in ranges.halves(words):
        start, end = phrase_of(left), phrase_of(right)
        minutes_to = leading("at", left[-2:]) and leading("to", words[len(left) :]) and left[-1].key in ("5", "10")
        if start and end and start.times and end.times and not minutes_to:
            return _hours(start, end, clock, half)
    days = ranges.day_range(words, clock)
    return _whole_days(*days, clock) if days else None


def _hours(start: Phrase, end: Phrase, clock: Clock, half: int | None) -> Timing:
    """As in "Friday 2-4pm", "2-4pm Friday" and "Friday 6pm to Sunday 2pm"."""
    (first,), (last,) = start.settled_times(), end.settled_times()
    if half is not None and not (first.certain or last.certain):
        start = replace(start, times=(SaidTime(at=readings(first)[half]),))
    begins, ends = ranges.clock_times(start, end)
    days = [phrase.without_hours() for phrase in (start, end)]
    two_days = days[0].said and days[1].said and not (days[0].repeats or days[1].repeats)
    when = when_of((days[0] if two_days else days[0] + days[1]) + Phrase(times=(SaidTime(at=begins),)), clock)
    day = clock.local(when.at).date()
    last_day = day + _DAY * (ends <= begins)
    if two_days:
        last_day = one_day(days[1], clock if days[1].days_on is not None else replace(clock, now=when.at))
    return Timing(when.at, clock.at(last_day, ends), repeat=when.repeat)
