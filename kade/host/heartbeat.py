"""Pinging an outside monitor while due work is really being delivered, so that silence means trouble."""

import logging

import httpx

from kade.domain.due import agenda
from kade.domain.outbox import routing
from kade.domain.outbox.trouble import STUCK
from kade.models.choices import ChannelName
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.steps import sending

log = logging.getLogger(__name__)
EVERY_SECONDS = 60.0


def delivering(runtime: Runtime) -> bool:
    """False if due work or an unsent message has waited too long, or if none of the owner's channels works."""
    long_ago = runtime.now() - STUCK
    with runtime.reading(OWNER) as scope:
        wake = agenda.first_wake(scope.session)
        addresses = [one for one in routing.addresses(scope) if one.channel is not ChannelName.WEBHOOK]
    unreachable = bool(addresses) and all(address.error for address in addresses)
    return not unreachable and all(since >= long_ago for since in (wake, sending.stuck_since(runtime)) if since)


def beat(runtime: Runtime, url: str) -> float:
    """Returns the seconds until the next."""
    if not delivering(runtime):
        return EVERY_SECONDS / 6
    try:
        httpx.get(url, timeout=10).raise_for_status()
    except httpx.HTTPError as error:
        # The address is a secret, and the error's text would show it.
        log.warning("The heartbeat did not get through (%s). Check KADE_HEARTBEAT_URL.", type(error).__name__)
    return EVERY_SECONDS
