"""Making, timing and running routines."""

import re
from datetime import date

from kade.language.intents import Intent
from kade.language.list_intents import (
    AddRoutine,
    ChangeSteps,
    NextStep,
    PauseRoutine,
    ShowRoutine,
    StartRoutine,
    StopRoutine,
    TimeRoutine,
)
from kade.language.moments import When
from kade.language.phrase import readings
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.rules.lists import items_in
from kade.language.words import Words, spelled, split, vocabulary
from kade.models.recurrence import Recurrence

rule = Rulebook[Intent](priority=Priority.SPECIAL)

_MY = "[the | my | our]"
_NAMED = f"{_MY} (<lead> routine | routine [called | named] <lead>)"
_ROUTINE = f"{_NAMED} | {_MY} routine"
_NOT_IN_A_NAME = vocabulary(
    "a the my our to from of off at on in for is are me i new start stop skip done finished did add delete routine "
    "remind show what whats change set move next every that about with and"
)
_LATE_IN_THE_DAY = vocabulary("evening night bedtime bed afternoon dinner shutdown")
_LONGEST_NAME = 4


def _name(lead: Words) -> str:
    if len(lead) > _LONGEST_NAME or any(word.key in _NOT_IN_A_NAME - {"the"} or word.is_number for word in lead):
        raise ValueError("not the name of a routine")
    if lead and lead[0].key == "the":
        raise ValueError("the article is no part of it")
    return spelled(lead)


def _steps(body: Words) -> tuple[str, ...]:
    """Where commas or lines part the steps, an "and" inside one belongs to it: "wash and dry face"."""
    text = spelled(body)
    parts = re.split(r"(?:[;\n]|,(?!\d)|→|->)\s*(?:(?:and|then)\s+)*|\s(?:and )?then\s", text)
    steps = [step for part in parts if (step := re.sub(r"^(?:[-*•]|\d+[.)])\s+", "", part.strip()))]
    last = items_in(split(steps[-1])) if "\n" not in text and split(steps[-1]) else steps[-1:]
    return (*steps[:-1], *last)


def _repeat(when: When, lead: Words) -> Recurrence:
    """A time alone is every day. A bare hour is in the part of the day that the routine is named for."""
    if when.repeat is None and (when.day or not when.times):
        raise ValueError("one day only")
    is_late = any(word.key in _LATE_IN_THE_DAY for word in lead)
    times = [readings(said)[-1 if is_late or said.at.hour < 5 else 0] for said in when.times]
    repeat = when.repeat or Recurrence()
    return repeat.but(times=times) if times else repeat


@rule(
    f"[(add | create | make | set up) [a] [new] | new] ({_NAMED}) [[for] <when>] [is | with [the] steps] <body>",
)
def add_routine(lead: Words, body: Words, when: When | None = None) -> AddRoutine | None:
    if not (":" in body[0].before or "\n" in body[0].before):
        return None
    return AddRoutine(name=_name(lead), steps=_steps(body), repeat=_repeat(when, lead) if when else None)


@rule(
    "(add | create | make | set up) [a] [new] <lead> routine [<when>] (with [[the] steps] | of) <body>",
    "my <lead> routine is <body>",
    priority=Priority.USUAL,
)
def add_routine_in_a_sentence(lead: Words, body: Words, when: When | None = None) -> AddRoutine | None:
    if len(steps := _steps(body)) < 2 or not re.search(",| then ", spelled(body)):
        return None
    return AddRoutine(name=_name(lead), steps=steps, repeat=_repeat(when, lead) if when else None)


@rule(
    f"[lets | time to] (start | begin | run | do | restart | (walk | take) me through) ({_ROUTINE}) [now]",
    f"time for ({_ROUTINE})",
)
def start_routine(lead: Words = ()) -> StartRoutine:
    return StartRoutine(name=_name(lead))


@rule("<lead> routine", priority=Priority.GUESS)
def name_a_routine(lead: Words) -> StartRoutine:
    return StartRoutine(name=_name(lead))


@rule(f"(continue | resume | where (was | am) i in | whats next (in | on)) ({_ROUTINE})", mood=Mood.QUESTION)
def next_step(lead: Words = ()) -> NextStep:
    return NextStep(name=_name(lead))


@rule(
    f"(stop | end | quit | cancel | skip) ({_ROUTINE}) [today | for (now | today)]",
    f"[i] (finish | finished | did) ({_ROUTINE}) | [im] done with ({_ROUTINE})",
    f"({_ROUTINE}) [is] (done | finished)",
)
def stop_routine(lead: Words = ()) -> StopRoutine:
    return StopRoutine(name=_name(lead))


@rule(f"(delete | remove | get rid of) ({_NAMED})")
def delete_routine(lead: Words) -> StopRoutine:
    return StopRoutine(name=_name(lead), for_good=True)


@rule(
    f"(show [me] | read [me] | whats [in | on] | what is [in | on]) ({_NAMED})",
    "[show [me] | list | what are] [all] [my | the] routines | what routines do i have",
    mood=Mood.QUESTION,
)
def show_routine(lead: Words = ()) -> ShowRoutine:
    return ShowRoutine(name=_name(lead))


@rule(f"(start | run | schedule | set | move | change) ({_NAMED}) [to | for] <when>")
def time_routine(lead: Words, when: When) -> TimeRoutine:
    return TimeRoutine(name=_name(lead), repeat=_repeat(when, lead), times_only=when.repeat is None)


@rule("(start | run | schedule) it [for] <when>", priority=Priority.GUESS)
def time_it(when: When) -> TimeRoutine:
    return TimeRoutine(repeat=_repeat(when, ()), times_only=when.repeat is None, guessed=True)


@rule(f"(pause | skip | stop | turn off) ({_NAMED}) until <day>")
def pause_routine(lead: Words, day: date) -> PauseRoutine:
    return PauseRoutine(name=_name(lead), resumes_on=day)


@rule(f"(unschedule | pause | turn off) ({_NAMED})")
def untime_routine(lead: Words) -> TimeRoutine:
    return TimeRoutine(name=_name(lead), repeat=None)


@rule(f"(add | put) <body> (to | in | on | into) ({_ROUTINE})")
def add_steps(body: Words, lead: Words = ()) -> ChangeSteps:
    return ChangeSteps(name=_name(lead), add=_steps(body))


@rule(f"(remove | delete | take | drop) <body> (from | off [of] | out of) ({_ROUTINE})")
def drop_steps(body: Words, lead: Words = ()) -> ChangeSteps:
    return ChangeSteps(name=_name(lead), drop=_steps(body))
