"""Which channels a message goes to."""

from sqlmodel import col, select

from kade.domain.core.scope import USER, Scope
from kade.models.choices import ChannelName, DeliveryStatus, MessageKind
from kade.models.messages import Delivery, Message
from kade.models.users import Address

_ADDRESSES = (
    select(Address).where(Address.user_id == USER, Address.active).order_by(col(Address.position), col(Address.id))
)


def addresses(scope: Scope) -> list[Address]:
    """Where the user can be reached, first channel first."""
    return scope.all(_ADDRESSES)


def address_on(scope: Scope, channel: ChannelName) -> Address | None:
    return scope.first(scope.select(Address, Address.channel == channel))


def copies(scope: Scope, message_id: int) -> list[Delivery]:
    return scope.all(scope.select(Delivery, Delivery.message_id == message_id))


def choose(known: list[Address], kind: MessageKind, origin: ChannelName | None) -> list[Address]:
    """Return where a message goes, mirrors aside. With no address, it stays in Kade's own chat log."""
    usable = direct(known)
    if origin is ChannelName.LOCAL:
        return []
    if kind is MessageKind.FOLLOW_UP:
        return usable
    return [address for address in usable if address.channel is origin] or _as_far_as_one_that_works(usable)


def queue_copies(scope: Scope, message: Message, known: list[Address], chosen: list[Address]) -> None:
    for address in known:
        if address in chosen or address.channel is ChannelName.WEBHOOK:
            _queue(scope, message, address, mirror=address not in chosen)


def in_sound_hands(scope: Scope, message: Message) -> bool:
    """Whether a working channel still has a copy of the message to send."""
    sound = {address.channel for address in addresses(scope) if address.error is None}
    return any(
        copy.status is DeliveryStatus.PENDING and not copy.mirror and copy.error is None and copy.channel in sound
        for copy in copies(scope, message.id)
    )


def fail_over(scope: Scope, message: Message) -> bool:
    """Queue the message on the next channel, unless a working one has it. False if none is left to try."""
    if in_sound_hands(scope, message):
        return True
    usable = direct(addresses(scope))
    tried = {copy.channel: copy.status for copy in copies(scope, message.id) if not copy.mirror}
    still_trying = any(tried.get(address.channel) is DeliveryStatus.PENDING for address in usable)
    untried = [address for address in usable if address.channel not in tried and address.channel != ChannelName.WEBHOOK]
    for address in _as_far_as_one_that_works(untried):
        _queue(scope, message, address, mirror=False)
    return still_trying or bool(untried)


def direct(known: list[Address]) -> list[Address]:
    """Leave out the webhook, which only mirrors, unless it is the only address."""
    return [address for address in known if address.channel is not ChannelName.WEBHOOK] or known


def _as_far_as_one_that_works(ordered: list[Address]) -> list[Address]:
    """Return the addresses up to the first that works, so that nothing waits for a failing one to time out."""
    working = next((index for index, address in enumerate(ordered) if address.error is None), len(ordered))
    return ordered[: working + 1]


def _queue(scope: Scope, message: Message, address: Address, *, mirror: bool) -> None:
    at = max(scope.now, address.resting_until or scope.now)
    copy = Delivery(user_id=message.user_id, message_id=message.id, channel=address.channel, mirror=mirror, next_at=at)
    scope.session.add(copy)
