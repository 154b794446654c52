"""Fills in a change to something known. What completes, deletes, logs a dose or edits a med waits for a yes."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from kade.language import word_classes as classes
from kade.language.common_patterns import I_HAVE
from kade.language.guards import NEGATIONS
from kade.language.intents.common import Cancel, Done, Focus, Move, Quiet, Snooze, Undo
from kade.language.intents.lists import ClearList
from kade.language.loose import framing
from kade.language.loose.destinations import destination_in
from kade.language.loose.intents import OfSomethingKnown, Perhaps, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Reading, Said
from kade.language.patterns import leading
from kade.language.times.days import DAY_FIELDS
from kade.language.times.grammar import phrase_of
from kade.language.times.moments import When
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import minutes_among, spans
from kade.language.times.when import when_of
from kade.language.words import Word, Words, vocabulary

_FINISHING = vocabulary("finish finished complete completed sorted handled tick ticked cross crossed mark managed care")
_MOVING = vocabulary("""
    move moved push pushed bump bumped shift shifted change changed reschedule rescheduled postpone postponed delay
    delayed switch switched update edit make lets extended roll over forward earlier deadline
""")
_DROPPING = (
    classes.REMOVING
    | classes.SHOPPING
    | vocabulary(
        "take taken taking drop rid nix strike longer never nevermind handling care empty blank bother kill turn"
    )
)
_PUTTING_OFF = classes.FEELINGS | vocabulary("later bit while busy happening maybe nah nope tomorrow snooze ask")
_EVERYTHING = vocabulary("everything all rest whole")
_FOCUSING = vocabulary("""
    body double sit keep company work working sprint pomodoro focus concentrate hold accountable locking deep box todo
    minute hour half next while lets help starting lock
""")
_USUAL_FOCUS = 25


def done(said: Said) -> Iterator[Reading]:
    heart = framing.without_fillers(said.words)
    heart = heart[leading(I_HAVE, heart) :]
    verb = heart[0] if heart and classes.is_past(heart[0].key) else Word("", "")
    terms = said.terms(_FINISHING | {verb.key})
    if said.keys & NEGATIONS:
        yield (Respond(kind=Kind.ASIDE),)
    yield (OfSomethingKnown.of(Done(), terms, verb.text),)
    yield (Respond(kind=Kind.DONE),)


def move(said: Said) -> Iterator[Reading]:
    is_a_refusal = leading("[im | i] (not | wont) (going | doing)", said.words)
    if not is_a_refusal and (when := _new_time(said)):
        terms = tuple(term for term in said.terms(_MOVING | _EVERYTHING) if not term.isdecimal())
        everything = not terms and bool(said.keys & (_EVERYTHING | {"stuff"}))
        yield (OfSomethingKnown.of(Move(when=when), terms, everything=everything),)
        if everything or not terms:
            yield (Respond(kind=Kind.REMOVE),)


def _new_time(said: Said) -> When | None:
    """The time moved to, and not the one after "from" or "not"."""
    words = said.words
    old = ("from", "not", "of")
    new = [span for span in said.times if words[span.start].key not in old and words[span.start - 1].key not in old]
    after_to = [span for span in new if span.start and words[span.start - 1].key in ("to", "until")]
    phrases = [span.phrase for span in after_to or new] or [_closing_hour(framing.cut_at_not(words)[0])]
    with suppress(ValueError, OverflowError):
        phrase = sum(phrases, Phrase())
        return when_of(phrase, said.clock) if phrase.said else None
    return None


def _closing_hour(words: Words) -> Phrase:
    """As in "make that 5"."""
    runs = (phrase_of(words[start:]) for start in range(max(0, len(words) - 3), len(words)))
    return next((phrase for phrase in runs if phrase), Phrase())


def remove(said: Said) -> Iterator[Reading]:
    place = destination_in(said.words)
    terms = said.terms(_DROPPING | _EVERYTHING | {place.name if place else ""})
    if not terms and place and place.name:
        yield (Perhaps.of(ClearList(name=place.name)),)
    elif terms or not (said.times or said.keys & classes.CALENDARS):
        yield (OfSomethingKnown.of(Cancel(), terms, everything=not terms and bool(place or said.keys & _EVERYTHING)),)


def undo(said: Said) -> Iterator[Reading]:
    yield (Perhaps.of(Undo()),)


def later(said: Said) -> Iterator[Reading]:
    clock = said.clock
    not_today = any(span.phrase.said <= DAY_FIELDS for span in said.times)
    tomorrow = clock.at(clock.today + timedelta(1), clock.preferences.default_time)
    when = _new_time(said)
    until = tomorrow if not_today else when.at if when else None
    snooze = OfSomethingKnown.of(Snooze(until=until), ())
    yield (Perhaps.of(snooze) if said.terms(_PUTTING_OFF) else snooze,)  # Any other word may name another thing.
    yield (Respond(kind=Kind.LATER),)


def quiet(said: Said) -> Iterator[Reading]:
    minutes = minutes_among(said.words)
    until = said.clock.now + timedelta(minutes=minutes) if minutes else _until(said)
    yield (Perhaps.of(Quiet(until=until)),)


def _until(said: Said) -> datetime | None:
    words: Words = tuple(word._replace(key="at") if word.key in ("until", "before") else word for word in said.words)
    phrase = next((span.phrase for span in spans(words)), None)
    if phrase and phrase.days_on == 0 and not phrase.times:
        return said.clock.span_of(said.clock.today)[1]
    with suppress(ValueError, OverflowError):
        return when_of(phrase, said.clock).at if phrase else None
    return None


def focus(said: Said) -> Iterator[Reading]:
    numbers = [int(word.key) for word in said.words if word.key.isdecimal() and len(word.key) < 4]
    minutes = minutes_among(said.words) or next((number for number in numbers if 5 <= number <= 180), _USUAL_FOCUS)
    name = " ".join(term for term in said.terms(_FOCUSING) if not term.isdecimal())
    yield (Focus(name=name, minutes=minutes),)
