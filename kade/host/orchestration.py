"""The host's side of Prefect. Users are served while it starts, and whenever it fails."""

import logging
from datetime import datetime
from threading import BoundedSemaphore, Lock
from typing import TYPE_CHECKING

import httpx

from kade.deployments.environment import Endpoint
from kade.deployments.stalls import Stall
from kade.deployments.supervisor import Supervisor
from kade.deployments.wakeups import Run
from kade.host.uptime import Uptime
from kade.models.imports import Import
from kade.models.messages import Inbound
from kade.runtime import Runtime
from kade.steps.faults import sanitised

if TYPE_CHECKING:
    from kade.deployments.link import Link
    from kade.deployments.runner import WarmRunner

log = logging.getLogger(__name__)
POLL_SECONDS = 1.5
CHAT_RUNS = 4
"""A burst of messages beyond this would wait for Prefect's server, so the lifeline answers the rest."""
_ANSWERING = ("up", "stalled")


class Orchestration:
    def __init__(self, runtime: Runtime, server: Endpoint, uptime: Uptime) -> None:
        self._runtime, self._server, self._uptime = runtime, server, uptime
        self._supervisor = Supervisor(server) if server.port else None
        self._supervising, self._stopped = Lock(), False
        self._chat_runs = BoundedSemaphore(CHAT_RUNS)
        self._link: Link | None = None
        self._runner: WarmRunner | None = None
        self.state = "starting"

    def tick(self) -> float:
        with self._supervising:
            if self._stopped:
                return POLL_SECONDS
            ready = self._supervisor is None or self._supervisor.ready(working=self.state in _ANSWERING)
        if not ready:
            self._link, self.state = None, "starting" if self.state == "starting" else "down"
            return 0.25
        more_to_do = self._uptime.live() and self._poll()
        return 0.05 if more_to_do else POLL_SECONDS

    def answer(self, inbound: Inbound) -> bool:
        """Run the message's flow, if Prefect is fit to. True if the message then has its reply."""
        if not ((link := self._working_link()) and self._chat_runs.acquire(blocking=False)):
            return False
        try:
            link.answer(inbound)
        except Exception as error:
            self._failed(error)
        finally:
            self._chat_runs.release()
        with self._runtime.reading(inbound.user_id) as scope:
            row = scope.find(Inbound, inbound.id)
        return row is None or row.done_at is not None

    def import_files(self, job: Import) -> None:
        """Run the import's flow, if Prefect is fit to."""
        if link := self._working_link():
            try:
                link.import_files(job)
            except Exception as error:
                self._failed(error)

    def runs(self) -> list[Run]:
        return link.reconciler.runs if (link := self._working_link()) else []

    def stall(self) -> Stall | None:
        return link.stall if (link := self._link) and self.state == "stalled" else None

    def misses_runs(self) -> bool:
        """Whether a scheduled run would not start now. A review that the owner has paused is not missed."""
        return self.state != "up" and self.stall() is not Stall.NO_REVIEW

    def has_run(self, at: datetime) -> bool:
        return not self.misses_runs() and any(run.wake_up and run.wake_up.at == at for run in self.runs())

    def busy(self) -> bool:
        return bool(self._runner and self._runner.running)

    def stop(self) -> None:
        with self._supervising:
            self._stopped = True
            if self._supervisor:
                self._supervisor.stop()

    def _working_link(self) -> "Link | None":
        return self._link if self.state in _ANSWERING else None

    def _poll(self) -> bool:
        from kade.deployments.link import Link
        from kade.deployments.runner import WarmRunner

        try:
            self._runner = self._runner or WarmRunner(self._runtime)
            self._link = link = self._link or Link(self._runtime, self._runner)
            more_to_do = link.poll()
        except Exception as error:
            self._failed(error)
            return False
        if link.stall and self.state != "stalled":
            log.warning("Prefect has stalled. %s. Chat and reminders go on without it.", link.stall)
        elif not link.stall and self.state != "up":
            log.info("Prefect is up, at %s", self._server.ui_url)
        self.state = "stalled" if link.stall else "up"
        return more_to_do

    def _failed(self, error: Exception) -> None:
        status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
        if self.state != "down" and not self._stopped:
            log.warning("Prefect %s. Chat and reminders go on without it.", _complaint(error, status))
        self.state = "down"
        # A server that is merely slow or away keeps its deployments. Any other may have lost them.
        if not (status == 503 or isinstance(error, httpx.TransportError) or sanitised(error).passing):
            self._link = None


def _complaint(error: Exception, status: int | None) -> str:
    if status == httpx.codes.UNAUTHORIZED:
        return "refused the login, so check KADE_PREFECT_AUTH"
    if status == httpx.codes.SERVICE_UNAVAILABLE or isinstance(error, httpx.TransportError):
        return "is not answering in time"
    return f"answered with error {status}" if status else f"failed ({sanitised(error)})"
