"""Telling Prefect of work that was done without it, and of messages that got through after their run had failed."""

import logging
from datetime import timedelta
from time import monotonic
from typing import Any
from uuid import UUID

import httpx
from prefect import flow, get_run_logger
from prefect.client.schemas.objects import FlowRun, State
from prefect.exceptions import ObjectNotFound
from prefect.states import Pending

from kade.deployments.catalogue import CHAT, Name
from kade.deployments.runner import WarmRunner
from kade.domain.core import trail
from kade.domain.core.trail import Trail
from kade.flows.outcomes import state_of
from kade.models.choices import DeliveryStatus
from kade.models.runs import Ending, PastStep, PendingRun
from kade.runtime import Runtime
from kade.steps import endings, pending_runs, run_names
from kade.steps.endings import Copy
from kade.tasks.base import as_task

log = logging.getLogger(__name__)
_SECONDS_A_PASS = 1.0
"""The same thread starts the scheduled runs, which must not wait for a backlog."""
_FIRST_TRY = timedelta(minutes=1)
_MOST_SENDS_SHOWN = 50


@flow(name="recorded", validate_parameters=False)
def _recorded(preface: str, steps: tuple[PastStep, ...], ending: Ending) -> State[Any]:
    """Shows steps that are already over as the tasks of a run."""
    get_run_logger().info(preface)
    with trail.following(Trail("", as_task)):
        for step in steps:
            trail.show(step.name, step.failure)
    return state_of(ending)


class Recorder:
    def __init__(self, runtime: Runtime, runner: WarmRunner, deployments: dict[Name, UUID]) -> None:
        self._runtime, self._runner, self._deployments = runtime, runner, deployments
        self._flow = runner.prepared(_recorded)

    def catch_up(self) -> bool:
        """True if there is more to tell."""
        deadline = monotonic() + _SECONDS_A_PASS
        for pending in pending_runs.with_news(self._runtime, limit=50):
            if monotonic() > deadline:
                return True
            copies = endings.copies_of(self._runtime, pending.run)
            awaited = any(copy.untried for copy in copies) and abs(self._runtime.now() - pending.at) < _FIRST_TRY
            if not awaited and not any(str(run) == pending.run for run in self._runner.running.copy()):
                self._tell_or_drop(pending, copies)
        return False

    def _tell_or_drop(self, pending: PendingRun, copies: list[Copy]) -> None:
        """One that the server will never take must not hold up those behind it."""
        try:
            self._tell(pending, copies)
        except httpx.HTTPStatusError as error:
            if error.response.status_code not in (httpx.codes.CONFLICT, httpx.codes.UNPROCESSABLE_ENTITY):
                raise
            log.warning("Prefect refused the record of a %s run.", pending.job)
            pending_runs.told(self._runtime, pending, pending.run, still_trying=False)

    def _tell(self, pending: PendingRun, copies: list[Copy]) -> None:
        run = self._find(pending) or self._create(pending)
        ending = endings.with_delivery(pending.ending, copies, after_failing=pending.shown)
        steps = (*pending.steps, *_sends(pending, copies))
        self._runner.run_again(self._flow, run, preface=self._preface(pending), steps=steps, ending=ending)
        again = endings.still_trying(copies) and not pending.shown
        pending_runs.told(self._runtime, pending, str(run.id), still_trying=again)

    def _preface(self, pending: PendingRun) -> str:
        if pending.shown:
            return "The outbox went on trying after this run had ended."
        if pending_runs.is_in_prefect(pending.run):
            return "Prefect was not answering when this run ended."
        done = run_names.name(self._runtime, "Done by the lifeline", pending.at)
        return f"{done}, and recorded now. The times shown are those of the recording."

    def _find(self, pending: PendingRun) -> FlowRun | None:
        try:
            known = pending_runs.is_in_prefect(pending.run)
            return self._runner.client.read_flow_run(UUID(pending.run)) if known else None
        except ObjectNotFound:
            return None

    def _create(self, pending: PendingRun) -> FlowRun:
        """With the key of a run that was made but never began, this returns that run."""
        job = Name(pending.job)
        return self._runner.client.create_flow_run_from_deployment(
            self._deployments[job],
            name=run_names.name(self._runtime, pending.kind, pending.at),
            tags=["lifeline", *run_names.tags(pending.kind)],
            parameters={"inbound_id": pending.inbound_id, "user_id": pending.user_id} if job in CHAT else {},
            idempotency_key=pending.run,
            state=Pending(),
        )


def _sends(pending: PendingRun, copies: list[Copy]) -> list[PastStep]:
    """The sends that the run does not show yet."""
    if not pending.shown and pending_runs.is_in_prefect(pending.run):
        return []
    tried = [copy for copy in copies if copy.status is DeliveryStatus.SENT or (copy.failure and not pending.shown)]
    steps = [PastStep(name=copy.step, failure=copy.failure) for copy in tried]
    return steps if len(steps) <= _MOST_SENDS_SHOWN else list(dict.fromkeys(steps))
