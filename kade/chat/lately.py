"""What the user last changed and what Kade last raised: the things that "it" can mean."""

from collections.abc import Iterable
from datetime import timedelta
from typing import get_args

from sqlmodel import col

from kade.actions.turn import Turn
from kade.domain.core.journal import edits_of
from kade.domain.core.scope import Scope
from kade.domain.core.tables import distinct
from kade.domain.events import announcing
from kade.domain.outbox import buttons, inbox
from kade.models.events import Event
from kade.models.journal import Change
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Routine, Todo

Named = Todo | Med | Dose | Reminder | Habit | Note | Routine | Event

_FRESH_IN_MIND = timedelta(hours=1)


def replied_to(turn: Turn) -> list[Named]:
    """What the message being replied to was about, or what it changed."""
    if turn.inbound.reply_to is None:
        return []
    rows = [buttons.row_of(turn.scope, one) for one in buttons.of_message(turn.scope, turn.inbound.reply_to)]
    return [named for row in rows if row for named in (changed(turn.scope, row) if isinstance(row, Change) else [row])]


def changed(scope: Scope, change: Change) -> list[Named]:
    tables: dict[str, type[Named]] = {table.__name__.lower(): table for table in get_args(Named)}
    rows = (scope.find(tables[edit.table], int(edit.row_id)) for edit in change.edits if edit.table in tables)
    return distinct(filter(None, rows))


def last_change(scope: Scope) -> Change | None:
    """The latest that still stands, if it was not long ago."""
    standing = col(Change.undone_at).is_(None), col(Change.turn).not_in(inbox.overtaking_turns(scope))
    change = scope.first(scope.select(Change, *standing).order_by(col(Change.id).desc()))
    return change if change and scope.now - change.at < _FRESH_IN_MIND else None


def recent_change(scope: Scope) -> Change | None:
    """The latest that still stands, if it was only minutes ago."""
    change = last_change(scope)
    return change if change and scope.is_recent(change.at) else None


def last_messages_change(scope: Scope) -> Change | None:
    """That change, if the user has said nothing else since."""
    change, previous = recent_change(scope), inbox.previous(scope)
    is_their_last = change and (previous is None or previous.turn == change.turn or previous.sent_at < change.at)
    return change if is_their_last else None


def touch(changes: Iterable[Change], *tables: str) -> bool:
    return any(edit.table in tables for edit in edits_of(changes))


def are_medical(changes: Iterable[Change]) -> bool:
    return touch(changes, "med", "dose", "stockentry", "effect")


def adds(change: Change, *tables: type[Named]) -> bool:
    wanted = {table.__name__.lower() for table in tables}
    return any(edit.before is None and edit.table in wanted for edit in change.edits)


def last_changed(scope: Scope) -> list[Named]:
    change = last_change(scope)
    return changed(scope, change) if change else []


def last_touched(scope: Scope) -> list[Named]:
    """What the user changed or Kade raised most recently, if that was not long ago."""
    change, raised = last_change(scope), buttons.still_open(scope)
    if raised and scope.now - raised[0][0] < _FRESH_IN_MIND and (change is None or raised[0][0] > change.at):
        return [row for at, row in raised if at == raised[0][0]]
    if announced := announcing.just_announced(scope, since=change.at if change else None):
        return [announced]
    return changed(scope, change) if change else []


def pointed_at(turn: Turn) -> list[Named]:
    return replied_to(turn) or last_touched(turn.scope)
