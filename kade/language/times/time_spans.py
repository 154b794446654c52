"""Finds the time phrases in loosely worded text, where the exact rules would want the whole sentence to fit."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from kade.domain.core.walltime import Clock
from kade.language.times.grammar import duration_of, is_time_word, phrases_from
from kade.language.times.phrase import DAYPARTS, MEALS, Phrase
from kade.language.times.ranges import Days, days_in
from kade.language.words import Word, Words, vocabulary

_LONGEST_RANGE = 7
_COUNTING = vocabulary("the a my our your his her their")
_ALSO_WORDS = vocabulary("sun sat wed mon")
_AFTER_A_TIME = vocabulary("to for with at in on about and so because then or but if not no please remind i")


class Span(NamedTuple):
    start: int
    end: int
    phrase: Phrase


def spans(words: Words) -> list[Span]:
    """The longest time phrase at each place, from left to right. Quoted words and quantities are not times."""
    found, at = [], 0
    while at < len(words):
        span = _span_at(words, at)
        found += [span] if span else []
        at = span.end if span else at + 1
    return found


def _span_at(words: Words, start: int) -> Span | None:
    first = words[start]
    joined_on = start > 0 and first.before in ("", "-", "/", ":", ".")
    if first.text.lower() == "one" and start and words[start + 1 :] and words[start + 1].is_number:
        return None  # "Make the dentist one 4pm".
    if joined_on or first.before.endswith(("$", "£", "€", "#")) or first.key in ("start", "starts", *MEALS):
        return None
    for end, phrase in phrases_from(words, start):
        if _is_a_time(words, Span(start, end, phrase)):
            return Span(start, end, phrase)
    return None


def _is_a_time(words: Words, span: Span) -> bool:
    """Whether words that could be a time are one here."""
    start, end, phrase = span
    first, last = words[start], words[end - 1]
    runs_on = _runs_on(words[end:])
    is_counted = start > 0 and words[start - 1].key in _COUNTING
    if _is_never_a_time(words, span):
        return False
    if last.is_number and not phrase.month:
        if _is_a_quantity(last.key, phrase):
            return False
        if runs_on:
            return words[end - 2].key == "at"
    if is_counted and runs_on:
        return False  # "My 3pm call", "the Friday report".
    if end - start == 1 and first.key in _ALSO_WORDS | DAYPARTS.keys():
        return first.key in _ALSO_WORDS and start > 0 and not (runs_on or is_counted)
    may_be_a_date = first.key == "on" or (first.key == "the" and last.text[0].isdecimal())
    return may_be_a_date or not (phrase.said == {"month_day"} and runs_on)  # "2nd coat", "the second half".


def _runs_on(following: Words) -> bool:
    """Whether the next word may be what a number counts, or a day describes."""
    return bool(following) and following[0].before == " " and following[0].key not in _AFTER_A_TIME


def _is_never_a_time(words: Words, span: Span) -> bool:
    """Part of a longer word, a meal, "tired after lunch", "for 20 minutes", or the bare number of "buy 10 stamps"."""
    is_cut_short = span.end < len(words) and not words[span.end].before
    is_a_bare_number = bool(span.phrase.loose) and span.phrase.said == {"times"}
    is_a_meal = words[span.end - 1].key in MEALS and " " not in (span.phrase.daypart or "")
    only_describes = span.phrase.is_a_landmark and not any(word.key == "remind" for word in words)
    return is_cut_short or is_a_bare_number or is_a_meal or only_describes or span.phrase.said == {"length"}


def _is_a_quantity(number: str, phrase: Phrase) -> bool:
    """As in "the oven at 425". With a day beside it, "at 730" is a time."""
    return len(number) > 2 and phrase.said == {"times"} and not number.endswith(("15", "30", "45"))


def runs_of_days(words: Words) -> Iterator[Words]:
    """Every run of words that might name some days, the longest first."""
    words = tuple(Word(word.key.removesuffix("'s"), word.text, word.before, word.after, word.literal) for word in words)
    for size in range(min(len(words), _LONGEST_RANGE), 0, -1):
        for start in range(len(words) - size + 1):
            run = words[start : start + size]
            if (is_time_word(run[-1]) or run[-1].key == "ahead") and (size > 1 or run[0].key not in ("may", "second")):
                yield run


def days_among(words: Words, clock: Clock, step: int = 1) -> Days | None:
    """The first and last day of the longest run of them that names any."""
    for run in runs_of_days(words):
        with suppress(ValueError, OverflowError):
            return days_in(run, clock, step)
    return None


def minutes_among(words: Words) -> int | None:
    """The first length of time in them, if it is less than a day."""
    lengths = (duration_of(words[start:end]) for start in range(len(words)) for end in range(start + 5, start + 1, -1))
    return next(
        (round(one.minutes) or 1 for one in lengths if one and 0 < one.seconds < 86_400 and not one.months), None
    )
