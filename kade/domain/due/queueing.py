"""Turning whatever has come due into messages. Running it twice, or late, is safe."""

import logging
from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from sqlalchemy.exc import OperationalError
from sqlmodel import col

from kade.domain.core import describe, names
from kade.domain.core.journal import refresh_copies
from kade.domain.core.scope import Scope
from kade.domain.due import agenda, due_doses, nudges
from kade.domain.due.agenda import Source
from kade.domain.meds import stock
from kade.domain.outbox import outbox
from kade.domain.people import quiet
from kade.domain.reminders import habits
from kade.domain.views import today, views
from kade.models.choices import Kind, MessageKind, TodoStatus
from kade.models.meds import Med
from kade.models.messages import Message
from kade.models.recurrence import Unit
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

log = logging.getLogger(__name__)
_BRIEFING_STALE = timedelta(hours=4)


def run(scope: Scope, sources: Collection[Source] = tuple(Source)) -> bool:
    """False if one source failed. The others still ran, and it is still due."""
    held, sound = quiet.until(scope) is not None, True
    for source, at in agenda.earliest(scope).items():
        if at <= scope.now and source in sources and (source is Source.DOSES or not held):
            try:
                with scope.session.begin_nested():
                    _RUNNERS[source](scope)
            except OperationalError:
                raise
            except Exception as error:
                log.error("Due %s failed with %s", source, type(error).__name__)
                sound = False
    return sound


def _why(scope: Scope, due_at: datetime) -> str:
    start, end = scope.user.quiet_from, scope.user.quiet_until
    held = start and end and start <= due_at < end <= scope.now
    return f"Due {describe.moment(scope.clock, due_at)}." + (" Held until quiet ended." if held else "")


def _reminders(scope: Scope) -> None:
    def raise_(row: Reminder, due_at: datetime) -> None:
        row.prompted_at, row.snoozed_until, row.follow_up_at = scope.now, None, None
        text = nudges.reminder(scope.clock, row, due_at)
        outbox.post(scope, MessageKind.REMINDER, text, about=[row], why=_why(scope, due_at))

    for row in scope.all(scope.select(Reminder, col(Reminder.due_at) <= scope.now).order_by(col(Reminder.due_at))):
        due_at = row.due_at or scope.now
        if row.open_for:
            refresh_copies(scope, Kind.REMINDER, row.id)
        row.open_for, row.due_at = scope.clock.catch_up(row.repeat, due_at) if row.repeat else (due_at, None)
        raise_(row, row.open_for)
    for row in scope.all(scope.select(Reminder, col(Reminder.snoozed_until) <= scope.now)):
        raise_(row, row.snoozed_until or scope.now)
    for row in scope.all(scope.select(Reminder, col(Reminder.follow_up_at) <= scope.now)):
        row.prompted_at, row.follow_up_at = scope.now, None
        why = "You asked to be nagged." if row.nag else "The reminder had no answer."
        outbox.post(scope, MessageKind.FOLLOW_UP, nudges.reminder_follow_up(row), about=[row], why=why)


def _habits(scope: Scope) -> None:
    def nudge(habit: Habit, due_at: datetime) -> None:
        habit.prompted_at, habit.snoozed_until = scope.now, None
        text = nudges.habit(scope.clock, habit, due_at)
        outbox.post(scope, MessageKind.HABIT, text, about=[habit], why=_why(scope, due_at))

    for habit in scope.all(scope.select(Habit, col(Habit.due_at) <= scope.now)):
        if habit.repeat.unit is Unit.MINUTE and (morning := quiet.standing_hours_end(scope)):
            habit.due_at = morning
            continue
        latest, habit.due_at = scope.clock.catch_up(habit.repeat, habit.due_at or scope.now)
        if habits.is_settled(scope, habit, habit.repeat, latest):
            continue
        if habit.open_for:
            refresh_copies(scope, Kind.HABIT, habit.id)
        habit.open_for = latest
        nudge(habit, latest)
    for habit in scope.all(scope.select(Habit, col(Habit.snoozed_until) <= scope.now)):
        nudge(habit, habit.snoozed_until or scope.now)


def _snoozed_todos(scope: Scope) -> None:
    for todo in scope.all(scope.select(Todo, col(Todo.snoozed_until) <= scope.now)):
        why = _why(scope, todo.snoozed_until or scope.now)
        todo.status, todo.snoozed_until, todo.woke_at = TodoStatus.OPEN, None, scope.now
        outbox.post(scope, MessageKind.SNOOZE_WAKE, nudges.woke(todo), about=[todo], why=why)


def _refills(scope: Scope) -> None:
    for med in scope.all(scope.select(Med, col(Med.refill_at) <= scope.now)):
        stock.watch(scope, med)
        if med.refill_at is None:
            continue
        if morning := quiet.standing_hours_end(scope):
            med.refill_at = morning
            continue
        med.refill_at = scope.clock.at(scope.clock.today + timedelta(1), scope.preferences.default_time)
        todo = scope.find(Todo, med.refill_todo_id) or _refill_todo(scope, med)
        med.refill_todo_id = todo.id
        text = nudges.refill(med, stock.summary(scope, med), ticked_off=todo.done_at is not None)
        outbox.post(scope, MessageKind.REFILL, text, why="Stock is low and no refill is reported.", medical=True)


def _refill_todo(scope: Scope, med: Med) -> Todo:
    """Not journalled: "undo" is for what the user did."""
    title = f"Refill {med.name}"
    own = scope.first(scope.select(Todo, Todo.key == names.key(title), col(Todo.done_at).is_(None)))
    return own or scope.add(Todo(user_id=med.user_id, title=title, key=names.key(title), created_at=scope.now))


def _briefing(scope: Scope) -> None:
    user, due_at = scope.user, scope.user.briefing_at or scope.now
    if morning := quiet.standing_hours_end(scope):
        user.briefing_at = morning
        return
    at = scope.preferences.briefing_time
    user.briefing_at = scope.clock.next_time(at) if at else None
    todays = scope.clock.at(scope.clock.local().date(), at) if at else due_at
    if scope.now - max(due_at, todays if todays <= scope.now else due_at) > _BRIEFING_STALE:
        return
    if not today.been_away(scope):
        outbox.post(scope, MessageKind.BRIEFING, nudges.briefing(views.day(scope)), why=_why(scope, due_at))
        return
    briefings = scope.select(Message, Message.kind == MessageKind.BRIEFING, Message.at > user.last_seen_at)
    if not scope.first(briefings.where(col(Message.text).contains(nudges.AWAY))):
        outbox.post(scope, MessageKind.BRIEFING, nudges.AWAY, why="You have been away for a few days.")


_RUNNERS: dict[Source, Callable[[Scope], None]] = {
    Source.DOSES: due_doses.run,
    Source.REMINDERS: _reminders,
    Source.HABITS: _habits,
    Source.REFILLS: _refills,
    Source.BRIEFING: _briefing,
    Source.SNOOZED_TODOS: _snoozed_todos,
}
