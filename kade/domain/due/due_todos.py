"""Raising the todos that are due, and bringing back snoozed ones."""

from datetime import time

from kade.domain.core.scope import Scope
from kade.domain.due import backlog, nudges
from kade.domain.outbox import outbox
from kade.domain.views import bookmarks, today, views
from kade.models.bookmarks import Listing, Topic
from kade.models.choices import MessageKind, TodoStatus
from kade.models.messages import Message
from kade.models.todos import Todo

_BUTTONS = 5
_NOON = time(12)


def wake(scope: Scope, rows: list[Todo]) -> None:
    owed = []
    for todo in rows:
        owed.append(backlog.Owed(todo, todo.snoozed_until or scope.now, nudges.woke(todo), todo.title))
        todo.status, todo.snoozed_until, todo.woke_at = TodoStatus.OPEN, None, scope.now
    backlog.post(scope, MessageKind.SNOOZE_WAKE, owed)


def raise_deadlines(scope: Scope) -> None:
    """Post what is due today and tomorrow, in one message."""
    due_at, scope.user.deadlines_at = scope.user.deadlines_at or scope.now, None
    # A message is read as of when it was sent, so a slow answer can bring back a time that has been dealt with.
    is_raised = outbox.latest(scope, MessageKind.DUE, due_at, Message.at <= scope.now)
    if is_raised or _left_to_the_briefing(scope):
        return
    if text := views.due(scope):
        about = views.due_todos(scope)[:_BUTTONS]
        outbox.post(scope, MessageKind.DUE, f"📌 {text}", about=about, why=backlog.why(scope, due_at))
        bookmarks.place(scope, Listing(topic=Topic.DUE))


def _left_to_the_briefing(scope: Scope) -> bool:
    """Whether a briefing with the day in it has gone out today, or will this morning."""
    clock, coming = scope.clock, scope.user.briefing_at
    if coming and coming <= clock.at(clock.today, _NOON):
        return not today.been_away(scope)
    briefing = outbox.latest(scope, MessageKind.BRIEFING, clock.start_of(clock.today))
    return briefing is not None and nudges.AWAY not in briefing.text
