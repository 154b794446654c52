"""Every change the user makes goes through a Draft, which gives it a receipt and makes it undoable."""

from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter
from sqlalchemy import bindparam, update
from sqlmodel import SQLModel, col, select

from kade.domain.core.scope import Scope
from kade.models.choices import DeliveryStatus
from kade.models.columns import Row
from kade.models.journal import Change, Edit
from kade.models.messages import Delivery, Subject
from kade.models.users import User

# A recurring reminder gathers thousands of messages; the older ones were settled long ago.
_ABOUT = select(Subject.message_id).where(Subject.kind == bindparam("kind"), Subject.row_id == bindparam("row"))
_LATEST = _ABOUT.order_by(col(Subject.id).desc()).limit(12)
_COPIES = select(Delivery.id).where(col(Delivery.message_id).in_(_LATEST))


@cache
def adapter(table: type[SQLModel], column: str) -> TypeAdapter[Any]:
    annotation: Any = table.model_fields[column].annotation
    return TypeAdapter(annotation)


def image(row: SQLModel, columns: Any) -> dict[str, Any]:
    return {name: adapter(type(row), name).dump_python(getattr(row, name), mode="json") for name in columns}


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
        self._note(row, image(row, type(row).model_fields), None)
        self._scope.session.delete(row)
        return self

    def record(self, receipt: str) -> Change | None:
        """None, and no receipt, when everything was already as asked."""
        if not self._edits:
            return None
        for edit in self._edits:
            if edit.before is not None:
                refresh_copies(self._scope, edit.table, edit.row_id)
        return note(self._scope, receipt, edits=tuple(self._edits))

    def _note(self, row: Row | User, before: dict[str, Any] | None, after: dict[str, Any] | None) -> Self:
        self._edits.append(Edit(table=type(row).__name__.lower(), row_id=row.id, before=before, after=after))
        return self


def note(scope: Scope, receipt: str, **columns: Any) -> Change:
    """Called directly, this records a change that cannot be undone."""
    return scope.add(Change(user_id=scope.user.id, turn=scope.turn, at=scope.now, receipt=receipt, **columns))


def of_turn(scope: Scope, turn: str | None = None) -> list[Change]:
    changes = scope.all(scope.select(Change, Change.turn == (turn or scope.turn)))
    return sorted(changes, key=lambda change: change.id)


def refresh_copies(scope: Scope, kind: str, row_id: int | str) -> None:
    """Have every channel's copy of a message about this row show how it now stands."""
    if isinstance(row_id, str):
        return
    if ids := scope.session.exec(_COPIES, params={"kind": kind, "row": row_id}).all():
        copies = update(Delivery).where(col(Delivery.id).in_(ids))
        scope.session.exec(copies.values(revision=Delivery.revision + 1))
        idle = col(Delivery.status) == DeliveryStatus.SENT, col(Delivery.next_at).is_(None)
        scope.session.exec(copies.where(*idle).values(next_at=scope.now))
