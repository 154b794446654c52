"""Tools for reminders, focus sessions and habits, and for snoozing anything."""

from datetime import time
from typing import Literal

from kade.agent.tools import times as when
from kade.agent.tools.base import Result, needed
from kade.agent.tools.times import Repeat, TimeOfDay
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.outbox import buttons
from kade.domain.reminders import habits, reminders
from kade.models.choices import Progress, Verb
from kade.models.meds import Dose
from kade.models.recurrence import Day, Recurrence, Unit
from kade.models.reminders import Reminder
from kade.models.todos import Todo


def _recurrence(
    scope: Scope, old: Recurrence | None, repeat: Repeat | None, times: list[time] | None
) -> Recurrence | None:
    """None when the model gave neither. What it left out stays as it was."""
    if repeat:
        kept = old.times if old and repeat.unit is not Unit.MINUTE else ()
        return repeat.recurrence(scope.clock, old, times=kept if times is None else times)
    if times:
        return (old if old and old.unit is not Unit.MINUTE else Recurrence()).but(times=times)
    return None


def save_reminder(
    scope: Scope,
    id: int | None = None,
    text: str | None = None,
    at: str | None = None,
    repeat: Repeat | None = None,
    times: list[TimeOfDay] | None = None,
    nag: bool | None = None,
    status: Literal["done", "skipped", "cancelled"] | None = None,
) -> Result:
    """Set, move, answer or cancel a reminder. at: once, or moves only the next one. repeat with times: recurring.
    nag: until answered. With no time, make a todo instead."""
    row = None if id is None else scope.get(Reminder, id)
    moment = when.moment(scope.clock, at, "at") if at else None
    if times and not (repeat or (row and row.repeat)):
        raise Refusal(Reason.INVALID, "times needs repeat. For one time only, give at.", "times")
    pattern = _recurrence(scope, row.repeat if row else None, repeat, times)
    if row is None:
        return reminders.add(scope, needed("text", text), moment, pattern, bool(nag))
    reminders.update(scope, row, text=text, nag=nag)
    if pattern and moment and times is None:
        pattern = pattern.but(times=())
    if moment or pattern:
        keeps_its_time = pattern and not pattern.times and pattern.unit is not Unit.MINUTE
        reminders.move(scope, row, moment or ((row.due_at or row.open_for) if keeps_its_time else None), pattern)
    if status == "cancelled":
        reminders.cancel(scope, row)
    elif status:
        reminders.answer(scope, row, done=status == "done")
    return row


def snooze(scope: Scope, kind: Literal["todo", "dose", "reminder", "habit"], id: int, until: str) -> None:
    """Bring something back later."""
    row: buttons.Answerable
    match kind:
        case "todo":
            row = scope.get(Todo, id)
        case "dose":
            row = scope.get(Dose, id)
        case "reminder":
            row = scope.get(Reminder, id)
        case "habit":
            row = habits.get(scope, id)
    buttons.answer(scope, row, Verb.SNOOZE, when.moment(scope.clock, until, "until"))


def focus(scope: Scope, minutes: int, text: str = "", todo_id: int | None = None) -> Result:
    """Start a focus session; Kade checks in at its end."""
    return reminders.focus(scope, text, minutes, None if todo_id is None else scope.get(Todo, todo_id))


def save_habit(
    scope: Scope,
    id: int | None = None,
    title: str | None = None,
    details: str | None = None,
    repeat: Repeat | None = None,
    times: list[TimeOfDay] | None = None,
    delete: bool = False,
) -> Result:
    """Create, update or delete a habit, whose progress is tracked (daily by default)."""
    habit = None if id is None else habits.get(scope, id)
    pattern = _recurrence(scope, habit.repeat if habit else None, repeat, times)
    if habit is None:
        return habits.add(scope, needed("title", title), pattern or Recurrence(), details or "")
    if delete:
        habits.delete(scope, habit)
    else:
        habits.update(scope, habit, title=title, details=details, repeat=pattern)
    return habit


def log_habit(scope: Scope, id: int, status: Progress = Progress.DONE, note: str = "", day: Day | None = None) -> None:
    """Record habit progress."""
    habits.log(scope, habits.get(scope, id), status, note, day)
