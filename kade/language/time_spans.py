"""Finds the time phrases in loosely worded text, where the exact rules would want the whole sentence to fit."""

from typing import NamedTuple

from kade.language.grammar import phrases_from
from kade.language.phrase import DAYPARTS, Phrase
from kade.language.words import Words, vocabulary

_COUNTING = vocabulary("the a my our your his her their")
_MEALS = vocabulary("breakfast lunch dinner")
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
    if joined_on or first.before.endswith(("$", "£", "€", "#")) or first.key in ("start", "starts", *_MEALS):
        return None
    for end, phrase in phrases_from(words, start):
        if _is_a_time(words, Span(start, end, phrase)):
            return Span(start, end, phrase)
    return None


def _is_a_time(words: Words, span: Span) -> bool:
    start, end, phrase = span
    first, last = words[start], words[end - 1]
    following = words[end] if end < len(words) else None
    runs_on = following is not None and following.before == " " and following.key not in _AFTER_A_TIME
    if (following and not following.before) or last.key in _MEALS or phrase.said == {"length"}:
        return False
    if phrase.loose and phrase.said == {"times"}:
        return False  # "Buy 10 stamps".
    if last.is_number and (runs_on or _is_a_quantity(last.key, phrase)) and not phrase.month:
        return not _is_a_quantity(last.key, phrase) and words[end - 2].key == "at"
    if start > 0 and words[start - 1].key in _COUNTING and runs_on:
        return False  # "My 3pm call", "the Friday report".
    if end - start == 1 and (first.key in DAYPARTS or first.key in _ALSO_WORDS):
        return first.key in _ALSO_WORDS and not runs_on and start > 0 and words[start - 1].key not in _COUNTING
    return not (phrase.said == {"month_day"} and runs_on and first.key not in ("on", "the"))  # "2nd coat of paint".


def _is_a_quantity(number: str, phrase: Phrase) -> bool:
    """As in "the oven at 425". With a day beside it, "at 730" is a time."""
    return len(number) > 2 and phrase.said == {"times"} and not number.endswith(("15", "30", "45"))
