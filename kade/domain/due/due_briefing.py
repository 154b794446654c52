"""The morning briefing."""

from datetime import datetime, timedelta

from sqlmodel import col

from kade.domain.core.scope import Scope
from kade.domain.due import backlog, nudges
from kade.domain.outbox import outbox
from kade.domain.people import users
from kade.domain.views import bookmarks, today, views
from kade.models.bookmarks import Listing
from kade.models.choices import MessageKind
from kade.models.messages import Message

_STALE = timedelta(hours=4)


def run(scope: Scope) -> None:
    due_at = scope.user.briefing_at or scope.now
    scope.user.briefing_at = users.next_briefing(scope)
    if _is_stale(scope, due_at):
        return
    if today.been_away(scope):
        _say_once_that_nothing_is_waiting(scope)
        return
    text = nudges.briefing(scope.clock, views.day(scope))
    outbox.post(scope, MessageKind.BRIEFING, text, why=backlog.why(scope, due_at))
    bookmarks.place(scope, Listing())


def _is_stale(scope: Scope, due_at: datetime) -> bool:
    """Whether it is too late to send. After days of downtime, today's briefing time is the one that counts."""
    clock, at = scope.clock, scope.preferences.briefing_time
    todays = scope.reached(clock.at(clock.local().date(), at)) if at else None
    return scope.now - max(due_at, todays or due_at) > _STALE


def _say_once_that_nothing_is_waiting(scope: Scope) -> None:
    if not outbox.latest(scope, MessageKind.BRIEFING, scope.user.last_seen_at, col(Message.text).contains(nudges.AWAY)):
        outbox.post(scope, MessageKind.BRIEFING, nudges.AWAY, why="You have been away for a few days.")
