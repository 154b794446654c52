"""The run that the current work belongs to, so that code which knows nothing of Prefect can report to it.

Outside a run, as in a replay or a page of the console, nothing is reported.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from kade.models.runs import Ending

T = TypeVar("T")


class Trouble(Exception):
    """A failure whose text Kade wrote, and which quotes neither the user nor a secret. Prefect may see it."""

    def __init__(self, cause: str, *, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting
        """Trying again at once is no use."""


@dataclass
class Trail:
    run: str
    """Prefect's id for the run, or the lifeline's key for it."""
    perform: Callable[[str, Callable[[], Any]], Any]
    """Does one named step, and raises whatever it raises."""
    trouble: Ending | None = None
    """The first failure that the work got round, which is how the run will end."""


_current: ContextVar[Trail | None] = ContextVar("trail", default=None)


@contextmanager
def following(trail: Trail) -> Iterator[Trail]:
    token = _current.set(trail)
    try:
        yield trail
    finally:
        _current.reset(token)


def run() -> str | None:
    return trail.run if (trail := _current.get()) else None


def step(name: str, work: Callable[[], T]) -> T:
    """Do `work` as a task of the run. Prefect stores `name`."""
    return cast(T, trail.perform(name, work)) if (trail := _current.get()) else work()


def note_trouble(state: str, cause: str, failed_step: str | None = None) -> None:
    """Have the run end as failed, though its work goes on. `cause` must hold nothing private."""
    trail = _current.get()
    if trail is None or trail.trouble:
        return
    trail.trouble = Ending(name=state, message=f"{cause[:1].upper()}{cause[1:].rstrip('.')}.", failed=True)
    if failed_step:
        show(failed_step, cause)


def show(name: str, failure: str | None) -> None:
    """Add a step that is already over."""

    def outcome() -> None:
        if failure:
            raise Trouble(failure)

    with suppress(Trouble):
        step(name, outcome)
