"""One spell of working with a Prefect server: from registering the deployments until it may have lost them."""

from datetime import datetime, timedelta

from prefect.client.schemas.objects import WorkPoolStatus
from prefect.states import Scheduled

from kade.deployments import stalls
from kade.deployments.catalogue import Name, answering
from kade.deployments.reconciler import Reconciler
from kade.deployments.recorder import Recorder
from kade.deployments.registration import register
from kade.deployments.runner import PREFETCH, WarmRunner
from kade.deployments.stalls import Stall
from kade.models.imports import Import, ImportStatus
from kade.models.messages import Inbound
from kade.runtime import Runtime
from kade.steps import pending_runs, run_names

_CHECK_EVERY = timedelta(minutes=5)
_ASK_EVERY = timedelta(seconds=10)
"""The longest that a run started by hand waits, as with Prefect's own runner."""
_CHECK_POOL_EVERY = timedelta(seconds=30)


class Link:
    def __init__(self, runtime: Runtime, runner: WarmRunner) -> None:
        self._runtime, self._runner = runtime, runner
        self._deployments = register(runner.client, runtime.settings)
        self._checked = self._asked = self._pool_checked = self._probed = runtime.now()
        self._pool_is_idle = False
        self._watch = stalls.Watch(runtime.settings)
        self._recorder = Recorder(runtime, runner, self._deployments)
        self.reconciler = Reconciler(runtime, runner.client, self._deployments)
        self.stall: Stall | None = None
        self._spare_review_at: datetime | None = None
        # Registering drops the late runs of a schedule, and a laptop may be off at the daily run's hour every day.
        self._schedule(Name.BUILD_MED_SCHEDULE, "upkeep at start")

    def poll(self) -> bool:
        """True if there is more to do at once."""
        now = self._runtime.now()
        if abs(now - self._checked) > _CHECK_EVERY:
            self._checked = now
            for deployment in self._deployments.values():
                self._runner.client.read_deployment(deployment)  # Raises if someone has deleted it.
        self.reconciler.reconcile(self._runner.running.copy())
        if pool := self._runtime.settings.kade_work_pool:
            self._check_pool(pool, now)
        else:
            self._probe(now)
            self._start_runs(now)
        stall = self._watch.look(self.reconciler.runs, now, self._runner.failed_starts, self._pool_is_idle)
        self.stall = None if stall is Stall.NO_REVIEW and self._keep_the_review_going(now) else stall
        return not self._runner.failed_starts and self._recorder.catch_up()

    def answer(self, inbound: Inbound) -> None:
        job = answering(inbound)
        kind = run_names.of_inbound(inbound)
        self._runner.run_now(
            job,
            self._deployments[job],
            name=run_names.name(self._runtime, kind, inbound.sent_at),
            tags=run_names.tags(kind),
            parameters={"inbound_id": inbound.id, "user_id": inbound.user_id},
            idempotency_key=pending_runs.key_for_inbound(inbound),
        )

    def import_files(self, job: Import) -> None:
        """In the host, even with a work pool, since that is where the files are."""
        kind = "import preview" if job.status is ImportStatus.READING else "import"
        self._runner.run_now(
            Name.IMPORT_FILES,
            self._deployments[Name.IMPORT_FILES],
            name=run_names.name(self._runtime, kind, self._runtime.now()),
            tags=["import"],
            parameters={"import_id": job.id, "user_id": job.user_id},
        )

    def _schedule(self, job: Name, kind: str) -> None:
        name = run_names.name(self._runtime, kind, self._runtime.now())
        self._runner.client.create_flow_run_from_deployment(self._deployments[job], name=name, state=Scheduled())
        self._asked -= _ASK_EVERY

    def _keep_the_review_going(self, now: datetime) -> bool:
        """A clock that ran ahead uses up the scheduled reviews, and Prefect never remakes one. False if paused."""
        if self._spare_review_at and now < self._spare_review_at:
            return True
        client, review = self._runner.client, self._deployments[Name.HOURLY_REVIEW]
        deployment = client.read_deployment(review)
        if deployment.paused or not any(schedule.active for schedule in deployment.schedules):
            return False
        at = self._spare_review_at = now + timedelta(seconds=self._runtime.settings.agentic_interval_seconds)
        name = run_names.name(self._runtime, run_names.of_job(Name.HOURLY_REVIEW), at)
        client.create_flow_run_from_deployment(review, name=name, state=Scheduled(scheduled_time=at))
        return True

    def _check_pool(self, pool: str, now: datetime) -> None:
        if abs(now - self._pool_checked) >= _CHECK_POOL_EVERY:
            self._pool_checked = now
            self._pool_is_idle = self._runner.client.read_work_pool(pool).status is not WorkPoolStatus.READY

    def _probe(self, now: datetime) -> None:
        """After a run has failed to start, a harmless one shows whether the next would, without an hour's wait."""
        failures = self._runner.failed_starts
        if failures and abs(now - self._probed) >= min(timedelta(seconds=5 * failures), _CHECK_EVERY):
            self._probed = now
            self._schedule(Name.DELIVER_DUE, "check of the runner")

    def _start_runs(self, now: datetime) -> None:
        """Asking makes the server write, so it is done often only for a run that is known to be near."""
        near = any(run.waiting and run.at <= now + PREFETCH for run in self.reconciler.runs)
        if near or abs(now - self._asked) >= _ASK_EVERY:
            self._asked = now
            self._runner.start_scheduled(self._deployments, now)
