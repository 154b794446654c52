"""Cancelling, moving or renaming a thing that is pointed out by its time or some of its words."""

from collections.abc import Iterator
from dataclasses import replace

from kade.domain.core.walltime import Clock
from kade.language.guards import has_time
from kade.language.held.intents import OfTheOne
from kade.language.intents.common import About, Cancel, Intent, Move, Rename
from kade.language.loose.clauses import Clause
from kade.language.loose.said import Said
from kade.language.reasons import cut_at_pauses, holds_a_task
from kade.language.rulebook import Rulebook
from kade.language.times.days import one_day
from kade.language.times.grammar import is_time_word, marked_as_hours, phrases_from
from kade.language.times.moments import When
from kade.language.times.phrase import DAYPARTS, Phrase, readings
from kade.language.word_classes import VERBS
from kade.language.words import Words, bare, split, vocabulary
from kade.models.choices import Kind

rule = Rulebook[Intent]()

_KINDS = dict.fromkeys(vocabulary("event appointment appt meeting shift class session calendar"), Kind.EVENT)
_KINDS |= dict.fromkeys(vocabulary("reminder reminders alarm"), Kind.REMINDER)
_KINDS |= dict.fromkeys(vocabulary("todo todos"), Kind.TODO)
_POINTING = vocabulary("ones old whole with about")
_REMOVING = """
    cancel | delete | remove | scrap | scratch | skip | get rid of | [i | we] (dont | do not) need
    | rm | [im | were] not going to | [i | we] (cant | cannot) (do | make)
"""


@rule(f"({_REMOVING}) <body>", "take <body> off [<lead>]")
def cancelled(clock: Clock, body: Words, lead: Words = ()) -> OfTheOne | None:
    return _of_the_one(Cancel(), _without_reasons(body + lead), clock)


@rule(
    "(change | move | push | bump | shift | switch | reschedule | put) <body> [back] to <when> [instead]",
    "<body> (got | was | has been | is) (changed | moved | pushed | switched | rescheduled | put back) to <when>",
    "<body> ((is | was) (supposed | meant) to be | should (be | have been)) [due] <when> [not <phrase>]",
    "[ill | i will] <body> [is | wants to (do | come | meet)] <when> instead [[at the] same time]",
)
def moved(clock: Clock, body: Words, when: When, phrase: Phrase | None = None) -> OfTheOne | None:
    return _of_the_one(Move(when=when), body, clock)


@rule("<body> should say <text>", "rename <body> (to | as) <text>")
def renamed(clock: Clock, body: Words, text: str) -> OfTheOne | None:
    return _of_the_one(Rename(title=text), body, clock)


def _without_reasons(words: Words) -> Words:
    """Raises ValueError if what follows the first pause asks for something of its own."""
    first, *others = cut_at_pauses(words)
    if any(has_time(clause) or clause[0].key in VERBS or holds_a_task(clause) for clause in others):
        raise ValueError("more than a reason")
    return first


def _of_the_one(request: About, words: Words, clock: Clock) -> OfTheOne | None:
    """None if the words point nothing out, as "it" and "the reminder" do not."""
    said = Said(Clause(bare(words)), clock)
    phrase = sum(_times_among(words), Phrase())
    days = replace(phrase.without_hours(), window=None, recurs=None)  # "Mondays standup" lacks an apostrophe.
    start = phrase.window[:1] if phrase.window else phrase.settled_times()
    one = OfTheOne(
        request=request.dump(),
        terms=tuple(term for term in said.terms(_POINTING.union(_KINDS)) if not _is_part_of_a_time(term)),
        day=one_day(days, clock) if days.said else None,
        hours=tuple(at for each in start for at in readings(each)),
        kind=next((_KINDS[key] for key in said.keys if key in _KINDS), None),
    )
    return one if one.terms or one.day or one.hours else None


def _times_among(words: Words) -> Iterator[Phrase]:
    """Here a time may describe the next word, as in "the Tuesday install". "The one" and "lunch" are none."""
    while words := marked_as_hours(words):
        is_a_word = words[0].key in DAYPARTS or words[0].text.lower() == "one"
        end, phrase = (1, None) if is_a_word else next(phrases_from(words, 0), (1, None))
        if phrase and not (phrase.loose and end == 1):
            yield phrase
        words = words[end:]


def _is_part_of_a_time(term: str) -> bool:
    return all(is_time_word(word) and word.key not in (*DAYPARTS, "work", "school", "bed") for word in split(term))
