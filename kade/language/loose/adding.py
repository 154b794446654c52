"""Fills in the other kinds that store something: an event, a fact, items for a list, an alarm."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from kade.language import word_classes as classes
from kade.language.days import DAY_FIELDS
from kade.language.event_intents import AddEvent
from kade.language.event_reading import event_in
from kade.language.extract_time import on_waking
from kade.language.grammar import duration_of, phrases_from
from kade.language.guards import has_time
from kade.language.intents import AddNote, AddTodo, Remind
from kade.language.list_intents import AddToList
from kade.language.loose import framing
from kade.language.loose.destinations import destination_in, other_names, thing_put
from kade.language.loose.intents import Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Reading, Said
from kade.language.patterns import leading
from kade.language.phrase import Phrase
from kade.language.rules.lists import items_in
from kade.language.time_spans import spans
from kade.language.when import when_of
from kade.language.words import Words, bare, spelled, split, vocabulary

_SCHEDULING = """
    [a] [new] (event | appointment | calendar entry | entry) (for | called | that) | block (off | out) | save the date
    | booked | got a | (i | we) (have | got) [a]
"""
_NOTING = """
    (note | remember | save | keep | fyi | for reference) [this | that] [somewhere] | just so (i remember | you know)
"""
_RUNNING_OUT = """
    [i | im | i am | we | were | we are | weve | ive] [all | almost | nearly | just]
    ([ran | run | running] out of | [running] low on | used the last of [the] | (have | got) no | need [more | some])
    | no more | theres no | more | some | buy
"""
_NO_TITLE = vocabulary("good fine great perfect works better")
_ALARM_WORDS = vocabulary("alarm alarms wake awake up")
_TIMER_WORDS = vocabulary("""
    timer timers countdown count down time set start run begin create make put get give going go off ring have turn
    lets counting switch new brand second another lasting call buzz beep shout assist
    assistance provide setting schedule help out
""")


def event(said: Said) -> Iterator[Reading]:
    words = said.dated_words
    words = framing.without_closing(thing_put(words) if destination_in(words) else framing.without_lead_in(words))
    words = words[leading(f"{_SCHEDULING} | schedule | pencil in | add", words) :]
    if said.terms(_NO_TITLE) and words and (found := event_in(words, said.clock) or _tidied_event(words, said)):
        yield (found,)


def _tidied_event(words: Words, said: Said) -> AddEvent | None:
    """For a title that the exact reading would not take, such as one that goes on after its time."""
    times = spans(words)
    rest = words
    for start, end, _ in reversed(times):
        linked = start > 0 and words[start - 1].key in ("for", "is", "are", "on")
        rest = framing.without(rest, start - linked, end)
    when = " ".join(bare(words[start:end]) for start, end, _ in times)
    occasion = next((word.text for word in rest if word.key in classes.HAPPENINGS), "thing")
    found = event_in(split(f"{occasion} {when}"), said.clock) if rest and times else None
    return found.but(title=framing.title_of(rest)) if found and not _has_another_time(rest) else None


def _has_another_time(words: Words) -> bool:
    return has_time(tuple(word for word in words if word.key not in ("later", "soon", "before", "after")))


def fact(said: Said) -> Iterator[Reading]:
    words = framing.without_fillers(said.words)
    words = words[leading(_NOTING, words) :] or said.words
    if len(words) > 1:
        text = said.text if len(words) == len(said.words) else spelled(words)
        yield (AddNote(text=f"{said.clause.heading}: {text}" if said.clause.heading else text),)


def shopping(said: Said) -> Iterator[Reading]:
    """Items go on the list that is named, else on a shopping list that exists, else into one todo."""
    place = (
        destination_in(said.words) or destination_in(split(said.clause.heading)) or destination_in(split(said.message))
    )
    words = framing.without_fillers(said.words)
    words = thing_put(words[leading(_RUNNING_OUT, words) :])
    words = words[leading(_RUNNING_OUT, words) :]
    items = items_in(words) if words and not leading("it | them | that | this", words) else ()
    if not items or items[0].lower() == "groceries" or (said.times and not place):
        return
    if place and not place.name and len(items[0].split()) > 2:
        return  # It is for the todo list.
    name = place.name if place and place.name else "shopping"
    for existing in other_names(name):
        yield (AddToList(name=existing, items=items, guessed=True),)
    if place and place.name:
        yield (AddToList(name=name, items=items),)
    else:
        yield (AddTodo(title=f"{'' if place or 'add' in said.keys else 'buy '}{framing.title_of(words)}"),)


def alarm(said: Said) -> Iterator[Reading]:
    """Any number in it is a time, and there may be several."""
    phrases, rest = _any_times(said.dated_words)
    waking = bool({word.key for word in split(said.message or said.text)} & _ALARM_WORDS)
    purpose = Said(replace(said.clause, text=bare(rest)), said.clock).terms(_ALARM_WORDS | _TIMER_WORDS)
    text = ("Alarm" if waking else "Timer") + (f": {' '.join(purpose)}" if purpose else "")
    with suppress(ValueError, OverflowError):
        whens = [when_of(on_waking(one) if waking else one, said.clock) for one in _one_by_one(phrases)]
        if whens:
            yield tuple(Remind(text=text, when=when) for when in whens)
    if said.keys & {"alarm", "alarms", "timer", "countdown", "wake"}:
        yield (Respond(kind=Kind.ALARM),)


def _any_times(words: Words) -> tuple[list[Phrase], Words]:
    phrases, rest, at = [], [], 0
    while at < len(words):
        end, phrase = _time_at(words, at)
        phrases += [phrase] if phrase else []
        rest += [] if phrase else [words[at]]
        at = end
    return phrases, tuple(rest)


def _time_at(words: Words, at: int) -> tuple[int, Phrase | None]:
    for end in range(min(len(words), at + 6), at + 1, -1):
        if (length := duration_of(words[at:end])) and not length.is_whole_days and words[end - 1].text != "second":
            return end, Phrase(ahead=length)
    counts = words[at].text.isalpha() and leading("(1 | 2) (alarm | alarms | for | at | set | more)", words[at:])
    stop = next((end for end in range(at + 1, len(words)) if words[end].key == "and"), len(words))
    found = next(phrases_from(words[:stop], at), None) if not counts and words[at].key not in ("for", "start") else None
    return found or (at + 1, None)


def _one_by_one(phrases: list[Phrase]) -> Iterator[Phrase]:
    """A phrase for each time of day. What is said apart from any time, such as "tomorrow", goes with them all."""
    shared = sum((phrase for phrase in phrases if not phrase.is_exact), Phrase())
    for phrase in (phrase for phrase in phrases if phrase.is_exact):
        whole = phrase if phrase.said & DAY_FIELDS else phrase + shared
        yield from [replace(whole, times=(one,)) for one in whole.times] if whole.times else [whole]
