"""Applying a message that the user has edited."""

from kade.actions.asking import headlines
from kade.actions.base import Action
from kade.actions.turn import Turn
from kade.domain.changes import undo
from kade.domain.core import describe, journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.outbox import edits
from kade.models.choices import InboundKind
from kade.models.messages import Inbound

_QUOTED = 300
_MOST_NAMED = 5


class ApplyEdit(Action):
    """Undo what a message did, and read its new words instead."""

    inbound_id: int

    def run(self, turn: Turn) -> None:
        scope = turn.scope
        edit = scope.get(Inbound, self.inbound_id)
        if edit.kind is not InboundKind.EDIT:
            raise Refusal(Reason.INVALID, "That message is not an edit.", "inbound_id")
        replaced = edits.changes_in_force(scope, edit)
        self.confirm(turn, "edit", _offer(edit.text, [change.receipt for change in replaced]))
        for change in reversed(replaced):
            undo.one(scope, change)
        edits.read_again(scope, edit)
        # Like the receipt of an undo, this one is not itself a change to take back.
        journal.note(scope, "✏️ Reading your edited message.", undone_at=scope.now)


def _offer(text: str, receipts: list[str]) -> str:
    undone = headlines("I'd undo: {}", receipts, _MOST_NAMED)
    return "\n".join([f"You edited that to “{describe.shortened(text, _QUOTED)}”.", *undone, "Apply the edit?"])
