"""One message being answered, and the table of what each intent does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from kade.domain.core.scope import Scope
from kade.domain.outbox.buttons import Answerable
from kade.language.intents import Intent
from kade.models.messages import Inbound
from kade.models.users import Option


@dataclass(frozen=True)
class Turn:
    scope: Scope
    inbound: Inbound
    has_model: bool
    default_budget: float


@dataclass(frozen=True)
class Reply:
    """What to say after the receipts. It never describes a change: only the journal does that."""

    text: str = ""
    options: Sequence[Option] = ()
    incomplete: Intent | None = None
    about: Sequence[Answerable] = ()
    medical: bool = False


class Ask(Exception):
    """Change nothing, and ask this instead."""

    def __init__(self, text: str, *options: Option, medical: bool = False, about: Sequence[Answerable] = ()) -> None:
        super().__init__()
        self.reply = Reply(text, options, about=about, medical=medical)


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


def perform(turn: Turn, intent: Intent) -> Reply:
    return _HANDLERS[type(intent).__name__][1](turn, intent) or Reply()


def load(stored: dict[str, Any]) -> Intent:
    ((name, fields),) = stored.items()
    return _HANDLERS[name][0].model_validate(fields)


def option(phrases: str | Sequence[str], *intents: Intent) -> Option:
    """An answer that performs `intents`; with none, it leaves things as they are."""
    ways = (phrases,) if isinstance(phrases, str) else tuple(phrases)
    return Option(phrases=ways, intents=tuple(intent.dump() for intent in intents))


def numbered(question: str, options: Sequence[Option]) -> str:
    return "\n".join([question, *(f"{number}. {one.phrases[0]}" for number, one in enumerate(options, 1))])
