"""Gives set times to a reminder that says only how often it comes. The receipt names them, so they can be changed."""

from collections.abc import Iterator

from kade.language.patterns import leading, runs
from kade.language.times.grammar import phrase_of
from kade.language.times.parsing import terminal_of
from kade.language.times.phrase import DAYPARTS
from kade.language.times.time_spans import spans
from kade.language.weekly_aim import without_weekly_aim
from kade.language.words import Words, split
from kade.models.recurrence import Unit

_OVER_A_WEEK = {2: "Monday and Thursday", 3: "Monday, Wednesday and Friday", 5: "weekday"}
_OVER_A_DAY = {2: "9am and 8pm", 3: "9am, 2pm and 8pm", 4: "8am, 12pm, 4pm and 8pm"}
_PER_DAY = "(twice | <count> times) (a day | per day | daily)"
_TWO_PARTS = "every <first> and [every] <second>"
_BY_DAY = "(during | through | throughout) the day"


def with_set_times(words: Words) -> Words:
    """Spell out "twice a week", "3 times a day" and "every morning and evening", unless days or hours are given."""
    rest, a_week = without_weekly_aim(words)
    if a_week in _OVER_A_WEEK and not any(terminal_of(word.key) in ("WEEKDAY", "WEEKDAYS") for word in rest):
        return split(f"every {_OVER_A_WEEK[a_week]} ") + rest
    for start, end, hours in _daily_hours(words):
        rest = words[:start] + words[end:]
        if not any(word.key == "at" or word.is_number for word in words[end : end + 1]) and not _has_an_hour(rest):
            return words[:start] + split(f" every day at {hours} ") + words[end:]
    return _with_its_end(words)


def _with_its_end(words: Words) -> Words:
    """Bring a closing "until 5" up to its "every hour". "During the day" goes: quiet hours see to that."""
    interval = next((span for span in spans(words) if span.phrase.unit is Unit.MINUTE), None)
    if interval is None:
        return words
    head, rest = words[: interval.end], words[interval.end :]
    for start, end, _ in runs(_BY_DAY, rest, widest=0):
        return head + rest[:start] + rest[end:]
    for start in range(1, len(rest)):
        whole = phrase_of(words[interval.start : interval.end] + rest[start:])
        if whole and whole.stops and leading("until | for the next", rest[start:]):
            return head + rest[start:] + rest[:start]
    return words


def _daily_hours(words: Words) -> Iterator[tuple[int, int, str]]:
    for start, end, _ in runs(_PER_DAY, words, widest=1):
        if (phrase := phrase_of(words[start:end])) and phrase.per_day in _OVER_A_DAY:
            yield start, end, _OVER_A_DAY[phrase.per_day]
    for start, end, slots in runs(_TWO_PARTS, words, widest=1):
        if all(said[0].key in DAYPARTS for said in slots.values()):
            yield start, end, " and ".join(f"{DAYPARTS[said[0].key].usual:%I:%M%p}" for said in slots.values())


def _has_an_hour(words: Words) -> bool:
    return any(span.phrase.times for span in spans(words))
