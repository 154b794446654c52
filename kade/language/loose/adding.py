"""Fills in the other kinds that store something: an event, a fact, items for a list, an alarm."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from kade.language import word_classes as classes
from kade.language.event_reading import apart_from_preparations, event_in
from kade.language.guards import has_time
from kade.language.intents.common import AddNote, AddTodo, Remind
from kade.language.intents.events import AddEvent
from kade.language.intents.lists import AddToList
from kade.language.listing import plain_items
from kade.language.loose import framing
from kade.language.loose.destinations import destination_in, thing_put
from kade.language.loose.forms import Form
from kade.language.loose.intents import AddToTheLast, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Reading, Said
from kade.language.patterns import anywhere, leading
from kade.language.times.days import DAY_FIELDS
from kade.language.times.extract_time import on_waking
from kade.language.times.grammar import duration_of, phrases_from
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import spans
from kade.language.times.when import when_of
from kade.language.words import Words, bare, spelled, split, vocabulary, without_possessive

_SCHEDULING = """
    [a] [new] (event | appointment | calendar entry | entry) (for | called | that) | block (off | out) | save the date
    | booked [a | the] | made a | got [a] | (i | we) (have | got) [a] | (ive | weve) (a | the) | be | theyve given me a
"""
_LEADING_TO_A_TIME = """
    is | are | was | got | has been | now | actually | (moved | pushed | rescheduled | changed) [to | for]
    | (booked | scheduled | confirmed | set) [in] [for] | for | on
"""
_NOTING = """
    (note | remember | save | keep | fyi | for reference) [this | that] [somewhere] | just so (i remember | you know)
"""
_OF_THE_LAST_THING = "it | its | they | theyre | their | [the] (address | location | number) is"
_RUNNING_OUT = """
    [i | im | i am | we | were | we are | weve | ive] [all | almost | nearly | just]
    ([ran | run | running] out of | [running] low on | used [up] the last [of [the]] | (have | got) no
        | need [to (buy | get | grab | pick up)] [more | some])
    | no [more] | theres no | more | some | buy | (i | we) could (do with | use) [some] [more]
"""
_NO_GOODS = "i | we | they | is | are | was | dont | not | have | to | move"
_NO_TITLE = vocabulary("good fine great perfect works better")
_ALARM_WORDS = vocabulary("alarm alarms wake awake up")
_TIMER_WORDS = vocabulary("""
    timer timers countdown count down time set start run begin create make put get give going go off ring have turn
    lets counting switch new brand second another lasting call buzz beep shout assist
    assistance provide setting schedule help out
""")


def event(said: Said) -> Iterator[Reading]:
    if anywhere("(is | are) due", said.words):
        return
    words = framing.without_closing(said.dated_words)
    words = framing.without_closing(thing_put(words) if destination_in(words) else framing.without_lead_in(words))
    words = words[leading(f"{_SCHEDULING} | schedule | pencil in | add", words) :]
    if said.terms(_NO_TITLE) and words and (found := event_in(words, said.clock) or _tidied_event(words, said)):
        title = framing.title_of(_bare_occasion(split(found.title)))
        yield (found.but(title=said.clause.in_context(title) if said.clause.background else title),)


def _bare_occasion(title: Words) -> Words:
    """The title without the words that only led up to its time: "the review got moved to", "therapy's"."""
    *first, last = framing.without_ending(_LEADING_TO_A_TIME, title)
    stem = without_possessive(last.text)
    return (*first, last._replace(text=stem) if not anywhere("to | at", tuple(first)) else last)


def _tidied_event(words: Words, said: Said) -> AddEvent | None:
    """For a title that the exact reading would not take, such as one that goes on after its time."""
    words, preparations = apart_from_preparations(words)
    times = spans(words)
    rest = words
    for start, end, _ in reversed(times):
        linked = start > 0 and words[start - 1].key in ("for", "is", "are", "on")
        rest = framing.without(rest, start - linked, end)
    when = " ".join(bare(words[start:end]) for start, end, _ in times)
    occasion = next((word.text for word in rest if word.key in classes.HAPPENINGS), "thing")
    found = event_in(split(f"{occasion} {when}, {bare(preparations)}"), said.clock) if rest and times else None
    return found.but(title=framing.title_of(rest)) if found and not _has_another_time(rest) else None


def _has_another_time(words: Words) -> bool:
    return has_time(tuple(word for word in words if word.key not in ("later", "soon", "before", "after")))


def fact(said: Said) -> Iterator[Reading]:
    words = framing.without_fillers(said.words)
    words = framing.without_ending(framing.INSISTING, words[leading(_NOTING, words) :] or said.words)
    if len(words) > 1:
        text = said.text if len(words) == len(said.words) else spelled(words)
        context = said.clause.heading or said.clause.background
        if leading(_OF_THE_LAST_THING, words) and not context:
            yield (AddToTheLast(text=text, place=_place_in(words)),)
        yield (AddNote(text=f"{context}: {text}" if context else text),)


def _place_in(words: Words) -> str:
    size = leading("(its | it is | theyre | they are) (at | in | on) | [the] (address | location) is", words)
    return spelled(words[size:]) if size else ""


def list_named_by(heading: str) -> str:
    """The list that a heading such as "groceries:" or "Tesco:" is the name of, if any."""
    words = split(heading)
    if place := destination_in(words):
        return place.name
    shop = next((word.text for word in words if word.key in classes.SHOPS), "")
    return shop or ("shopping" if anywhere("run | shop | buy", words[1:]) and not framing.is_owed(words) else "")


def shopping(said: Said) -> Iterator[Reading]:
    """Items go on the list that is named, else on a shopping list. With none yet, a single item is a todo."""
    place = destination_in(said.words) or destination_in(split(said.message))
    named = list_named_by(said.clause.heading) or (place.name if place else "")
    words = framing.without_fillers(said.words)
    words = thing_put(words[leading(_RUNNING_OUT, words) :])
    words = framing.without_ending("again | left", words[leading(_RUNNING_OUT, words) :])
    items = _goods(words)
    if not items or items[0].lower() == "groceries" or (said.times and not named):
        return
    if place and not named and len(items[0].split()) > 2:
        return  # It is for the todo list.
    yield (AddToList(name=named or "shopping", items=items, guessed=True),)
    if named or (items[1:] and not place and said.form is not Form.COMMAND):
        yield (AddToList(name=named or "grocery", items=items),)
    else:
        yield (AddTodo(title=f"{'' if place or 'add' in said.keys else 'buy '}{framing.title_of(words)}"),)


def _goods(words: Words) -> tuple[str, ...]:
    """Empty if the words say more than what to buy."""
    with suppress(ValueError):
        return plain_items(words) if words and not anywhere(_NO_GOODS, words) else ()
    return ()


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
