"""Holding a request open until there is news, without holding a thread."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

from kade.models.database import Database
from kade.web.hostview import HostView

T = TypeVar("T")
_NOTICE_SHUTDOWN = 0.5
_NOTICE_OTHER_PROCESSES = 1.0
"""A Prefect run commits from a process of its own, which `on_commit` does not hear."""


class Pulse:
    def __init__(self, database: Database, host: HostView) -> None:
        self._host = host
        self._waiters: set[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = set()
        database.on_commit.append(self._wake)

    def _wake(self) -> None:
        for loop, event in self._waiters.copy():
            with suppress(RuntimeError):  # Its loop has just closed.
                loop.call_soon_threadsafe(event.set)

    async def watch(self, look: Callable[[], T], is_news: Callable[[T], bool], seconds: float) -> T:
        """What `look` finds, once that is news, the time is up or the host is stopping."""
        deadline, committed = monotonic() + seconds, asyncio.Event()
        self._waiters.add(waiter := (asyncio.get_running_loop(), committed))
        try:
            while not is_news(found := await run_in_threadpool(look)) and monotonic() < deadline:
                look_again = min(deadline, monotonic() + _NOTICE_OTHER_PROCESSES)
                while not committed.is_set() and (left := look_again - monotonic()) > 0:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(committed.wait(), min(left, _NOTICE_SHUTDOWN))
                    if self._host.stopping():
                        return found
                committed.clear()
            return found
        finally:
            self._waiters.discard(waiter)
