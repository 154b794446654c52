"""One step for a claimed Delivery (one channel's copy of a message): find it, send a part of it, or edit it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from kade.channels import links, parts
from kade.channels.base import TIMEOUT, Channel, ChannelError, Part
from kade.domain.core import describe, transaction
from kade.domain.core.scope import Scope
from kade.domain.outbox import cards, leases, send_results
from kade.domain.outbox.leases import Held
from kade.models.choices import DeliveryStatus
from kade.models.database import Database
from kade.models.messages import Delivery

log = logging.getLogger(__name__)
_LATE = timedelta(minutes=2)
_LATE_NOTE = "(late: I couldn't get this to you on {})"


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
        """Take the next step, and record how it went. Return True if the whole copy has now been sent."""
        try:
            if not (self.channel and (load := self._load(self.channel))):
                self._unreachable()
            elif self.claimed.status is DeliveryStatus.SENT:
                self._update(self.channel, load)
            else:
                return self._send(self.channel, load)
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
            held = leases.held(scope.session, copy)
            if not (held and held.address and held.address.active):
                return None
            message = held.message
            card = cards.render(scope, message, discreet=channel.discreet)
            unsent = copy.status is DeliveryStatus.PENDING and not copy.parts
            overdue = message.kind in cards.PROMPTS and scope.now - message.at >= _LATE
            if late := overdue if unsent and not copy.maybe_sent else copy.late:
                card = replace(card, text=f"{card.text}\n{_LATE_NOTE.format(describe.moment(scope.clock, message.at))}")
            pointless = unsent and send_results.is_pointless(scope, copy, message, card)
        identity = f"{copy.user_id} {copy.id} {message.at.timestamp()}"
        cut = parts.split(channel, card, identity, lambda do: links.sign(scope.user, do, scope.now), len(copy.parts))
        return _Load(held.address.address, cut, message.at, late, pointless)

    def _send(self, channel: Channel, load: _Load) -> bool:
        done = len(self.claimed.parts)
        new_ids: list[str] = []
        for part in load.parts[done : done + 1]:
            if self.claimed.maybe_sent:
                new_ids += filter(None, [channel.find(load.address, part.key, load.queued_at)])
            elif not load.pointless and self._time_is_left():
                new_ids.append(channel.send(load.address, part))
        unheard = bool(new_ids) and self._is_unheard(channel, load)
        with self._settling() as (scope, held):
            return held is not None and self._record(scope, held, load, new_ids, unheard=unheard)

    def _is_unheard(self, channel: Channel, load: _Load) -> bool:
        """Whether it should have rung, and did not. This is asked after sending, so it delays nothing."""
        if load.parts[0].kind in send_results.CAN_WAIT:
            return False
        now = self.now()
        return channel.silence(load.address, now).covers(now)

    def _record(self, scope: Scope, held: Held, load: _Load, new_ids: list[str], *, unheard: bool) -> bool:
        copy, claimed = held.copy, self.claimed
        copy.maybe_sent, copy.late, copy.parts = False, load.late, (*copy.parts, *new_ids)
        if new_ids and held.address:
            copy.attempts, copy.error, copy.refused = 0, None, False
            send_results.worked(scope, held.address)
        elif load.pointless:
            send_results.finish(copy, DeliveryStatus.WITHDRAWN)
        if len(copy.parts) < len(load.parts):
            return False
        copy.external_id = copy.parts[next((index for index, part in enumerate(load.parts) if part.items), -1)]
        send_results.sent(scope, held, unheard=unheard)
        drawn_earlier = claimed.maybe_sent or len(copy.parts) > 1
        if copy.revision != (0 if drawn_earlier else claimed.revision):
            copy.next_at = scope.now
        return True

    def _time_is_left(self) -> bool:
        """Whether the lease will outlast a send. After a laptop's sleep, another sender may be about to take over."""
        lease_ends = self.claimed.next_at
        return lease_ends is not None and self.now() + timedelta(seconds=2 * TIMEOUT) < lease_ends

    def _update(self, channel: Channel, load: _Load) -> None:
        for external_id, part in zip(self.claimed.parts, load.parts, strict=False):
            channel.update(load.address, external_id, part)
        with self._settling() as (_, held):
            if held:
                held.copy.attempts, held.copy.error = 0, None
                if held.copy.revision == self.claimed.revision:
                    held.copy.next_at = None

    def _unreachable(self) -> None:
        with self._settling() as (scope, held):
            if held and held.address and held.address.active:
                # A worker that lacks the host's settings must leave the copy for a process that has them.
                held.copy.next_at = scope.now + timedelta(seconds=1)
            elif held:
                send_results.abandon(scope, held.copy)

    def _failed(self, error: ChannelError, *, own_fault: bool = False) -> None:
        wait = timedelta(seconds=min(max(error.retry_after, 0.1), 3600)) if error.retry_after is not None else None
        with self._settling() as (scope, held):
            if held is None or held.address is None:
                return
            copy = held.copy
            send_results.put_off(scope, copy, error.cause, refused=error.permanent, wait=wait)
            if copy.status is DeliveryStatus.SENT:
                send_results.update_failed(scope, copy)
                return
            copy.maybe_sent |= error.maybe_sent
            if own_fault:
                send_results.pass_on(scope, copy)
            else:
                send_results.channel_failed(scope, held.address, copy, wait)
            if error.permanent and not self.claimed.refused:
                send_results.report(scope, held.address, error.cause)

    @contextmanager
    def _settling(self) -> Iterator[tuple[Scope, Held | None]]:
        """Ends the claim. Unless the block says otherwise, the copy is due again at once."""
        with transaction.writing(self.database, self.claimed.user_id, self.now()) as scope:
            if held := leases.held(scope.session, self.claimed):
                held.copy.claim, held.copy.next_at = None, scope.now
            yield scope, held
