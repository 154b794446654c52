"""Sorting the vague queue."""

from typing import Literal

from kade.actions.base import Action
from kade.actions.notes import AddNote
from kade.actions.turn import Turn
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.journal import Draft
from kade.domain.todos import todos
from kade.models.choices import Clarity
from kade.models.todos import Todo


class SortVague(Action):
    """Settle a vague todo: it is a todo as it stands, or a note, or nothing."""

    id: int
    into: Literal["todo", "note", "nothing"]
    unquoted: bool = False
    """Keep its words out of the receipt."""

    def run(self, turn: Turn) -> None:
        todo = turn.scope.get(Todo, self.id)
        if todo.clarity is not Clarity.VAGUE:
            raise Refusal(Reason.CONFLICT, "That one is already sorted.")
        if self.into == "todo":
            todos.update(turn.scope, todo, clarity=Clarity.CLEAR)
            return
        if self.into == "note":
            AddNote(text=todo.title).run(turn)
        title = "" if self.unquoted else f": {describe.shortened(todo.title)}"
        Draft(turn.scope).delete(todo).record(f"🧹 Out of the vague queue{title}")
