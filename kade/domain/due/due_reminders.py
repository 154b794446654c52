"""Raising the reminders that are due, and following up on those with no answer."""

from datetime import datetime
from typing import Any

from sqlmodel import col

from kade.domain.core.journal import refresh_copies
from kade.domain.core.scope import Scope
from kade.domain.due import backlog, nudges
from kade.domain.outbox import outbox
from kade.domain.people import quiet
from kade.domain.reminders import series
from kade.models.choices import Kind, MessageKind
from kade.models.recurrence import Unit
from kade.models.reminders import Reminder


def run(scope: Scope) -> None:
    due = _occurrences(scope) + _snoozes_ended(scope)
    for one in due:
        _mark_raised(scope, one.row, one.due_at)
    backlog.post(scope, MessageKind.REMINDER, due)
    _follow_up(scope)


def _due_by(scope: Scope, column: Any) -> list[Reminder]:
    """Return the reminders for which that time has come. Do-not-disturb holds all but the important ones."""
    query = scope.select(Reminder, col(column) <= scope.now)
    return scope.all(query.where(Reminder.important) if quiet.until(scope) else query)


def _owed(scope: Scope, row: Reminder, due_at: datetime) -> backlog.Owed[Reminder]:
    return backlog.Owed(row, due_at, nudges.reminder(scope.clock, row, due_at), row.text)


def _occurrences(scope: Scope) -> list[backlog.Owed[Reminder]]:
    """Open each due reminder's latest occurrence, and schedule its next."""
    owed = []
    for row in _due_by(scope, Reminder.due_at):
        due_at = row.due_at or scope.now
        clock = series.clock_for(scope.clock, row)
        is_interval = row.repeat is not None and row.repeat.unit is Unit.MINUTE
        if is_interval and (morning := quiet.held_overnight(clock, scope.now, began=due_at)):
            row.due_at = morning
            continue
        if row.open_for:
            refresh_copies(scope, Kind.REMINDER, row.id)
        row.open_for, following = clock.catch_up(row.repeat, due_at) if row.repeat else (due_at, None)
        row.sqlmodel_update(series.count_one(row, following))
        row.snoozed_until = row.resumes_on = None
        owed.append(_owed(scope, row, row.open_for))
    return owed


def _snoozes_ended(scope: Scope) -> list[backlog.Owed[Reminder]]:
    rows = _due_by(scope, Reminder.snoozed_until)
    return [_owed(scope, row, row.snoozed_until or scope.now) for row in rows]


def _mark_raised(scope: Scope, row: Reminder, due_at: datetime) -> None:
    """Its follow-up is timed once a channel has the message, unless it is nagging that must wait for the morning."""
    row.prompted_at, row.snoozed_until = scope.now, None
    row.follow_up_at = _nagging_held(scope, row, due_at)


def _nagging_held(scope: Scope, row: Reminder, began: datetime) -> datetime | None:
    return quiet.held_overnight(series.clock_for(scope.clock, row), scope.now, began=began) if row.nag else None


def _follow_up(scope: Scope) -> None:
    rows = []
    for row in _due_by(scope, Reminder.follow_up_at):
        began = row.prompted_at or scope.now
        row.follow_up_at = _nagging_held(scope, row, began)
        if row.follow_up_at is None:
            row.prompted_at = scope.now
            rows.append(row)
    if len(rows) > backlog.MOST_APART:
        text = nudges.still_open([row.text for row in rows])
        outbox.post(scope, MessageKind.FOLLOW_UP, text, about=rows, why="These reminders had no answer.")
        return
    for row in rows:
        why = "You asked to be nagged." if row.nag else "The reminder had no answer."
        outbox.post(scope, MessageKind.FOLLOW_UP, nudges.reminder_follow_up(row), about=[row], why=why)
