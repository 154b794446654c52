"""Nudging for the habits whose time has come, or whose snooze has ended."""

from datetime import datetime

from kade.domain.core.journal import refresh_copies
from kade.domain.core.scope import Scope
from kade.domain.due import backlog, nudges, openers
from kade.domain.people import quiet
from kade.domain.reminders import habits
from kade.models.choices import Kind, MessageKind
from kade.models.recurrence import Unit
from kade.models.reminders import Habit


def run(scope: Scope, rows: list[Habit]) -> None:
    owed = []
    for habit in rows:
        if due_at := _open_occurrence(scope, habit) or scope.reached(habit.snoozed_until):
            habit.prompted_at, habit.snoozed_until = scope.now, None
            text = nudges.habit(scope.clock, habit, openers.for_habit(scope, habit.id), due_at)
            owed.append(backlog.Owed(habit, due_at, text, habit.title))
    backlog.post(scope, MessageKind.HABIT, owed)


def _open_occurrence(scope: Scope, habit: Habit) -> datetime | None:
    """Schedule the habit's next occurrence, and return its latest if that needs a nudge now."""
    if (due_at := scope.reached(habit.due_at)) is None:
        return None
    if habit.repeat.unit is Unit.MINUTE and (morning := quiet.held_overnight(scope.clock, scope.now, began=due_at)):
        habit.due_at = morning
        return None
    latest, habit.due_at = scope.clock.catch_up(habit.repeat, due_at)
    if habits.is_settled(scope, habit, habit.repeat, latest):
        return None
    if habit.open_for:
        refresh_copies(scope, Kind.HABIT, habit.id)
    habit.open_for = latest
    return latest
