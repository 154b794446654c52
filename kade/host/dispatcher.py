"""Handing the inbox's messages out, each user's in order, until every one has its reply.

Behind a slow message, each typed one is offered once to `lifeline.overtake`, which answers it if order cannot matter.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Thread
from time import monotonic

from kade.domain.outbox import inbox
from kade.host import lifeline
from kade.host.uptime import Phase
from kade.models.choices import ChannelName, InboundKind
from kade.models.messages import Inbound
from kade.runtime import Runtime
from kade.steps import faults, sending

log = logging.getLogger(__name__)
TRIES = 3
AT_ONCE = 16
"""For messages, and again for presses."""
RETRY_SECONDS = 1.0
SET_ASIDE_SECONDS = 300.0
SLOW_SECONDS = 0.3
"""The rules answer sooner than this, so a message that takes longer is with Whisper or the model."""


@dataclass
class _Trouble:
    failures: int = 0
    retry_at: float = 0
    cause: faults.StepFailed | None = None

    @property
    def set_aside(self) -> bool:
        """Even giving up on it has failed. It stays stored, and no longer holds up the user's other messages."""
        return self.failures > TRIES


def _in_thread(work: Callable[[], None]) -> None:
    Thread(target=work, name="inbound", daemon=True).start()


class Dispatcher:
    """`by_flow` offers a message to Prefect, and says whether it got its reply. If not, the lifeline answers it."""

    def __init__(
        self,
        runtime: Runtime,
        phase: Callable[[], Phase],
        by_flow: Callable[[Inbound], bool],
        *,
        spawn: Callable[[Callable[[], None]], None] = _in_thread,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._runtime, self._phase, self._by_flow, self._spawn, self._clock = runtime, phase, by_flow, spawn, clock
        self._troubles: dict[int, _Trouble] = {}
        self._offered: set[int] = set()
        self.active: dict[int, float] = {}
        """When each message under way was started."""

    def tick(self) -> float:
        # Taken first: a message that ends between the two reads must not look both waiting and idle.
        active = self.active.copy()
        with self._runtime.database.read() as session:
            waiting = inbox.waiting(session)
        busy = {_lane(row) for row in waiting if row.id in active}
        load = Counter(is_press for _, is_press in busy)
        # A channel's history arrives in pages and threads, so its order is known only once it has all been read.
        reading = self._phase() is Phase.READING
        for row in waiting:
            lane, trouble = _lane(row), self._troubles.get(row.id, _Trouble())
            if lane in busy or load[lane[1]] >= AT_ONCE or (reading and row.channel is not ChannelName.LOCAL):
                continue
            if trouble.retry_at <= self._clock():
                load[lane[1]] += 1
                self._start(row, trouble)
            elif trouble.set_aside:
                continue
            busy.add(lane)
        soon = reading or (self._phase() is Phase.LIVE and self._offer_overtaking(waiting, active))
        return 0.05 if soon else lifeline.LOOK_SECONDS

    def _offer_overtaking(self, waiting: list[Inbound], active: dict[int, float]) -> bool:
        """True if a message is yet to be offered. A user's are offered one at a time, in order."""
        self._offered &= {row.id for row in waiting}
        under_way = defaultdict(list)
        for row in waiting:
            if row.id in active:
                under_way[_lane(row)].append(active[row.id])
        typed = (row for row in waiting if row.kind is InboundKind.TEXT and _lane(row) in under_way)
        behind = [row for row in typed if row.id not in active and row.id not in self._offered]
        for row in behind:
            starts = under_way[_lane(row)]
            if len(starts) == 1 and self._clock() - starts[0] >= SLOW_SECONDS:
                starts.append(self._clock())
                self._offered.add(row.id)
                self.active[row.id] = self._clock()
                self._spawn(partial(self._overtake, row))
        return bool(behind)

    def _overtake(self, row: Inbound) -> None:
        try:
            if lifeline.overtake(self._runtime, row):
                sending.send_due(self._runtime, row.user_id, wait=False)
        except Exception as error:
            log.warning("Message %d waits its turn: %s", row.id, faults.sanitised(error))
        finally:
            del self.active[row.id]

    def _start(self, row: Inbound, trouble: _Trouble) -> None:
        self.active[row.id] = self._clock()
        self._spawn(lambda: self._handle(row, trouble))

    def _handle(self, row: Inbound, trouble: _Trouble) -> None:
        answered = False
        try:
            if row.id not in self._troubles and self._phase() is Phase.LIVE and self._by_flow(row):
                return
            if trouble.cause and trouble.failures >= TRIES:
                lifeline.give_up(self._runtime, row, trouble.cause)
            else:
                lifeline.answer(self._runtime, row)
            answered = True
            self._troubles.pop(row.id, None)
            if self._phase() is Phase.LIVE:
                sending.send_due(self._runtime, row.user_id, wait=False)
        except Exception as error:
            failure = faults.sanitised(error)
            if not (failure.passing and row.id in self._troubles):
                log.error("Message %d: %s", row.id, failure)
            if not answered:
                self._put_off(row, trouble, failure)
        finally:
            del self.active[row.id]

    def _put_off(self, row: Inbound, trouble: _Trouble, failure: faults.StepFailed) -> None:
        if not failure.passing:
            trouble.failures, trouble.cause = trouble.failures + 1, failure
        trouble.retry_at = self._clock() + (SET_ASIDE_SECONDS if trouble.set_aside else RETRY_SECONDS)
        self._troubles[row.id] = trouble


def _lane(row: Inbound) -> tuple[str, bool]:
    return row.user_id, row.kind in inbox.PRESSES
