"""Making, timing and running routines. A step is answered as anything else is, with done, skip or snooze."""

from kade.actions.asking import Ask, numbered, option
from kade.actions.lists import AddRoutine, EditRoutine
from kade.actions.perform import perform
from kade.actions.repeats import Repeat, arguments_for
from kade.actions.turn import Turn
from kade.chat import phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.list_edits import just_edited
from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.domain.todos import routines
from kade.language import list_intents as intents
from kade.models.todos import Routine

_NONE = "You have no {name}routine yet. Try “add {example} routine: water, shower, get dressed”."
_NOT_TIMED = "The {title} only starts when you ask for it, so there is nothing to pause."
_NO_SUCH_STEP = "The {title} has no step “{step}”."


def _routine(turn: Turn, intent: intents.AboutRoutine) -> Routine:
    every = routines.every(turn.scope)
    if intent.name:
        fitting = names.best(intent.name, every, lambda routine: routine.name)
    else:
        fitting = routines.running(turn.scope)[:1] or every
    if not fitting:
        raise Unread(Reply(_none(intent.name)))
    if len(fitting) > 1:
        options = [option(routine.title, intent.but(name=routine.name)) for routine in fitting]
        raise Ask(numbered(phrases.WHICH, options), *options)
    return fitting[0]


def _none(name: str) -> str:
    name = describe.shortened(name)
    return _NONE.format(name=f"{name} " if name else "", example=name or "morning")


def current_step(scope: Scope, routine: Routine) -> Reply:
    routine.prompted_at = scope.now  # It is now what a bare "done" means.
    return Reply(f"▶️ {routines.current_step(routine)}", about=[routine])


def step_under_way(scope: Scope) -> Reply | None:
    """What "what now?" gives in the middle of a routine, unless a dose is waiting."""
    running = [routine for routine in routines.running(scope) if routine.snoozed_until is None]
    return current_step(scope, running[0]) if running and not doses.awaiting(scope) else None


@handles
def add_routine(turn: Turn, intent: intents.AddRoutine) -> None:
    perform(turn, AddRoutine(name=intent.name, steps=intent.steps, **arguments_for(intent.repeat)))


@handles
def start_routine(turn: Turn, intent: intents.StartRoutine) -> None:
    perform(turn, EditRoutine(id=_routine(turn, intent).id, do="start"))


@handles
def next_step(turn: Turn, intent: intents.NextStep) -> Reply | None:
    routine = _routine(turn, intent)
    if routine.open_for:
        return current_step(turn.scope, routine)
    perform(turn, EditRoutine(id=routine.id, do="start"))
    return None


@handles
def stop_routine(turn: Turn, intent: intents.StopRoutine) -> None:
    perform(turn, EditRoutine(id=_routine(turn, intent).id, do="delete" if intent.for_good else "stop"))


@handles
def show_routine(turn: Turn, intent: intents.ShowRoutine) -> Reply:
    shown = [_routine(turn, intent)] if intent.name else routines.every(turn.scope)
    return Reply("\n".join(f"🔁 {routines.summary(turn.scope, routine)}" for routine in shown) or _none(""))


@handles
def time_routine(turn: Turn, intent: intents.TimeRoutine) -> None:
    timing = arguments_for(intent.repeat) or {"times": ()}
    if intent.times_only:
        del timing["repeat"]
    routine = _just_changed(turn.scope) if intent.guessed else _routine(turn, intent)
    perform(turn, EditRoutine(id=routine.id, **timing))


def _just_changed(scope: Scope) -> Routine:
    if changed := just_edited(scope, Routine):
        return changed[0]
    raise Unread


@handles
def pause_routine(turn: Turn, intent: intents.PauseRoutine) -> None:
    routine = _routine(turn, intent)
    if routine.repeat is None:
        raise Ask(_NOT_TIMED.format(title=routine.title))
    perform(turn, EditRoutine(id=routine.id, repeat=Repeat(starts_on=intent.resumes_on)))


@handles
def change_steps(turn: Turn, intent: intents.ChangeSteps) -> None:
    routine = _routine(turn, intent)
    steps = [*routine.steps, *intent.add]
    for said in intent.drop:
        if not (fitting := names.best(said, steps, str)):
            raise Refusal(Reason.NOT_FOUND, _NO_SUCH_STEP.format(title=routine.title, step=said))
        if len(set(fitting)) > 1:
            others = [other for other in intent.drop if other != said]
            options = [option(step, intent.but(drop=[step, *others])) for step in fitting]
            raise Ask(numbered(phrases.WHICH, options), *options)
        steps.remove(fitting[0])
    perform(turn, EditRoutine(id=routine.id, steps=tuple(steps)))
