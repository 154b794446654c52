"""Reads an event out of a clause: "dentist Thursday 2-3pm at Smile Dental, takes 25 min to get there"."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from kade.domain.core.walltime import Clock
from kade.language.guards import is_plain
from kade.language.intents.events import AddEvent
from kade.language.patterns import fits, leading, runs
from kade.language.times.event_times import lasting, times_in
from kade.language.times.grammar import is_time_word, phrase_of
from kade.language.times.leads import WARN_ME, Lead, leads_in, minutes_in
from kade.language.times.phrase import DAYPARTS
from kade.language.words import Word, Words, keys, spelled, split, vocabulary
from kade.models.recurrence import Recurrence, Unit

_ABOUT = "[about | around | like | roughly | maybe]"
TRAVEL = f"""
    [it | which | that | itll | it will | i need | ill need | allow] [takes | take] [me | us] {_ABOUT} <length>
        (to ((get | drive | walk | cycle) there | reach [there]) | for (travel | traffic | the drive) | each way)
    | [its | it is | its like] {_ABOUT} [a] <length> (away | [to] drive | walk | ride | commute | travel [time]
        | (by | on the) (car | bus | train | bike | metro | subway | tube) | from (here | home | work))
    | [the] (travel [time] | commute | drive) [is | takes] {_ABOUT} <length> | leave <length> (before | early)
"""
_HAVING = """
    (i | we) (have | have got | got) [a | my | the | our] | (ive | weve) got [a | my | the] | (theres | there is) [a]
    | (im | i am | we are) | my | our | a
"""
_LINKING = """
    [(is | are | will be) [now | actually] | starts | begins | runs | is scheduled | is booked | scheduled]
    [on | for | from]
"""
_EVENING = vocabulary("dinner drinks party movie concert gig show date night evening bar pub theater theatre")
_MORNING = vocabulary("breakfast sunrise parkrun")
_ROOM = "room | rm | building | hall | gate | floor | suite | ward | zoom | online"
_YEARLY = vocabulary("birthday bday anniversary")
_JOINING = vocabulary("from between to until through back and all next weekend")
_LONGEST = 16


def event_in(words: Words, clock: Clock) -> AddEvent | None:
    """The event, if the words are a title and a time with nothing left over. The caller decides if it is one."""
    return _one_event(words, clock) or _on_two_days(words, clock)


def _one_event(words: Words, clock: Clock) -> AddEvent | None:
    with suppress(ValueError, OverflowError):
        words, travel_minutes = _without_travel(_without_an_open_end(words))
        words, leads = _without_leads(words)
        said, before, after = _split(words[leading(_HAVING, words) :], clock)
        title, place = _title_and_place(before, after)
        when = times_in(said, clock, half=_half_of_the_day(title))
        is_yearly = when.all_day and title[-1].key in _YEARLY and not when.repeat
        return AddEvent(
            title=spelled(title),
            starts_at=when.starts_at,
            ends_at=when.ends_at,
            all_day=when.all_day,
            repeat=Recurrence(unit=Unit.YEAR) if is_yearly else when.repeat,
            place=spelled(place),
            travel_minutes=travel_minutes,
            leads=tuple(lead.minutes_before(when.starts_at, clock) for lead in leads),
        )
    return None


def _on_two_days(words: Words, clock: Clock) -> AddEvent | None:
    """As in "shift Thursday 6-10 and Saturday 12-8". Hours said only once go for both days."""
    at = max((index for index, word in enumerate(words) if word.key == "and"), default=0)
    first = event_in(words[:at], clock) if at and words[at + 1 :] and not words[at + 1].is_number else None
    if first is None:
        return None
    with suppress(ValueError, OverflowError):
        says_its_week = first.repeat or any(word.key in ("next", "tomorrow", "today", "tonight") for word in words[at:])
        then = clock if says_its_week else replace(clock, now=max(clock.now, first.starts_at + timedelta(hours=5)))
        when = times_in(words[at + 1 :], then, half=_half_of_the_day(split(first.title)))
        second = first.but(
            starts_at=when.starts_at, ends_at=when.ends_at, all_day=when.all_day, repeat=when.repeat, also=()
        )
        days = [_at_the_hours_of(second, one, clock) for one in (first.but(also=()), *first.also)]
        alike = bool(when.repeat) == bool(first.repeat)
        return days[0].but(also=(*days[1:], _at_the_hours_of(first, second, clock))) if alike else None
    return None


def _at_the_hours_of(timed: AddEvent, event: AddEvent, clock: Clock) -> AddEvent:
    if timed.all_day or not event.all_day:
        return event
    start = clock.at(clock.local(event.starts_at).date(), clock.local(timed.starts_at).time())
    return event.but(
        starts_at=start, ends_at=timed.ends_at and start + (timed.ends_at - timed.starts_at), all_day=False
    )


def _half_of_the_day(title: Words) -> int | None:
    """Return which reading of a bare hour the title suggests: 0 for am, 1 for pm."""
    said = {word.key for word in title}
    return 1 if said & _EVENING else 0 if said & _MORNING else None


def apart_from_preparations(words: Words) -> tuple[Words, Words]:
    """Return the words of the event itself, and those that give a travel time or heads-ups."""
    own = _without_leads(_without_travel(words)[0])[0]
    kept = set(map(id, own))
    return own, tuple(word for word in words if id(word) not in kept)


def _without_an_open_end(words: Words) -> Words:
    """ "6-close", "8pm till late" and "7 for 7:30" have only a start."""
    for start, end, slots in runs("<hour> [am | pm] ([to | until] (close | late) | for <later>)", words, widest=1):
        size = 1 + leading("am | pm", words[start + 1 :])
        is_a_range = words[start + size].key in ("to", "until") or "-" in words[start + size].before
        if start and slots["hour"][0].key[0].isdecimal() and (is_a_range or ":" in keys(slots.get("later", ()))):
            at = () if words[start - 1].key == "at" else (Word("at", "at", " ", " "),)
            return (*words[:start], *at, *words[start : start + size], *words[end:])
    return words


def _without_travel(words: Words) -> tuple[Words, int]:
    for start, end, slots in runs(f"[and | but | so] ({TRAVEL})", words, widest=7):
        runs_on = any("," in word.before for word in slots["length"][1:])
        if start and not runs_on and (minutes := minutes_in(slots["length"])):
            return words[:start] + words[end:], minutes
    return words, 0


def _without_leads(words: Words) -> tuple[Words, tuple[Lead, ...]]:
    for start, end, slots in runs(f"[and | but | so] [please] ({WARN_ME}) <leads> [it | that]", words, widest=12):
        if start and (leads := leads_in(slots["leads"])):
            return words[:start] + words[end:], leads
    return words, ()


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
        if going_on and (fits("all day", part) or lasting(part) or (phrase and phrase.said <= {"unit", "every"})):
            return end
        with suppress(ValueError, OverflowError):
            times_in(part, clock)
            return end
    return start


def _title_and_place(before: Words, after: Words) -> tuple[Words, Words]:
    after = _going_on_from(before, after)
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


def _going_on_from(before: Words, after: Words) -> Words:
    """The words after the time, which are the whole title or else add a place, a person or a purpose to it."""
    if not before:
        return after[leading(f"{_HAVING} | is", after) :]
    if leading(_ROOM, after):
        return (Word("in", "in", " ", " "), *after)
    if after and not leading("at | in | on | with | for", after):
        raise ValueError("there is more to it")
    return after
