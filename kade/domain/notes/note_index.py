"""Full-text search of notes. Each query stops at its newest few hits, so the number of notes hardly matters."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing

from sqlalchemy import event, text
from sqlalchemy.orm import Session, SessionTransaction

from kade.domain.core import names
from kade.domain.core.scope import Scope

_MAX_TERMS = 12
_HITS_PER_TERM = 50
_LONGEST_WORD = 64
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
"""Thai, Japanese and Chinese put no spaces between words, so each character counts as one."""
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s_{_UNSPACED}]+")
_COMMON = frozenset(
    re.findall(
        r"\w+",
        """a about am an and any are as at be been but by d did do does for from had has have he her him his how i if in
        into is it its ll m me my of on or our re s she so t that the their them there they this to us ve was we were
        what when where which who why with you your""",
    )
)
_SQLITE = text(
    "SELECT note.id FROM note_search CROSS JOIN note ON note.id = note_search.rowid "
    "WHERE note_search MATCH :query AND note.user_id = :user ORDER BY note_search.rowid DESC LIMIT :limit"
)
_POSTGRESQL = text(
    "SELECT id FROM note WHERE user_id = :user AND to_tsvector('english', words) @@ plainto_tsquery('english', :query) "
    "ORDER BY id DESC LIMIT :limit"
)


def words(content: str) -> list[str]:
    return [word[:_LONGEST_WORD] for word in _WORD.findall(" ".join(names.words(content)))]


def telling_words(content: str) -> list[str]:
    return [word for word in words(content) if word not in _COMMON]


def terms(query: str) -> list[str]:
    return [*dict.fromkeys(telling_words(query) or words(query))][:_MAX_TERMS]


def _on_sqlite(scope: Scope) -> bool:
    return scope.session.get_bind().dialect.name == "sqlite"


def with_all(scope: Scope, wanted: Sequence[str], limit: int) -> list[int]:
    """The ids of the newest notes that hold every term, in any of its forms."""
    if not wanted:
        return []
    statement, query = _POSTGRESQL, " ".join(wanted)
    if _on_sqlite(scope):
        quoted = " ".join('"' + term.replace('"', '""') + '"' for term in wanted)
        statement, query = _SQLITE, f'owner: "{scope.user.id.encode().hex()}0" AND words: ({quoted})'
    return list(scope.session.scalars(statement, {"query": query, "user": scope.user.id, "limit": limit}))


def with_most(scope: Scope, wanted: Sequence[str], limit: int) -> list[int]:
    """Return the notes that hold the most and the rarest of the terms, then the newest."""
    hits = {term: ids for term in wanted if (ids := with_all(scope, [term], _HITS_PER_TERM))}
    held: dict[int, set[str]] = defaultdict(set)
    for term, ids in hits.items():
        for note_id in ids:
            held[note_id].add(term)
    # A common word's newest hits can miss an old note that lacks only one of the terms.
    for absent in [None, *hits]:
        if len(others := [term for term in hits if term != absent]) > 1:
            for note_id in with_all(scope, others, limit):
                held[note_id].update(others)

    def rank(note_id: int) -> tuple[float, int]:
        return math.fsum(1 / math.log(2 + len(hits[term])) for term in held[note_id]), note_id

    return sorted(held, key=rank, reverse=True)[:limit]


def purge(scope: Scope) -> None:
    """Remove deleted notes' words from SQLite's files. Until its index is merged, FTS5 only marks them."""
    if _on_sqlite(scope):
        scope.session.flush()
        scope.session.connection().exec_driver_sql("INSERT INTO note_search(note_search) VALUES ('optimize')")
        event.listen(scope.session, "after_transaction_end", _empty_the_log)


def _empty_the_log(session: Session, ended: SessionTransaction) -> None:
    """Truncate SQLite's write-ahead log, which would otherwise keep the old pages."""
    if ended.parent is None:
        with closing(session.get_bind().engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
