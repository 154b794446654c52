"""Routines: a reusable run of steps, given one at a time."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft, edits_of
from kade.domain.core.scope import Scope
from kade.domain.reminders.reminders import starting
from kade.models.journal import Change
from kade.models.recurrence import Recurrence, Unit
from kade.models.todos import Routine

MAX_ROUTINES = 50
MAX_STEPS = 40
_LAPSES = timedelta(hours=4)
"""A step left this long is no longer what a bare "done" means. Its own buttons still work."""
_IDLE: dict[str, Any] = {"open_for": None, "prompted_at": None, "snoozed_until": None, "position": 0}


def every(scope: Scope) -> list[Routine]:
    return scope.all(scope.select(Routine).order_by(col(Routine.id)))


def running(scope: Scope) -> list[Routine]:
    """Those whose current step was given lately, or is snoozed. Latest first."""
    lately = (col(Routine.prompted_at) > scope.now - _LAPSES) | col(Routine.snoozed_until).is_not(None)
    return scope.all(scope.select(Routine, lately).order_by(col(Routine.prompted_at).desc()))


def moved_on_by(scope: Scope, changes: Sequence[Change]) -> list[Routine]:
    """The routines that these changes left at a new step, which a reply gives buttons."""
    edits = (edit for edit in edits_of(changes) if edit.table == "routine")
    ids = {int(edit.row_id) for edit in edits if (edit.after or {}).get("open_for")}
    return [routine for row_id in ids if (routine := scope.find(Routine, row_id)) and routine.open_for]


def summary(scope: Scope, routine: Routine) -> str:
    when = describe.recurrence(scope.clock, routine.repeat) if routine.repeat else "when you ask for it"
    following = f", next {describe.moment(scope.clock, routine.due_at)}" if routine.due_at else ""
    following += ", paused" if is_paused(routine) else ""
    steps = "".join(f"\n  {number}. {step}" for number, step in enumerate(routine.steps, 1))
    return f"{routine.title} — {when}{following}{steps}"


def is_paused(routine: Routine) -> bool:
    return routine.repeat is not None and routine.due_at is None


def current_step(routine: Routine) -> str:
    return f"{routine.title}, step {routine.position + 1} of {len(routine.steps)}: {routine.steps[routine.position]}"


def _checked_name(scope: Scope, name: str, routine: Routine | None = None) -> str:
    name = checked(name, "name", 100)
    others = [other for other in every(scope) if other is not routine]
    if twin := names.same(name, others, lambda other: other.name):
        raise Refusal(Reason.DUPLICATE, f"You already have the {twin.title}.", "name", [twin])
    if len(others) >= MAX_ROUTINES:
        raise Refusal(Reason.INVALID, f"{MAX_ROUTINES} routines is the limit.", "name")
    return name


def _checked_steps(steps: Sequence[str]) -> tuple[str, ...]:
    if not 0 < len(steps) <= MAX_STEPS:
        raise Refusal(Reason.INVALID, f"A routine has from 1 to {MAX_STEPS} steps.", "steps")
    return tuple(checked(step, "step", 200) for step in steps)


def _timing(scope: Scope, repeat: Recurrence | None) -> dict[str, Any]:
    if repeat is None:
        return {"repeat": None, "due_at": None}
    if repeat.unit is Unit.MINUTE:
        raise Refusal(Reason.INVALID, "A routine starts at a time of day, not at an interval.", "repeat")
    repeat, due_at = starting(scope.clock, repeat)
    return {"repeat": repeat, "due_at": due_at}


def add(scope: Scope, name: str, steps: Sequence[str], repeat: Recurrence | None = None) -> Routine:
    routine = Routine(
        user_id=scope.user.id,
        name=_checked_name(scope, name),
        steps=_checked_steps(steps),
        created_at=scope.now,
        **_timing(scope, repeat),
    )
    Draft(scope).add(routine).record(f"🔁 Routine added: {summary(scope, routine)}")
    return routine


def update(scope: Scope, routine: Routine, name: str, steps: Sequence[str], repeat: Recurrence | None) -> None:
    """Edit a routine. A run under way goes on if its current step is still there, and else ends."""
    steps = _checked_steps(steps)
    draft = Draft(scope)
    if routine.open_for and steps != routine.steps:
        current = routine.steps[routine.position]
        draft.set(routine, **({"position": steps.index(current)} if current in steps else _IDLE))
    draft.set(routine, name=_checked_name(scope, name, routine), steps=steps)
    if repeat != routine.repeat:
        draft.set(routine, **_timing(scope, repeat))
    draft.record(f"🔁 Routine updated: {summary(scope, routine)}")


def delete(scope: Scope, routine: Routine) -> None:
    Draft(scope).delete(routine).record(f"🗑️ Routine deleted: {routine.title}")


def at_step(scope: Scope, routine: Routine, position: int) -> dict[str, Any]:
    """Return the columns for giving this step. Each gets its own `open_for`, so old buttons cannot answer it."""
    given = max(scope.now, routine.open_for + timedelta(microseconds=1)) if routine.open_for else scope.now
    return {"position": position, "open_for": given, "prompted_at": scope.now, "snoozed_until": None}


def start(scope: Scope, routine: Routine) -> None:
    """Give the first step. Started shortly before its one time of the day, it does not come again then."""
    draft = Draft(scope).set(routine, **at_step(scope, routine, 0))
    repeat, due_at = routine.repeat, routine.due_at
    if repeat and due_at and len(repeat.times) == 1 and due_at - scope.now < _LAPSES:
        draft.set(routine, due_at=scope.clock.next_occurrence(repeat, max(due_at, scope.now)))
    draft.record(f"▶️ {current_step(routine)}")


def advance(scope: Scope, routine: Routine, *, done: bool) -> None:
    """Finish or skip the current step, and give the next."""
    _require_running(routine)
    receipt = f"{'✅ Step done' if done else '⏭️ Step skipped'}: {routine.steps[routine.position]}"
    if routine.position + 1 == len(routine.steps):
        Draft(scope).set(routine, **_IDLE).record(f"{receipt}\n🎉 That's the whole {routine.title}.")
    else:
        draft = Draft(scope).set(routine, **at_step(scope, routine, routine.position + 1))
        draft.record(f"{receipt}\n▶️ {current_step(routine)}")


def go_back(scope: Scope, routine: Routine) -> None:
    """Give the step before again."""
    _require_running(routine)
    draft = Draft(scope).set(routine, **at_step(scope, routine, max(0, routine.position - 1)))
    draft.record(f"▶️ {current_step(routine)}")


def finish(scope: Scope, routine: Routine) -> None:
    """All its steps are done. If it was still to come today, it will not."""
    draft, clock, due_at = Draft(scope), scope.clock, routine.due_at
    if routine.repeat and due_at and clock.day_of(due_at) == clock.today and routine not in running(scope):
        draft.set(routine, due_at=clock.next_occurrence(routine.repeat, due_at))
    draft.set(routine, **_IDLE).record(f"🎉 That's the whole {routine.title}.")


def pause(scope: Scope, routine: Routine) -> None:
    """It keeps its time and days, and does not start by itself until it is resumed."""
    if routine.repeat is None:
        raise Refusal(Reason.CONFLICT, f"The {routine.title} only starts when you ask, so there is nothing to pause.")
    Draft(scope).set(routine, due_at=None, **_IDLE).record(f"⏸️ Paused until you resume it: {routine.title}")


def resume(scope: Scope, routine: Routine) -> None:
    """End a pause, even one that had a last day."""
    repeat = routine.repeat
    if repeat and repeat.starts_on and repeat.starts_on > scope.clock.local().date():
        repeat = repeat.but(starts_on=None)
    draft = Draft(scope).set(routine, **_timing(scope, repeat))
    draft.record(f"🔁 Routine updated: {summary(scope, routine)}")


def snooze(scope: Scope, routine: Routine, until: datetime) -> None:
    _require_running(routine)
    scope.require_future(until, "until")
    Draft(scope).set(routine, snoozed_until=until).record(describe.snoozed(scope.clock, routine.title, until))


def stop(scope: Scope, routine: Routine) -> None:
    """End the run under way or, with none, skip the next one."""
    draft = Draft(scope)
    if routine not in running(scope) and routine.repeat and routine.due_at:
        draft.set(routine, due_at=scope.clock.next_occurrence(routine.repeat, routine.due_at))
    else:
        _require_running(routine)
    following = f" — next {describe.moment(scope.clock, routine.due_at)}" if routine.due_at else ""
    draft.set(routine, **_IDLE).record(f"⏹️ Left for now: {routine.title}{following}")


def _require_running(routine: Routine) -> None:
    if routine.open_for is None:
        raise Refusal(Reason.CONFLICT, f"The {routine.title} is not running. Say “start {routine.title}”.", "id")
