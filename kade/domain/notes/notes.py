"""Taking, finding, correcting and forgetting notes."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from sqlmodel import col, func, select

from kade.domain.core import describe, journal
from kade.domain.core.errors import Reason, Refusal, checked, storable
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.notes import forgetting, note_index
from kade.meaning.encoder import ENCODER
from kade.meaning.nearest import CLOSE, RELATED, nearest
from kade.models.notes import Note

MAX_TEXT = 20_000
MAX_METADATA = 4_000
MOST_BY_MEANING = 3_000
_MEANT_BY = 400
_MAX_DEPTH = 8
_MAX_FOUND = 500
_QUOTED = 200
_PROVENANCE = ("channel", "by", "source")
"""Metadata that says how a note arrived. Indexed, it would make every note one about "slack" or "text"."""


def unsaved(scope: Scope, text: str, metadata: Mapping[str, Any] | None = None) -> Note:
    text, details = checked(text, "note", MAX_TEXT), dict(metadata or {})
    return Note(user_id=scope.user.id, text=text, details=details, words=_words(text, details), created_at=scope.now)


def add(scope: Scope, text: str, metadata: Mapping[str, Any] | None = None) -> Note:
    note = unsaved(scope, text, metadata)
    Draft(scope).add(note).record(f"{forgetting.NOTE_MARK} Noted: {describe.shortened(note.text, _QUOTED)}")
    return note


def recent(scope: Scope, limit: int | None = 10) -> list[Note]:
    """Newest first. None lists them all."""
    return scope.all(scope.select(Note).order_by(col(Note.id).desc()).limit(limit))


def matching(scope: Scope, query: str, limit: int = 5) -> list[Note]:
    """The notes that hold every word of the query, newest first. Use this to pick one to correct or forget."""
    return _rows(scope, note_index.with_all(scope, _terms(query), _bounded(limit)))


def search(scope: Scope, query: str, limit: int = 5) -> list[Note]:
    """As `matching` or, when that finds none, the notes that come closest: in meaning, and then in words."""
    if found := matching(scope, query, limit):
        return found
    terms = _terms(query)
    by_words = note_index.with_most(scope, terms, _bounded(limit)) if len(terms) > 1 else []
    return _rows(scope, [*dict.fromkeys(_ids_by_meaning(scope, query, limit) + by_words)][: _bounded(limit)])


def by_meaning(scope: Scope, query: str, limit: int = 5, *, closely: bool = False) -> list[Note]:
    """The notes that are about the query, whatever their words: "car" finds "parked on level 3"."""
    return _rows(scope, _ids_by_meaning(scope, query, limit, CLOSE if closely else RELATED))


def _ids_by_meaning(scope: Scope, query: str, limit: int, least: float = RELATED) -> list[int]:
    known = texts(scope) if ENCODER.ready else {}
    ids = [*known]
    return [ids[at] for at in nearest(query, [*known.values()], _bounded(limit), least)]


def texts(scope: Scope) -> dict[int, str]:
    """The start of each note that is searched by meaning, by id, newest first."""
    query = select(Note.id, func.substr(Note.text, 1, _MEANT_BY)).where(Note.user_id == scope.user.id)
    return dict(scope.session.exec(query.order_by(col(Note.id).desc()).limit(MOST_BY_MEANING)).all())


def correct(scope: Scope, note: Note, text: str) -> None:
    text = checked(text, "note", MAX_TEXT)
    draft = Draft(scope).set(note, text=text, words=_words(text, note.details))
    draft.record(f"{forgetting.NOTE_MARK} Note corrected: {describe.shortened(text, _QUOTED)}")


def forget(scope: Scope, note: Note) -> None:
    """This cannot be undone: the journal's copy goes too."""
    taken = describe.moment(scope.clock, note.created_at)
    copies = forgetting.erase_traces(scope, note)
    scope.session.delete(note)
    note_index.purge(scope)
    receipt = f"🗑️ Forgotten: the note from {taken}"
    receipt += f"\n  It has left search, summaries and my chat history. {forgetting.BACKUPS}"
    journal.note(scope, receipt + forgetting.still_kept(copies))


def line(scope: Scope, note: Note, limit: int = 500) -> str:
    """A note as a list or an answer shows it."""
    return f"{describe.shortened(note.text, limit)} ({describe.moment(scope.clock, note.created_at)})"


def _terms(query: str) -> list[str]:
    return note_index.terms(storable(query[:MAX_TEXT]))


def _bounded(limit: int) -> int:
    return max(0, min(limit, _MAX_FOUND))


def _rows(scope: Scope, ids: list[int]) -> list[Note]:
    found = {note.id: note for note in scope.all(select(Note).where(col(Note.id).in_(ids)))} if ids else {}
    return [found[note_id] for note_id in ids if note_id in found]


def _words(text: str, details: dict[str, Any]) -> str:
    strings = {key: [*_strings(value, _MAX_DEPTH - 1)] for key, value in details.items()}
    values = [value for key, found in strings.items() if key not in _PROVENANCE for value in found]
    try:
        size = len(json.dumps(details, allow_nan=False, ensure_ascii=False).encode())
    except (TypeError, ValueError):
        raise Refusal(Reason.INVALID, "The metadata is not plain JSON.", "metadata") from None
    if size > MAX_METADATA:
        raise Refusal(Reason.INVALID, f"The metadata is over the limit of {MAX_METADATA:,} bytes.", "metadata")
    return " ".join(note_index.words(storable(" ".join([text, *values]))))


def _strings(value: object, depth: int) -> Iterator[str]:
    if depth < 0:
        raise Refusal(Reason.INVALID, f"The metadata is nested more than {_MAX_DEPTH} deep.", "metadata")
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner, depth - 1)
