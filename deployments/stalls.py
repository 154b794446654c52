"""Noticing that Prefect's server answers, but that scheduled runs are not being started."""

from collections.abc import Collection
from datetime import datetime, timedelta
from enum import StrEnum

from kade.deployments.catalogue import Name
from kade.deployments.wakeups import Run
from kade.settings import Settings

PATIENCE = timedelta(seconds=90)
"""A worker takes a while to start, and the server to fill a new schedule."""
_FAILED_STARTS = 2
_SURELY_SCHEDULED = timedelta(days=7)
"""Prefect makes no runs for a schedule whose next is months away."""
_ASLEEP = timedelta(seconds=30)


class Stall(StrEnum):
    CANNOT_START = "Its runs fail before they begin. Kade's log names the cause"
    NO_WORKER = "No worker is taking runs from the work pool"
    NOT_TAKEN = "A scheduled run is overdue, and nothing has started it"
    NO_REVIEW = "The hourly review has no run scheduled, so it is probably paused"


class Watch:
    def __init__(self, settings: Settings) -> None:
        self._expects_review = timedelta(seconds=settings.agentic_interval_seconds) <= _SURELY_SCHEDULED
        self._looked: datetime | None = None
        self._since: datetime | None = None

    def look(self, runs: Collection[Run], now: datetime, failed_starts: int, pool_is_idle: bool) -> Stall | None:
        """`runs` are the unfinished ones. A sign counts once it has lasted, and time asleep is not part of that."""
        if failed_starts >= _FAILED_STARTS:
            return Stall.CANNOT_START
        sign = Stall.NO_WORKER if pool_is_idle else self._sign(runs, now)
        if sign is None or self._since is None or self._looked is None or abs(now - self._looked) > _ASLEEP:
            self._since = now
        self._looked = now
        return sign if now - self._since >= PATIENCE else None

    def _sign(self, runs: Collection[Run], now: datetime) -> Stall | None:
        if any(run.waiting and run.at < now for run in runs):
            return Stall.NOT_TAKEN
        if self._expects_review and not any(run.job is Name.HOURLY_REVIEW for run in runs):
            return Stall.NO_REVIEW
        return None
