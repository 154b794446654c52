"""Reading talk about what Kade holds. There may be several readings, and the first that fits is meant."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kade.domain.core.walltime import Clock
from kade.language import reader
from kade.language.common_patterns import CAN_YOU
from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.held import edits, finishing, groups, steps, todos
from kade.language.held.intents import Did, NotFinished
from kade.language.intents.common import About, BreakDown, Intent
from kade.language.intents.lists import AddRoutine, AddToList
from kade.language.intents.projects import NewProject
from kade.language.listing import is_a_thing, is_an_errand, is_no_sentence, plain_items, steps_in
from kade.language.loose import framing
from kade.language.patterns import leading
from kade.language.positions import positions_named
from kade.language.rulebook import Mood, Rulebook
from kade.language.times.grammar import limited_effort
from kade.language.words import Words, split, vocabulary

_SUBJECTS = (finishing, todos, steps, groups)
_RULES = Rulebook[Intent]([rule for subject in _SUBJECTS for rule in subject.rule.rules])
_LONGEST = 600
_MOST_READINGS = 20
_MOST_REPORTS = 6
_AFTERTHOUGHTS = vocabulary("actually though finally lol haha please thanks btw yay")


def readings(text: str, clock: Clock) -> list[Intent]:
    """Those that speak of a position come first."""
    if len(text) > _LONGEST or not split(text):
        return []
    with limited_effort():
        return [*_by_number(text, clock), *_by_name(text, clock)]
    return []


def _by_name(text: str, clock: Clock) -> Iterator[Intent]:
    words, mood = _heart(framing.without_fillers(split(text)))
    if words:
        yield from islice(_RULES.every_reading(words, clock, mood), _MOST_READINGS)
        yield from islice(edits.rule.every_reading(words, clock, mood), _MOST_READINGS)


def reports(text: str, clock: Clock) -> tuple[Intent, ...]:
    """ "Hung the laundry, still on the essay": news of a todo in every part, or else nothing."""
    parts = text.split(",") if 0 < text.count(",") < _MOST_REPORTS and not is_hedged(text) else []
    news = [next((one for one in readings(part, clock) if isinstance(one, Did | NotFinished)), None) for part in parts]
    return () if None in news else tuple(filter(None, news))


def follow_up(text: str, clock: Clock, book: Rulebook[Intent]) -> Intent | None:
    words, mood = _heart(split(text) if len(text) <= _LONGEST else ())
    return (book.read(words, clock, mood) or book.read(framing.without_fillers(words), clock, mood)) if words else None


def _heart(words: Words) -> tuple[Words, Mood]:
    """The words without the manners around them."""
    is_asked = any("?" in word.after for word in words)
    if size := leading(CAN_YOU, words):
        words, is_asked = words[size:], False
    while words[1:] and words[-1].key in _AFTERTHOUGHTS:
        words = words[:-1]
    return words, Mood.QUESTION if is_asked else Mood.STATEMENT


def _by_number(text: str, clock: Clock) -> Iterator[Intent]:
    """ "Delete 2" is read as "delete number 2" would be."""
    words = split(text)
    first = next((at for at, word in enumerate(words) if word.text.isdecimal()), None)
    if first is None:
        return
    numbered = words[0].before + "".join("number " * (at == first) + w.text + w.after for at, w in enumerate(words))
    for intent in (reader.read(numbered, clock), *_by_name(numbered, clock)):
        if isinstance(intent, About) and positions_named(intent.name):
            yield intent.but(guessed=True)


def is_hedged(message: str) -> bool:
    """Whether some part of a message could take back another, as in "called the vet, no answer"."""
    return "?" in message or any(word.key in NEGATIONS | DOUBTS | {"but", "if"} for word in split(message))


def contents(text: str, empty: Intent) -> Intent | None:
    """The request for a list, project, routine or steps that has just been made, with what the text puts in it."""
    words = split(text)
    if not words or "?" in text or len(text) > reader.LONGEST_MESSAGE or framing.is_owed(words):
        return None
    with suppress(ValueError):
        return _filled(empty, words)
    return None


def _filled(empty: Intent, words: Words) -> Intent | None:
    if isinstance(empty, AddToList):
        items = plain_items(words)
        fits_a_list = is_a_thing if len(items) < 3 else is_no_sentence
        return empty.but(items=items) if all(map(fits_a_list, items)) else None
    listed = steps_in(words)
    if not all(map(is_no_sentence, listed)):
        return None
    if isinstance(empty, NewProject) and (listed[1:] or is_an_errand(listed[0])):
        return empty.but(todos=listed)
    return empty.but(steps=listed) if listed[1:] and isinstance(empty, AddRoutine | BreakDown) else None
