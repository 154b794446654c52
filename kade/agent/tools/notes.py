"""Tools for notes."""

from kade.agent import lines
from kade.agent.tools.base import Result, Turn, or_none
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.notes import notes
from kade.models.notes import Note

_FOUND = 8


def save_note(scope: Scope, turn: Turn, text: str, id: int | None = None) -> Result:
    """Store a fact to recall later, or correct a note."""
    if id is None:
        return notes.add(scope, text, {"channel": turn.inbound.channel, "by": "model"})
    notes.correct(scope, note := scope.get(Note, id), text)
    return note


def search_notes(scope: Scope, words: str = "") -> Result:
    """Full-text search of all notes; with no words, the latest."""
    found = notes.search(scope, words, _FOUND) if words.strip() else notes.recent(scope, _FOUND)
    return or_none([lines.note(scope, note, 1100) for note in found])


def forget_note(scope: Scope, turn: Turn, id: int) -> None:
    """Erase a note for good. Kade asks the user first; call it again once they agree."""
    note = scope.get(Note, id)
    question = f"Forget “{describe.shortened(note.text, 200)}” for good? It can't be undone."
    if turn.confirmed(scope, f"note {id}", question):
        notes.forget(scope, note)
        turn.over = True  # The model has read the note, and would put it back in the chat history by repeating it.
