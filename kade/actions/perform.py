"""Performing actions: all of them or none, and only after a second look where the request may be mistaken."""

from collections.abc import Sequence
from typing import Any

from kade.actions.asking import Ask, in_order, option, preview
from kade.actions.base import Action, Stakes
from kade.actions.turn import Turn
from kade.domain.core import describe, journal
from kade.domain.core.errors import Refusal
from kade.domain.core.transaction import attempt

MOST_REMOVED_UNASKED = 5
SEEN = "preview"
"""Agreed once the user has seen what would change."""

_HEARD_RIGHT = "Did I hear that right? Say yes and I'll save it."
_NOT_THEIR_WORDS = "That came from forwarded or quoted text. Do you want it?"
_MANY = "That deletes {count}. Go ahead?"


def perform(turn: Turn, *actions: Action) -> Any:
    """Return what the last action returns."""
    doubt = _doubt(turn, actions)
    earlier = len(journal.of_turn(turn.scope)) if doubt else 0
    asked = len(turn.questions)
    try:
        with attempt(turn.scope):
            results = in_order(actions, lambda action: _run(turn, action))
            # The preview is the real receipts: the question rolls back what made them.
            if doubt and (receipts := [change.receipt for change in journal.of_turn(turn.scope)[earlier:]]):
                raise _second_look(doubt, actions, receipts)
    except Refusal:
        del turn.questions[asked:]
        raise
    return results[-1] if results else None


def _run(turn: Turn, action: Action) -> object:
    try:
        return action.run(turn)
    except Ask as ask:
        ask.topic = ask.topic or action.topic()
        raise


def _doubt(turn: Turn, actions: Sequence[Action]) -> str | None:
    """The question to ask before these stand, if there is one."""
    unseen = [] if turn.confirmed else [action for action in actions if SEEN not in action.agreed]
    stakes = {action.at_stake() for action in unseen} - {Stakes.ORDINARY}
    removing = sum(action.removes() for action in unseen)
    if stakes and turn.wording.quoted:
        return _NOT_THEIR_WORDS
    if Stakes.MED in stakes and turn.by_voice:
        return _HEARD_RIGHT
    if removing and (count := max(removing, turn.removals)) > MOST_REMOVED_UNASKED:
        return _MANY.format(count=describe.count(count, "thing"))
    return None


def _second_look(question: str, actions: Sequence[Action], receipts: Sequence[str]) -> Ask:
    yes = option(("yes", "save it"), *(action.agreeing(SEEN) for action in actions))
    medical = any(action.is_medical() for action in actions)
    return Ask(preview(receipts, question), yes, option("no"), medical=medical)
