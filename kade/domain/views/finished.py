"""What the user got done in a range of days."""

from collections import Counter
from datetime import date, datetime

from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import occurrences
from kade.domain.views import days
from kade.domain.views.sections import joined, section
from kade.models.choices import Progress
from kade.models.journal import Change
from kade.models.reminders import Habit, HabitEntry, Reminder
from kade.models.todos import Shelf, Todo


def todos(scope: Scope, first: date, last: date) -> list[Todo]:
    """In the order they were done. Items ticked off a named list are left out."""
    start, end = scope.clock.span_of(first, last)
    done = scope.select(Todo, col(Todo.done_at) >= start, col(Todo.done_at) < end, Todo.shelf != Shelf.ITEM)
    return scope.all(done.order_by(col(Todo.done_at)))


def text(scope: Scope, first: date, last: date, page: int = 0) -> str:
    days.check_range(first, last)
    clock, name = scope.clock, days.name_of(scope.clock, first, last)
    start, end = clock.start_of(first), min(clock.span_of(last)[1], scope.now)
    done = [(todo.done_at or start, todo.title) for todo in todos(scope, first, last)] + _reminders(scope, start, end)
    lines = [
        describe.shortened(title) + (f" ({clock.day_of(at):%a})" if first < last else "") for at, title in sorted(done)
    ]
    listed = section(f"Done, {name}: {len(lines)}", lines, page=page)
    if page:
        return listed
    met = [one for one in occurrences.between(scope, start, end) if one.takes_time and one.start < end]
    return joined(
        listed or f"Nothing is ticked off for {name}. Plenty of real work never makes a list.",
        _habits(scope, first, last),
        f"Also on the calendar: {describe.count(len(met), 'event')}" if met else "",
    )


def _reminders(scope: Scope, start: datetime, end: datetime) -> list[tuple[datetime, str]]:
    """Return the one-off reminders marked done, with when, from the journal. A todo's own is left to the todo."""
    changes = scope.select(Change, col(Change.at).between(start, end), col(Change.undone_at).is_(None))
    found = []
    for change in scope.all(changes):
        for edit in change.edits:
            answered = edit.table == "reminder" and (edit.after or {}).get("outcome") == "done"
            row = scope.find(Reminder, int(edit.row_id)) if answered else None
            if row and not (row.repeat or row.focus or row.todo_id):
                found.append((change.at, row.text))
    return found


def _habits(scope: Scope, first: date, last: date) -> str:
    entries = scope.select(HabitEntry, col(HabitEntry.day).between(first, last), HabitEntry.status == Progress.DONE)
    kept = Counter(habit_id for habit_id, _ in sorted({(entry.habit_id, entry.day) for entry in scope.all(entries)}))
    said = [f"{scope.get(Habit, habit_id).title} ({describe.count(times, 'day')})" for habit_id, times in kept.items()]
    return f"Habits: {describe.listed(said)}" if said else ""
