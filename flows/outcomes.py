"""Reporting a run to Prefect, so that the list of runs reads as a true account of the day."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec

import httpx
from prefect import get_run_logger
from prefect.client.schemas.objects import FlowRun, State
from prefect.context import FlowRunContext
from prefect.states import Completed, Failed

from kade.domain.core import trail
from kade.domain.core.trail import Trail
from kade.models.runs import Ending, PendingRun
from kade.models.users import OWNER
from kade.steps import endings, pending_runs, run_names
from kade.steps.endings import done, failed
from kade.steps.faults import StepFailed, sanitised
from kade.tasks.base import as_task, runtime
from kade.tasks.delivery import send_outbox
from kade.tasks.inbound import give_up

P = ParamSpec("P")
WRONG_TIME = done("WrongTime", "The clock jumped while it waited, or it was started by hand too early.")
ended: ContextVar[PendingRun | None] = ContextVar("ended", default=None)
"""How the run ended, for its runner to keep if Prefect does not hear of it."""


def reported(body: Callable[P, Ending]) -> Callable[P, State[Any]]:
    """Goes under `@flow`. The run ends as its body says, unless a failure was noted or a message did not arrive."""

    @wraps(body)
    def run(*args: P.args, **kwargs: P.kwargs) -> State[Any]:
        context = FlowRunContext.get()
        assert context and context.flow and context.flow_run
        job, flow_run = context.flow.name, context.flow_run
        with trail.following(Trail(str(flow_run.id), as_task)) as this:
            ending = endings.despite(_or_failed(lambda: body(*args, **kwargs)), this.trouble)
        return state_of(_or_failed(lambda: _conclude(job, flow_run, ending)))

    return run


def state_of(ending: Ending) -> State[Any]:
    message = ending.message.strip()
    if message:
        (get_run_logger().error if ending.failed else get_run_logger().info)(message)
    return (Failed if ending.failed else Completed)(name=ending.name, message=message or None)


def unanswered(inbound_id: int, user_id: str, failure: StepFailed) -> Ending:
    """Storage trouble leaves the message in the inbox, where the host tries it again. Anything else ends it."""
    if failure.passing:
        return failed("LeftInInbox", str(failure))
    give_up(inbound_id, failure.for_user)
    send_outbox(user_id)
    return failed("GaveUp", str(failure))


def _or_failed(work: Callable[[], Ending]) -> Ending:
    try:
        return work()
    except Exception as error:
        return failed("Failed", str(sanitised(error)))


def _conclude(job: str, flow_run: FlowRun, ending: Ending) -> Ending:
    ended.set(_pending(job, flow_run, ending, shown=False))
    copies = endings.copies_of(runtime(), str(flow_run.id))
    if endings.still_trying(copies):
        pending_runs.keep(runtime(), _pending(job, flow_run, ending, shown=True))
    _rename(job, flow_run)
    return endings.with_delivery(ending, copies)


def _pending(job: str, flow_run: FlowRun, ending: Ending, *, shown: bool) -> PendingRun:
    return PendingRun(
        user_id=flow_run.parameters.get("user_id", OWNER),
        inbound_id=flow_run.parameters.get("inbound_id"),
        run=str(flow_run.id),
        job=job,
        kind=run_names.of_job(job),
        at=runtime().now(),
        ending=ending,
        shown=shown,
    )


def _rename(job: str, flow_run: FlowRun) -> None:
    """A wake-up call takes the name of what it turned out to send, and a run started by hand that of its job."""
    kind = run_names.of_messages(runtime(), str(flow_run.id)) if run_names.WAKE_UP in flow_run.tags else ""
    if not kind and run_names.is_made_up(flow_run.name):
        kind = run_names.of_job(job)
    name = kind and run_names.name(runtime(), kind, flow_run.expected_start_time or runtime().now())
    if name and name != flow_run.name and (context := FlowRunContext.get()):
        with suppress(httpx.HTTPError):
            context.client.update_flow_run(flow_run.id, name=name, tags={*flow_run.tags, *run_names.tags(kind)})
