"""What is stored, as plain facts. A schedule is given as when it falls, so any way of storing it is right."""

from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from kade.domain.core.scope import Scope
from kade.domain.events import occurrences
from kade.domain.meds import stock, timetable
from kade.models.choices import Bucket, Clarity, DoseStatus, TodoStatus
from kade.models.events import Event
from kade.models.meds import Dose, Effect, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, HabitEntry, Reminder
from kade.models.todos import Project, Routine, Shelf, Todo

Facts = dict[str, Any]
Snapshot = dict[tuple[str, int], Facts]
_OCCURRENCES = 12


def snapshot(scope: Scope) -> Snapshot:
    """Return each row's facts, by kind and id. A fact at its default is left out."""
    rows = {("user", 0): _user(scope)}
    for kind, (table, facts_of) in _KINDS.items():
        rows |= {(kind, row.id): facts_of(scope, row) for row in scope.all(scope.select(table))}
    return {key: {name: value for name, value in facts.items() if value} for key, facts in rows.items() if facts}


def _local(scope: Scope, moment: datetime | None) -> str | None:
    return f"{scope.clock.local(moment):%m-%d %H:%M}" if moment else None


def _user(scope: Scope) -> Facts:
    user = scope.user
    quiet = {"quiet_until": _local(scope, user.quiet_until), "quiet_meds": user.quiet_meds}
    preferences = scope.preferences.model_dump(mode="json")
    return {"timezone": user.timezone, "med_timezone": user.med_timezone, **quiet, **preferences}


def _todo(scope: Scope, todo: Todo) -> Facts:
    project = scope.find(Project, todo.project_id)
    return {
        "title": todo.title,
        "bucket": todo.bucket is not Bucket.LIST and todo.bucket.value,
        "done": todo.status is TodoStatus.DONE,
        "shelf": todo.shelf is not Shelf.ACTIVE and todo.shelf.value,
        "vague": todo.clarity is Clarity.VAGUE,
        "due": todo.due_on and str(todo.due_on),
        "project": project and project.name,
        "snoozed_until": _local(scope, todo.snoozed_until),
        "has_steps": len(todo.steps) > 1,
        "steps_done": sum(step.done for step in todo.steps),
    }


def _med(scope: Scope, med: Med) -> Facts:
    clock, plan, today = scope.med_clock, med.schedule, scope.med_clock.local().date()
    coming = (
        f"{day:%m-%d} {one.at:%H:%M} {_amount(timetable.amount_on(med, day, one))}".strip()
        for day, one in timetable.occurrences(med, today, today + timedelta(days=400))
        if clock.at(day, one.at) > scope.now
    )
    return {
        "name": med.name,
        "notes": med.notes,
        "next": [*islice(coming, _OCCURRENCES)] if med.active else [],
        "amount": not plan.times and _amount(med.amount),
        "cycle": plan.repeat.days_on and [plan.repeat.days_on, plan.repeat.days_off],
        "every_hours": plan.every_hours,
        "min_gap_hours": plan.min_gap_hours,
        "max_per_day": plan.max_per_day,
        "critical": med.critical,
        "stopped": not med.active,
        "stock": stock.left(scope, med),
    }


def _amount(text: str) -> str:
    return "".join(text.lower().split())


def _dose(scope: Scope, dose: Dose) -> Facts:
    """Nothing, for one that the user has not answered."""
    if not dose.is_answered and dose.prompt_at == dose.due_at:
        return {}
    return {
        "name": dose.name,
        "due": _local(scope, dose.due_at) if dose.slot is not None else "unscheduled",
        "taken": _local(scope, dose.taken_at),
        "skipped": dose.status is DoseStatus.SKIPPED,
        "snoozed_until": dose.prompt_at != dose.due_at and _local(scope, dose.prompt_at),
    }


def _reminder(scope: Scope, row: Reminder) -> Facts:
    status = row.outcome in ("done", "skipped", "cancelled") and row.outcome
    timing = _timing(scope, row, row.times_left)
    return {"text": row.text, "nag": row.nag, "important": row.important, "status": status, **timing}


def _habit(scope: Scope, habit: Habit) -> Facts:
    return {"title": habit.title, "days_a_week": habit.weekly_aim, **_timing(scope, habit)}


def _progress(scope: Scope, entry: HabitEntry) -> Facts:
    return {"title": scope.get(Habit, entry.habit_id).title, "day": str(entry.day), "status": entry.status.value}


def _event(scope: Scope, event: Event) -> Facts:
    today = scope.clock.today
    coming = (one for one in occurrences.on_days(scope, today, today + timedelta(120)) if one.event.id == event.id)
    starts = [_local(scope, one.start) for one in islice(coming, _OCCURRENCES)]
    return {"title": event.title, "next": starts, "all_day": event.all_day, "travel": event.travel_minutes}


def _routine(scope: Scope, routine: Routine) -> Facts:
    return {"name": routine.name, "steps": len(routine.steps), "running": routine.open_for is not None}


def _timing(scope: Scope, row: Reminder | Habit, most: int | None = None) -> Facts:
    coming: list[str | None] = []
    at = row.due_at
    while at and len(coming) < min(most or _OCCURRENCES, _OCCURRENCES):
        coming.append(_local(scope, at))
        at = scope.clock.next_occurrence(row.repeat, at) if row.repeat else None
    return {"next": coming, "snoozed_until": _local(scope, row.snoozed_until)}


_KINDS: dict[str, tuple[Any, Callable[[Scope, Any], Facts]]] = {
    "todo": (Todo, _todo),
    "project": (Project, lambda scope, project: {"name": project.name}),
    "routine": (Routine, _routine),
    "med": (Med, _med),
    "dose": (Dose, _dose),
    "effect": (Effect, lambda scope, effect: {"text": effect.text}),
    "reminder": (Reminder, _reminder),
    "event": (Event, _event),
    "habit": (Habit, _habit),
    "progress": (HabitEntry, _progress),
    "note": (Note, lambda scope, note: {"text": note.text}),
}
