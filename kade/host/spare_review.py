"""Running the hourly review in the host, at the times when Prefect should have and could not."""

from collections.abc import Callable

from kade.deployments.catalogue import ANCHOR
from kade.host import lifeline
from kade.runtime import Runtime

_LOOK_SECONDS = 30.0


class SpareReview:
    def __init__(self, runtime: Runtime, needed: Callable[[], bool]) -> None:
        self._runtime, self._needed = runtime, needed
        self._covered = self._period()

    def tick(self) -> float:
        period = self._period()
        if period != self._covered:
            self._covered = period
            if self._needed():
                lifeline.review_everyone(self._runtime)
        return _LOOK_SECONDS

    def _period(self) -> float:
        return (self._runtime.now() - ANCHOR).total_seconds() // self._runtime.settings.agentic_interval_seconds
