"""Making Prefect's scheduled runs match the coming due instants. Nothing else creates them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.client.schemas.sorting import FlowRunSort
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed, Scheduled

from kade.deployments import wakeups
from kade.deployments.catalogue import Name
from kade.deployments.wakeups import Run, WakeUp
from kade.runtime import Runtime
from kade.steps import run_names

RECHECK = timedelta(seconds=20)
_UNFINISHED = [StateType.SCHEDULED, StateType.PENDING, StateType.RUNNING]
_CRASHED = "Its process stopped. Whatever it owed stayed in Kade's database."


class Reconciler:
    def __init__(self, runtime: Runtime, client: SyncPrefectClient, deployments: Mapping[Name, UUID]) -> None:
        self._runtime, self._client, self._deployments = runtime, client, deployments
        self._jobs = {deployment: job for job, deployment in deployments.items()}
        self._since = runtime.now()
        self._last: tuple[set[WakeUp], datetime] | None = None
        self.runs: list[Run] = []
        """The unfinished runs, as of the last pass."""

    def reconcile(self, running: Collection[UUID]) -> None:
        """`running` is what this host was running just before the call."""
        now, coming = self._runtime.now(), wakeups.wanted(self._runtime)
        if self._last and self._last[0] == coming and abs(now - self._last[1]) < RECHECK:
            return
        runs, pooled = self._unfinished(), bool(self._runtime.settings.kade_work_pool)
        lost = [r for r in runs if r.id not in running and wakeups.stranded(r, self._since, now, pooled=pooled)]
        plan = wakeups.plan(coming, [run for run in runs if run not in lost], now)
        created = [self._create(wake_up) for wake_up in plan.create]
        for run in plan.delete:
            with suppress(ObjectNotFound):
                self._client.delete_flow_run(run.id)
        for run in plan.cancel:
            self._client.set_flow_run_state(run.id, Cancelled(name="Overtaken", message="A later pass did its work."))
        for run in lost:
            self._client.set_flow_run_state(run.id, Crashed(message=_CRASHED), force=True)
        self.runs = [run for run in runs if run not in (*plan.delete, *plan.cancel, *lost)] + created
        self._last = coming, now

    def _unfinished(self) -> list[Run]:
        ours = {"deployment_id": {"any_": list(self._jobs)}, "state": {"type": {"any_": _UNFINISHED}}}
        found = self._client.read_flow_runs(
            flow_run_filter=FlowRunFilter.model_validate(ours), sort=FlowRunSort.EXPECTED_START_TIME_ASC
        )
        for run in found:
            if run_names.is_made_up(run.name):
                self._name(run)
        return [self._read(run) for run in found]

    def _name(self, run: FlowRun) -> None:
        assert run.deployment_id and run.expected_start_time
        kind = run_names.of_job(self._jobs[run.deployment_id])
        run.name = run_names.name(self._runtime, kind, run.expected_start_time)
        with suppress(ObjectNotFound):
            self._client.set_flow_run_name(run.id, run.name)

    def _create(self, wake_up: WakeUp) -> Run:
        kind = run_names.of_instant(self._runtime, wake_up.at, wakes=wake_up.job is Name.WAKE_SNOOZED)
        run = self._client.create_flow_run_from_deployment(
            self._deployments[wake_up.job],
            name=run_names.name(self._runtime, kind, wake_up.at),
            parameters={"due_at": wake_up.at.isoformat()},
            state=Scheduled(scheduled_time=wake_up.at),
            tags=[run_names.WAKE_UP, *run_names.tags(kind)],
        )
        return self._read(run)

    def _read(self, run: FlowRun) -> Run:
        assert run.deployment_id and run.expected_start_time and run.updated
        job, at = self._jobs[run.deployment_id], run.expected_start_time
        due_at = run.parameters.get("due_at") if run_names.WAKE_UP in run.tags else None
        return Run(
            id=run.id,
            job=job,
            at=at,
            waiting=run.state_type is StateType.SCHEDULED,
            updated=run.updated,
            wake_up=WakeUp(job, datetime.fromisoformat(due_at)) if due_at else None,
            recurring=run.auto_scheduled,
            name=run.name,
        )
