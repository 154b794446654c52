"""What a guess can ask for, beyond the intents of the exact rules. One that does not fit raises Unread."""

from typing import Any, Self

from kade.language.intents.common import About, Intent
from kade.language.loose.kinds import Kind
from kade.language.times.moments import When
from kade.models.choices import Kind as RowKind


class Perhaps(Intent):
    """Show what `request` would change, and wait for a yes."""

    request: dict[str, Any]

    @classmethod
    def of(cls, intent: Intent) -> Self:
        return cls(request=intent.dump())


class OfSomethingKnown(Intent):
    """Aim `request` at whatever the `terms` fit best or, with none, at what was last spoken of."""

    request: dict[str, Any]
    terms: tuple[str, ...]
    verb: str = ""
    everything: bool = False
    """It is about all of today's todos or, for a removal, all the open ones."""

    @classmethod
    def of(cls, intent: About, terms: tuple[str, ...], verb: str = "", *, everything: bool = False) -> Self:
        return cls(request=intent.dump(), terms=terms, verb=verb, everything=everything)


class LookUp(Intent):
    """Answer a question from what is stored. With `loosely`, part of the terms or their meaning will do."""

    question: str
    terms: tuple[str, ...]
    loosely: bool = True


class AskAboutDosing(Intent):
    """It gets the log, and no advice."""

    name: str = ""


class Respond(Intent):
    """Say something that fits the kind, and store nothing. `keepable` is the text, if it may be worth keeping."""

    kind: Kind
    keepable: str = ""


class AddToTheLast(Intent):
    """More about the thing that was just stored: "they close at 5". For an event, it may name the `place`."""

    text: str
    place: str = ""
    is_a_need: bool = False
    """It is a todo of its own, unless it explains the todo that was just stored."""


class Untimed(Intent):
    """Own up that what was just added has no reminder, though one seemed wanted."""


class KeepUnclear(Intent):
    text: str


class SortQueue(Intent):
    """Go through the vague queue, with a new reading of each thing in it."""


class ReadAs(Intent):
    """Store the text as the kind of thing that the user has said it is, with any date that it names."""

    kind: RowKind
    text: str = ""


class Instead(Intent):
    """Do `request`, or the same to the thing that `terms` name, in place of what Kade just did or offered to do."""

    request: dict[str, Any] | None = None
    terms: tuple[str, ...] = ()


class MakeItA(About):
    """Turn a todo, note, event or reminder into another of them. If that needs a `when` that it lacks, it asks."""

    into: RowKind
    when: When | None = None
