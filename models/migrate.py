"""Bringing a database to this version's format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock
from sqlmodel import SQLModel

from kade.models.database import Database

SCRIPTS = Path(__file__).with_name("migrations")
# Not Alembic's usual name, which Prefect uses: the two may be given one PostgreSQL database.
VERSION = sa.Table("kade_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))
_ADVISORY_LOCK = int.from_bytes(b"kade")


class StorageError(Exception):
    """A database or backup that cannot be used. The text is for the user, and holds none of their data."""


class NewerFormat(StorageError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} was written by a newer Kade, so this one left it untouched. Upgrade Kade.")


def revisions() -> list[str]:
    """Oldest first. They are read from the file names, so that an ordinary start need not import Alembic."""
    return sorted(file.name.partition("_")[0] for file in (SCRIPTS / "versions").glob("[0-9]*.py"))


def revision_of(connection: sa.Connection) -> str | None:
    return connection.scalar(sa.select(VERSION)) if sa.inspect(connection).has_table(VERSION.name) else None


def file_of(database: Database) -> Path | None:
    name = database.engine.url.database
    return Path(name) if database.is_sqlite and name and name != ":memory:" else None


def migrate(database: Database, before_change: Callable[[], object] = lambda: None, to: str | None = None) -> None:
    """All or nothing, and safe in several processes at once. `before_change` is called if data is to be converted."""
    known = revisions()
    target = to or known[-1]
    with _alone(database) as connection:
        with connection.begin():
            found = revision_of(connection)
            if found is None and target == known[-1]:
                SQLModel.metadata.create_all(connection)
                VERSION.create(connection, checkfirst=True)
                connection.execute(VERSION.insert().values(version_num=target))
                return
        if found == target:
            return
        if found:
            if found not in known:
                raise NewerFormat("The database")
            before_change()
        upgrade(connection, target)


def upgrade(connection: sa.Connection, target: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    with _without_cascades(connection), connection.execution_options(begin="BEGIN IMMEDIATE").begin():
        command.upgrade(config, target)


@contextmanager
def _alone(database: Database) -> Iterator[sa.Connection]:
    if file := file_of(database):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{file}.lock"):
            # SQLite gives its journal files the same permissions.
            if not file.exists():
                file.touch(0o600)
            with database.engine.connect() as connection:
                yield connection
    elif database.is_sqlite:
        with database.engine.connect() as connection:
            yield connection
    else:
        with database.engine.begin() as lock, database.engine.connect() as connection:
            lock.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            yield connection


@contextmanager
def _without_cascades(connection: sa.Connection) -> Iterator[None]:
    """SQLite alters a table by dropping it, which would delete every row that refers to it."""
    if connection.dialect.name != "sqlite":
        yield
        return
    cursor = connection.connection.cursor()
    cursor.execute("PRAGMA foreign_keys=OFF")
    try:
        yield
    finally:
        cursor.execute("PRAGMA foreign_keys=ON")
