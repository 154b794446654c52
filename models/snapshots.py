"""A whole database as one SQLite file, whichever database it came from or goes to."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa
from sqlmodel import SQLModel, col
from sqlmodel.sql.sqltypes import UTCDateTime

from kade.models.database import Database
from kade.models.migrate import VERSION, NewerFormat, StorageError, file_of, migrate, revision_of, revisions
from kade.models.users import Address, User

PARTIAL = ".partial-"
_BATCH = 2000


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
            migrate(database)
            yield database


def load(backup: Database, database: Database) -> None:
    """Replace everything in one transaction, so that a running Kade sees the old rows or the new.

    Ids never go back, or a button in a recent message would come to mean another row.
    """
    source, target = file_of(backup), file_of(database)
    with database.engine.connect() as live, backup.engine.begin() as staged:
        _raise_counters(staged, _counters(live))
        _keep_access(live, staged)
    if source and target:
        _copy_pages(source, target)
        return
    with backup.engine.connect() as staged, database.engine.begin() as live:
        # Every write starts by locking its user, so this waits for those under way and holds back the rest.
        live.exec_driver_sql("LOCK TABLE users IN EXCLUSIVE MODE")
        for table in reversed(SQLModel.metadata.sorted_tables):
            live.execute(table.delete())
        _copy_rows(staged, live)


def _keep_access(live: sa.Connection, staged: sa.Connection) -> None:
    """Or a rotated token would work again, doses would go to an old address, and answered DMs be read anew."""
    restored = set(staged.scalars(sa.select(col(User.id))))
    for user_id, token in live.execute(sa.select(col(User.id), col(User.token))):
        staged.execute(sa.update(User).where(col(User.id) == user_id).values(token=token))
    for row in live.execute(sa.select(Address)).mappings():
        if row["user_id"] in restored:
            same = (col(Address.user_id) == row["user_id"]) & (col(Address.channel) == row["channel"])
            values = {name: value for name, value in row.items() if name != "id"}
            if not staged.execute(sa.update(Address).where(same).values(values)).rowcount:
                staged.execute(sa.insert(Address).values(values))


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
            _copy_rows(live, connection)


def _tables(connection: sa.Connection, names: set[str]) -> sa.MetaData:
    """Read from the database, since before a migration they are not the ones that the code describes."""

    def portable(_: object, __: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], sa.DateTime):
            column["type"] = UTCDateTime()
        elif isinstance(column["type"], sa.JSON):
            column["type"] = sa.JSON(none_as_null=True)

    metadata = sa.MetaData()
    sa.event.listen(metadata, "column_reflect", portable)
    metadata.reflect(connection, only=sorted(names))
    return metadata


def _copy_rows(source: sa.Connection, target: sa.Connection) -> None:
    """What only one of the two databases has is a search index, which it fills by itself."""
    names = {*sa.inspect(source).get_table_names()} & {*sa.inspect(target).get_table_names()} - {VERSION.name}
    originals = _tables(source, names).tables
    for table in _tables(target, names).sorted_tables:
        query = sa.select(*(column for column in originals[table.name].c if column.name in table.c))
        for rows in source.execute(query.execution_options(yield_per=_BATCH)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
    _raise_counters(target, _counters(source))


def _counters(connection: sa.Connection) -> dict[str, int]:
    """The highest id that each table has ever given out."""
    if connection.dialect.name == "sqlite":
        query = "SELECT name, seq FROM sqlite_sequence"
    else:
        query = """SELECT regexp_replace(sequencename, '_id_seq$', ''), coalesce(last_value, 0)
                   FROM pg_sequences WHERE schemaname = current_schema()"""
    return dict(connection.execute(sa.text(query)).all())


def _raise_counters(connection: sa.Connection, counters: dict[str, int]) -> None:
    current = _counters(connection)
    for name, highest in counters.items():
        if highest <= current.get(name, 0):
            continue
        values = {"name": name, "highest": highest}
        if connection.dialect.name == "sqlite":
            connection.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
            connection.execute(sa.text("INSERT INTO sqlite_sequence VALUES (:name, :highest)"), values)
        elif name in current:
            connection.execute(sa.text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :highest)"), values)
