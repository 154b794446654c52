"""Making a test's database cheap: compiling statements and creating tables anew took half of most tests' time."""

from contextlib import closing
from functools import cache

from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.util import LRUCache

from kade.models import database
from kade.models.database import Database
from kade.models.migrate import migrate


def share_compiled_statements():
    """Every engine uses one cache. A statement is kept under its dialect, so those of one kind must be equal."""
    create_engine, statements = database.create_engine, LRUCache(5000)

    def sharing(*arguments, **options):
        engine = create_engine(*arguments, **options)
        engine._compiled_cache = statements
        return engine

    database.create_engine = sharing
    DefaultDialect.__eq__ = lambda one, other: type(one) is type(other)
    DefaultDialect.__hash__ = lambda one: hash(type(one))


def copy_sqlite(source, target):
    with closing(source.engine.raw_connection()) as old, closing(target.engine.raw_connection()) as new:
        old.driver_connection.backup(new.driver_connection)
    return target


@cache
def _first():
    first = Database.in_memory()
    migrate(first)
    return first


def with_tables(url=None):
    """A SQLite database with Kade's tables and no rows, in memory unless it is given a URL."""
    return copy_sqlite(_first(), Database(url) if url else Database.in_memory())
