"""Which channels a message goes to."""

from sqlmodel import col

from kade.domain.scope import Scope
from kade.models.choices import ChannelName, MessageKind
from kade.models.messages import Delivery, Message
from kade.models.users import Address


def addresses(scope: Scope) -> list[Address]:
    return scope.all(scope.select(Address).order_by(col(Address.position), col(Address.id)))


def route(scope: Scope, message: Message, origin: ChannelName | None) -> bool:
    """Queue its copies. False when the user has no outside channel, so Kade's own log is where it is sent."""
    channels = [address.channel for address in addresses(scope)]
    mirrors = [channel for channel in channels if channel is ChannelName.WEBHOOK]
    direct = [channel for channel in channels if channel not in mirrors] or mirrors
    usual = direct if message.kind is MessageKind.FOLLOW_UP else direct[:1]
    chosen = [channel for channel in direct if channel is origin] or usual
    scope.session.add_all(
        Delivery(
            user_id=message.user_id,
            message_id=message.id,
            channel=channel,
            mirror=channel not in chosen,
            next_at=scope.now,
        )
        for channel in dict.fromkeys([*chosen, *mirrors])
    )
    return bool(chosen)
