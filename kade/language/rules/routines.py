"""Making, timing and running routines."""

import re
from datetime import date

from kade.domain.core.walltime import Clock
from kade.language.common_patterns import MY
from kade.language.intents.common import Intent
from kade.language.intents.lists import (
    AddRoutine,
    ChangeSteps,
    NextStep,
    PauseRoutine,
    RenameRoutine,
    RunRoutine,
    ShowRoutine,
    SkipRoutine,
    TimeRoutine,
)
from kade.language.listing import EVERY_STEP, placed_steps, steps_in
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.length import Length
from kade.language.times.moments import When
from kade.language.times.phrase import readings
from kade.language.words import Words, is_under_a_heading, spelled, split, vocabulary
from kade.models.recurrence import Recurrence

rule = Rulebook[Intent](priority=Priority.SPECIAL)

_NAMED = f"{MY} (<lead> routine | routine [called | named] <lead>)"
_ROUTINE = f"{_NAMED} | {MY} [whole | entire] routine"
_MAKE = "[i (want | need) [to] | lets] (add | create | make | set up | build) [me] [a] [new] | i (want | need) a | new"
_NOT_IN_A_NAME = vocabulary(
    "a the my our to from of off at on in for is are me i new start stop skip done finished did add delete routine "
    "remind show what whats change set move next every that about with and "
    "no whole entire better good proper real today tonight tomorrow"
)
_LATE_IN_THE_DAY = vocabulary("evening night bedtime bed afternoon dinner shutdown")
_LONGEST_NAME = 4


def _name(lead: Words) -> str:
    if len(lead) > _LONGEST_NAME or any(word.key in _NOT_IN_A_NAME - {"the"} or word.is_number for word in lead):
        raise ValueError("not the name of a routine")
    if lead and lead[0].key == "the":
        raise ValueError("the article is no part of it")
    return spelled(lead)


def _repeat(when: When, lead: Words) -> Recurrence:
    """A time alone is every day. A bare hour is in the part of the day that the routine is named for."""
    if when.repeat is None and (when.day or not when.times):
        raise ValueError("one day only")
    is_late = any(word.key in _LATE_IN_THE_DAY for word in lead)
    times = [readings(said)[-1 if is_late or said.at.hour < 5 else 0] for said in when.times]
    return (when.repeat or Recurrence()).but(times=times)


@rule(
    f"[{_MAKE}] ({_NAMED}) [[for] <when>] [is | with [the] steps] <body>",
)
def add_routine(lead: Words, body: Words, when: When | None = None) -> AddRoutine | None:
    if not is_under_a_heading(body) or body[0].key == "add":
        return None
    return AddRoutine(name=_name(lead), steps=steps_in(body), repeat=_repeat(when, lead) if when else None)


@rule(
    f"({_MAKE}) (<lead> routine | routine (called | named) <lead>) [<when>] (with [[the] steps] | of) <body>",
    "my <lead> routine is <body>",
    priority=Priority.USUAL,
)
def add_routine_in_a_sentence(lead: Words, body: Words, when: When | None = None) -> AddRoutine | None:
    if len(steps := steps_in(body)) < 2 or not re.search(",| then ", spelled(body)):
        return None
    return AddRoutine(name=_name(lead), steps=steps, repeat=_repeat(when, lead) if when else None)


@rule(
    f"({_MAKE}) (<lead> routine | routine (called | named | for) [the] <lead>) [[for] <when>]", priority=Priority.USUAL
)
def new_routine(lead: Words, when: When | None = None) -> AddRoutine:
    return AddRoutine(name=_name(lead), repeat=_repeat(when, lead) if when else None)


def _runs(do: str, *patterns: str, priority: Priority | None = None) -> None:
    @rule(*patterns, priority=priority)
    def run_routine(lead: Words = ()) -> RunRoutine:
        return RunRoutine.model_validate({"name": _name(lead), "do": do})


_runs(
    "start",
    f"[lets | time to] (start | begin | run | do | restart | (walk | take) me through) ({_ROUTINE}) [now]",
    f"time for ({_ROUTINE})",
)
_runs("start", "<lead> routine", priority=Priority.GUESS)
_runs("stop", f"(stop | end | quit | cancel | skip) ({_ROUTINE}) [for now]")
_runs(
    "finish",
    f"[i | ive] [already] (finish | finished | did | done) ({_ROUTINE}) [already | today]",
    f"[im] done with ({_ROUTINE}) | ({_ROUTINE}) [is] [all] (done | finished)",
)
_runs("pause", f"(pause | turn off) ({_ROUTINE}) [for now | for a (bit | while)] | turn ({_ROUTINE}) off")
_runs("pause", f"stop ({_ROUTINE}) for good | [i] dont (need | want) ({_ROUTINE}) anymore")
_runs("resume", f"(unpause | turn on) ({_ROUTINE}) | turn ({_ROUTINE}) back on")
_runs("delete", f"(delete | remove | get rid of) ({_ROUTINE})")


@rule(f"(continue | resume | where (was | am) i in | whats next (in | on)) ({_ROUTINE})", mood=Mood.QUESTION)
def next_step(lead: Words = ()) -> NextStep:
    return NextStep(name=_name(lead))


@rule(f"(stop | end | cancel | skip | [im] (skipping | not doing) | no) ({_ROUTINE}) [for] (tonight | <day>)")
def skip_routine(clock: Clock, lead: Words = (), day: date | None = None) -> SkipRoutine:
    return SkipRoutine(name=_name(lead), day=day or clock.today)


@rule(
    f"(show [me] | read [me] | (whats | what is) [in | on] | whens | when is | what time is) ({_ROUTINE}) [again]",
    f"(when | what time) does ({_ROUTINE}) start | what are the steps (in | of | for) ({_ROUTINE})",
    "[show [me] | list | what are] [all] [my | the] routines | what routines do i have",
    mood=Mood.QUESTION,
)
def show_routine(lead: Words = ()) -> ShowRoutine:
    return ShowRoutine(name=_name(lead))


@rule(
    f"(start | run | schedule | set | move | push | change | make | do) ({_ROUTINE}) [time] [to | for] <when> [only]",
    f"(({_ROUTINE}) (should start | starts) | make ({_ROUTINE}) start) <when>",
)
def time_routine(when: When, lead: Words = ()) -> TimeRoutine:
    return TimeRoutine(name=_name(lead), repeat=_repeat(when, lead), times_only=when.repeat is None)


@rule(f"(start | run | do) ({_ROUTINE}) <when> (too | as well)")
def on_more_days(when: When, lead: Words = ()) -> TimeRoutine | None:
    return None if when.times else TimeRoutine(name=_name(lead), repeat=_repeat(when, lead), as_well=True)


@rule("(start | run | schedule) it [for] <when>", priority=Priority.GUESS)
def time_it(when: When) -> TimeRoutine:
    return TimeRoutine(repeat=_repeat(when, ()), times_only=when.repeat is None, guessed=True)


@rule(f"(pause | skip | stop | turn off | no) ({_ROUTINE}) (until <day> | for [the next] <duration>)")
def pause_routine(clock: Clock, lead: Words = (), day: date | None = None, duration: Length | None = None) -> Intent:
    if duration and not duration.is_whole_days:
        raise ValueError("a snooze, and no pause")
    return PauseRoutine(name=_name(lead), resumes_on=duration.after(clock.today) if duration else day or clock.today)


@rule(f"unschedule ({_ROUTINE})")
def untime_routine(lead: Words = ()) -> TimeRoutine:
    return TimeRoutine(name=_name(lead), repeat=None)


@rule(f"rename ({_ROUTINE}) (to | as) <text>", "call (the | my) <lead> routine <text>")
def rename_routine(text: str, lead: Words = ()) -> RenameRoutine:
    return RenameRoutine(name=_name(lead), title=_name(split(text.removesuffix(" routine"))))


@rule(f"(change | set | make | update) ({_ROUTINE}) [to] <body>", priority=Priority.USUAL)
def replace_all_steps(body: Words, lead: Words = ()) -> ChangeSteps | None:
    steps = steps_in(body)
    return ChangeSteps(name=_name(lead), add=steps, drop=(EVERY_STEP,)) if steps[1:] else None


@rule(
    f"(add | put | move) <body> (to | in | on | into | of) ({_ROUTINE}) [<note>]",
    f"(add | put) (to | in) ({_ROUTINE}) <body> | ({_NAMED}) add <body>",
)
def add_steps(body: Words, lead: Words = (), note: Words = ()) -> ChangeSteps:
    return ChangeSteps(name=_name(lead), **placed_steps(body, note))


@rule(f"(remove | delete | take | drop | cut | get rid of) <body> (from | off [of] | out of) ({_ROUTINE})")
def drop_steps(body: Words, lead: Words = ()) -> ChangeSteps:
    return ChangeSteps(name=_name(lead), drop=steps_in(body))


@rule(f"(replace | swap | change) <body> (with | for | to) <text> (in | on) ({_ROUTINE})")
def replace_step(body: Words, text: str, lead: Words = ()) -> ChangeSteps:
    return ChangeSteps(name=_name(lead), drop=(spelled(body),), add=(text,))
