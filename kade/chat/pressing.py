"""A press of a button."""

from kade.actions.answers import Press
from kade.actions.asking import Ask
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.domain.core.errors import Reason, Refusal
from kade.models.choices import Verb
from kade.models.messages import Subject

_MOST_PRESSES = 200


def press(turn: Turn) -> None:
    """One button may answer several things. It is refused only if every one of them is."""
    presses, refusals = turn.inbound.text.split()[:_MOST_PRESSES] or [""], []
    for text in presses:
        try:
            perform(turn, _action(turn, text))
        except Ask as ask:
            turn.questions.append(ask)
        except Refusal as refusal:
            refusals.append(refusal)
    if len(refusals) == len(presses):
        raise refusals[0]


def _action(turn: Turn, text: str) -> Press:
    verb, _, number = text.partition(":")
    subject = turn.scope.find(Subject, int(number)) if number.isdecimal() and len(number) < 12 else None
    if subject is None or verb not in [*Verb]:
        raise Refusal(Reason.NOT_FOUND, "That button no longer leads anywhere.")
    return Press(subject_id=subject.id, verb=Verb(verb))
