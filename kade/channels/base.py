"""What Kade asks of a channel. A new one subclasses Channel, or Chat if the user can answer there."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from threading import Event
from typing import BinaryIO, ClassVar, Self

from kade.domain.core.walltime import utcnow
from kade.domain.outbox.cards import Item
from kade.domain.views.board import Board
from kade.models.choices import ChannelName, InboundKind, MessageKind
from kade.models.users import Address

TIMEOUT = 10.0
"""Seconds for one call. A claim covers two calls at most, and its lease is longer than both."""


class ChannelError(Exception):
    """`cause` is a sentence for the user. It holds no private text and no secret, so it is safe to log."""

    def __init__(
        self, cause: str, *, permanent: bool = False, maybe_sent: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.permanent = permanent
        """Trying again is no use until someone mends the set-up."""
        self.maybe_sent = maybe_sent
        self.retry_after = retry_after


@dataclass(frozen=True)
class Part:
    """As much of a message as fits in one of the channel's own. All of it is plain text."""

    key: str
    """The same at every try, and no other part's: 24 letters and digits."""
    kind: MessageKind
    text: str
    items: tuple[Item, ...] = ()
    stale: bool = False
    sign: Callable[[list[str]], str] | None = None
    """Makes the token for a link that presses these actions."""


@dataclass(frozen=True)
class Incoming:
    sender: str
    external_id: str
    sent_at: datetime
    text: str = ""
    kind: InboundKind = InboundKind.TEXT
    audio: str | None = None
    in_reply_to: str | None = None


@dataclass(frozen=True)
class Silence:
    """When a channel accepts a message without the phone making a sound."""

    hours: tuple[datetime, datetime] | None = None
    """The present or next stretch of the hours that come round each day."""
    paused_until: datetime | None = None

    def in_daily_hours(self, moment: datetime) -> bool:
        if self.hours is None:
            return False
        start, end = self.hours
        return (moment - start) % timedelta(days=1) < end - start

    def covers(self, moment: datetime) -> bool:
        return self.in_daily_hours(moment) or (self.paused_until is not None and moment < self.paused_until)


@dataclass(frozen=True)
class Finding:
    channel: ChannelName
    ok: bool
    text: str
    mend: str = ""
    unpaired: bool = False
    """The fault is that the owner is not known. The tokens may be fine."""

    @classmethod
    def failure(cls, channel: ChannelName, error: ChannelError, mend: str, *, unpaired: bool = False) -> Self:
        if error.permanent:
            return cls(channel, False, error.cause, mend, unpaired)
        return cls(channel, False, error.cause, "Check the connection, and try again.")


@dataclass(frozen=True)
class Ears:
    """The callbacks through which a listening channel hands over what it hears."""

    store: Callable[[Incoming], bool]
    """Returns once it is committed, so only then acknowledge it. False if it was from a stranger, or not new."""
    reread: Callable[[], None]
    """Call it on connecting, and whenever else something may have been missed."""
    stopping: Event
    board_opened: Callable[[str], None] = lambda member: None
    now: Callable[[], datetime] = utcnow
    """For an event that carries no time of its own."""


class Channel(ABC):
    """Its methods may be called from any thread, and raise only ChannelError."""

    name: ClassVar[ChannelName]
    title: ClassVar[str]
    max_size: ClassVar[int]
    max_items: ClassVar[int] = 1000
    discreet = False
    """Others may read it, so it gets none of the user's words."""

    @abstractmethod
    def size(self, text: str) -> int:
        """How much of `max_size` the text takes up once it is escaped."""

    def with_outcomes(self, part: Part) -> str:
        """For a channel with no place to show answers but the text: they follow it, if they fit."""
        text = "\n".join([part.text, *(f"{item.label}: {item.outcome}" for item in part.items if item.outcome)])
        return text if self.size(text) <= self.max_size else part.text

    @abstractmethod
    def send(self, address: str, part: Part) -> str:
        """Post the part, and return the channel's own id for it."""

    @abstractmethod
    def update(self, address: str, external_id: str, part: Part) -> None: ...

    def find(self, address: str, key: str, since: datetime) -> str | None:
        """The id of a part that may have been sent. A channel that cannot tell says None, and it is sent again."""
        return None

    def silence(self, address: str, now: datetime) -> Silence:
        """Return when this user's phone is silent. It never raises: a channel that cannot tell says never."""
        return Silence()

    @abstractmethod
    def check(self) -> list[Finding]:
        """Try the set-up without disturbing anyone."""

    @abstractmethod
    def close(self) -> None: ...


class Chat(Channel):
    has_board: ClassVar[bool] = False

    def show_board(self, address: str, board: Board) -> None:
        """Replace the user's standing page of the day. Called only if `has_board`."""
        raise NotImplementedError

    @abstractmethod
    def listen(self, ears: Ears) -> None:
        """Blocks until told to stop, or raises when the connection is lost for good."""

    @abstractmethod
    def history(self, address: Address, since: datetime) -> Iterator[Incoming]:
        """Yield all that the user did from `since` on, in any order. Earlier things may come too."""

    @abstractmethod
    def download(self, url: str, target: BinaryIO, limit: int) -> None: ...
