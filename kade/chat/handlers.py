"""The table of what each intent does. A handler turns names into ids, and performs actions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self, TypeVar, get_type_hints

from kade.actions import base
from kade.actions.asking import Ask
from kade.actions.base import Action
from kade.actions.turn import Turn
from kade.domain.core.discovery import modules_of
from kade.domain.outbox.buttons import Answerable
from kade.language.intents.common import Intent
from kade.models.usage import Asked
from kade.models.users import Option, Question

_YES_OR_NO = ["yes", "no"]


@dataclass(frozen=True)
class Reply:
    """What to say after the receipts. It never describes a change: only the journal does that."""

    text: str = ""
    options: Sequence[Option] = ()
    incomplete: Intent | Action | None = None
    about: Sequence[Answerable] = ()
    medical: bool = False
    alone: bool = False
    """Nothing is added to it: no transcript, and no offer."""
    repeats: bool = False
    """Its question is one that was asked before."""

    def question(self, asked_at: datetime) -> Question:
        """Its question, as that is kept until the next message."""
        return Question(
            asked_at=asked_at,
            options=tuple(self.options),
            incomplete=self.incomplete.dump() if self.incomplete else None,
            text=self.text,
            medical=self.medical,
            repeated=self.repeats,
        )

    @classmethod
    def asking(cls, *questions: Ask | Asked) -> Self:
        """One question can be open at a time, so several that take a yes become one, and otherwise the first is."""
        asked = [one.stored() if isinstance(one, Ask) else one for one in questions]
        first, medical = asked[0], any(one.medical for one in asked)
        if not all([option.phrases[0] for option in one.options] == _YES_OR_NO for one in asked):
            incomplete = load(first.incomplete) if first.incomplete else None
            return cls(first.text, first.options, incomplete, medical=medical)
        lines = [line for one in asked for line in one.text.splitlines()]
        text = "\n".join([*dict.fromkeys(reversed(lines))][::-1])
        return cls(text, [_for_all(asked, 0), _for_all(asked, 1)], medical=medical)


def _for_all(asked: Sequence[Asked], index: int) -> Option:
    requests = [request for one in asked for request in one.options[index].requests]
    return asked[0].options[index].but(requests=[one for at, one in enumerate(requests) if one not in requests[:at]])


class Unread(Exception):
    """The rules cannot account for this after all. With no model to try, `instead` is the reply if there is one."""

    def __init__(self, instead: Reply | None = None) -> None:
        super().__init__()
        self.instead = instead


Handler = Callable[[Turn, Any], Reply | None]
H = TypeVar("H", bound=Handler)
_HANDLERS: dict[str, tuple[type[Intent], Handler]] = {}


def handles(handler: H) -> H:
    """Register a function for the intent named in its signature."""
    intent = get_type_hints(handler)["intent"]
    _HANDLERS[intent.__name__] = intent, handler
    return handler


def _handlers() -> dict[str, tuple[type[Intent], Handler]]:
    modules_of("kade.chat")  # Importing a module is what registers its handlers.
    return _HANDLERS


def handle(turn: Turn, intent: Intent) -> Reply:
    return _handlers()[type(intent).__name__][1](turn, intent) or Reply()


def handle_each(turn: Turn, intents: Iterable[Intent]) -> Reply:
    """Handle them in order, and return the last reply."""
    return [handle(turn, intent) for intent in intents][-1]


def load(stored: dict[str, Any]) -> Intent | Action:
    ((name, fields),) = stored.items()
    return _HANDLERS[name][0].model_validate(fields) if name in _handlers() else base.load(stored)
