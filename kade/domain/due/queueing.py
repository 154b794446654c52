"""Turning whatever has come due into messages. Running it twice, or late, is safe."""

import logging
from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from sqlalchemy.exc import OperationalError
from sqlmodel import col

from kade.domain.core.journal import refresh_copies
from kade.domain.core.scope import Scope
from kade.domain.due import (
    advances,
    agenda,
    backlog,
    due_deadlines,
    due_doses,
    due_refills,
    due_reminders,
    due_routines,
    nudges,
    openers,
)
from kade.domain.due.agenda import Source
from kade.domain.events import announcing
from kade.domain.outbox import outbox
from kade.domain.people import quiet
from kade.domain.reminders import habits
from kade.domain.views import bookmarks, today, views
from kade.models.bookmarks import Listing
from kade.models.choices import Kind, MessageKind, TodoStatus
from kade.models.messages import Message
from kade.models.recurrence import Unit
from kade.models.reminders import Habit
from kade.models.todos import Todo

log = logging.getLogger(__name__)
_THROUGH_QUIET = (Source.DOSES, Source.REMINDERS)
"""These decide for each row whether do-not-disturb holds it."""
_BRIEFING_STALE = timedelta(hours=4)


def run(scope: Scope, sources: Collection[Source] = tuple(Source)) -> bool:
    """False if one source failed. The others still ran, and it is still due."""
    held, sound = quiet.until(scope) is not None, True
    for source, at in agenda.earliest(scope).items():
        if at <= scope.now and source in sources and (source in _THROUGH_QUIET or not held):
            try:
                with scope.session.begin_nested(), advances.recorded(scope, agenda.due_rows(scope, source)):
                    _RUNNERS[source](scope)
            except OperationalError:
                raise
            except Exception as error:
                log.error("Due %s failed with %s", source, type(error).__name__)
                sound = False
    return sound


def _habits(scope: Scope) -> None:
    due: list[tuple[Habit, datetime]] = []
    for habit in scope.all(scope.select(Habit, col(Habit.due_at) <= scope.now)):
        morning = quiet.held_overnight(scope.clock, scope.now, began=habit.due_at or scope.now)
        if morning and habit.repeat.unit is Unit.MINUTE:
            habit.due_at = morning
            continue
        latest, habit.due_at = scope.clock.catch_up(habit.repeat, habit.due_at or scope.now)
        if habits.is_settled(scope, habit, habit.repeat, latest):
            continue
        if habit.open_for:
            refresh_copies(scope, Kind.HABIT, habit.id)
        habit.open_for, habit.snoozed_until = latest, None
        due.append((habit, latest))
    for habit in scope.all(scope.select(Habit, col(Habit.snoozed_until) <= scope.now)):
        due.append((habit, habit.snoozed_until or scope.now))
    for habit, _ in due:
        habit.prompted_at, habit.snoozed_until = scope.now, None
    owed = [
        backlog.Owed(habit, at, nudges.habit(scope.clock, habit, openers.for_habit(scope, habit.id), at), habit.title)
        for habit, at in due
    ]
    backlog.post(scope, MessageKind.HABIT, owed)


def _snoozed_todos(scope: Scope) -> None:
    owed = []
    for todo in scope.all(scope.select(Todo, col(Todo.snoozed_until) <= scope.now)):
        owed.append(backlog.Owed(todo, todo.snoozed_until or scope.now, nudges.woke(todo), todo.title))
        todo.status, todo.snoozed_until, todo.woke_at = TodoStatus.OPEN, None, scope.now
    backlog.post(scope, MessageKind.SNOOZE_WAKE, owed)


def _briefing(scope: Scope) -> None:
    user, due_at = scope.user, scope.user.briefing_at or scope.now
    at = scope.preferences.briefing_time
    user.briefing_at = scope.clock.next_time(at) if at else None
    todays = scope.clock.at(scope.clock.local().date(), at) if at else due_at
    if scope.now - max(due_at, todays if todays <= scope.now else due_at) > _BRIEFING_STALE:
        return
    if not today.been_away(scope):
        outbox.post(
            scope, MessageKind.BRIEFING, nudges.briefing(scope.clock, views.day(scope)), why=backlog.why(scope, due_at)
        )
        bookmarks.place(scope, Listing())
        return
    briefings = scope.select(Message, Message.kind == MessageKind.BRIEFING, Message.at > user.last_seen_at)
    if not scope.first(briefings.where(col(Message.text).contains(nudges.AWAY))):
        outbox.post(scope, MessageKind.BRIEFING, nudges.AWAY, why="You have been away for a few days.")


_RUNNERS: dict[Source, Callable[[Scope], None]] = {
    Source.DOSES: due_doses.run,
    Source.REMINDERS: due_reminders.run,
    Source.ROUTINES: due_routines.run,
    Source.HABITS: _habits,
    Source.EVENTS: announcing.run,
    Source.REFILLS: due_refills.run,
    Source.BRIEFING: _briefing,
    Source.DEADLINES: due_deadlines.run,
    Source.SNOOZED_TODOS: _snoozed_todos,
}
