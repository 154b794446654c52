"""How things stand at the end of a replay, as `kade replay --json` prints it."""

from datetime import datetime
from typing import Any, TypeVar

from dateutil.relativedelta import relativedelta
from sqlmodel import col

from kade.domain.core.scope import Scope
from kade.domain.meds import stock
from kade.domain.reminders import habit_progress, reminders
from kade.models.choices import DoseStatus, Progress
from kade.models.columns import Row
from kade.models.meds import Dose, Med
from kade.models.messages import Message
from kade.models.notes import Note
from kade.models.reminders import Habit
from kade.models.todos import Project, Todo
from kade.steps import calendars

R = TypeVar("R", bound=Row)
Rows = list[dict[str, Any]]


def outcome(scope: Scope) -> dict[str, Rows]:
    return {
        "messages": [{"at": _iso(scope, row.at), "text": row.text, "kind": row.kind} for row in _all(scope, Message)],
        "doses": _doses(scope),
        "tasks": [_task(scope, todo) for todo in _all(scope, Todo)],
        "meds": [{"name": med.name, "active": med.active, "stock": stock.left(scope, med)} for med in _all(scope, Med)],
        "notes": [{"text": note.text} for note in _all(scope, Note)],
        "events": _events(scope),
        "reminders": _reminders(scope),
        "habit_log": _habit_log(scope),
    }


def _all(scope: Scope, table: type[R], *where: Any) -> list[R]:
    return scope.all(scope.select(table, *where).order_by(col(table.id)))


def _iso(scope: Scope, moment: datetime | None) -> str | None:
    return scope.clock.local(moment).isoformat(timespec="seconds") if moment else None


def _doses(scope: Scope) -> Rows:
    rows = _all(scope, Dose, Dose.status != DoseStatus.CANCELLED)
    due_or_answered = [dose for dose in rows if dose.due_at <= scope.now or not dose.next_at]
    return [
        {
            "med": dose.name,
            "amount": dose.amount,
            "due_at": _iso(scope, dose.due_at),
            "taken_at": _iso(scope, dose.taken_at),
            "status": dose.status,
        }
        for dose in sorted(due_or_answered, key=lambda dose: dose.due_at)
    ]


def _task(scope: Scope, todo: Todo) -> dict[str, Any]:
    project = scope.find(Project, todo.project_id)
    return {
        "title": todo.title,
        "bucket": todo.bucket,
        "status": todo.status,
        "clarity": todo.clarity,
        "due_on": todo.due_on.isoformat() if todo.due_on else None,
        "project": project.name if project else None,
    }


def _events(scope: Scope) -> Rows:
    """From the day that the script began to a year after its end."""
    clock = scope.clock
    first, last = clock.local(scope.user.created_at).date(), clock.local().date() + relativedelta(years=1)
    found = calendars.on_days(scope, first, last)
    return [
        {"title": one.event.title, "starts_at": _iso(scope, one.start), "all_day": one.event.all_day}
        for one in found
        if one.over_at > scope.user.created_at
    ]


def _reminders(scope: Scope) -> Rows:
    return [
        {"text": row.text, "due_at": _iso(scope, min(filter(None, [row.snoozed_until, row.due_at])))}
        for row in reminders.upcoming(scope, 100_000)
    ]


def _habit_log(scope: Scope) -> Rows:
    days = ((habit, sorted(habit_progress.outcomes(scope, habit).items())) for habit in _all(scope, Habit))
    return [
        {"title": habit.title, "day": day.isoformat()}
        for habit, outcomes in days
        for day, status in outcomes
        if status is Progress.DONE
    ]
