"""What is stored, as plain facts. A schedule is given as when it falls, so any way of storing it is right."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from kade.domain.core.scope import Scope
from kade.domain.meds import stock, timetable
from kade.models.choices import Bucket, Clarity, DoseStatus, TodoStatus
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, HabitEntry, Reminder
from kade.models.todos import Project, Todo

Facts = dict[str, Any]
Snapshot = dict[tuple[str, int], Facts]
_OCCURRENCES = 12


def snapshot(scope: Scope) -> Snapshot:
    """By kind and id. A fact at its default is left out."""
    return {key: {name: value for name, value in facts.items() if value} for key, facts in _rows(scope)}


def _rows(scope: Scope) -> Iterator[tuple[tuple[str, int], Facts]]:
    yield ("user", 0), _user(scope)
    for todo in scope.all(scope.select(Todo)):
        yield ("todo", todo.id), _todo(scope, todo)
    for project in scope.all(scope.select(Project)):
        yield ("project", project.id), {"name": project.name}
    for med in scope.all(scope.select(Med)):
        yield ("med", med.id), _med(scope, med)
    for dose in scope.all(scope.select(Dose)):
        if dose.status in (DoseStatus.TAKEN, DoseStatus.SKIPPED) or dose.prompt_at != dose.due_at:
            yield ("dose", dose.id), _dose(scope, dose)
    for row in scope.all(scope.select(Reminder)):
        outcome = row.outcome != "moved" and row.outcome
        yield ("reminder", row.id), {"text": row.text, "nag": row.nag, "status": outcome, **_timing(scope, row)}
    for habit in scope.all(scope.select(Habit)):
        yield ("habit", habit.id), {"title": habit.title, **_timing(scope, habit)}
    for entry in scope.all(scope.select(HabitEntry)):
        title = scope.get(Habit, entry.habit_id).title
        yield ("progress", entry.id), {"title": title, "day": str(entry.day), "status": entry.status.value}
    for note in scope.all(scope.select(Note)):
        yield ("note", note.id), {"text": note.text}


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
    return {
        "name": dose.name,
        "due": _local(scope, dose.due_at) if dose.slot is not None else "unscheduled",
        "taken": _local(scope, dose.taken_at),
        "skipped": dose.status is DoseStatus.SKIPPED,
        "snoozed_until": dose.prompt_at != dose.due_at and _local(scope, dose.prompt_at),
    }


def _timing(scope: Scope, row: Reminder | Habit) -> Facts:
    coming: list[str | None] = []
    at = row.due_at
    while at and len(coming) < _OCCURRENCES:
        coming.append(_local(scope, at))
        at = scope.clock.next_occurrence(row.repeat, at) if row.repeat else None
    return {"next": coming, "snoozed_until": _local(scope, row.snoozed_until)}
