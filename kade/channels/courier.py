"""Taking one claimed copy one step further: look for it, send a part of it, or bring it up to date."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from kade.channels import links, parts
from kade.channels.base import TIMEOUT, Channel, ChannelError, Part
from kade.domain import cards, deliveries, describe, dispatch, transaction
from kade.domain.scope import Scope
from kade.models.choices import DeliveryStatus
from kade.models.database import Database
from kade.models.messages import Delivery, Message
from kade.models.users import Address

log = logging.getLogger(__name__)
_LATE = timedelta(minutes=2)


@dataclass(frozen=True)
class _Load:
    address: str
    parts: list[Part]
    queued_at: datetime
    late: bool
    pointless: bool


@dataclass
class Courier:
    database: Database
    now: Callable[[], datetime]
    channel: Channel | None
    claimed: Delivery

    def step(self) -> bool:
        """True if this completed the copy."""
        try:
            if self.channel and (load := self._load(self.channel)):
                act = self._update if self.claimed.status is DeliveryStatus.SENT else self._send
                return act(self.channel, load)
            self._unreachable()
        except ChannelError as error:
            log.warning("Delivery %d: %s", self.claimed.id, error.cause)
            self._failed(error)
        except Exception as error:
            log.error("Delivery %d failed with %s", self.claimed.id, type(error).__name__)
            self._failed(ChannelError("Kade could not send this message.", maybe_sent=True), own_fault=True)
        return False

    def _load(self, channel: Channel) -> _Load | None:
        copy = self.claimed
        with transaction.reading(self.database, copy.user_id, self.now()) as scope:
            address = deliveries.address_on(scope, copy.channel)
            if address is None or not address.active:
                return None
            message = scope.get(Message, copy.message_id)
            card = cards.render(scope, message, discreet=channel.discreet)
            unsent = copy.status is DeliveryStatus.PENDING and not copy.parts
            overdue = message.kind in dispatch.PROMPTS and scope.now - message.at >= _LATE
            if late := overdue if unsent and not copy.maybe_sent else copy.late:
                held = describe.moment(scope.clock, message.at)
                card = replace(card, text=f"{card.text}\n(late: I've been trying to get this to you since {held})")
            pointless = unsent and dispatch.is_pointless(scope, copy, message, card)
        identity = f"{copy.user_id} {copy.id} {message.at.timestamp()}"
        cut = parts.split(channel, card, identity, lambda do: links.sign(scope.user, do, scope.now), len(copy.parts))
        return _Load(address.address, cut, message.at, late, pointless)

    def _send(self, channel: Channel, load: _Load) -> bool:
        claimed, external_id = self.claimed, None
        part = load.parts[len(claimed.parts)] if len(claimed.parts) < len(load.parts) else None
        if part and claimed.maybe_sent:
            external_id = channel.find(load.address, part.key, load.queued_at)
        elif part and not load.pointless and self._time_is_left():
            external_id = channel.send(load.address, part)
        with self._settling() as (scope, copy, address):
            if copy is None or address is None:
                return False
            copy.maybe_sent, copy.late = False, load.late
            if part and external_id is None:
                if load.pointless:
                    dispatch.finish(copy, DeliveryStatus.WITHDRAWN)
                return False
            if external_id:
                copy.parts, copy.attempts, copy.error, copy.refused = (*copy.parts, external_id), 0, None, False
                dispatch.worked(scope, address)
            if len(copy.parts) < len(load.parts):
                return False
            copy.external_id = copy.parts[next((n for n, one in enumerate(load.parts) if one.items), -1)]
            dispatch.sent(scope, copy)
            if copy.revision != claimed.revision or (copy.revision and (claimed.maybe_sent or len(copy.parts) > 1)):
                copy.next_at = scope.now
            return True

    def _time_is_left(self) -> bool:
        """After a stall, such as a laptop's sleep, another sender may have the copy by now."""
        lease_ends = self.claimed.next_at
        return lease_ends is not None and self.now() + timedelta(seconds=2 * TIMEOUT) < lease_ends

    def _update(self, channel: Channel, load: _Load) -> bool:
        for external_id, part in zip(self.claimed.parts, load.parts, strict=False):
            channel.update(load.address, external_id, part)
        with self._settling() as (_, copy, _):
            if copy:
                copy.attempts, copy.error = 0, None
                if copy.revision == self.claimed.revision:
                    copy.next_at = None
        return False

    def _unreachable(self) -> None:
        with self._settling() as (scope, copy, address):
            if copy and not (address and address.active):
                dispatch.abandon(scope, copy)
            elif copy:
                # A worker that lacks the host's settings must leave the copy for a process that has them.
                cause = "This process has no settings for the channel."
                dispatch.put_off(scope, copy, cause, refused=False, wait=timedelta(seconds=1))

    def _failed(self, error: ChannelError, *, own_fault: bool = False) -> None:
        wait = timedelta(seconds=min(max(error.retry_after, 0.1), 3600)) if error.retry_after is not None else None
        with self._settling() as (scope, copy, address):
            if copy is None or address is None:
                return
            dispatch.put_off(scope, copy, error.cause, refused=error.permanent, wait=wait)
            if copy.status is DeliveryStatus.SENT:
                dispatch.update_failed(scope, copy)
                return
            copy.maybe_sent |= error.maybe_sent
            if own_fault:
                dispatch.pass_on(scope, copy)
            else:
                dispatch.channel_failed(scope, address, copy, wait)
            if error.permanent and not self.claimed.refused:
                dispatch.report(scope, address, error.cause)

    @contextmanager
    def _settling(self) -> Iterator[tuple[Scope, Delivery | None, Address | None]]:
        claimed = self.claimed
        with transaction.writing(self.database, claimed.user_id, self.now()) as scope:
            yield scope, dispatch.release(scope, claimed), deliveries.address_on(scope, claimed.channel)
