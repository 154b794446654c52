"""What every task shares: the runtime, and the rule that Prefect sees no private text."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import ParamSpec, TypeVar

from prefect import Task
from prefect.cache_policies import NO_CACHE

from kade.admin.startup import open_runtime
from kade.runtime import Runtime
from kade.settings import load_settings
from kade.steps.faults import sanitised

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


def step(*, timeout: float | None, retry_after: Sequence[float] = (0.2, 1)) -> Callable[[Callable[P, R]], Task[P, R]]:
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

        return Task(
            discreet,
            name=function.__name__.replace("_", "-"),
            retries=len(retry_after),
            retry_delay_seconds=list(retry_after),
            timeout_seconds=timeout,
            cache_policy=NO_CACHE,
            persist_result=False,
        )

    return decorate
