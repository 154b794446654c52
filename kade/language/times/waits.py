"""Finds how long somebody asks to wait, however they put it: "till 10", "another 20 min", "after lunch"."""

from kade.language.patterns import leading
from kade.language.times.grammar import duration_of, phrases_from
from kade.language.times.length import Length
from kade.language.times.phrase import DAYPARTS, MEALS, Phrase
from kade.language.times.time_spans import Span
from kade.language.words import Words, is_set_off, vocabulary

_BEFORE_AN_HOUR = vocabulary("until to it that say maybe try about")
_BEFORE_MINUTES = vocabulary("me another gimme need")
_BEFORE_A_PART = vocabulary("until the with")
_AT_A_MEAL = vocabulary("im am were still having eating making cooking out")
_LATER_TODAY = Phrase(ahead=Length(seconds=2 * 3600))
_LONGEST_DURATION = 6
_A_MOMENT = 60


def waits_in(words: Words, *, with_today: bool = False) -> list[Span]:
    """Return the times still to come, from left to right. "Today" alone is one only `with_today`."""
    found, at = [], 0
    while at < len(words):
        ways = (_minutes_at(words, at), _phrase_at(words, at), _length_at(words, at))
        span = max(filter(None, ways), key=lambda one: one.end, default=None)
        if span and (with_today or span.phrase != Phrase(days_on=0)):
            found.append(span)
        at = span.end if span else at + 1
    return found


def _minutes_at(words: Words, at: int) -> Span | None:
    """A bare number is minutes in "give me 10", and where it stands alone and is too big for an hour: "busy, 20"."""
    word = words[at]
    if not (word.key.isdecimal() and len(word.key) < 3 and int(word.key)):
        return None
    is_asked_for = at > 0 and words[at - 1].key in _BEFORE_MINUTES and word.text.lower() != "one"
    is_no_hour = _stands_alone(words, at, at + 1) and int(word.key) > 12 and int(word.key) % 5 == 0
    return Span(at, at + 1, Phrase(ahead=Length(seconds=60 * int(word.key)))) if is_asked_for or is_no_hour else None


def _stands_alone(words: Words, start: int, end: int) -> bool:
    return (start == 0 or is_set_off(words[start])) and end == len(words)


def _phrase_at(words: Words, start: int) -> Span | None:
    previous = words[start - 1].key if start else ""
    if leading("the weekend", words[start:]):
        return Span(start, start + 2, Phrase(weekend=True))
    for end, said in phrases_from(words, start):
        phrase = said.ends if said.ends and said.said == {"ends"} else said
        if phrase == Phrase(days_on=0) and words[start].key == "later":
            return Span(start, end, _LATER_TODAY)
        if phrase.loose and _length_at(words, end - 1):
            return None  # "Like 20 more minutes".
        if not (phrase.ago or phrase.length or _is_something_else(words, Span(start, end, phrase), previous)):
            return Span(start, end, phrase)
    return None


def _is_something_else(words: Words, span: Span, previous: str) -> bool:
    """A number that counts something, the "one" of "this one", or a meal that is being eaten."""
    first, is_one_word = words[span.start], span.end == span.start + 1
    if span.phrase.loose and span.phrase.times and first.is_number:
        points_back = first.text.lower() == "one" and is_one_word and previous != "until"
        return points_back or not (previous in _BEFORE_AN_HOUR or _stands_alone(words, span.start, span.end))
    if span.phrase.said == {"daypart"} and not span.phrase.is_a_landmark:
        is_marked = previous in _BEFORE_A_PART or (first.key in MEALS and _stands_alone(words, span.start, span.end))
        return previous in _AT_A_MEAL or (is_one_word and first.key in DAYPARTS and not is_marked)
    return False


def _length_at(words: Words, start: int) -> Span | None:
    """ "A minute" and "one sec" are not meant exactly."""
    for end in range(min(len(words), start + _LONGEST_DURATION), start + 1, -1):
        length = duration_of(words[start:end])
        if length and (length.is_whole_days or length.seconds > _A_MOMENT):
            return Span(start, end, Phrase(ahead=length))
    return None
