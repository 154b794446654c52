"""Adding to a note, and forgetting one that is only loosely named."""

from kade.actions.notes import EditNote, ForgetNote
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import finding
from kade.chat.handlers import Unread, handles
from kade.domain.notes import note_index
from kade.language.memory_intents import AddToNote, ForgetThat
from kade.models.notes import Note


@handles
def add_to_note(turn: Turn, intent: AddToNote) -> None:
    rows = finding.find(turn, intent, Note)
    perform(turn, *(EditNote(id=note.id, text=f"{note.text}; {intent.text}") for note in rows))


@handles
def forget_that(turn: Turn, intent: ForgetThat) -> None:
    """Forgetting shows the note and asks first, so the closest one is worth offering."""
    closest = note_index.with_most(turn.scope, note_index.terms(intent.words), 1)
    if not closest:
        raise Unread
    perform(turn, ForgetNote(id=closest[0]))
