"""Finding work in the outbox, and holding it. The statements are built once, since every send runs them."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from sqlalchemy import and_, bindparam, case, or_, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from kade.models.choices import ChannelName, DeliveryStatus
from kade.models.messages import Delivery, Message
from kade.models.users import Address

LEASE = timedelta(seconds=30)
PATIENCE = 3
"""Failures after which a copy no longer holds up the ones behind it."""
Lane = tuple[str, ChannelName]
"""One user's copies on one channel, which go out in order."""

_UNFINISHED = col(Delivery.next_at) > datetime(1970, 1, 1, tzinfo=UTC)  # A range is sure to use the index.
_WAITING = select(Delivery.user_id, Delivery.channel, Delivery.next_at).where(_UNFINISHED).order_by("next_at")
_WAITING_FOR = _WAITING.where(Delivery.user_id == bindparam("user"))
_other = aliased(Delivery)
_FIRST_DUE = (
    select(_other.id)
    .where(_other.user_id == bindparam("user"), _other.channel == bindparam("on"))
    .where(col(_other.next_at) <= bindparam("now"))
    .order_by(
        col(_other.status) == DeliveryStatus.SENT,
        case((col(_other.attempts) < PATIENCE, 0), else_=_other.attempts),
        col(_other.id),
    )
    .limit(1)
    .scalar_subquery()
)
_CLAIM = (
    update(Delivery)
    .where(col(Delivery.id) == _FIRST_DUE, col(Delivery.next_at) <= bindparam("now"))
    .values(
        next_at=bindparam("lease_ends"),
        claim=bindparam("ticket"),
        maybe_sent=or_(col(Delivery.maybe_sent), col(Delivery.claim).is_not(None)),
    )
    .returning(Delivery)
    .execution_options(synchronize_session=False)
)
_COPIES = (
    select(Delivery, Message, Address)
    .join(Message, col(Message.id) == Delivery.message_id)
    .outerjoin(Address, and_(col(Address.user_id) == Delivery.user_id, col(Address.channel) == Delivery.channel))
    .where(Delivery.message_id == bindparam("message"))
)


@dataclass(frozen=True)
class Held:
    copy: Delivery
    message: Message
    address: Address | None
    """None, or not active, once the channel is no longer the user's."""
    siblings: list[Delivery]
    """The message's copies on other channels."""


def waiting(session: Session, user_id: str | None = None) -> dict[Lane, datetime]:
    """When each lane next has work, soonest first."""
    lanes: dict[Lane, datetime] = {}
    for user, channel, at in session.connection().execute(_WAITING_FOR if user_id else _WAITING, {"user": user_id}):
        if at:
            lanes.setdefault((user, ChannelName(channel)), at)
    return lanes


def claim(session: Session, lane: Lane, now: datetime) -> Delivery | None:
    """The lane's oldest due copy, new ones before edits. Of several senders in any processes, one gets it."""
    values = {"user": lane[0], "on": lane[1], "now": now, "lease_ends": now + LEASE, "ticket": uuid4().hex}
    return session.scalars(_CLAIM, values).first()


def held(session: Session, claimed: Delivery) -> Held | None:
    """The rows as they are now. None if the lease ran out and another sender took over."""
    rows = session.exec(_COPIES, params={"message": claimed.message_id}).all()
    for copy, message, address in rows:
        if (copy.id, copy.claim) == (claimed.id, claimed.claim):
            return Held(copy, message, address, [other for other, _, _ in rows if other is not copy])
    return None


def stuck_since(session: Session, user_id: str | None = None) -> datetime | None:
    """When the oldest message that is still waiting for any channel was queued."""
    pending = select(Delivery.message_id).where(_UNFINISHED, ~col(Delivery.mirror))
    pending = pending.where(Delivery.user_id == user_id) if user_id else pending
    unsent = select(func.min(Message.at)).where(col(Message.id).in_(pending), col(Message.sent_at).is_(None))
    return session.exec(unsent).one()
