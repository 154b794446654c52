"""A job that the host does over and over, in a thread of its own."""

import logging
from collections.abc import Callable
from threading import Event, Thread

from kade.steps.faults import sanitised

log = logging.getLogger(__name__)
RETRY_SECONDS = 1.0


class Loop:
    """`tick` returns the seconds until it should next be called. Nothing that it raises ends the loop."""

    def __init__(self, name: str, tick: Callable[[], float], stopping: Event) -> None:
        self._tick, self._stopping = tick, stopping
        self._bell = Event()
        self.thread = Thread(target=self._run, name=name, daemon=True)

    def ring(self) -> None:
        self._bell.set()

    def _run(self) -> None:
        reported = None
        while not self._stopping.is_set():
            self._bell.clear()
            try:
                seconds, reported = self._tick(), None
            except Exception as error:
                if (summary := str(sanitised(error))) != reported:
                    log.error("The %s failed and will keep trying: %s", self.thread.name, summary)
                reported = summary
                self._stopping.wait(RETRY_SECONDS)
            else:
                self._bell.wait(seconds)
