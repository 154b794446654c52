"""A message as a channel should show it right now: its text, and for each subject buttons or the answer given."""

from dataclasses import dataclass

from kade.domain.core.scope import Scope
from kade.domain.outbox import buttons
from kade.models.choices import Kind, MessageKind, Verb
from kade.models.messages import Message, Subject

PROMPTS = {
    MessageKind.DOSE,
    MessageKind.EVENT,
    MessageKind.FOLLOW_UP,
    MessageKind.REMINDER,
    MessageKind.SNOOZE_WAKE,
    MessageKind.HABIT,
}
_SAVED = "Saved. The details are in Kade."
_WAITING = "A message is waiting in Kade."
_IN_OUTLINE = {
    MessageKind.DOSE: "It's time for your medication.",
    MessageKind.FOLLOW_UP: "A reminder is still open. It's in Kade.",
    MessageKind.MISSED: "A dose was not logged. I'll stop asking.",
    MessageKind.REMINDER: "⏰ You have a reminder. It's in Kade.",
    MessageKind.SNOOZE_WAKE: "A todo is back from its snooze. It's in Kade.",
    MessageKind.HABIT: "It's time for a habit. It's in Kade.",
    MessageKind.BRIEFING: "Your briefing is ready in Kade.",
    MessageKind.REFILL: "A medication is running low.",
    MessageKind.EVENT: "An event is coming up. It's in Kade.",
    MessageKind.DUE: "Something is due soon. It's in Kade.",
}
_DOSE_FOLLOW_UP = "Your medication is not logged yet. Taken, skip or snooze?"


@dataclass(frozen=True)
class Button:
    label: str
    verb: Verb
    action: str
    """Goes back into the inbox as the text of a button press."""


@dataclass(frozen=True)
class Item:
    label: str
    outcome: str
    buttons: tuple[Button, ...]


@dataclass(frozen=True)
class Card:
    """All of it is plain text, never markup."""

    kind: MessageKind
    text: str
    items: tuple[Item, ...] = ()
    stale: bool = False
    """A prompt for things that no longer await an answer. It must not be sent as new."""


def render(scope: Scope, message: Message, *, discreet: bool = False) -> Card:
    """`discreet` is for channels that others may read: it says only what kind of message this is."""
    states = [(subject, buttons.standing(scope, subject)) for subject in buttons.of_message(scope, message.id)]
    text, labels = message.text, [subject.label for subject, _ in states]
    if discreet:
        text = _outline(message, [subject for subject, _ in states])
        labels = [f"Item {number}" for number in range(1, len(labels) + 1)]
    items = tuple(
        Item(label, state.outcome, tuple(button(subject, verb) for verb in state.verbs))
        for label, (subject, state) in zip(labels, states, strict=True)
    )
    stale = message.kind in PROMPTS and bool(states) and not any(state.awaited for _, state in states)
    return Card(message.kind, text, items, stale)


def button(subject: Subject, verb: Verb) -> Button:
    label = "Taken" if (subject.kind, verb) == (Kind.DOSE, Verb.DONE) else verb.capitalize()
    return Button(label, verb, buttons.action(subject, verb))


def _outline(message: Message, subjects: list[Subject]) -> str:
    if any(subject.kind is Kind.CHANGE for subject in subjects):
        return _SAVED
    if message.kind is MessageKind.FOLLOW_UP and message.medical:
        return _DOSE_FOLLOW_UP
    return _IN_OUTLINE.get(message.kind, _WAITING)
