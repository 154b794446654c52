"""One message or API request, and what an action may need to know of how it came."""

from dataclasses import dataclass, field

from kade.actions.asking import Ask
from kade.domain.core.scope import Scope
from kade.models.choices import InboundKind
from kade.models.messages import Inbound


@dataclass(frozen=True)
class Wording:
    """What the language layer noticed in the message. The defaults fit a request that has no words."""

    quoted: bool = False
    """Some of it was forwarded or quoted, so it may not be the user speaking."""
    says_to_drop: bool = True
    doubts_taking: bool = False
    doubts_skipping: bool = False
    only_assents: bool = False
    cancels: str = ""
    """The X of "cancel X"."""


@dataclass
class Turn:
    scope: Scope
    default_budget: float
    message: Inbound | None = None
    """None for a request over the API or MCP."""
    wording: Wording = field(default_factory=Wording)
    has_model: bool = False
    confirmed: bool = False
    """The caller said yes in advance to whatever needs a yes."""
    removals: int = 0
    """How many things the whole turn would delete, when its actions are performed one by one."""
    questions: list[Ask] = field(default_factory=list)
    """To be asked after the receipts."""

    @property
    def inbound(self) -> Inbound:
        if self.message is None:
            raise LookupError("This turn has no message.")
        return self.message

    @property
    def was_said(self) -> bool:
        """Whether it began as a person's words, which may leave out what a program would have to spell out."""
        return self.message is not None or self.has_model

    @property
    def by_voice(self) -> bool:
        return self.message is not None and self.message.kind is InboundKind.VOICE
