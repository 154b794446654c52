"""Each user's address on each channel. The owner's come from the settings; members' are set one by one."""

import re
import secrets

from sqlmodel import select

from kade.channels import wiring
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.outbox import routing, send_results
from kade.models.choices import ChannelName
from kade.models.users import OWNER, Address
from kade.settings import Settings, tidy

_SHAPES = {
    ChannelName.SLACK: (r"[UW][A-Z0-9]+", "A Slack member id looks like U012AB3CD."),
    ChannelName.DISCORD: (r"[0-9]{1,20}", "A Discord user id is a long number, not a name."),
    ChannelName.NTFY: (r"[-_A-Za-z0-9]{1,64}", "An ntfy topic is up to 64 letters, digits, - and _."),
}
_RANDOM = r"kade-[0-9a-f]{32}"
_CHOSEN_FIRST = -1


def new_topic() -> str:
    """Make an ntfy topic that cannot be guessed. On an open server, its name is the only password."""
    return f"kade-{secrets.token_hex(16)}"


def templated_topic(settings: Settings, user_id: str) -> str | None:
    """Return the user's topic from NTFY_TOPIC_TEMPLATE. A template without {userId} gives only the owner one."""
    template = settings.ntfy_topic_template or ""
    return template.replace("{userId}", user_id) if "{userId}" in template or (template and user_id == OWNER) else None


def sync(scope: Scope, settings: Settings) -> None:
    """Bring a user's addresses in line with the settings. One on a channel that is not set up is kept, inactive."""
    configured = wiring.configured(settings)
    known = {address.channel: address for address in scope.all(scope.select(Address))}
    wanted = {channel: address.address for channel, address in known.items()}
    if scope.user.id == OWNER:
        wanted = _of_owner(settings, wanted.get(ChannelName.NTFY, ""))
    elif ChannelName.NTFY not in known:
        wanted[ChannelName.NTFY] = templated_topic(settings, scope.user.id) or ""
    for channel, value in wanted.items():
        if value and channel in configured:
            _store(scope, settings, channel, value)
        elif channel in known:
            known[channel].active = False
        send_results.retry_now(scope, channel)


def _of_owner(settings: Settings, present_topic: str) -> dict[ChannelName, str]:
    """Return the owner's addresses from the settings. With no template, a random topic is made once and kept."""
    random_topic = present_topic if re.match(_RANDOM, present_topic) else new_topic()
    return {
        ChannelName.SLACK: (settings.slack_user_id or "").upper(),
        ChannelName.DISCORD: settings.target_user_id or "",
        ChannelName.NTFY: templated_topic(settings, OWNER) or random_topic,
        ChannelName.WEBHOOK: "webhook",  # Its URL is a secret, and stays in the settings.
    }


def assign(scope: Scope, settings: Settings, channel: ChannelName, value: str | None, *, first: bool) -> str:
    if scope.user.id == OWNER or channel not in _SHAPES:
        raise Refusal(Reason.INVALID, "The owner's addresses and the webhook are settings. Run “kade setup”.", channel)
    if channel not in wiring.configured(settings):
        raise Refusal(Reason.INVALID, f"Kade is not connected to {channel}. Run “kade setup” first.", channel)
    if not value and channel is ChannelName.NTFY:
        value = templated_topic(settings, scope.user.id) or new_topic()
    value = tidy(value or "")
    value = value.upper() if channel is ChannelName.SLACK else value
    shape, hint = _SHAPES[channel]
    if not re.fullmatch(shape, value):
        raise Refusal(Reason.INVALID, hint, channel)
    same = select(Address).where(Address.channel == channel, Address.address == value)
    owners = (settings.slack_user_id, settings.target_user_id, templated_topic(settings, OWNER))
    if value in owners or scope.first(same.where(Address.user_id != scope.user.id)) is not None:
        raise Refusal(Reason.DUPLICATE, f"That {channel} address belongs to another member.", channel)
    if first:
        for other in scope.all(scope.select(Address, Address.position == _CHOSEN_FIRST)):
            other.position = _position(settings, other.channel)
    address = _store(scope, settings, channel, value)
    address.position = _CHOSEN_FIRST if first else address.position
    return value


def remove(scope: Scope, channel: ChannelName) -> None:
    """Stop using a channel. The row stays, blank, so that a topic template does not bring it back."""
    if address := routing.address_on(scope, channel):
        address.address, address.active = "", False
        send_results.retry_now(scope, channel)


def _store(scope: Scope, settings: Settings, channel: ChannelName, value: str) -> Address:
    address = routing.address_on(scope, channel)
    if address and address.address != value:
        scope.session.delete(address)
        scope.session.flush()
        address = None
    address = address or scope.add(
        Address(user_id=scope.user.id, channel=channel, address=value, added_at=scope.now, read_until=scope.now)
    )
    address.active = True
    if address.position != _CHOSEN_FIRST:
        address.position = _position(settings, channel)
    return address


def _position(settings: Settings, channel: ChannelName) -> int:
    return [*settings.kade_channel_order.split(","), *ChannelName].index(channel)
