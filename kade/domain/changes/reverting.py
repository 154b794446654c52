"""Putting rows back as the journal says they were."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlmodel import SQLModel

from kade.domain.changes import after_undo, conflicts
from kade.domain.core import journal, tables
from kade.domain.core.scope import Scope
from kade.models.journal import Change, Edit
from kade.models.reminders import PROMPT_STATE, Recurring

_MOVE_WITH_TIME = {"phase", "follow_ups"}


class MovedOn(Exception):
    """Kade itself has since changed or removed the row, as when a snooze has ended."""

    def __init__(self, change: Change) -> None:
        super().__init__()
        self.change = change


@dataclass(frozen=True)
class Reverted:
    change: Change
    edit: Edit
    row: SQLModel | None
    """None if the change had made it, and it is now gone."""


def revert(scope: Scope, edits: Sequence[tuple[Change, Edit]]) -> list[Reverted]:
    """Revert `edits`, newest first. Rows are read and written in batches, since a turn can hold thousands."""
    rows, done = _load(scope, [edit for _, edit in edits]), []
    for _, run in groupby(edits, lambda pair: (pair[1].table, pair[1].before is None, pair[1].after is None)):
        for change, edit in run:
            key = edit.table, edit.row_id
            rows[key] = _revert(scope, change, edit, rows.get(key))
            done.append((change, edit))
        scope.session.flush()  # So that a child goes before its parent, and comes back after it.
    return [Reverted(change, edit, rows[edit.table, edit.row_id]) for change, edit in done]


def _load(scope: Scope, edits: Sequence[Edit]) -> dict[conflicts.Thing, Any]:
    wanted = journal.ids_by_table(edits)
    known = [name for name in wanted if name in tables.by_name()]
    return {(name, row.id): row for name in known for row in tables.rows_where(scope.session, name, "id", wanted[name])}


def _revert(scope: Scope, change: Change, edit: Edit, row: SQLModel | None) -> SQLModel | None:
    if edit.table not in tables.by_name():
        raise MovedOn(change)
    if edit.before is None:
        return None if row is None else _remove(scope, row)
    before = _linked(scope, change, edit.table, journal.values(edit.table, edit.before))
    if edit.after is None:
        scope.session.add(row := tables.by_name()[edit.table](**before))
        return row
    if row is None or _has_moved_on(row, journal.values(edit.table, edit.after)):
        raise MovedOn(change)
    if old := before.get("preferences"):
        changed = conflicts.changed_preferences(edit)
        before["preferences"] = scope.preferences.but(**{name: value for name, value in old if name in changed})
    has_gone_out = isinstance(row, Recurring) and row.prompted_since(change.at)  # No undo takes a prompt back.
    for name in before.keys() - (PROMPT_STATE if has_gone_out else set()):
        setattr(row, name, before[name])
    return row


def _remove(scope: Scope, row: SQLModel) -> SQLModel | None:
    if after_undo.retire(row):
        return row
    scope.session.delete(row)
    return None


def _linked(scope: Scope, change: Change, table: str, values: dict[str, Any]) -> dict[str, Any]:
    """The values without any link to a row that has gone since. A row cannot come back without its owner."""
    for link in tables.links_from(table):
        parent_id = values.get(link.column)
        if parent_id is not None and scope.session.get(tables.by_name()[link.parent], parent_id) is None:
            if link.owned:
                raise MovedOn(change)
            values[link.column] = None
    return values


def _has_moved_on(row: SQLModel, after: dict[str, Any]) -> bool:
    """Whether Kade has changed the row since. Times that move by themselves do not count, but a snooze's end does."""
    for name, value in after.items():
        now = getattr(row, name)
        is_a_time = isinstance(now or value, datetime) and name != "snoozed_until"
        if now != value and not (is_a_time or name in _MOVE_WITH_TIME or name == "preferences"):
            return True
    return False
