"""One spell of working with a Prefect server: from registering the deployments until it may have lost them."""

from datetime import datetime, timedelta

from prefect.states import Scheduled

from kade.deployments.catalogue import Name
from kade.deployments.reconciler import Reconciler
from kade.deployments.registration import register
from kade.deployments.runner import PREFETCH, WarmRunner
from kade.models.choices import InboundKind
from kade.models.messages import Inbound
from kade.runtime import Runtime

_CHECK_EVERY = timedelta(minutes=5)


class Link:
    def __init__(self, runtime: Runtime, runner: WarmRunner) -> None:
        self._runtime, self._runner = runtime, runner
        self._deployments, self._checked = register(runner.client, runtime.settings), runtime.now()
        self._asked = runtime.now()
        self.reconciler = Reconciler(runtime, runner.client, self._deployments)
        # Registering drops the late runs of a schedule, and a laptop may be off at the daily run's hour every day.
        runner.client.create_flow_run_from_deployment(
            self._deployments[Name.BUILD_MED_SCHEDULE], name="at start", state=Scheduled()
        )

    def poll(self) -> None:
        if abs(self._runtime.now() - self._checked) > _CHECK_EVERY:
            self._checked = self._runtime.now()
            for deployment in self._deployments.values():
                self._runner.client.read_deployment(deployment)  # Raises if someone has deleted it.
        self.reconciler.reconcile(self._runner.running.copy())
        if not self._runtime.settings.kade_work_pool:
            self._start_runs(self._runtime.now())

    def answer(self, inbound: Inbound) -> None:
        job = Name.VOICE_MEMO if inbound.kind is InboundKind.VOICE else Name.INBOUND_DM
        name = f"{inbound.channel} {inbound.kind} {inbound.id}"
        self._runner.run_now(job, self._deployments[job], name, {"inbound_id": inbound.id, "user_id": inbound.user_id})

    def _start_runs(self, now: datetime) -> None:
        """Asking makes the server write, so it is done often only for a run that is known to be near."""
        near = any(run.waiting and run.at <= now + PREFETCH for run in self.reconciler.runs)
        if near or abs(now - self._asked) >= PREFETCH:
            self._asked = now
            self._runner.start_scheduled(self._deployments, now)
