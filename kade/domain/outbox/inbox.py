"""Messages from the user, stored before anything is done about them."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from kade.domain.core.errors import Reason, Refusal, checked, storable
from kade.domain.core.scope import USER, Scope
from kade.models.choices import ChannelName, InboundKind
from kade.models.messages import Delivery, Inbound, Message, Steering

MAX_TEXT = 40_000
_CLOCKS_DIFFER = timedelta(minutes=2)
KEY_FIELD = "Idempotency-Key"
FORGOTTEN = "[forgotten]"
"""Stands in for text that has been erased."""
PRESSES = (InboundKind.BUTTON, InboundKind.CHECK_MARK)
"""These need no model and name what they answer, so they never queue behind other messages."""
_STORED = select(Inbound).where(
    Inbound.user_id == USER, Inbound.channel == bindparam("channel"), Inbound.external_id == bindparam("external_id")
)
_WAITING = select(Inbound).where(col(Inbound.done_at).is_(None))
_REPLY = select(Message).where(Message.inbound_id == bindparam("inbound")).order_by(col(Message.id).desc()).limit(1)


def receive(
    scope: Scope,
    channel: ChannelName,
    external_id: str,
    text: str = "",
    *,
    kind: InboundKind = InboundKind.TEXT,
    sent_at: datetime | None = None,
    audio: str | None = None,
    in_reply_to: str | None = None,
    steering: Steering | None = None,
) -> Inbound:
    """Store a message, or return it if it is stored. `in_reply_to` is the channel's id for a message of Kade's."""
    if stored := scope.one(_STORED, channel=channel, external_id=external_id):
        if channel is ChannelName.LOCAL and stored.text != FORGOTTEN and stored.text != storable(text).strip():
            raise Refusal(Reason.CONFLICT, "That Idempotency-Key was already used for another message.", KEY_FIELD)
        return stored
    answered = Delivery.channel == channel, Delivery.external_id == in_reply_to
    copy = scope.first(scope.select(Delivery, *answered)) if in_reply_to else None
    inbound = Inbound(
        user_id=scope.user.id,
        channel=channel,
        external_id=external_id,
        kind=kind,
        text=checked(text, "message", MAX_TEXT, required=kind is InboundKind.TEXT),
        audio=audio,
        reply_to=copy.message_id if copy else None,
        steering=steering,
        sent_at=_believable(scope, sent_at or scope.now),
        received_at=scope.now,
    )
    return scope.add(inbound)


def _believable(scope: Scope, sent_at: datetime) -> datetime:
    """Cap a channel's timestamp at now, unless it is this machine's clock that has gone back."""
    if sent_at - scope.now < _CLOCKS_DIFFER:
        return min(sent_at, scope.now)
    latest = select(Inbound.sent_at).where(Inbound.user_id == scope.user.id).order_by(col(Inbound.id).desc())
    seen = max(scope.first(latest) or scope.now, scope.user.clock_reached or scope.now)
    return sent_at if seen - scope.now > _CLOCKS_DIFFER / 2 else scope.now


def waiting(session: Session) -> list[Inbound]:
    """Everyone's unanswered messages, in the order they were sent."""
    return sorted(session.exec(_WAITING), key=lambda row: (row.sent_at, row.id))


def overtaking_turns(scope: Scope) -> list[str]:
    """Return the turns of later messages that were answered before this one, which its "it" and "undo" skip."""
    mine = next((row for row in waiting(scope.session) if row.turn == scope.turn), None)
    if mine is None:
        return []
    later = scope.select(Inbound, Inbound.id > mine.id, Inbound.sent_at >= mine.sent_at)
    return [row.turn for row in scope.all(later) if row.done_at]


def reply_to(scope: Scope, inbound: Inbound) -> Message | None:
    return scope.one(_REPLY, inbound=inbound.id)


def previous(scope: Scope) -> Inbound | None:
    """The last thing that the user typed or said which has had its answer."""
    return next((row for row in reversed(recent(scope, 5)) if row.done_at), None)


def recent(scope: Scope, limit: int = 50) -> list[Inbound]:
    """What the user typed or said, oldest first."""
    spoken = scope.select(Inbound, col(Inbound.kind).not_in(PRESSES))
    return scope.all(spoken.order_by(col(Inbound.id).desc()).limit(limit))[::-1]
