"""Fills in a thing to do: a todo, with its due date, or a reminder if it has a time of day or repeats."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from kade.domain.core import describe
from kade.domain.core.walltime import Clock
from kade.language.event_reading import event_in
from kade.language.guards import NEGATIONS, has_time
from kade.language.intents.common import AddTodo, BreakDown, Intent, Move, Remind
from kade.language.intents.lists import Estimate
from kade.language.loose import framing
from kade.language.loose.clauses import Clause
from kade.language.loose.destinations import PUTTING, destination_in, thing_put
from kade.language.loose.intents import AddToTheLast, Respond, Untimed
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Reading, Said
from kade.language.patterns import anywhere, fits, leading
from kade.language.times.days import DAY_FIELDS, PERIODS, one_day
from kade.language.times.extract_time import on_waking
from kade.language.times.grammar import duration_of, is_time_word, phrase_of
from kade.language.times.moments import When
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import Span, days_among, spans
from kade.language.times.when import when_of
from kade.language.word_classes import PREPOSITIONS, VERBS
from kade.language.words import Words, bare, is_set_off, split, vocabulary
from kade.models.choices import Kind as RowKind

_BEFORE_A_TIME = (
    "[is | are | its] [actually | now] (due [by | on | before] | deadline [is]) | by | before | until | for | is | to"
)
_LEFT_DANGLING = """
    [that | which | it | and it] (has | have | needs | will have) to be [in | done] | [and] (its | it is) | by the
    | do it
"""
_ROUGHLY = vocabulary("prob probably about around maybe roughly like takes take should will it itll est")
_WHENEVER = "when | whenever | once | after | before | next time | if | as soon as | on my way | later | sometime | at"
_NOTHING = "[do] [a | it | this | that] [thing | something | stuff] [later | for me | in a (bit | while) | in awhile]"
_LEFT_OVER = vocabulary("later soon asap sometime someday eventually")


def task(said: Said) -> Iterator[Reading]:
    words = said.dated_words
    reminding = framing.asks_for_a_reminder(words) or framing.ends_with_remind_me(words) or anywhere("remind me", words)
    reminding |= bool(said.times) and framing.asks_for_a_reminder(split(said.message))  # It goes for each part.
    if leading("help me (get started | start | begin)", framing.without_fillers(words)):
        yield (BreakDown(name=" ".join(said.terms(vocabulary("help started start begin")))),)
    if (event := event_in(framing.without_lead_in(words), said.clock)) and (event.leads or event.travel_minutes):
        yield (event,)
    if leading("he | she | they", words) and not (said.times or said.clause.listed):
        yield (AddToTheLast(text=said.text, is_a_need=True),)
    yield from _reminded_afterwards(words, said.clock)
    yield from _to_do(_without_the_list(words), said, reminding)


def _without_the_list(words: Words) -> Words:
    """The thing of "add X" or "put X on my list". In "copy the packing list", the list is part of the thing."""
    heart, place = framing.without_lead_in(words), destination_in(words)
    is_the_object = place and heart and heart[0].key in VERBS - PUTTING and words[place.start].key not in PREPOSITIONS
    if is_the_object or (place and place.start == 1 and words[0].key in VERBS - PUTTING):
        return words
    return thing_put(words) if place or (leading("add", heart) and heart[1:] and heart[1].key in VERBS) else words


def _reminded_afterwards(words: Words, clock: Clock) -> Iterator[Reading]:
    """In "the clocks change on Sunday, remind me Saturday night", only the second time is the reminder's."""
    for at in range(2, len(words) - 2):
        phrase = phrase_of(words[at + 2 :]) if leading("remind me", words[at:]) else None
        if phrase and phrase.said & DAY_FIELDS and (thing := framing.without_lead_in(words[:at])):
            with suppress(ValueError, OverflowError):
                yield (Remind(text=framing.title_of(thing), when=when_of(phrase, clock)),)


def _to_do(words: Words, said: Said, reminding: bool) -> Iterator[Reading]:
    words, minutes = _without_estimate(framing.without_closing(words))
    whole = _heart(words)
    if whole and whole[0].key in NEGATIONS:
        return
    phrase, rest = _lifted(words, reminding)
    title = _title(rest, said.clause)
    if _says_nothing(rest, said):
        yield from _bare_reminder(phrase, said.clock, reminding)
    elif timed := _timed(title, phrase, rest, said, reminding):
        yield from _new_date(timed, said)
        yield (timed, *_estimate(timed, minutes))
    else:
        todo = AddTodo(title=_title(whole, said.clause))
        owning_up = [Untimed()] if reminding or phrase.is_exact or phrase.unit else []
        yield (todo, *_estimate(todo, minutes), *owning_up)


def _says_nothing(title: Words, said: Said) -> bool:
    """Whether the title would be a riddle, as "again" and "I'm" are, with no background to explain it."""
    if not title or fits(_NOTHING, title):
        return True
    return not (said.clause.background or said.clause.heading or Said(Clause(bare(title)), said.clock).terms({"try"}))


def _new_date(added: Intent, said: Said) -> Iterator[Reading]:
    """ "The report is due Friday" is news of the report, if there is such a todo."""
    if isinstance(added, AddTodo) and added.due_on and said.keys & {"due", "deadline", "ill"} and said.terms():
        when = When(at=said.clock.at(added.due_on, said.clock.preferences.default_time), day=added.due_on)
        yield (Move(name=" ".join(said.terms(frozenset({"deadline"}))), kind=RowKind.TODO, when=when, guessed=True),)


def _estimate(added: Intent, minutes: int | None) -> list[Intent]:
    return [Estimate(name=added.title, minutes=minutes)] if minutes and isinstance(added, AddTodo) else []


def _bare_reminder(phrase: Phrase, clock: Clock, reminding: bool) -> Iterator[Reading]:
    if reminding and phrase.said:
        with suppress(ValueError, OverflowError):
            yield (Remind(text="", when=when_of(phrase, clock)),)
    if reminding:
        yield (Respond(kind=Kind.TASK),)


def _timed(title: str, phrase: Phrase, rest: Words, said: Said, reminding: bool) -> Intent | None:
    """None if it names no time, or one that cannot be trusted."""
    clock = said.clock
    only_a_day = phrase.said <= DAY_FIELDS or (phrase.ahead and phrase.said == {"ahead"} and not phrase.is_exact)
    if not phrase.said or (not only_a_day and _has_another_time(rest)):
        return None
    with suppress(ValueError, OverflowError):
        if not reminding and (handing_in := _due_at_an_hour(title, phrase, said)):
            return handing_in
        if reminding or not only_a_day:
            waking = leading("wake | get up | be up", rest)
            when = when_of(on_waking(phrase) if waking else phrase, clock)
            if when.repeat or len(when.times) < 2:
                return Remind(text=title, when=when, nag=framing.insists(said.words))
    with suppress(ValueError, OverflowError):
        if not (phrase.is_exact or phrase.repeats):
            day = _due_day(replace(phrase, daypart=None), said)
            return AddTodo(title=title, due_on=day if day >= clock.today or "due" in said.keys else None)
    return None


def _due_at_an_hour(title: str, phrase: Phrase, said: Said) -> AddTodo | None:
    """ "Essay due Friday at noon" is a todo, since a reminder at noon would come too late. The title keeps the hour."""
    if not (said.keys & {"due", "deadline"} and phrase.times) or phrase.repeats:
        return None
    due = said.clock.local(when_of(phrase, said.clock).at)
    day = said.clock.day_of(due)
    return AddTodo(title=f"{title} (by {describe.wall(due.time())})", due_on=day) if day > said.clock.today else None


def _due_day(phrase: Phrase, said: Said) -> date:
    """What is for this week or next month is due at its end."""
    period = days_among(said.dated_words, said.clock) if phrase.said <= PERIODS else None
    return period[1] if period else one_day(phrase, said.clock)


def _has_another_time(words: Words) -> bool:
    """As the zone of "at 9 Tokyo time" is. "My 3pm call" only describes the call."""
    described = {
        at + offset
        for at, word in enumerate(words)
        if word.key in ("my", "the", "our", "for", "about")
        for offset in (1, 2)
    }
    others = (word for at, word in enumerate(words) if not (at in described and is_time_word(word)))
    return has_time(tuple(word for word in others if word.key not in _LEFT_OVER))


def _heart(words: Words) -> Words:
    """The thing to do. In "remind me when I'm home to cook", it comes first and the occasion after it."""
    words = framing.after_the_request(words)
    words = framing.without_lead_in(words[leading("remember [that | about]", words[:-1]) :])
    if leading(_WHENEVER, words) and (to := _last_to(words)):
        occasion = words[0]._replace(before=" "), *words[1:to]
        return (*words[to + 1 : -1], words[-1]._replace(after=" "), *occasion)
    return words


def _last_to(words: Words) -> int | None:
    """The "to" that the thing to do follows, and not that of "when I get to work"."""
    found = [at for at, word in enumerate(words[:-1]) if at and word.key == "to"]
    return next((at for at in found if words[at - 1].key not in ("get", "go", "back")), None)


def _title(words: Words, clause: Clause) -> str:
    words = framing.without_ending(f"{framing.BY_THEN} | then", words) if clause.background and clause.day else words
    verb = framing.without_lead_in(split(clause.heading))
    if len(verb) == 1 and verb[0].key in VERBS - {"work", "study", "shop"}:  # "Need to buy: tape, stamps".
        return f"{verb[0].text} {framing.title_of(words)}"
    return clause.in_context(framing.title_of(words))


def _lifted(words: Words, reminding: bool) -> tuple[Phrase, Words]:
    """When it is, and the thing to do without those words. A time that disagrees with the first stays in the title."""
    phrase, taken = Phrase(), []
    for span in spans(words) or _closing_duration(words):
        if span.phrase.ahead and anywhere("havent | hasnt", words[: span.start]):
            continue  # "Haven't rung Gran in three weeks".
        if _is_its_purpose(words, span, reminding):
            phrase = phrase if phrase.said or span.phrase.is_exact or span.phrase.repeats else span.phrase
            continue
        with suppress(ValueError):
            phrase += span.phrase
            taken.append(span)
    for start, end, _ in reversed(taken):
        lead = next(
            (size for size in (4, 3, 2, 1) if size <= start and fits(_BEFORE_A_TIME, words[start - size : start])), 0
        )
        words = framing.without(words, start - lead, end)
    rest = framing.without_closing(_heart(words))
    return phrase, framing.without_ending(_LEFT_DANGLING, rest) if taken else rest


def _is_its_purpose(words: Words, span: Span, reminding: bool) -> bool:
    """In "book a table for Saturday at 7", the time is the table's."""
    follows_for = span.start > 0 and words[span.start - 1].key in ("for", "about")
    return follows_for and not (reminding and not framing.after_the_request(words[: span.start]))


def _closing_duration(words: Words) -> list[Span]:
    """As in "laundry 45m"."""
    for start in range(max(1, len(words) - 3), len(words) - 1):
        length = duration_of(words[start:]) if words[start].is_number else None
        if length and not length.is_whole_days and words[start - 1].key not in _ROUGHLY | {"for"}:
            return [Span(start, len(words), Phrase(ahead=length))]
    return []


def _without_estimate(words: Words) -> tuple[Words, int | None]:
    """As in "write the report, prob 2 hrs"."""
    for start in range(max(2, len(words) - 4), len(words) - 1):
        length, lead = duration_of(words[start:]), start
        while lead > 1 and words[lead - 1].key in _ROUGHLY:
            lead -= 1
        is_hedged = lead < start and (is_set_off(words[lead]) or "take" in bare(words[lead:start]))
        if length and not length.is_whole_days and (is_hedged or "~" in words[start].before):
            return (*words[: lead - 1], words[lead - 1]._replace(after="")), max(1, round(length.minutes))
    return words, None
