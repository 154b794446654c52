"""Making, timing and running routines. A step is answered as anything else is, with done, skip or snooze."""

from dataclasses import replace
from datetime import timedelta

from kade.actions.asking import Ask, numbered, option
from kade.actions.lists import AddRoutine, EditRoutine
from kade.actions.perform import perform
from kade.actions.repeats import Repeat, arguments_for
from kade.actions.turn import Turn
from kade.chat import at_hand, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.todos import step_edits
from kade.domain.core import describe, names
from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.domain.todos import routines
from kade.language.intents import lists as intents
from kade.models.recurrence import Recurrence
from kade.models.todos import Routine

_NONE = "You have no {name}routine yet. Try “add {example} routine: water, shower, get dressed”."
_WHICH_STEPS = "What are the steps of your {name} routine? List them in order, with commas between."
_NOT_ITS_TURN = "That one comes later, so I've changed nothing. One at a time:"
_NOT_THAT_DAY = "The {title} isn't coming on {day}, so there is nothing to skip."
_HOW_TO_CHANGE = "I've changed nothing. Try “add floss to my {title}”, or “move my {title} to 8am”."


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
def add_routine(turn: Turn, intent: intents.AddRoutine) -> Reply | None:
    if not intent.steps:
        return Reply(_WHICH_STEPS.format(name=intent.name), incomplete=intent)
    perform(turn, AddRoutine(name=intent.name, steps=intent.steps, **arguments_for(intent.repeat)))
    return None


@handles
def run_routine(turn: Turn, intent: intents.RunRoutine) -> None:
    perform(turn, EditRoutine(id=_routine(turn, intent).id, do=intent.do))


@handles
def next_step(turn: Turn, intent: intents.NextStep) -> Reply | None:
    """ "Resume" ends a pause, if there is one, and otherwise goes on with the run or starts one."""
    routine = _routine(turn, intent)
    if routine.open_for:
        return current_step(turn.scope, routine)
    starts_on = routine.repeat and routine.repeat.starts_on
    is_paused = routines.is_paused(routine) or bool(starts_on and starts_on > turn.scope.clock.today + timedelta(1))
    perform(turn, EditRoutine(id=routine.id, do="resume" if is_paused else "start"))
    return None


@handles
def answer_steps(turn: Turn, intent: intents.AnswerSteps) -> Reply | None:
    """Steps are answered in their order, so one that is named before its turn changes nothing."""
    routine = next(iter(routines.running(turn.scope)), None)
    if routine is None:
        raise Unread
    left = routine.steps[routine.position :]
    named = [[at for at, step in enumerate(left) if _is_step(said, step)] for said in intent.steps]
    if not all(named):
        raise Unread
    if sorted(fitting[0] for fitting in named) != [*range(len(named))]:
        return replace(reply := current_step(turn.scope, routine), text=f"{_NOT_ITS_TURN}\n{reply.text}")
    perform(turn, *[EditRoutine(id=routine.id, do="next" if intent.done else "skip")] * len(named))
    return None


def _is_step(said: str, step: str) -> bool:
    """ "Drank water" is the step "water", and "dressed" the step "get dressed"."""
    return bool(names.best(said, [step], str) or names.best(step, [said], str))


@handles
def skip_routine(turn: Turn, intent: intents.SkipRoutine) -> Reply | None:
    routine, clock = _routine(turn, intent), turn.scope.clock
    is_under_way = intent.day == clock.today and routine in routines.running(turn.scope)
    if is_under_way or (routine.due_at and clock.day_of(routine.due_at) == intent.day):
        perform(turn, EditRoutine(id=routine.id, do="stop"))
    elif routine.repeat and routine.due_at and clock.day_of(routine.due_at) < intent.day:
        left_out = [day for day in routine.repeat.except_on if day >= clock.today]
        perform(turn, EditRoutine(id=routine.id, repeat=Repeat(except_on=(*left_out, intent.day))))
    else:
        return Reply(_NOT_THAT_DAY.format(title=routine.title, day=describe.day(clock, intent.day)))
    return None


@handles
def show_routine(turn: Turn, intent: intents.ShowRoutine) -> Reply:
    shown = [_routine(turn, intent)] if intent.name else routines.every(turn.scope)
    lines = [f"🔁 {routines.summary(turn.scope, routine)}" for routine in shown] or [_none("")]
    return Reply("\n".join([*lines, _HOW_TO_CHANGE.format(title=shown[0].title)] if intent.to_change else lines))


@handles
def rename_routine(turn: Turn, intent: intents.RenameRoutine) -> None:
    perform(turn, EditRoutine(id=_routine(turn, intent).id, name=intent.title))


@handles
def time_routine(turn: Turn, intent: intents.TimeRoutine) -> None:
    routine, repeat = _just_changed(turn) if intent.guessed else _routine(turn, intent), intent.repeat
    if intent.as_well and repeat and routine.repeat:
        repeat = Recurrence(weekdays_mask=repeat.weekdays_mask | routine.repeat.weekdays_mask)
    timing = arguments_for(repeat) or {"times": ()}
    if intent.times_only:
        del timing["repeat"]
    perform(turn, EditRoutine(id=routine.id, **timing))


def _just_changed(turn: Turn) -> Routine:
    if changed := at_hand.edited(turn, Routine):
        return turn.scope.get(Routine, changed[0])
    raise Unread


@handles
def pause_routine(turn: Turn, intent: intents.PauseRoutine) -> None:
    routine = _routine(turn, intent)
    if routine.repeat is None:
        perform(turn, EditRoutine(id=routine.id, do="pause"))  # It is refused, with the reason.
    perform(turn, EditRoutine(id=routine.id, repeat=Repeat(starts_on=intent.resumes_on)))


@handles
def change_steps(turn: Turn, intent: intents.ChangeSteps) -> None:
    routine = _routine(turn, intent)
    perform(turn, EditRoutine(id=routine.id, steps=step_edits.changed(routine.steps, intent, f"the {routine.title}")))
