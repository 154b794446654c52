"""What is past its date or unanswered, and dealing with all of it at once."""

from datetime import date, timedelta

from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.reminders import reminders
from kade.models.choices import TodoStatus
from kade.models.reminders import Reminder
from kade.models.todos import Todo

WAYS_OUT = "Say “move overdue to Friday”, or “let the overdue go” to drop their dates."
_TIMER_LAPSES = timedelta(hours=1)
_NAMED = 5


def _late(scope: Scope) -> tuple[object, ...]:
    return Todo.status == TodoStatus.OPEN, col(Todo.due_on) < scope.clock.today


def todos(scope: Scope, limit: int | None = None) -> list[Todo]:
    """The most recent date first."""
    return scope.all(scope.select(Todo, *_late(scope)).order_by(col(Todo.due_on).desc(), col(Todo.id)).limit(limit))


def count_todos(scope: Scope) -> int:
    return scope.count(Todo, *_late(scope))


def unanswered(scope: Scope, limit: int = 200) -> list[Reminder]:
    """Reminders that were sent and never answered, newest first. A timer that rang long ago is not owed anything."""
    return [row for row in reminders.unanswered(scope, limit) if not row.snoozed_until and not _lapsed(scope, row)]


def _lapsed(scope: Scope, row: Reminder) -> bool:
    is_timer = row.focus or row.text.casefold() in ("timer", "alarm")
    return is_timer and scope.now - (row.prompted_at or scope.now) > _TIMER_LAPSES


def reschedule(scope: Scope, day: date) -> None:
    """Todos become due on `day`, and one-off reminders come again then. A repeat comes again by itself."""
    clock = scope.clock
    if day < clock.today:
        raise Refusal(Reason.INVALID, f"{describe.day(clock, day)} has already passed.", "to")
    late, waiting = _everything(scope)
    _redate(scope, late, day, f"📝 Now due {describe.day(clock, day)}")
    for row in waiting:
        if row.repeat:
            reminders.answer(scope, row, done=False)
            continue
        at = clock.at(day, clock.local(row.open_for).time())
        reminders.move(scope, row, at if at > scope.now else scope.now + timedelta(hours=1))


def let_go(scope: Scope) -> None:
    """Todos lose their date and stay on the list, and reminders are skipped. Nothing is deleted."""
    late, waiting = _everything(scope)
    _redate(scope, late, None, "🍃 No longer due, and still on your list")
    for row in waiting:
        reminders.answer(scope, row, done=False)


def _everything(scope: Scope) -> tuple[list[Todo], list[Reminder]]:
    late, waiting = todos(scope), unanswered(scope)
    if not (late or waiting):
        raise Refusal(Reason.NOT_FOUND, "Nothing is overdue.")
    return late, waiting


def _redate(scope: Scope, late: list[Todo], day: date | None, heading: str) -> None:
    draft = Draft(scope)
    for todo in late:
        draft.set(todo, due_on=day)
    draft.record(f"{heading}: {named(late)}")


def named(rows: list[Todo], total: int = 0, most: int = _NAMED) -> str:
    titles = [describe.shortened(todo.title, 60) for todo in rows[:most]]
    left_out = max(total, len(rows)) - len(titles)
    return describe.listed([*titles, f"{left_out:,} more"] if left_out else titles)
