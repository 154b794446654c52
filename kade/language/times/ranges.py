"""Which days, or which hours of a day, a question is about. Words that name none raise ValueError."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from kade.domain.core.walltime import Clock
from kade.language.patterns import fits, leading
from kade.language.times.days import one_day
from kade.language.times.grammar import length_of, phrase_of
from kade.language.times.phrase import DAYPARTS, Phrase, readings
from kade.language.words import Word, Words

Days = tuple[date, date]
_DAY = timedelta(days=1)
_WEEK = timedelta(days=7)
_HOURS = {"morning": (8, 12), "lunch": (12, 14), "afternoon": (12, 17), "evening": (17, 22), "night": (17, 23)}
_HOURS |= {"dinner": _HOURS["evening"], "breakfast": (7, 10), "midmorning": (9, 11), "midafternoon": (14, 16)}
_SATURDAY = 5


def halves(words: Words) -> Iterator[tuple[Words, Words]]:
    """Each way to read the words as "from A to B", "between A and B" or "A-B"."""
    joins = "to | until | through | back" + (" | and" if any(word.key == "between" for word in words) else "")
    words = words[leading("from | between", words) :]
    for index in range(1, len(words)):
        if words[index].before.strip() in ("-", "–"):
            yield words[:index], words[index:]
        elif leading(joins, words[index:]) and words[index + 1 :]:
            yield _without_from(words[:index]), words[index + 1 :]


def _without_from(words: Words) -> Words:
    """As in "Friday from 2"."""
    return tuple(word._replace(key="at") if word.key in ("from", "between") else word for word in words)


def days_in(words: Words, clock: Clock, step: int = 1) -> Days:
    """The first and last day. With `step` -1 the question is about the past, so "this week" ends today."""
    words = words[leading("[for | in | during | over] [the rest of]", words) :]
    if found := _from_today(words, clock, step) or _period(words, clock, step) or day_range(words, clock, step):
        return found
    if two_days := _two_days_running(words, clock, step):
        return two_days
    phrase = phrase_of(words)
    if phrase is None or phrase.loose:
        raise ValueError("not a day")
    day = clock.today if phrase.is_a_landmark else one_day(replace(phrase, daypart=None), clock, step)
    return day, day


def day_range(words: Words, clock: Clock, step: int = 1) -> Days | None:
    """As in "Friday to Sunday", "March 16-20" and "16-20 March"."""
    for left, right in halves(words):
        start, end = _as_a_day(left), _as_a_day(right)
        if not (start and end) or (left[0].is_number and right[-1].is_number and len(left) == len(right) == 1):
            continue
        if start.said == {"month_day"} and end.month and (start.month_day or 0) <= (end.month_day or 0):
            start = replace(start, month=end.month, year=end.year)
        try:
            first = one_day(start, clock, step)
            that_morning = replace(clock, now=clock.start_of(first))
            relative = end.days_on is not None or end.week is not None
            return first, max(first, one_day(end, clock if relative else that_morning))
        except ValueError:
            continue
    return None


def _two_days_running(words: Words, clock: Clock, step: int) -> Days | None:
    """As in "today and tomorrow"."""
    days = day_range(tuple(word._replace(key="to") if word.key == "and" else word for word in words), clock, step)
    return days if days and days[1] - days[0] == _DAY else None


def _as_a_day(words: Words) -> Phrase | None:
    if len(words) == 1 and words[0].key.isdecimal():
        return Phrase(month_day=int(words[0].key)) if 1 <= int(words[0].key[:3]) <= 31 else None
    return phrase_of(words)


def _from_today(words: Words, clock: Clock, step: int) -> Days | None:
    """As in "the next 3 days", "the past week" and "since Monday"."""
    today = clock.today
    if leading("since", words) and (phrase := phrase_of(words[1:])):
        return one_day(phrase, clock, -1), today
    if fits("[the | my] week [ahead] | [the] (next | coming) few days", words):
        return (today, today + _WEEK - _DAY) if step > 0 else (today - _WEEK + _DAY, today)
    skipped = leading("the (next | coming | last | past) | past", words) or leading("next | last", words[:-2])
    length = length_of(words[skipped:]) if skipped else None
    if not (length and length.is_whole_days):
        return None
    if words[skipped - 1].key in ("last", "past"):
        return (-length).after(today) + _DAY, today
    return today, length.last_day(today)


def _period(words: Words, clock: Clock, step: int) -> Days | None:
    """A week, a weekend or a month. The present one is cut at today."""
    today = clock.today
    if whole := _weekend(words, today, step) or _week_or_month(words, clock, step):
        first, last = whole
        if first <= today <= last:
            return (today, last) if step > 0 else (first, today)
    return whole


def _weekend(words: Words, today: date, step: int) -> Days | None:
    if not fits("[the | this | my | next | last | this coming] weekend", words):
        return None
    weeks = {"next": 1, "last": -1}.get(words[0].key, -1 if step < 0 and today.weekday() < _SATURDAY else 0)
    saturday = today + timedelta(_SATURDAY - today.weekday()) + weeks * _WEEK
    return saturday, saturday + _DAY


def _week_or_month(words: Words, clock: Clock, step: int) -> Days | None:
    today = clock.today
    phrase = Phrase(months_on=0) if fits("(the | my) month", words) else phrase_of(words)
    if phrase and phrase.said == {"week"}:
        monday = today - timedelta(today.weekday()) + (phrase.week or 0) * _WEEK
        nearly_over = phrase.week == 0 and step > 0 and today.weekday() >= _SATURDAY
        return monday, (today if nearly_over else monday) + _WEEK - _DAY
    if phrase and phrase.said == {"months_on"}:
        first = today + relativedelta(months=phrase.months_on or 0, day=1)
    elif len(words) == 1 and (named := phrase_of((*words, Word("1st", "")))) and named.month:
        first = today.replace(day=1) + relativedelta(months=step * (step * (named.month - today.month) % 12))
    else:
        return None
    return first, first + relativedelta(day=31)


def hours_in(words: Words, clock: Clock) -> tuple[datetime, datetime]:
    """As in "Friday afternoon", "tomorrow at 3" and "this weekend". A bare day is its waking hours."""
    words = words[leading("for", words) :]
    if open_ended := _after_or_before(words, clock):
        return open_ended
    for left, right in halves(words):
        start, end = phrase_of(left), phrase_of(right)
        if start and end and start.times and end.times:
            return _time_range(start, end, clock)
    phrase = phrase_of(words)
    if phrase and (phrase.times or phrase.daypart in _HOURS):
        day = _day_or_today(phrase, clock)
        if not phrase.times:
            first_hour, last_hour = _HOURS[phrase.daypart or ""]
            return clock.at(day, time(first_hour)), clock.at(day, time(last_hour))
        at = clock.at(day, _by_day(readings(phrase.settled_times()[0])))
        return at, at + timedelta(hours=1)
    first, last = days_in(words, clock)
    return clock.at(first, time(8)), clock.at(last, time(22))


def _after_or_before(words: Words, clock: Clock) -> tuple[datetime, datetime] | None:
    """As in "Thursday after 3", "before noon tomorrow" and "after lunch"."""
    at = next((index for index, word in enumerate(words) if word.key in ("after", "before")), None)
    if at is None:
        return None
    phrase = phrase_of((*words[:at], Word("at", "at"), *words[at + 1 :]))
    if not (phrase and phrase.times):
        phrase = phrase_of(words)
    if not (phrase and (phrase.times or phrase.daypart)):
        return None
    day = _day_or_today(phrase, clock)
    hour = _by_day(readings(phrase.settled_times()[0])) if phrase.times else DAYPARTS[phrase.daypart or ""].usual
    first, last = (hour, time(22)) if words[at].key == "after" else (time(8), hour)
    return (clock.at(day, first), clock.at(day, last)) if first < last else None


def _day_or_today(phrase: Phrase, clock: Clock) -> date:
    days = phrase.without_hours()
    return one_day(days, clock) if days.said else clock.today


def _by_day(options: tuple[time, ...]) -> time:
    return next((at for at in options if at.hour >= 7), options[0])


def clock_times(start: Phrase, end: Phrase) -> tuple[time, time]:
    """The two ends of "2-4pm", "9 to 5" and "10pm to 2": the shortest reading that starts in the day."""
    (first,), (last,) = start.settled_times(), end.settled_times()

    def length(pair: tuple[time, time]) -> int:
        begins, ends = (at.hour * 60 + at.minute for at in pair)
        return (ends - begins - 1) % (24 * 60)

    starts = readings(first) if last.certain else [_by_day(readings(first))]
    return min(((begins, ends) for begins in starts for ends in readings(last)), key=length)


def _time_range(start: Phrase, end: Phrase, clock: Clock) -> tuple[datetime, datetime]:
    begins, ends = clock_times(start, end)
    day = _day_or_today(start.without_hours() + end.without_hours(), clock)
    return clock.at(day, begins), clock.at(day + _DAY * (ends <= begins), ends)
