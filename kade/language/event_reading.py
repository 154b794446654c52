"""Reads an event out of a clause: "dentist Thursday 2-3pm at Smile Dental, takes 25 min to get there"."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any

from kade.domain.core.walltime import Clock
from kade.language import ranges
from kade.language.days import one_day
from kade.language.event_intents import AddEvent
from kade.language.grammar import duration_of, is_time_word, limited_effort, phrase_of
from kade.language.guards import is_plain
from kade.language.length import Length
from kade.language.moments import SaidTime
from kade.language.patterns import fits, leading, runs
from kade.language.phrase import DAYPARTS, Phrase, readings
from kade.language.repeat_days import recurrence_of
from kade.language.when import when_of
from kade.language.words import Word, Words, is_set_off, spelled, split, vocabulary
from kade.models.recurrence import Recurrence, Unit

_ABOUT = "[about | around | like | roughly | maybe]"
TRAVEL = f"""
    [it | which | that | itll | it will | i need | ill need | allow] [takes | take] [me | us] {_ABOUT} <length>
        (to ((get | drive | walk | cycle) there | reach [there]) | for (travel | traffic | the drive) | each way)
    | [its | it is | its like] {_ABOUT} [a] <length> (away | drive | walk | ride | commute | travel [time]
        | (by | on the) (car | bus | train | bike | metro | subway | tube) | from (here | home | work))
    | [the] (travel [time] | commute | drive) [is | takes] {_ABOUT} <length> | leave <length> (before | early)
"""
BEFORE = "(before | beforehand | ahead | earlier | prior | in advance)"
_LEAD = f"[please] ((remind | warn | tell | ping) me | [give me a] heads up | reminder) <length> {BEFORE} [it | that]"
_HAVING = """
    (i | we) (have | have got | got) [a | my | the | our] | (ive | weve) got [a | my | the] | (theres | there is) [a]
    | (im | i am | we are) | my | our | a
"""
_LINKING = """
    [(is | are | will be) [now | actually] | starts | begins | runs | is scheduled | is booked | scheduled] [on | for]
"""
_EVENING = vocabulary("dinner drinks party movie concert gig show date night evening bar pub theater theatre")
_YEARLY = vocabulary("birthday bday anniversary")
_JOINING = vocabulary("from between to until through back and all next weekend")
_DAY = timedelta(days=1)
_LONGEST = 16


@dataclass(frozen=True)
class Times:
    start: datetime
    end: datetime | None = None
    all_day: bool = False
    repeat: Recurrence | None = None


def event_in(words: Words, clock: Clock) -> AddEvent | None:
    """The event, if the words are a title and a time with nothing left over. The caller decides if it is one."""
    with suppress(ValueError, OverflowError):
        words, extras = _without_extras(words)
        said, before, after = _split(words[leading(_HAVING, words) :], clock)
        title, place = _title_and_place(before, after)
        when = times_in(said, clock, evening=any(word.key in _EVENING for word in title))
        if when.all_day and title[-1].key in _YEARLY and not when.repeat:
            when = replace(when, repeat=Recurrence(unit=Unit.YEAR))
        extras |= {"starts_at": when.start, "ends_at": when.end, "all_day": when.all_day, "repeat": when.repeat}
        return AddEvent(title=spelled(title), place=spelled(place), **extras)
    return None


def read_times(text: str, clock: Clock) -> Times | None:
    """When an event is, and nothing else: "Thursday 2-3pm", "March 16-20"."""
    with suppress(ValueError, OverflowError), limited_effort():
        return times_in(split(text), clock)
    return None


def minutes_in(words: Words) -> int | None:
    """As in "25 min", "an hour", "the day" and "a month", which counts as 30 days."""
    words = (Word("a", ""), *words[1:]) if leading("the", words) else words
    length = duration_of(words) or duration_of((Word("a", ""), *words))
    return round(replace(length, months=0, days=length.days + 30 * length.months).minutes) if length else None


def _without_extras(words: Words) -> tuple[Words, dict[str, Any]]:
    """Take a travel time and any heads-ups out, wherever they stand after the first word."""
    extras: dict[str, Any] = {}
    for name, pattern in (("travel_minutes", TRAVEL), ("leads", _LEAD)):
        if found := _clause(words, f"[and | but | so] ({pattern})"):
            start, end, amounts = found
            words, extras[name] = words[:start] + words[end:], amounts if name == "leads" else amounts[0]
    return words, extras


def _clause(words: Words, pattern: str) -> tuple[int, int, list[int]] | None:
    for start, end, slots in runs(pattern, words, widest=7):
        if start and (amounts := _amounts(slots["length"])):
            return start, end, amounts
    return None


def _amounts(words: Words) -> list[int]:
    """ "A week and a day" is two heads-ups, but "an hour and a half" is one."""
    for index, word in enumerate(words):
        first, second = (minutes_in(words[:index]), minutes_in(words[index + 1 :])) if word.key == "and" else (0, 0)
        if first and second and first >= 24 * 60:
            return [first, second]
    runs_on = any(is_set_off(word) and "," in word.before for word in words[1:])
    return [minutes] if not runs_on and (minutes := minutes_in(words)) else []


def _split(words: Words, clock: Clock) -> tuple[Words, Words, Words]:
    """The words that say when, which may be in two places, and the other words before and after their start."""
    said: list[Word] = []
    before: list[Word] = []
    after: list[Word] = []
    at = 0
    while at < len(words):
        end = _end_of_time(words, at, clock, going_on=bool(said))
        said += words[at:end]
        if end == at:
            (after if said else before).append(words[at])
        at = max(end, at + 1)
    return tuple(said), tuple(before), tuple(after)


def _end_of_time(words: Words, start: int, clock: Clock, *, going_on: bool) -> int:
    """Where the longest time that begins at `start` ends. A meal, a bare number or part of "1:1" begins none."""
    first = words[start]
    if first.key in DAYPARTS or first.key in ("start", "starts") or (start and first.before in ("", ":", "-", "/")):
        return start
    stop = start
    while stop < min(len(words), start + _LONGEST) and (is_time_word(words[stop]) or words[stop].key in _JOINING):
        stop += 1
    for end in range(stop, start, -1):
        part = words[start:end]
        phrase = phrase_of(part)
        if (phrase and phrase.loose and phrase.said == {"times"}) or (words[end:] and not words[end].before):
            continue
        if going_on and (fits("all day", part) or _length(part) or (phrase and phrase.said <= {"unit", "every"})):
            return end
        with suppress(ValueError, OverflowError):
            times_in(part, clock)
            return end
    return start


def _title_and_place(before: Words, after: Words) -> tuple[Words, Words]:
    if not before:
        after = after[leading(f"{_HAVING} | is", after) :]
    elif after and not leading("at | in | on | with | for", after):
        raise ValueError("there is more to it")
    cut = next(size for size in range(len(before) + 1) if fits(_LINKING, before[size:]))
    words = (*before[:cut], *after)
    if before[:cut] and after:
        words = (*before[: cut - 1], before[cut - 1]._replace(after=" "), *after)
    at = next((index for index, word in enumerate(words) if index and word.key == "at"), None)
    at = cut if leading("in | on", after) and cut else at
    title, place = (words, ()) if at is None else (words[:at], words[at + 1 :])
    if not (title and is_plain(title, timed=True)) or (place and not is_plain(place, timed=True)):
        raise ValueError("no title, or another time in it")
    return title, place


def times_in(words: Words, clock: Clock, *, evening: bool = False) -> Times:
    """When an event is. With `evening`, a bare hour is after noon."""
    words = _without_all_day(words)
    for index in range(1, len(words)):
        if length := _length(words[index:]):
            found = times_in(words[:index], clock, evening=evening)
            if not (found.repeat and length.is_whole_days):
                return replace(found, end=length.from_now(replace(clock, now=found.start)))
    if span := _from_and_to(words, clock, evening):
        return span
    phrase = phrase_of(words)
    if phrase is None or phrase.said <= {"week", "weekend"}:
        if not fits("[this | next | the] (week | weekend)", words):
            raise ValueError("not a time")
        return _whole_days(*ranges.days_in(words, clock), clock)
    return _starting(phrase, clock, evening)


def _without_all_day(words: Words) -> Words:
    index = next((index for index in range(len(words)) if leading("all day", words[index:])), len(words))
    return words[:index] + words[index + 2 :]


def _length(words: Words) -> Length | None:
    return duration_of(words[1:]) if leading("for", words) else None


def _whole_days(first: date, last: date, clock: Clock, repeat: Recurrence | None = None) -> Times:
    return Times(clock.at(first, time()), clock.at(last + _DAY, time()), True, repeat)


def _starting(phrase: Phrase, clock: Clock, evening: bool) -> Times:
    if phrase.is_exact or phrase.daypart:
        (said,) = phrase.settled_times() or [None]
        if said and evening and not said.certain:
            phrase = replace(phrase, times=(SaidTime(at=readings(said)[-1]),))
        elif said and phrase.repeats and 7 <= said.at.hour < 12:  # A 9:45 standup is not at night once 9:45 has gone.
            phrase = replace(phrase, times=(said.but(certain=True),))
        when = when_of(phrase, clock)
        if when.repeat and when.repeat.unit is Unit.MINUTE:
            raise ValueError("too often for an event")
        return Times(when.at, repeat=when.repeat)
    if not phrase.repeats:
        return _whole_days(day := one_day(phrase, clock), day, clock)
    repeat = recurrence_of(phrase, clock)
    if repeat.unit is Unit.MINUTE or not (repeat.starts_on or phrase.weekdays or phrase.month_day):
        raise ValueError("no day is said")
    first = repeat.starts_on or clock.today
    return _whole_days(first, first, clock, repeat)


def _from_and_to(words: Words, clock: Clock, evening: bool) -> Times | None:
    for left, right in ranges.halves(words):
        start, end = phrase_of(left), phrase_of(right)
        minutes_to = leading("at", left[-2:]) and leading("to", words[len(left) :]) and left[-1].key in ("5", "10")
        if start and end and start.times and end.times and not minutes_to:
            return _hours(start, end, clock, evening)
    days = ranges.day_range(words, clock)
    return _whole_days(*days, clock) if days else None


def _hours(start: Phrase, end: Phrase, clock: Clock, evening: bool) -> Times:
    """As in "Friday 2-4pm", "2-4pm Friday" and "Friday 6pm to Sunday 2pm"."""
    (first,), (last,) = start.settled_times(), end.settled_times()
    if evening and not (first.certain or last.certain):
        start = replace(start, times=(SaidTime(at=readings(first)[-1]),))
    begins, ends = ranges.clock_times(start, end)
    days = [replace(phrase, times=None, daypart=None, loose=None) for phrase in (start, end)]
    two_days = days[0].said and days[1].said and not (days[0].repeats or days[1].repeats)
    when = when_of((days[0] if two_days else days[0] + days[1]) + Phrase(times=(SaidTime(at=begins),)), clock)
    day = clock.local(when.at).date()
    last_day = day + _DAY * (ends <= begins)
    if two_days:
        last_day = one_day(days[1], clock if days[1].days_on is not None else replace(clock, now=when.at))
    return Times(when.at, clock.at(last_day, ends), repeat=when.repeat)
