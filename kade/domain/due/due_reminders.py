"""Raising the reminders that are due, and following up on those with no answer."""

from datetime import datetime

from kade.domain.core.journal import refresh_copies
from kade.domain.core.scope import Scope
from kade.domain.due import backlog, nudges
from kade.domain.outbox import outbox
from kade.domain.people import quiet
from kade.domain.reminders import series
from kade.models.choices import Kind, MessageKind
from kade.models.recurrence import Unit
from kade.models.reminders import Reminder


def run(scope: Scope, rows: list[Reminder]) -> None:
    """Post the due reminders and their follow-ups. Do-not-disturb holds all but the important ones."""
    unheld = [row for row in rows if row.important or not quiet.until(scope)]
    owed = []
    for row in unheld:
        if due_at := _open_occurrence(scope, row) or scope.reached(row.snoozed_until):
            # Its follow-up is timed once a channel has the message, unless it is nagging that must wait for morning.
            row.prompted_at, row.snoozed_until, row.follow_up_at = scope.now, None, _nagging_held(scope, row, due_at)
            owed.append(backlog.Owed(row, due_at, nudges.reminder(scope.clock, row, due_at), row.text))
    backlog.post(scope, MessageKind.REMINDER, owed)
    _follow_up(scope, [row for row in unheld if scope.reached(row.follow_up_at)])


def _open_occurrence(scope: Scope, row: Reminder) -> datetime | None:
    """Schedule the reminder's next occurrence, and return its latest if that is to be sent now."""
    if (due_at := scope.reached(row.due_at)) is None:
        return None
    clock = series.clock_for(scope.clock, row)
    is_interval = row.repeat is not None and row.repeat.unit is Unit.MINUTE
    if is_interval and (morning := quiet.held_overnight(clock, scope.now, began=due_at)):
        row.due_at = morning
        return None
    if row.open_for:
        refresh_copies(scope, Kind.REMINDER, row.id)
    row.open_for, following = clock.catch_up(row.repeat, due_at) if row.repeat else (due_at, None)
    row.sqlmodel_update(series.count_one(row, following))
    row.resumes_on = None
    return row.open_for


def _nagging_held(scope: Scope, row: Reminder, began: datetime) -> datetime | None:
    return quiet.held_overnight(series.clock_for(scope.clock, row), scope.now, began=began) if row.nag else None


def _follow_up(scope: Scope, due: list[Reminder]) -> None:
    rows = []
    for row in due:
        row.follow_up_at = _nagging_held(scope, row, began=row.prompted_at or scope.now)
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
