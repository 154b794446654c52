"""Moving something to another time, and correcting a time just said."""

from datetime import date, timedelta

from kade.domain.core.walltime import Clock
from kade.language.intents.common import Intent, Move
from kade.language.intents.repeats import OtherHalf
from kade.language.names import IT, Dose, Target
from kade.language.patterns import fits
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.grammar import phrase_of
from kade.language.times.moments import SaidTime, When
from kade.language.times.phrase import Phrase
from kade.language.times.when import when_of
from kade.language.words import Words
from kade.models.choices import Kind

rule = Rulebook[Intent](priority=Priority.LOOSE)

_MOVE = "(move | change | reschedule | shift | switch | push | bump | update | set)"
_FOR_GOOD = "[instead | from now on | going forward]"


@rule(
    f"{_MOVE} [the | my] <label> (dose [of <dose>] | <dose>) to <when> {_FOR_GOOD}",
    f"{_MOVE} [the | my] <dose> <label> (dose | time) to <when> {_FOR_GOOD}",
    priority=Priority.USUAL,
)
def move_dose(label: str, when: When, dose: Dose | None = None) -> Move | None:
    return None if when.day else Move(name=dose.name if dose else "", label=label, when=when)


@rule(
    f"{_MOVE} <name> from <time> to <when>",
    f"{_MOVE} (the | my) <time> [dose of] <name> to <when> {_FOR_GOOD}",
    f"{_MOVE} [the time (of | for | on)] <name> [time | back | up] (to | until) <when> {_FOR_GOOD}",
    f"{_MOVE} <name> to <when> (instead of | not) <time>",
    "reschedule <name> for <when>",
    "(make (it | that) | i meant | it repeats | repeat (it | that)) <when> [instead]",
    f"[thats | its | that is | <name> is] [way | a bit] too (early | late | soon)"
    f" (make it | {_MOVE} it to | try | lets do) <when>",
)
def move(when: When, name: Target = IT, time: SaidTime | None = None) -> Move | None:
    """An old time picks among a med's doses. It cannot pick a reminder."""
    return None if time and name == Target(name="", kind=Kind.REMINDER) else Move(**name, when=when, old=time)


@rule(
    "(make (it | that) | i meant | i mean | i said) <when> (not | instead of) <phrase>",
    "[i meant | i said] not <phrase> (but | i meant | make it) <when>",
    priority=Priority.USUAL,
)
def correct_time(when: When, phrase: Phrase) -> Move:
    """As in "I meant Monday, not Friday"."""
    return Move(when=when)


@rule("[no] not <time> <end>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def correct_hour(clock: Clock, time: SaidTime, end: SaidTime) -> Move:
    """As in "not 3, 4"."""
    return Move(when=when_of(Phrase(times=(end,)), clock))


@rule(
    "(no | [no] (i meant | i mean | i said | make (it | that) | its)) [in the] <lead> [not (am | pm)]",
    mood=Mood.STATEMENT,
)
def correct_half(lead: Words) -> Intent | None:
    """As in "I meant pm"."""
    return OtherHalf(pm=lead[0].key == "pm") if fits("am | pm", lead) else None


@rule("[no] (i meant | i said | make (it | that)) today [not <day>] | today not <day>", priority=Priority.USUAL)
def correct_to_today(clock: Clock, day: date | None = None) -> Move:
    """It keeps its hour if that is still to come."""
    return Move(when=When(at=clock.now + timedelta(hours=1), day=clock.today))


@rule("no [sorry | wait] <when>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def correct_when(when: When) -> Move | None:
    """As in "no next Thursday"."""
    return Move(when=when) if when.day or when.times else None


@rule("[no] not <day> <when>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def correct_day(day: date, when: When) -> Move | None:
    """As in "not Wednesday, Thursday". "Not Wednesday at 3" offers nothing in its place."""
    return Move(when=when, was_on=day) if when.day and when.day != day and not when.repeat else None


@rule(
    "make <name> <when> [instead]",
    "<name> is due <when>",
    "[[i] take] <name> [is] <when> (instead | from now on | going forward)",
    "[i] only take <name> <when>",
    priority=Priority.GUESS,
)
def move_perhaps(name: Target, when: When) -> Move:
    """As likely "make dinner at 6"."""
    return Move(**name, when=when, guessed=True)


@rule("(the | my | that) <name> (one | reminder) (is | should be | was meant to be) <when>", priority=Priority.SPECIAL)
def correct_by_name(name: Target, when: When) -> Intent | None:
    return move_perhaps(name, when)


@rule("<name> [on] <lead> only", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def only_on(clock: Clock, name: Target, lead: Words) -> Intent | None:
    days = phrase_of(lead)
    return move_perhaps(name, when_of(days, clock)) if days and days.recurs and days.weekdays else None
