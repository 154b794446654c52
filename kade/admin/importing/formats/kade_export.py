"""Kade's own export, of any version. It is loaded into a database of its own format, which is then migrated."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import SQLModel
from sqlmodel.sql.sqltypes import UTCDateTime

from kade.admin.export import shown_fields
from kade.admin.importing.found import Found, unreadable
from kade.domain.core import journal
from kade.models import snapshots
from kade.models.database import Database
from kade.models.migrate import migrate, revisions

MAX_ROWS = 500_000
_ABOUT_THE_FILE = ("format", "exported_at")


def read(found: Found, data: dict[str, Any]) -> None:
    found.kind = "Kade"
    if data["format"] not in revisions():
        raise unreadable(found.name, "it was written by a newer Kade. Upgrade this one first.")
    if sum(len(rows) for rows in data.values() if isinstance(rows, list)) > MAX_ROWS:
        raise unreadable(found.name, f"it has over {MAX_ROWS:,} rows, which is the limit. Use `kade backup` instead.")
    with closing(Database.in_memory()) as scratch:
        migrate(scratch, to=data["format"])
        _load(found, scratch, data)
        with _refusing(found, "it"):
            migrate(scratch)
        found.export = _checked_rows(found, scratch)


@contextmanager
def _refusing(found: Found, what: str) -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, ValueError, TypeError, LookupError, AttributeError, OverflowError):
        cause = f"{what} is damaged, or has been edited into something invalid. Run `kade export` again."
        raise unreadable(found.name, cause) from None


def _load(found: Found, scratch: Database, data: dict[str, Any]) -> None:
    tables = snapshots.tables_in_format(data["format"])
    with scratch.engine.begin() as connection:
        for table in tables:
            if rows := data.get(table.name):
                with _refusing(found, f"its table “{table.name}”"):
                    connection.execute(table.insert(), [{c.name: _stored(c, row) for c in table.c} for row in rows])
    for name in data.keys() - {table.name for table in tables} - set(_ABOUT_THE_FILE):
        found.leave_out("", f"“{name[:40]}” is not one of Kade's tables")


def _stored(column: sa.Column[Any], row: dict[str, Any]) -> Any:
    """An export leaves secrets out, so one that the table requires gets a stand-in."""
    if column.name not in row and not column.nullable:
        if isinstance(column.type, sa.LargeBinary):
            return b""
        return uuid4().hex if isinstance(column.type, sa.String) else None
    value = row.get(column.name)
    if value is None:
        return None
    if isinstance(column.type, UTCDateTime):
        return datetime.fromisoformat(value)
    return date.fromisoformat(value) if isinstance(column.type, sa.Date) else value


def _checked_rows(found: Found, scratch: Database) -> dict[type[SQLModel], list[dict[str, Any]]]:
    """Each table's rows without their secrets, parents first. SQLite takes any value, so each is validated here."""
    tables = {}
    with scratch.engine.connect() as connection:
        for table, model, fields in shown_fields():
            checks = {name: journal.adapter(model, name) for name in fields}
            query = sa.select(*(table.c[name] for name in fields)).order_by(table.c.id)
            with _refusing(found, f"its table “{table.name}”"):
                rows = connection.execute(query).mappings()
                tables[model] = [{name: checks[name].validate_python(row[name]) for name in fields} for row in rows]
    return tables
