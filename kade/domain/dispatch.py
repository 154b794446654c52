"""The life of a copy in the outbox: claimed, then sent, withdrawn, or put off."""

from datetime import datetime, timedelta
from uuid import uuid4

from sqlalchemy import bindparam, case, or_, update
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from kade.domain import deliveries, outbox, quiet, subjects
from kade.domain.cards import Card
from kade.domain.scope import Scope
from kade.models.choices import ChannelName, DeliveryStatus, MessageKind
from kade.models.messages import Delivery, Message, Subject
from kade.models.users import Address

LEASE = timedelta(seconds=30)
PROMPTS = (MessageKind.DOSE, MessageKind.FOLLOW_UP, MessageKind.REMINDER, MessageKind.SNOOZE_WAKE, MessageKind.HABIT)
Lane = tuple[str, ChannelName]
"""One user's copies on one channel, which go out in order."""

_LONGEST_BACKOFF = timedelta(minutes=1)
_AFTER_REFUSAL = timedelta(minutes=10)
_SPARE_COPY_LASTS = timedelta(days=1)
_SHORT_WAIT = timedelta(seconds=3)
"""A rate limit this brief is sat out rather than troubling a second channel."""
_PATIENCE = 3
"""Failures after which a copy no longer holds up the ones behind it."""
_UPDATE_TRIES = 30
_STOPPED_WORKING = "A channel stopped working."

_other = aliased(Delivery)
_FIRST_DUE = (
    select(_other.id)
    .where(_other.user_id == bindparam("user"), _other.channel == bindparam("on"))
    .where(col(_other.next_at) <= bindparam("now"))
    .order_by(
        col(_other.status) == DeliveryStatus.SENT,
        case((col(_other.attempts) < _PATIENCE, 0), else_=_other.attempts),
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


def waiting(session: Session, user_id: str | None = None) -> dict[Lane, datetime]:
    """When each lane next has work."""
    rows = select(Delivery.user_id, Delivery.channel, Delivery.next_at).where(
        col(Delivery.next_at) > datetime.fromisoformat("1970-01-01T00:00Z")  # A range is sure to use the index.
    )
    found = session.exec(rows.where(Delivery.user_id == user_id) if user_id else rows)
    latest_first = sorted(((at, user, channel) for user, channel, at in found if at), reverse=True)
    return dict(reversed({(user, ChannelName(channel)): at for at, user, channel in latest_first}.items()))


def claim(session: Session, lane: Lane, now: datetime) -> Delivery | None:
    """The lane's oldest due copy, new ones before edits. Of several senders in any processes, one gets it."""
    values = {"user": lane[0], "on": lane[1], "now": now, "lease_ends": now + LEASE, "ticket": uuid4().hex}
    return session.scalars(_CLAIM, values).first()


def release(scope: Scope, claimed: Delivery) -> Delivery | None:
    """The row, due again at once. None if the lease ran out and another sender took over."""
    copy = scope.find(Delivery, claimed.id)
    if copy is None or copy.claim != claimed.claim:
        return None
    copy.claim, copy.next_at = None, scope.now
    return copy


def is_pointless(scope: Scope, copy: Delivery, message: Message, card: Card) -> bool:
    """Whether a copy that has not gone out yet should now stay in."""
    if card.stale or (message.kind in PROMPTS and scope.now - message.at >= LEASE and _superseded(scope, message)):
        return True
    if message.sent_at is None and not copy.mirror:
        return False
    hushed = copy.error is not None and message.kind is not MessageKind.REPLY and quiet.until(scope) is not None
    return hushed or scope.now - message.at > _SPARE_COPY_LASTS


def _superseded(scope: Scope, message: Message) -> bool:
    """A channel back from an outage gets the latest prompt for a thing, not the whole pile."""
    later = select(Subject.kind, Subject.row_id).join(Message).where(col(Message.kind).in_(PROMPTS))
    raised_again = set(scope.session.exec(later.where(Message.id > message.id, Message.user_id == scope.user.id)))
    if not raised_again:
        return False
    awaited = [one for one in subjects.of_message(scope, message.id) if subjects.standing(scope, one).awaited]
    return bool(awaited) and all((one.kind, one.row_id) in raised_again for one in awaited)


def finish(copy: Delivery, status: DeliveryStatus) -> None:
    copy.status, copy.next_at = status, None


def sent(scope: Scope, copy: Delivery) -> None:
    finish(copy, DeliveryStatus.SENT)
    message = scope.get(Message, copy.message_id)
    if not copy.mirror and message.sent_at is None:
        outbox.accepted(scope, message)
        refused = scope.select(Delivery, Delivery.message_id == message.id, Delivery.refused)
        for other in scope.all(refused.where(col(Delivery.claim).is_(None))):
            finish(other, DeliveryStatus.FAILED)


def worked(scope: Scope, address: Address) -> None:
    if address.error:
        retry_now(scope, address.channel)
    address.error, address.error_reported, address.resting_until, address.last_ok_at = None, False, None, scope.now


def retry_now(scope: Scope, channel: ChannelName) -> None:
    for copy in idle(scope, channel):
        copy.next_at, copy.attempts = scope.now, 0


def idle(scope: Scope, channel: ChannelName) -> list[Delivery]:
    """The copies still to be worked on that no sender holds."""
    lane = scope.select(Delivery, Delivery.channel == channel, col(Delivery.next_at).is_not(None))
    return scope.all(lane.where(col(Delivery.claim).is_(None)).with_for_update())


def put_off(scope: Scope, copy: Delivery, cause: str, *, refused: bool, wait: timedelta | None) -> None:
    copy.attempts, copy.error, copy.refused = copy.attempts + 1, cause, refused
    backoff = min(timedelta(seconds=2 ** min(copy.attempts, 10)), _LONGEST_BACKOFF)
    copy.next_at = scope.now + (_AFTER_REFUSAL if refused else wait or backoff)


def update_failed(scope: Scope, copy: Delivery) -> None:
    """An old copy is not worth much: its buttons say so when they are stale."""
    if copy.refused or copy.attempts >= _UPDATE_TRIES:
        copy.next_at, copy.refused = None, False
    else:
        _hold([other for other in idle(scope, copy.channel) if other.status is DeliveryStatus.SENT], behind=copy)


def channel_failed(scope: Scope, address: Address, copy: Delivery, wait: timedelta | None) -> None:
    """The copies behind this one wait with it, and go to the next channel with it, instead of each timing out."""
    patient, cause = copy.attempts < _PATIENCE, copy.error or ""
    held = [copy] if copy.refused else [one for one in idle(scope, copy.channel) if wait or patient or one.error]
    _hold(held, behind=copy)
    address.resting_until = copy.next_at if wait else None
    if patient and wait and wait <= _SHORT_WAIT:
        return
    address.error = cause
    for other in held:
        if other.status is DeliveryStatus.PENDING:
            other.error = other.error or cause
            pass_on(scope, other)


def _hold(copies: list[Delivery], *, behind: Delivery) -> None:
    for copy in copies:
        copy.next_at = max(filter(None, [copy.next_at, behind.next_at]))


def pass_on(scope: Scope, copy: Delivery) -> None:
    """This channel did not take the copy, so let the next one try."""
    message = scope.get(Message, copy.message_id)
    wanted = not copy.mirror and message.sent_at is None
    if copy.refused and (not wanted or message.why == _STOPPED_WORKING):  # That would be untrue once it got through.
        finish(copy, DeliveryStatus.FAILED)
    if wanted and not deliveries.fail_over(scope, message):
        outbox.accepted(scope, message)


def abandon(scope: Scope, copy: Delivery) -> None:
    """Its channel is gone from the user's addresses."""
    copy.next_at = None
    if copy.status is DeliveryStatus.PENDING:
        copy.status = DeliveryStatus.WITHDRAWN
        pass_on(scope, copy)


def report(scope: Scope, address: Address, cause: str) -> None:
    """Tell the user of a permanent failure, once until the channel has worked again."""
    if not address.error_reported:
        address.error_reported = True
        text = f"⚠️ {cause} Run “kade doctor” to see how to mend it."
        outbox.post(scope, MessageKind.DIGEST, text, why=_STOPPED_WORKING)


def stuck_since(session: Session) -> datetime | None:
    """When the oldest message that is still waiting for any channel was queued."""
    pending = select(Delivery.message_id).where(col(Delivery.next_at).is_not(None), ~col(Delivery.mirror))
    unsent = select(func.min(Message.at)).where(col(Message.id).in_(pending), col(Message.sent_at).is_(None))
    return session.exec(unsent).one()
