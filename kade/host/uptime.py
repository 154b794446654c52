"""Noticing that Kade has been off or asleep, and reading what was said meanwhile before anything is sent."""

import logging
import os
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from threading import Lock, Thread
from time import monotonic, sleep

from kade.admin.restoring import LAST_ALIVE, MARK_EVERY
from kade.domain.outbox import inbox
from kade.runtime import Runtime
from kade.steps import due_work
from kade.steps.faults import sanitised

log = logging.getLogger(__name__)
JUMP = timedelta(seconds=15)
"""Kade's loops look at the clock every second, so a longer gap means that it was not running."""
DOWNTIME = timedelta(minutes=1)
"""A shorter gap, such as a restart, is not worth telling the user of."""
CATCH_UP_SECONDS = 20.0


class Phase(Enum):
    READING = auto()
    ANSWERING = auto()
    LIVE = auto()


class Uptime:
    def __init__(self, runtime: Runtime, read_history: Callable[[], object], limit: float = CATCH_UP_SECONDS) -> None:
        self._runtime, self._read_history, self._limit = runtime, read_history, limit
        self._mark = runtime.settings.kade_home / LAST_ALIVE
        self._lock = Lock()
        self._seen = self._marked = runtime.now()
        self._away = (
            self._seen - datetime.fromtimestamp(self._mark.stat().st_mtime, UTC) if self._mark.exists() else None
        )
        self._phase = Phase.READING

    def phase(self) -> Phase:
        """Whichever thread wakes first after a sleep finds the gap here, before it can send anything."""
        with self._lock:
            now = self._runtime.now()
            if now - self._seen > JUMP:
                self._phase, self._away = Phase.READING, now - self._seen
            self._seen = now
            return self._phase

    def live(self) -> bool:
        return self.phase() is Phase.LIVE

    def tick(self) -> float:
        if not self.live():
            self._catch_up()
        if not (self._mark.exists() and abs(self._seen - self._marked) < MARK_EVERY):
            self._marked = self._seen
            self._mark.touch()
            os.utime(self._mark, (self._seen.timestamp(),) * 2)
        return 1 if self.live() else 0

    def _catch_up(self) -> None:
        deadline = monotonic() + self._limit
        if self._away and self._away > DOWNTIME:
            due_work.note_downtime(self._runtime)
        self._away = None
        reader = Thread(target=self._read, name="history", daemon=True)
        reader.start()
        self._wait(reader.is_alive, deadline)
        self._phase = Phase.ANSWERING
        backlog = self._waiting()
        self._wait(lambda: bool(backlog & self._waiting()), deadline)
        with self._lock:
            self._phase = Phase.READING if self._away else Phase.LIVE

    def _wait(self, busy: Callable[[], bool], deadline: float) -> None:
        while busy() and monotonic() < deadline:
            self.phase()
            sleep(0.02)

    def _read(self) -> None:
        try:
            self._read_history()
        except Exception as error:
            log.error("Reading the channels' history failed: %s", sanitised(error))

    def _waiting(self) -> set[int]:
        with self._runtime.database.read() as session:
            return {row.id for row in inbox.waiting(session)}
