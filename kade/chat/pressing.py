"""A press of a button."""

from contextlib import suppress

from pydantic import ValidationError

from kade.actions.answers import Press, PressOnBoard
from kade.actions.asking import Ask
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat.todos import vague_queue
from kade.domain.core.errors import Reason, Refusal
from kade.domain.outbox import buttons
from kade.models.choices import Clarity, Verb
from kade.models.messages import Subject
from kade.models.todos import Todo

_MOST_PRESSES = 200


def press(turn: Turn) -> None:
    """One button may answer several things. It is refused only if every one of them is."""
    presses, refusals = turn.inbound.text.split()[:_MOST_PRESSES] or [""], []
    for text in presses:
        try:
            _press(turn, _action(turn, text))
        except Ask as ask:
            turn.questions.append(ask)
        except Refusal as refusal:
            refusals.append(refusal)
    if len(refusals) == len(presses):
        raise refusals[0]


def _press(turn: Turn, action: Press | PressOnBoard) -> None:
    """On a vague todo, "Todo" takes the new reading of it, which only chat can make."""
    row = buttons.row_of(turn.scope, action.subject(turn.scope)) if action.verb is Verb.TODO else None
    if isinstance(row, Todo) and row.clarity is Clarity.VAGUE and row.done_at is None:
        vague_queue.as_a_thing_to_do(turn, row)
    else:
        perform(turn, action)


def _action(turn: Turn, text: str) -> Press | PressOnBoard:
    """The reverse of `buttons.action`."""
    match text.split(":", 3):
        case [verb, number] if verb in [*Verb] and number.isdecimal() and len(number) < 12:
            if turn.scope.find(Subject, int(number)):
                return Press(subject_id=int(number), verb=Verb(verb))
        case [verb, kind, number, when] if len(number) < 12:
            with suppress(ValidationError):
                named = {"verb": verb, "kind": kind, "id": number, "occurrence": when or None}
                return PressOnBoard.model_validate(named)
    raise Refusal(Reason.NOT_FOUND, "That button no longer leads anywhere.")
