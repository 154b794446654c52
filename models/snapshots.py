"""A whole database as one SQLite file, whichever database it came from or goes to."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa
from sqlmodel import SQLModel
from sqlmodel.sql.sqltypes import UTCDateTime

from kade.models.database import Database
from kade.models.migrate import VERSION, NewerFormat, StorageError, file_of, migrate, revision_of, revisions
from kade.models.notes import SEARCH_INDEX

PARTIAL = ".partial-"
_BATCH = 2000
_LOCK_USERS = "LOCK TABLE users IN EXCLUSIVE MODE"


@contextmanager
def frozen(database: Database) -> Iterator[sa.Connection]:
    """Every query on this connection sees the same moment, while others go on writing."""
    with database.engine.connect() as connection:
        yield connection if database.is_sqlite else connection.execution_options(isolation_level="REPEATABLE READ")


def save(database: Database, target: Path) -> None:
    """`target` appears whole and checked, or not at all."""
    with TemporaryDirectory(prefix=PARTIAL, dir=target.parent) as folder:
        draft = Path(folder, "kade.db")
        draft.touch(0o600)
        if source := file_of(database):
            _copy_pages(source, draft)
        else:
            _save_rows(database, draft)
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")  # One file, with no journal beside it.
        if not is_sound(draft):
            raise StorageError("The database is damaged, so no backup was made. Use `kade restore`.")
        draft.replace(target)


def is_sound(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(file, timeout=10)) as connection:
            intact = connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            return intact and not connection.execute("PRAGMA foreign_key_check").fetchone()
    except sqlite3.OperationalError:
        raise  # Busy or unreadable is not the same as damaged.
    except sqlite3.DatabaseError:
        return False


@contextmanager
def opened(file: Path, scratch: Path) -> Iterator[Database]:
    """A checked copy of a backup, in this version's format. The backup itself is only read."""
    with TemporaryDirectory(prefix=PARTIAL, dir=scratch) as folder:
        copy = Path(folder, "kade.db")
        copy.touch(0o600)
        # The rows of a database that was not closed are still in its journal.
        for suffix in ("", "-wal") if Path(f"{file}-wal").exists() else ("",):
            shutil.copyfile(f"{file}{suffix}", f"{copy}{suffix}")
        if not is_sound(copy):
            raise StorageError(f"{file} is damaged, or is not a Kade backup. Nothing was changed.")
        with closing(_at(copy)) as database:
            with database.engine.connect() as connection:
                revision = revision_of(connection)
            if revision is None:
                raise StorageError(f"{file} is not a Kade backup. Nothing was changed.")
            if revision not in revisions():
                raise NewerFormat(str(file))
            try:
                migrate(database)
            except (sa.exc.DatabaseError, sa.exc.NoSuchTableError, KeyError):
                raise StorageError(f"{file} is not a whole backup. Nothing was changed.") from None
            _require_every_table(database, file)
            yield database


def _require_every_table(database: Database, file: Path) -> None:
    inspector = sa.inspect(database.engine)
    for name, table in SQLModel.metadata.tables.items():
        found = {column["name"] for column in inspector.get_columns(name)} if inspector.has_table(name) else set()
        if missing := sorted(set(table.c.keys()) - found):
            what = f"column {name}.{missing[0]}" if found else f"table {name}"
            raise StorageError(f"{file} is not a whole backup: it has no {what}. Nothing was changed.")


def load(backup: Database, database: Database, prepare: Callable[[sa.Connection], None]) -> None:
    """Replace everything in one transaction, so that a running Kade sees the old rows or the new.

    `prepare` may read the old rows and change the backup. Ids never go back, or a button in a recent message would
    come to mean another row.
    """
    with database.write() as session:
        live = session.connection()
        # Every write starts by locking its user, so this waits for those under way and holds back the rest.
        live.exec_driver_sql("PRAGMA defer_foreign_keys=ON" if database.is_sqlite else _LOCK_USERS)
        with backup.engine.begin() as staged:
            raise_counters(staged, id_counters(live))
        prepare(live)
        for table in reversed(SQLModel.metadata.sorted_tables):
            live.execute(table.delete())
        with backup.engine.connect() as staged:
            _copy_rows(staged, live, revisions()[-1])


def _at(file: Path) -> Database:
    return Database(sa.URL.create("sqlite", database=str(file)).render_as_string())


def _copy_pages(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source, timeout=10)) as old, closing(sqlite3.connect(target, timeout=10)) as new:
        old.backup(new)


def _save_rows(database: Database, file: Path) -> None:
    with frozen(database) as live, closing(_at(file)) as copy:
        revision = revision_of(live)
        if revision not in revisions():
            raise NewerFormat("The database")
        migrate(copy, to=revision)
        with copy.engine.begin() as connection:
            _copy_rows(live, connection, revision)


@cache
def tables_in_format(revision: str) -> list[sa.Table]:
    """Parents first, as plain values on either kind of database. Each database fills its own search index."""

    def portable(_: object, __: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], sa.DateTime):
            column["type"] = UTCDateTime()
        elif isinstance(column["type"], sa.JSON):
            column["type"] = sa.JSON(none_as_null=True)

    metadata = sa.MetaData()
    sa.event.listen(metadata, "column_reflect", portable)
    with closing(Database.in_memory()) as empty:
        migrate(empty, to=revision)
        metadata.reflect(empty.engine, only=lambda name, _: name != VERSION.name and not name.startswith(SEARCH_INDEX))
    return metadata.sorted_tables


def _copy_rows(source: sa.Connection, target: sa.Connection, revision: str) -> None:
    for table in tables_in_format(revision):
        for rows in source.execute(sa.select(table).execution_options(yield_per=_BATCH)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
    raise_counters(target, id_counters(source))


def id_counters(connection: sa.Connection) -> dict[str, int]:
    """The highest id that each table has ever given out."""
    if connection.dialect.name == "sqlite":
        query = "SELECT name, seq FROM sqlite_sequence"
    else:
        query = """SELECT regexp_replace(sequencename, '_id_seq$', ''), coalesce(last_value, 0)
                   FROM pg_sequences WHERE schemaname = current_schema()"""
    return dict(connection.execute(sa.text(query)).all())


def raise_counters(connection: sa.Connection, counters: dict[str, int]) -> None:
    current = id_counters(connection)
    for name, highest in counters.items():
        if highest <= current.get(name, 0):
            continue
        values = {"name": name, "highest": highest}
        if connection.dialect.name == "sqlite":
            connection.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
            connection.execute(sa.text("INSERT INTO sqlite_sequence VALUES (:name, :highest)"), values)
        elif name in current:
            connection.execute(sa.text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :highest)"), values)
