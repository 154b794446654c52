"""Posting what is due: each in its own message or, when many are late, all in one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.due import nudges
from kade.domain.outbox import outbox
from kade.models.choices import MessageKind
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Routine, Todo

MOST_APART = 3
"""More late things than this share one message."""

R = TypeVar("R", bound=Reminder | Habit | Todo | Routine)


@dataclass(frozen=True)
class Owed(Generic[R]):
    row: R
    due_at: datetime
    text: str
    """Its message, if it goes alone."""
    title: str
    """Its line in a shared message."""


def post(scope: Scope, kind: MessageKind, owed: Sequence[Owed[R]]) -> None:
    apart = sorted(owed, key=lambda one: one.due_at)
    late = [one for one in apart if scope.now - one.due_at >= nudges.NOTICEABLY_LATE]
    if len(late) > MOST_APART:
        text = nudges.backlog(scope.clock, [(one.title, one.due_at) for one in late])
        outbox.post(scope, kind, text, about=[one.row for one in late], why=why(scope, late[0].due_at))
        apart = apart[len(late) :]
    for one in apart:
        outbox.post(scope, kind, one.text, about=[one.row], why=why(scope, one.due_at))


def why(scope: Scope, due_at: datetime) -> str:
    start, end = scope.user.quiet_from, scope.user.quiet_until
    held = start and end and start <= due_at < end <= scope.now
    return f"Due {describe.moment(scope.clock, due_at)}." + (" Held until quiet ended." if held else "")
