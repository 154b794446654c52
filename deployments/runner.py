"""Running the deployments' runs in the host's own threads.

Prefect's Runner starts a process for each run, which costs seconds of CPU and a second copy of Kade in memory.
"""

import logging
from collections.abc import Mapping
from contextlib import suppress
from contextvars import Context, copy_context
from datetime import datetime, timedelta
from threading import Thread
from typing import Any
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.objects import FlowRun
from prefect.context import SyncClientContext
from prefect.exceptions import Abort
from prefect.flow_engine import run_flow
from prefect.states import Pending

from kade.deployments.catalogue import Name, jobs
from kade.deployments.connection import httpx_settings
from kade.deployments.registration import flow_of
from kade.runtime import Runtime
from kade.steps.faults import sanitised
from kade.tasks.base import use

log = logging.getLogger(__name__)
PREFETCH = timedelta(seconds=5)
CHAT_PATIENCE_SECONDS = 2
"""A user is waiting, and the lifeline cannot answer until the flow has let go of the message."""
PATIENCE_SECONDS = 15


class WarmRunner:
    def __init__(self, runtime: Runtime) -> None:
        use(runtime)
        # Prefect warns at every task that a timeout cannot interrupt a blocking call. Each of Kade's has its own.
        logging.getLogger("prefect.task_runs").addFilter(lambda record: "in a worker thread" not in str(record.msg))
        # Left unsaid, each run would ask the server twice where results go.
        results = runtime.settings.kade_home / "prefect" / "storage"
        self._flows = {
            job.name: flow_of(job).with_options(persist_result=False, result_storage=results)
            for job in jobs(runtime.settings)
        }
        self._chat_context, self._chat_client = Context().run(_shared_client, CHAT_PATIENCE_SECONDS)
        self._context, self.client = Context().run(_shared_client, PATIENCE_SECONDS)
        self.running: set[UUID] = set()

    def run_now(self, job: Name, deployment: UUID, name: str, parameters: dict[str, Any]) -> None:
        """Returns when the run has ended. It is made Pending, so that no worker takes it too."""
        run = self._chat_client.create_flow_run_from_deployment(
            deployment, name=name, parameters=parameters, state=Pending()
        )
        self.running.add(run.id)
        self._run(job, run, self._chat_context)

    def start_scheduled(self, deployments: Mapping[Name, UUID], now: datetime) -> None:
        """Start what is scheduled for the next few seconds. Asking is also what shows a deployment as ready."""
        names: dict[UUID | None, Name] = {deployment: job for job, deployment in deployments.items()}
        for soon in self.client.get_scheduled_flow_runs_for_deployments(list(deployments.values()), now + PREFETCH):
            run = FlowRun.model_validate(soon.model_dump())
            # Unforced, the server would hold the run until its time, rounded to a second. The flow waits exactly.
            run.state = self.client.set_flow_run_state(run.id, Pending(), force=True).state
            self.running.add(run.id)
            Thread(target=self._run_logged, args=(names[run.deployment_id], run), daemon=True).start()

    def _run(self, job: Name, run: FlowRun, context: Context) -> None:
        # Told of the deployment, the engine would first connect a watcher for the Suspend button, and wait for a dead
        # server without end. The server's own record keeps the link.
        run.deployment_id = None
        try:
            with suppress(Abort):  # Someone cancelled it.
                context.copy().run(run_flow, self._flows[job], run, return_type="state")
        finally:
            self.running.discard(run.id)

    def _run_logged(self, job: Name, run: FlowRun) -> None:
        try:
            self._run(job, run, self._context)
        except Exception as error:
            log.warning("Prefect could not finish a %s run: %s", job, sanitised(error))


def _shared_client(timeout: float) -> tuple[Context, SyncPrefectClient]:
    """Runs share a client, open for the life of the process. Making one costs more than a rules answer."""
    client = get_client(httpx_settings(timeout), sync_client=True)
    SyncClientContext.model_construct(client=client).__enter__()
    return copy_context(), client
