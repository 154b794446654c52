"""A message as a channel should show it right now: its text, and for each subject buttons or the answer given."""

import re
from dataclasses import dataclass

from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.due import nudges
from kade.domain.meds import meds
from kade.domain.outbox import buttons
from kade.models.choices import Kind, MessageKind, Verb
from kade.models.messages import Message, Subject

PROMPTS = {MessageKind.DOSE, MessageKind.FOLLOW_UP, MessageKind.REMINDER, MessageKind.SNOOZE_WAKE, MessageKind.HABIT}
_STAND_IN = "your medication"
_SAVED = "Saved. The details are in Kade."
_IN_OUTLINE = {
    MessageKind.DOSE: nudges.DISCREET_PROMPT,
    MessageKind.FOLLOW_UP: "Your medication is not logged yet. What happened?",
    MessageKind.MISSED: "A dose was not logged. I'll stop asking.",
    MessageKind.REFILL: "A medication is running low.",
}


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
    """`discreet` leaves out med names, for channels that others may read."""
    states = [(subject, buttons.standing(scope, subject)) for subject in buttons.of_message(scope, message.id)]
    text, labels = message.text, [subject.label for subject, _ in states]
    if discreet:
        hidden = [med.name for med in meds.every(scope)]
        saved = any(subject.kind is Kind.CHANGE for subject, _ in states)
        plain = _SAVED if saved else _IN_OUTLINE.get(message.kind, nudges.DISCREET)
        text = plain if message.medical else _without(hidden, text)
        labels = [f"Item {n}" if message.medical else _without(hidden, label) for n, label in enumerate(labels, 1)]
    items = tuple(
        Item(label, state.outcome, tuple(button(subject, verb) for verb in state.verbs))
        for label, (subject, state) in zip(labels, states, strict=True)
    )
    stale = message.kind in PROMPTS and bool(states) and not any(state.awaited for _, state in states)
    return Card(message.kind, text, items, stale)


def button(subject: Subject, verb: Verb) -> Button:
    label = "Taken" if (subject.kind, verb) == (Kind.DOSE, Verb.DONE) else verb.capitalize()
    return Button(label, verb, buttons.action(subject, verb))


def _without(med_names: list[str], text: str) -> str:
    """Misspelled names go too, as in a quoted transcript."""
    for name in med_names:
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", _STAND_IN, text, flags=re.IGNORECASE)
    secret = [word for name in med_names for word in names.words(name) if len(word) > 3]
    return re.sub(r"\w{4,}", lambda word: _STAND_IN if names.best(word[0], secret, str) else word[0], text)
