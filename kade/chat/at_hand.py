"""What Kade has just shown or changed, which "the second one" and "the list" then mean.

It is read back from Kade's own messages, so a position is the one that the user saw, whichever view showed it.
"""

from datetime import timedelta
from typing import NamedTuple

from kade.actions.turn import Turn
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.outbox import buttons, outbox
from kade.domain.todos import named_lists, todo_lists
from kade.language.positions import EVERY, LAST
from kade.models.choices import MessageKind
from kade.models.columns import Row
from kade.models.events import Event
from kade.models.journal import Change, Edit
from kade.models.messages import Message
from kade.models.reminders import Reminder
from kade.models.todos import Project, Todo

_LOOKED_BACK = 15
_IN_MIND = timedelta(hours=1)
_IN_SIGHT = timedelta(hours=12)
_BULLET = "• "
_CUT_AT = (80, 120, 200)
"""The lengths that views shorten a title to."""


class Shown(NamedTuple):
    lines: list[str]
    is_fresh: bool


def shown(turn: Turn, positions: tuple[slice, ...], *, read_out: bool = False) -> Shown | None:
    """The latest list in Kade's messages: one that it read out, or else several things that it added at once.

    "The last one" may also be a single thing added, and "all of them" must be in Kade's very last message.
    """
    scope, fewest = turn.scope, 1 if positions == (LAST,) else 2
    for message in _messages(turn)[: 1 if EVERY in positions else None]:
        bullets = [line.removeprefix(_BULLET) for line in message.text.splitlines() if line.startswith(_BULLET)]
        if bullets or len(added := [] if read_out else _added(scope, message)) >= fewest:
            return Shown(bullets or added, _is_in_mind(turn, message))
    return None


def _is_in_mind(turn: Turn, message: Message) -> bool:
    return turn.inbound.reply_to is not None or turn.scope.now - message.at < _IN_MIND


def is_line_for(line: str, title: str) -> bool:
    """A view may shorten the title, and follow it with notes."""
    titles = {describe.shortened(title, limit) for limit in _CUT_AT}
    return any(line == one or line.startswith((f"{one} (", f"{one} — ")) for one in titles)


def project(turn: Turn) -> Project | None:
    """The list or project that Kade's last reply changed or read back."""
    scope = turn.scope
    if (reply := _last_reply(turn)) is None:
        return None
    if edits := _edits(scope, reply):
        ids = {_project_id(scope, edit) for edit in edits}
        return scope.find(Project, ids.pop()) if len(ids) == 1 else None
    heading = reply.text.partition("\n")[0].lower()
    return next((one for one in todo_lists.projects(scope) if f"the {named_lists.title(one).lower()}" in heading), None)


def _project_id(scope: Scope, edit: Edit) -> int | None:
    if edit.table == "project":
        return int(edit.row_id)
    todo = scope.find(Todo, int(edit.row_id)) if edit.table == "todo" else None
    return todo.project_id if todo else (edit.before or {}).get("project_id")


def edited(turn: Turn, table: type[Row]) -> list[int]:
    """The ids of this table's rows that Kade's last reply changed."""
    reply = _last_reply(turn)
    edits = _edits(turn.scope, reply) if reply else []
    return [int(edit.row_id) for edit in edits if edit.table == table.__name__.lower()]


def _messages(turn: Turn) -> list[Message]:
    """The one replied to, or else Kade's latest, newest first."""
    scope = turn.scope
    if replied := scope.find(Message, turn.inbound.reply_to):
        return [replied]
    return [one for one in reversed(outbox.recent(scope, _LOOKED_BACK)) if scope.now - one.at < _IN_SIGHT]


def _last_reply(turn: Turn) -> Message | None:
    reply = next((one for one in _messages(turn) if one.kind is MessageKind.REPLY), None)
    return reply if reply and _is_in_mind(turn, reply) else None


def _edits(scope: Scope, message: Message) -> list[Edit]:
    rows = (buttons.row_of(scope, subject) for subject in buttons.of_message(scope, message.id))
    return [edit for row in rows if isinstance(row, Change) and not row.undone_at for edit in row.edits]


def _added(scope: Scope, message: Message) -> list[str]:
    """The titles of what the message's receipts added. One that has gone since keeps its place, with no title."""
    tables: dict[str, type[Todo | Reminder | Event]] = {"todo": Todo, "reminder": Reminder, "event": Event}
    new = (edit for edit in _edits(scope, message) if edit.before is None and edit.table in tables)
    rows = (scope.find(tables[edit.table], int(edit.row_id)) for edit in new)
    return [describe.shortened(row.text if isinstance(row, Reminder) else row.title) if row else "" for row in rows]
