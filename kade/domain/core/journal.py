"""Every change the user makes goes through a Draft, which gives it a receipt and makes it undoable."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter
from sqlalchemy import bindparam, update
from sqlmodel import SQLModel, col, select

from kade.domain.core import tables
from kade.domain.core.scope import USER, Scope
from kade.models.choices import DeliveryStatus, Kind
from kade.models.columns import Row
from kade.models.journal import Change, Edit
from kade.models.messages import Delivery, Subject
from kade.models.users import User

# A recurring reminder gathers thousands of messages; the older ones were settled long ago.
_ABOUT = select(Subject.message_id).where(Subject.kind == bindparam("kind"), Subject.row_id == bindparam("row"))
_LATEST = _ABOUT.order_by(col(Subject.id).desc()).limit(12)
_COPIES = select(Delivery.id).where(col(Delivery.message_id).in_(_LATEST))
_OF_TURN = select(Change).where(Change.user_id == USER, Change.turn == bindparam("turn"))
_ONE_BY_ONE = 20
_MOST_REDRAWN = 200


@cache
def adapter(table: type[SQLModel], column: str) -> TypeAdapter[Any]:
    annotation: Any = table.model_fields[column].annotation
    return TypeAdapter(annotation)


def image(row: SQLModel, columns: Any) -> dict[str, Any]:
    return {name: adapter(type(row), name).dump_python(getattr(row, name), mode="json") for name in columns}


def values(table_name: str, stored: dict[str, Any]) -> dict[str, Any]:
    """Turn the JSON from `image` back into values. Columns that the table has lost since are left out."""
    table = tables.by_name()[table_name]
    kept = [name for name in stored if name in table.model_fields]
    return {name: adapter(table, name).validate_python(stored[name]) for name in kept}


class Draft:
    """`Draft(scope).set(todo, status=DONE).record("Done: ...")`"""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._edits: list[Edit] = []

    def add(self, row: Row) -> Self:
        return self._note(self._scope.add(row), None, {})

    def set(self, row: Row | User, **values: Any) -> Self:
        changed = [name for name, value in values.items() if getattr(row, name) != value]
        before = image(row, changed)
        for name in changed:
            setattr(row, name, values[name])
        return self._note(row, before, image(row, changed)) if changed else self

    def delete(self, row: Row) -> Self:
        """Delete the row. Those that its foreign keys delete or unlink are journalled too, so they come back."""
        session = self._scope.session
        for link in tables.links_to(tables.name_of(row)):
            for child in tables.rows_where(session, link.child, link.column, [row.id]):
                if link.owned:
                    self.delete(child)
                else:
                    self.set(child, **{link.column: None})
            session.flush()
        self._note(row, image(row, type(row).model_fields), None)
        session.delete(row)
        return self

    def record(self, receipt: str) -> Change | None:
        """Journal the edits with this receipt. Return None, and record nothing, if no row changed."""
        if not self._edits:
            return None
        for table, ids in ids_by_table(edit for edit in self._edits if edit.before is not None).items():
            refresh_copies(self._scope, table, *ids)
        return note(self._scope, receipt, edits=tuple(self._edits))

    def _note(self, row: Row | User, before: dict[str, Any] | None, after: dict[str, Any] | None) -> Self:
        self._edits.append(Edit(table=tables.name_of(row), row_id=row.id, before=before, after=after))
        return self


def note(scope: Scope, receipt: str, **columns: Any) -> Change:
    """Add a change to the journal. With no `edits`, it cannot be undone."""
    return scope.add(Change(user_id=scope.user.id, turn=scope.turn, at=scope.now, receipt=receipt, **columns))


def of_turn(scope: Scope, turn: str | None = None) -> list[Change]:
    changes = scope.all(_OF_TURN, turn=turn or scope.turn)
    return sorted(changes, key=lambda change: change.id)


def edits_of(changes: Iterable[Change]) -> list[Edit]:
    return [edit for change in changes for edit in change.edits]


def ids_by_table(edits: Iterable[Edit]) -> defaultdict[str, set[int | str]]:
    ids = defaultdict(set)
    for edit in edits:
        ids[edit.table].add(edit.row_id)
    return ids


def refresh_copies(scope: Scope, kind: str, *row_ids: int | str) -> None:
    """Mark each sent message about these rows to be redrawn on its channels."""
    if kind in [*Kind]:
        redraw(scope, _copies_about(scope, kind, set(row_ids)))


def redraw(scope: Scope, delivery_ids: Collection[int]) -> None:
    for batch in tables.batches(delivery_ids):
        copies = update(Delivery).where(col(Delivery.id).in_(batch))
        scope.session.exec(copies.values(revision=Delivery.revision + 1))
        idle = col(Delivery.status) == DeliveryStatus.SENT, col(Delivery.next_at).is_(None)
        scope.session.exec(copies.where(*idle).values(next_at=scope.now))


def _copies_about(scope: Scope, kind: str, row_ids: set[int | str]) -> set[int]:
    if len(row_ids) <= _ONE_BY_ONE:
        return {copy for row in row_ids for copy in scope.execute(_COPIES, kind=kind, row=row).scalars()}
    about = select(Subject.message_id).where(Subject.kind == kind).distinct()
    messages = {one for ids in tables.batches(row_ids) for one in scope.all(about.where(col(Subject.row_id).in_(ids)))}
    return set(scope.all(select(Delivery.id).where(col(Delivery.message_id).in_(sorted(messages)[-_MOST_REDRAWN:]))))
