"""Notes, their full-text index, and summaries of older conversation."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, Index, event
from sqlmodel import SQLModel

from kade.models.columns import Row, stored, table_args
from kade.models.recurrence import Value

SEARCH_INDEX = "note_search"
"""The index's name, and on SQLite the prefix of the tables behind it. None of them is in the metadata."""


class Note(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id", "id"))

    text: str
    details: dict[str, Any] = stored(dict[str, Any], {})
    """The API's `metadata`, a name that SQLAlchemy keeps for itself."""
    words: str = ""
    """What is indexed: the text and details without case, accents or punctuation, so both databases agree."""
    created_at: datetime


class Excerpt(Value):
    inbound_id: int
    text: str


class Summary(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id", "through_id"))

    first_day: date
    last_day: date
    through_id: int
    """The last inbound message that it covers."""
    messages: int
    excerpts: tuple[Excerpt, ...] = stored(tuple[Excerpt, ...], ())

    @property
    def text(self) -> str:
        days = " to ".join(dict.fromkeys([str(self.first_day), str(self.last_day)]))
        said = "".join(f" “{excerpt.text}”" for excerpt in self.excerpts)
        return f"{days}, {self.messages} message{'s' * (self.messages != 1)}.{said}"


# The owner is indexed as a word, so a search never walks other users' notes. The 0 keeps the stemmer off it.
_INDEX = "INSERT INTO note_search(rowid, owner, words) VALUES (new.id, hex(new.user_id) || '0', new.words);"
_UNINDEX = (
    "INSERT INTO note_search(note_search, rowid, owner, words) "
    "VALUES ('delete', old.id, hex(old.user_id) || '0', old.words);"
)
_DDL = {
    "sqlite": (
        "CREATE VIRTUAL TABLE IF NOT EXISTS note_search USING fts5(owner, words, content='', tokenize='porter ascii')",
        f"CREATE TRIGGER IF NOT EXISTS note_search_insert AFTER INSERT ON note BEGIN {_INDEX} END",
        f"CREATE TRIGGER IF NOT EXISTS note_search_delete AFTER DELETE ON note BEGIN {_UNINDEX} END",
        f"CREATE TRIGGER IF NOT EXISTS note_search_update AFTER UPDATE ON note BEGIN {_UNINDEX} {_INDEX} END",
    ),
    "postgresql": ("CREATE INDEX IF NOT EXISTS note_search ON note USING gin (to_tsvector('english', words))",),
}


def create_search_index(connection: Connection) -> None:
    """Call it once the note table exists, and again after a migration that rebuilds that table."""
    for statement in _DDL[connection.dialect.name]:
        connection.exec_driver_sql(statement)


event.listen(SQLModel.metadata.tables["note"], "after_create", lambda _, bind, **__: create_search_index(bind))
