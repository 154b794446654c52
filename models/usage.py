"""What the model was paid, and what it has said so far about a message that is still being answered."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index
from sqlmodel import Field

from kade.models.columns import Row, choice, stored, table_args
from kade.models.recurrence import Value
from kade.models.users import Option


class Purpose(StrEnum):
    CHAT = "chat"
    REVIEW = "review"
    UPKEEP = "upkeep"


class ModelCall(Row, table=True):
    """Numbers only, so it can be kept for ever."""

    __table_args__ = table_args(Index(None, "user_id", "at"))

    at: datetime
    purpose: Purpose = choice(Purpose)
    model: str
    input_tokens: int
    cache_write_tokens: int
    cache_read_tokens: int
    output_tokens: int
    cost: float
    """In dollars."""
    guessed: bool = False
    """The model's price is unknown, so the dearest known one was used."""


class Asked(Value):
    """An action's question, which only the user's next message can answer."""

    topic: str
    text: str
    options: tuple[Option, ...] = ()
    incomplete: dict[str, Any] | None = None
    medical: bool = False


class Exchange(Row, table=True):
    """One message's tool loop, turn by turn. It is deleted when the message has its reply."""

    __table_args__ = table_args()

    inbound_id: int = Field(foreign_key="inbound.id", ondelete="CASCADE", unique=True)
    system: str
    messages: tuple[dict[str, Any], ...] = stored(tuple[dict[str, Any], ...], ())
    calls: int = 0
    stop_reason: str | None = None
    """What the latest response leaves to be done: a `kade.agent.record.Next`."""
    asked: tuple[Asked, ...] = stored(tuple[Asked, ...], ())
