"""Getting started on a todo, and speaking of its steps by their position or their words."""

from kade.language.held.wording import WE_HAVE, a_todo
from kade.language.intents.common import BreakDown, Intent
from kade.language.intents.lists import ChangeTodoSteps, TickSteps
from kade.language.listing import EVERY_STEP, placed_steps
from kade.language.names import IT, Target
from kade.language.patterns import fits
from kade.language.positions import positions_in
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.words import Words, bare

rule = Rulebook[Intent]()


@rule(
    "(how | where) (do | should) i [even] (start | begin) [on | with] <name> | help [me] with <name>",
    "[i] dont know (where | how) to (start | begin) [on | with] <name> | <name> is too (big | much)",
    mood=Mood.QUESTION,
)
def needs_a_start(name: Target) -> BreakDown:
    return BreakDown(**a_todo(name), guessed=True)


rule.fixed(BreakDown(guessed=True), "[thats | its] too big | (break it down | make it) smaller", mood=Mood.STATEMENT)


@rule(
    f"{WE_HAVE} (did | done [with] | finished | completed | (tick | check) off) <lead> [(of | for | in | on) <name>]",
    "[mark] <lead> [(of | for | in | on) <name>] [is | are | as] (done | finished)",
    mood=Mood.STATEMENT,
    priority=Priority.SPECIAL,
)
def step_done(lead: Words, name: Target = IT) -> TickSteps:
    return TickSteps(**name, step=_step_named(lead))


@rule(
    "(remove | delete | drop | skip | cut) <lead> [(from | of | for | in | on) <name>]",
    priority=Priority.SPECIAL,
)
def drop_step(lead: Words, name: Target = IT) -> ChangeTodoSteps:
    return ChangeTodoSteps(**name, drop=(_step_named(lead),))


@rule("(change | replace | make) <lead> [(of | for | in | on) <name>] (to | with) <text>", priority=Priority.SPECIAL)
def replace_step(lead: Words, text: str, name: Target = IT) -> ChangeTodoSteps:
    return ChangeTodoSteps(**name, drop=(_step_named(lead),), add=(text,))


@rule(
    f"{WE_HAVE} (did | done with | finished) <name> | <name> [is | are] (done | finished)",
    mood=Mood.STATEMENT,
    priority=Priority.GUESS,
)
def step_done_by_its_words(name: Target) -> TickSteps:
    return TickSteps(step=a_todo(name)["name"], guessed=True)


@rule("(remove | delete | drop) <name>", priority=Priority.GUESS)
def drop_step_by_its_words(name: Target) -> ChangeTodoSteps:
    return ChangeTodoSteps(drop=(a_todo(name)["name"],), guessed=True)


def _step_named(words: Words) -> str:
    """As in "step 2", "the last step" and "that step", which is the next one still open."""
    if not any(word.key in ("step", "steps") for word in words):
        raise ValueError("no step is spoken of")
    if fits("(that | this | the | the next) step", words):
        return ""
    if fits("[all [of]] [the] steps", words):
        return EVERY_STEP
    if not positions_in(words):
        raise ValueError("not the position of a step")
    return bare(words)


@rule("add [a | another] [new] (step | subtask) <body> [(to | for) <name>]", priority=Priority.SPECIAL)
def add_step(body: Words, name: Target = IT) -> ChangeTodoSteps:
    return ChangeTodoSteps(**name, **placed_steps(body), guessed=True)


rule.fixed(ChangeTodoSteps(drop=(EVERY_STEP,)), "clear [all] [the | its] steps")
