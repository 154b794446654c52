"""What every task shares: the runtime, and the rule that Prefect sees no private text."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from prefect import Task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun
from prefect.context import TaskRunContext
from prefect.transactions import Transaction

from kade.admin.startup import open_runtime
from kade.runtime import Runtime
from kade.settings import load_settings
from kade.steps.faults import StepFailed, sanitised

P = ParamSpec("P")
R = TypeVar("R")
_runtime: Runtime | None = None


def use(runtime: Runtime) -> None:
    """The host lends its own runtime to the flows that it runs."""
    global _runtime
    _runtime = runtime


def runtime() -> Runtime:
    """On a pool's worker there is no host, so the first task opens one from the worker's settings."""
    global _runtime
    _runtime = _runtime or open_runtime(load_settings())
    return _runtime


def step(
    *, timeout: float | None, retry_after: Sequence[float] = (0.2, 1), name: str | None = None
) -> Callable[[Callable[P, R]], Task[P, R]]:
    """Make a task. Prefect stores the text of whatever a task raises, so it only ever sees `StepFailed`."""

    def decorate(function: Callable[P, R]) -> Task[P, R]:
        @wraps(function)
        def discreet(*args: P.args, **kwargs: P.kwargs) -> R:
            try:
                return function(*args, **kwargs)
            except Exception as error:
                failure = sanitised(error)
            # Raised out here so that it carries no link to the original.
            raise failure

        title = name or function.__name__.replace("_", "-")
        return Task(
            discreet,
            name=title,
            task_run_name=title,
            retries=len(retry_after),
            retry_delay_seconds=list(retry_after) or None,
            retry_condition_fn=_worth_retrying,
            timeout_seconds=timeout,
            cache_policy=NO_CACHE,
            persist_result=False,
        )

    return decorate


def _worth_retrying(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    return not (isinstance(state.data, StepFailed) and state.data.lasting)


def as_task(name: str, work: Callable[[], R]) -> R:
    """Show a step from deep inside the work, such as one model call, as a task. Its caller does any retrying."""
    results: list[R] = []
    errors: list[Exception] = []

    def keeping_the_outcome() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)
            raise

    # As a child of the task around it, the graph would fold it away, and its failure would mark the rest rolled back.
    apart = copy_context()
    for parent in (TaskRunContext, Transaction):
        apart.run(parent.__var__.set, None)  # type: ignore[arg-type]
    with suppress(StepFailed):
        apart.run(_task_named(name), keeping_the_outcome)
    # The caller needs the real error, which Prefect was not shown.
    if errors:
        raise errors[0]
    return results[0]


@cache
def _task_named(name: str) -> Task[[Callable[[], None]], None]:
    def perform(work: Callable[[], None]) -> None:
        work()

    return step(timeout=None, retry_after=(), name=name)(perform)
