"""The inbox and the outbox."""

from datetime import datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from kade.models.choices import ChannelName, DeliveryStatus, InboundKind, Kind, MessageKind
from kade.models.columns import Row, choice, stored, table_args
from kade.models.recurrence import Value


class Said(Value):
    role: str
    content: str


class Steering(Value):
    """What a caller of the API may add to a message, for the model."""

    mode_hint: str | None = None
    category: str | None = None
    prompt_name: str | None = None
    history: tuple[Said, ...] = ()


class Inbound(Row, table=True):
    __table_args__ = table_args(
        UniqueConstraint("user_id", "channel", "external_id"),
        Index(None, "done_at", "user_id"),
        Index(None, "user_id", "id"),
    )

    channel: ChannelName = choice(ChannelName)
    external_id: str
    kind: InboundKind = choice(InboundKind, InboundKind.TEXT)
    text: str = ""
    """What was typed, a button's action, or a memo's caption and then its transcript."""
    audio: str | None = None
    """Where a memo's audio is, until its transcript is stored: the channel's URL, or a file for a local one."""
    reply_to: int | None = None
    steering: Steering | None = stored(Steering)
    sent_at: datetime
    received_at: datetime
    attempts: int = 0
    done_at: datetime | None = None

    @property
    def turn(self) -> str:
        return self.turn_of(self.id)

    @staticmethod
    def turn_of(inbound_id: int) -> str:
        return f"inbound-{inbound_id}"


class Message(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id", "id"), Index(None, "user_id", "kind", "at"))

    kind: MessageKind = choice(MessageKind)
    text: str
    at: datetime
    sent_at: datetime | None = None
    """When an outside channel first accepted it; `at` if it needs none."""
    inbound_id: int | None = Field(default=None, index=True)
    why: str = ""
    medical: bool = False
    """Its text is about medication, so a public channel gets a stand-in."""
    run: str | None = Field(default=None, index=True)
    """The Prefect run that queued it, or the lifeline's key until its work is recorded there."""


class Subject(Row, table=True):
    """Something in a message that can be answered or undone."""

    __table_args__ = table_args(Index(None, "kind", "row_id"))

    message_id: int = Field(foreign_key="message.id", ondelete="CASCADE", index=True)
    kind: Kind = choice(Kind)
    row_id: int
    occurrence: datetime | None = None
    label: str


class Delivery(Row, table=True):
    """One message's copy on one channel."""

    __table_args__ = table_args(
        UniqueConstraint("message_id", "channel"),
        Index(None, "user_id", "channel", "external_id"),
        Index(None, "user_id", "channel", "next_at"),
    )

    message_id: int = Field(foreign_key="message.id", ondelete="CASCADE")
    channel: ChannelName = choice(ChannelName)
    status: DeliveryStatus = choice(DeliveryStatus, DeliveryStatus.PENDING)
    mirror: bool = False
    """A mirror's acceptance does not make the message sent."""
    next_at: datetime | None = Field(default=None, index=True)
    """When to send it or, once sent, to bring the copy up to date. A claim pushes this on by its lease."""
    revision: int = 0
    """Goes up each time what the copy shows has changed."""
    claim: str | None = None
    """Set while a sender works on it. One found here after the lease belonged to a sender that died."""
    attempts: int = 0
    """Failures since the last success."""
    maybe_sent: bool = False
    """The next part may be on the channel already."""
    late: bool = False
    parts: tuple[str, ...] = stored(tuple[str, ...], ())
    """The channel's ids of the parts sent so far. Only a long message has more than one."""
    external_id: str | None = None
    """The part that the user answers."""
    error: str | None = None
    refused: bool = False
    """The failure was permanent, so it is tried again only while no other channel has the message."""
