"""The host's side of Prefect. Users are served while it starts, and whenever it fails."""

import logging
from datetime import datetime
from threading import BoundedSemaphore, Lock
from typing import TYPE_CHECKING

import httpx

from kade.deployments.environment import Endpoint
from kade.deployments.supervisor import Supervisor
from kade.deployments.wakeups import Run
from kade.host.uptime import Uptime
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
            ready = self._supervisor is None or self._supervisor.ready(working=self.state == "up")
        if not ready:
            self._link, self.state = None, "starting" if self.state == "starting" else "down"
            return 0.25
        if self._uptime.live():
            self._poll()
        return POLL_SECONDS

    def answer(self, inbound: Inbound) -> bool:
        """Run the message's flow, if Prefect is fit to. True if the message then has its reply."""
        if not ((link := self._link) and self.state == "up" and self._chat_runs.acquire(blocking=False)):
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

    def runs(self) -> list[Run]:
        return link.reconciler.runs if (link := self._link) and self.state == "up" else []

    def has_run(self, at: datetime) -> bool:
        return any(run.wake_up and run.wake_up.at == at for run in self.runs())

    def busy(self) -> bool:
        return bool(self._runner and self._runner.running)

    def stop(self) -> None:
        with self._supervising:
            self._stopped = True
            if self._supervisor:
                self._supervisor.stop()

    def _poll(self) -> None:
        from kade.deployments.link import Link
        from kade.deployments.runner import WarmRunner

        try:
            self._runner = self._runner or WarmRunner(self._runtime)
            self._link = self._link or Link(self._runtime, self._runner)
            self._link.poll()
        except Exception as error:
            self._failed(error)
        else:
            if self.state != "up":
                log.info("Prefect is up, at %s", self._server.ui_url)
            self.state = "up"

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
