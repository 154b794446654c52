"""Emptying the outbox. Each channel has threads of its own, so a slow one holds up no other."""

import logging
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import datetime
from threading import Lock

from kade.channels.base import Channel
from kade.channels.courier import Courier
from kade.domain.outbox import leases
from kade.domain.outbox.leases import Lane
from kade.models.choices import ChannelName
from kade.models.database import Database

log = logging.getLogger(__name__)
_THREADS = 16
_LOOK_AGAIN = 0.25
_LONGEST_LOOK_AGAIN = 8.0
"""Behind a slow channel many callers wait, and their looking must not starve the sending that they wait for."""


class Sender:
    def __init__(
        self, database: Database, now: Callable[[], datetime], channel: Callable[[ChannelName], Channel | None]
    ) -> None:
        self._database, self._now, self._channel = database, now, channel
        self._pools: dict[ChannelName, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(_THREADS, "send"))
        self._running: dict[Lane, Future[int]] = {}
        self._lock = Lock()
        self._stopping = False

    def start_due(self, user_id: str | None = None) -> set[Future[int]]:
        """Start sending on each lane (one user on one channel) that has something due. Return those at work."""
        with self._database.read() as session:
            waiting = leases.waiting(session, user_id)
        now = self._now()
        due = [lane for lane, at in waiting.items() if at <= now]
        with self._lock:
            for lane in due:
                if lane not in self._running and not self._stopping:
                    self._running[lane] = self._pools[lane[1]].submit(self._work, lane)
            return {self._running[lane] for lane in waiting if lane in self._running}

    def send_due(self, user_id: str | None = None) -> int:
        """Try everything that is due, and return how many copies were sent."""
        seen: set[Future[int]] = set()
        pause = _LOOK_AGAIN
        while busy := self.start_due(user_id):
            seen |= busy
            if any(future.cancelled() or future.exception() for future in wait(busy, pause).done):
                break
            pause = min(2 * pause, _LONGEST_LOOK_AGAIN)
        return sum(future.result() for future in seen if not future.cancelled())

    def next_at(self) -> datetime | None:
        with self._database.read() as session:
            waiting = leases.waiting(session)
        return min((at for lane, at in waiting.items() if lane not in self._running), default=None)

    def close(self) -> None:
        """Calls under way are finished and recorded. What is left stays in the outbox."""
        with self._lock:
            self._stopping = True
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
        self._pools.clear()
        self._running.clear()
        self._stopping = False

    def _work(self, lane: Lane) -> int:
        count = 0
        try:
            while not self._stopping:
                with self._database.write() as session:
                    claimed = leases.claim(session, lane, self._now())
                if claimed is None:
                    break
                count += Courier(self._database, self._now, self._channel(lane[1]), claimed).step()
                with self._database.read() as session:
                    due = leases.waiting(session, lane[0])
                now = self._now()
                if any(other != lane and at <= now for other, at in due.items()):
                    self.start_due(lane[0])
                if lane not in due or due[lane] > now:
                    break
        except Exception as error:
            log.error("Sending on %s stopped with %s", lane[1], type(error).__name__)
            raise
        finally:
            with self._lock:
                del self._running[lane]
        return count
