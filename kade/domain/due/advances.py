"""Recording how rows stood before due work moved them on."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from typing import Any, get_args

from sqlmodel import Session, SQLModel, col, delete, func, insert, select

from kade.domain.core import journal, tables
from kade.domain.core.scope import USER, Scope
from kade.models.advances import Advance
from kade.models.journal import Change, Edit
from kade.models.users import User

_KEPT = timedelta(days=14)
_LAST_CHANGE = select(func.coalesce(func.max(Change.id), 0)).where(Change.user_id == USER).scalar_subquery()
_RECORD = insert(Advance).values(user_id=USER, last_change_id=_LAST_CHANGE).inline()


@contextmanager
def recorded(scope: Scope, rows: list[Any]) -> Iterator[None]:
    before = [(row, {name: getattr(row, name) for name in type(row).model_fields}) for row in rows]
    yield
    if edits := tuple(edit for row, was in before if (edit := _edit(row, was))):
        scope.execute(_RECORD, at=scope.now, edits=edits)


def forget_old(session: Session, now: datetime) -> None:
    session.exec(delete(Advance).where(col(Advance.at) < now - _KEPT))


def _edit(row: Any, was: dict[str, Any]) -> Edit | None:
    """Return how the row stood, if it changed. All its times are kept, because sending the message sets more."""
    table: Any = type(row)
    changed = {name for name, value in was.items() if getattr(row, name) != value}
    if not changed:
        return None
    kept = changed if table is User else changed | _time_columns(table)
    before = {name: journal.adapter(table, name).dump_python(was[name], mode="json") for name in sorted(kept)}
    return Edit(table=tables.name_of(row), row_id=row.id, before=before, after=None)


@cache
def _time_columns(table: type[SQLModel]) -> frozenset[str]:
    """The times that may be empty. The others, such as when a row was made, are not set by sending."""
    return frozenset(name for name, field in table.model_fields.items() if datetime in get_args(field.annotation))
