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

from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import FlowRun
from prefect.context import SyncClientContext
from prefect.exceptions import Abort
from prefect.flow_engine import run_flow
from prefect.states import Pending, Running

from kade.deployments.catalogue import Name, jobs
from kade.deployments.connection import Client
from kade.deployments.registration import flow_of
from kade.flows import outcomes
from kade.runtime import Runtime
from kade.steps import calendars, pending_runs
from kade.steps.faults import sanitised
from kade.tasks.base import use

log = logging.getLogger(__name__)
PREFETCH = timedelta(seconds=5)
CHAT_PATIENCE_SECONDS = 2
"""A user is waiting, and the lifeline cannot answer until the flow has let go of the message."""
PATIENCE_SECONDS = 15
_NOISE = ("in a worker thread", "Finished in state Completed()")
"""Prefect warns at every task that a timeout cannot interrupt a blocking call. Each of Kade's has its own."""


class WarmRunner:
    def __init__(self, runtime: Runtime) -> None:
        use(runtime)
        self._runtime = runtime
        logging.getLogger("prefect.task_runs").addFilter(_worth_reading)
        self._flows = {job.name: self.prepared(flow_of(job)) for job in jobs(runtime.settings)}
        self._chat_context, self._chat_client = Context().run(_shared_client, CHAT_PATIENCE_SECONDS)
        self._context, self.client = Context().run(_shared_client, PATIENCE_SECONDS)
        self.running: set[UUID] = set()
        self.failed_starts = 0
        """Scheduled runs in a row that were taken but never got as far as their work."""

    def prepared(self, flow: Flow[..., Any]) -> Flow[..., Any]:
        """Left unsaid, each run would ask the server twice where results go."""
        results = self._runtime.settings.kade_home / "prefect" / "storage"
        return flow.with_options(persist_result=False, result_storage=results)

    def run_now(self, job: Name, deployment: UUID, **details: Any) -> None:
        """Returns when the run has ended. It is made Running, so that no worker takes it too."""
        run = self._chat_client.create_flow_run_from_deployment(deployment, state=Running(), **details)
        self._run(self._flows[job], run, self._chat_context.copy())

    def run_again(self, flow: Flow[..., Any], run: FlowRun, **parameters: Any) -> None:
        """Have `flow` stand in for the run's own, whatever state the run is in."""
        run.state = self.client.set_flow_run_state(run.id, Pending(), force=True).state
        self._run(flow, run, self._context.copy(), parameters)

    def start_scheduled(self, deployments: Mapping[Name, UUID], now: datetime) -> None:
        """Start what is scheduled for the next few seconds. Asking is also what shows a deployment as ready."""
        names: dict[UUID | None, Name] = {deployment: job for job, deployment in deployments.items()}
        for soon in self.client.get_scheduled_flow_runs_for_deployments(list(deployments.values()), now + PREFETCH):
            run = FlowRun.model_validate(soon.model_dump())
            if self._is_needless(names[run.deployment_id], run):
                self.client.delete_flow_run(run.id)
                continue
            # Unforced, the server would hold the run until its time, rounded to a second. The flow waits exactly.
            run.state = self.client.set_flow_run_state(run.id, Pending(), force=True).state
            self.running.add(run.id)
            Thread(target=self._run_scheduled, args=(names[run.deployment_id], run), daemon=True).start()

    def _is_needless(self, job: Name, run: FlowRun) -> bool:
        """With no calendar, a sync every quarter of an hour would only bury the day's real runs."""
        return job is Name.SYNC_CALENDARS and run.auto_scheduled and not calendars.waiting(self._runtime)

    def _run(self, flow: Flow[..., Any], run: FlowRun, context: Context, parameters: Any = None) -> None:
        # Told of the deployment, the engine would first connect a watcher for the Suspend button, and wait for a dead
        # server without end. The server's own record keeps the link.
        run.deployment_id = None
        self.running.add(run.id)
        try:
            with suppress(Abort), Client.knowing(run):  # Abort means that someone cancelled it.
                context.run(run_flow, flow, run, parameters, return_type="state")
        except Exception:
            if unheard := context.get(outcomes.ended):
                pending_runs.keep(self._runtime, unheard)
            raise
        finally:
            self.running.discard(run.id)

    def _run_scheduled(self, job: Name, run: FlowRun) -> None:
        context = self._context.copy()
        try:
            self._run(self._flows[job], run, context)
        except Exception as error:
            log.warning("Prefect could not finish a %s run: %s", job, sanitised(error))
            self.failed_starts = 0 if context.get(outcomes.ended) else self.failed_starts + 1
        else:
            self.failed_starts = 0


def _worth_reading(record: logging.LogRecord) -> bool:
    """A failure's own text says where it happened, so the engine's traceback is left out too."""
    record.exc_info = None
    return not any(noise in str(record.msg) for noise in _NOISE)


def _shared_client(timeout: float) -> tuple[Context, SyncPrefectClient]:
    """Runs share a client, open for the life of the process. Making one costs more than a rules answer."""
    client = Client.connect(timeout)
    SyncClientContext.model_construct(client=client).__enter__()
    return copy_context(), client
