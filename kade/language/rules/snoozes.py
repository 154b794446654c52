"""Putting something off. The patterns are loose, so these rules give way to the others."""

from datetime import datetime, timedelta

from kade.domain.core.walltime import Clock
from kade.language.intents.common import Intent, Snooze
from kade.language.names import IT, Target
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.length import Length
from kade.language.times.moments import When

rule = Rulebook[Intent](priority=Priority.LOOSE)

_MOST_MINUTES = 180
_SNOOZE = "(snooze | postpone | delay | defer)"


@rule(
    f"{_SNOOZE} [<name>] <until>",
    "snooze [<name> | [them] all] [again | for now | for a (bit | while)]",
    "put [<name>] off <until>",
    "(remind | ask | ping | nudge | tell) me again [about <name>] <until>",
    "(remind | ask) me about <name> again <until>",
    "(remind | ask) me [again] later | later | not [right] now | in a bit | remind me again",
)
def snooze(name: Target = IT, until: datetime | None = None) -> Snooze | None:
    ends_in_a_number = name["name"].rpartition(" ")[2].isdecimal()
    return None if ends_in_a_number and not until else Snooze(**name, until=until)


@rule(
    f"{_SNOOZE} [<name>] [for] [another] <count> [more]", "(give me | gimme) [another] <count>", priority=Priority.GUESS
)
def snooze_minutes(clock: Clock, count: int, name: Target = IT) -> Snooze | None:
    return Snooze(**name, until=clock.now + timedelta(minutes=count)) if 0 < count <= _MOST_MINUTES else None


@rule("(give me | gimme | in | i need) <duration>", "<count> more minutes", mood=Mood.STATEMENT)
def snooze_for(clock: Clock, duration: Length | None = None, count: int = 0) -> Snooze | None:
    length = duration or Length(seconds=60 * count)
    return None if length.is_whole_days else Snooze(until=length.from_now(clock))


_BUSY = """(
    [im | i am] [still] (
        in (a meeting | meetings | class | bed [already] | the (car | shower) | the middle of something)
        | on (a call | the (phone | bus | train)) | driving | busy | eating | out | not (home | up) [yet] | at work
    ) [right now | rn | atm]
    | [i] cant [right now | now | rn | atm] | not [right] now | no answer | [theyre | they are] closed
)"""
_TRY = "[give me | gimme | [ill] (try | do it) [again] | (ask | remind | ping) me [again]]"


@rule(
    f"{_BUSY} {_TRY} (<until> | <count> [more [minutes]])",
    f"{_BUSY} {_TRY} <when>",
    "<count> more",
    mood=Mood.STATEMENT,
    priority=Priority.GUESS,
)
def busy(clock: Clock, until: datetime | None = None, count: int = 0, when: When | None = None) -> Snooze | None:
    """As in "in a meeting, 20 min". It means this only if something is waiting."""
    if when:
        is_today = not when.repeat and clock.day_of(when.at) == clock.today
        return Snooze(until=when.at, guessed=True) if is_today else None
    if until is None and 1 < count <= _MOST_MINUTES:  # "One more" opens another thing to do.
        until = clock.now + timedelta(minutes=count)
    return Snooze(until=until, guessed=True) if until else None
