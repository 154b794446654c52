"""Notes."""

from typing import Any

from kade.actions.arguments import Hidden
from kade.actions.base import Action
from kade.actions.turn import Turn
from kade.domain.core import describe
from kade.domain.notes import notes
from kade.models.notes import Note

_FORGET_IT = "Forget “{note}” for good? It can't be undone."


class AddNote(Action):
    """Store a fact to recall later, or correct a note."""

    tool = "save_note"

    text: str
    metadata: Hidden[Any] = None

    def run(self, turn: Turn) -> Note:
        source = {"channel": turn.message.channel, "by": turn.message.kind} if turn.message else None
        return notes.add(turn.scope, self.text, self.metadata if isinstance(self.metadata, dict) else source)


class EditNote(Action):
    tool = "save_note"

    id: int
    text: str

    def run(self, turn: Turn) -> Note:
        note = turn.scope.get(Note, self.id)
        notes.correct(turn.scope, note, self.text)
        return note


class ForgetNote(Action):
    """Erase a note for good. Kade asks the user first."""

    tool = "forget_note"

    id: int

    def removes(self) -> bool:
        return True

    def run(self, turn: Turn) -> None:
        note = turn.scope.get(Note, self.id)
        self.confirm(turn, "forget", _FORGET_IT.format(note=describe.shortened(note.text, 200)))
        notes.forget(turn.scope, note)
