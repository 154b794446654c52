"""Connections and transactions, on SQLite or PostgreSQL."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Lock
from typing import Any, Self

from sqlalchemy import Connection, event, make_url
from sqlalchemy.pool import StaticPool
from sqlmodel import Session, SQLModel, create_engine

_PRAGMAS = ("busy_timeout=10000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_STATEMENTS_KEPT = 2000
"""Kade has more distinct statements than the 500 that SQLAlchemy keeps compiled by default."""


class Database:
    def __init__(self, url: str, **engine_options: Any) -> None:
        address = make_url(url)
        if address.drivername in ("postgres", "postgresql"):
            address = address.set(drivername="postgresql+psycopg")
        self.is_sqlite = address.get_backend_name() == "sqlite"
        options = engine_options or {"pool_size": 8, "max_overflow": 40, "pool_pre_ping": not self.is_sqlite}
        # Without hide_parameters an error's text would carry the user's words into the logs.
        self.engine = create_engine(address, hide_parameters=True, query_cache_size=_STATEMENTS_KEPT, **options)
        self._writer = self.engine.execution_options(begin="BEGIN IMMEDIATE")
        # SQLite makes a waiting writer sleep and poll; this process's own writers queue on a lock instead.
        self._turnstile: AbstractContextManager[object] = Lock() if self.is_sqlite else nullcontext()
        self.on_commit: list[Callable[[], None]] = []
        """Called after each write in this process, so that the host need not poll for its own changes."""
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)

    @classmethod
    def in_memory(cls) -> Self:
        """Return a database with no tables, for one thread at a time."""
        return cls("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False})

    @classmethod
    def throwaway(cls) -> Self:
        """Return a database in memory, with Kade's tables and no rows."""
        database = cls.in_memory()
        SQLModel.metadata.create_all(database.engine)
        return database

    def read(self) -> Session:
        return Session(self.engine, expire_on_commit=False, autoflush=False)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. Never nest it, or hold it across a network call."""
        with self._turnstile, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session
        for listener in self.on_commit:
            listener()

    def close(self) -> None:
        self.engine.dispose()


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))
