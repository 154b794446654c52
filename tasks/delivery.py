"""Delivering what has come due."""

from collections.abc import Collection
from datetime import datetime, timedelta
from time import sleep

from kade.domain.due import agenda
from kade.domain.due.agenda import Source
from kade.steps import due_work, sending
from kade.steps.faults import StepFailed
from kade.tasks.base import runtime, step

LONGEST_WAIT = timedelta(minutes=5)
OVERSLEPT = timedelta(seconds=10)


@step(timeout=2 * LONGEST_WAIT.total_seconds())
def wait_until(instant: datetime | None) -> bool:
    """A run starts early so as to be warm. False if the clock jumped meanwhile, or the run was started by hand."""
    now = runtime().now
    if instant is None or instant <= now():
        return True
    while timedelta(0) < (left := instant - now()) <= LONGEST_WAIT:
        sleep(min(left.total_seconds(), 0.5))
    return -OVERSLEPT < left <= timedelta(0)


@step(timeout=5 * 60)
def queue_due(sources: Collection[Source]) -> int:
    """Returns how many users had something due."""
    with runtime().database.read() as session:
        owed = len(agenda.users_due(session, runtime().now()))
    if not due_work.queue_due(runtime(), sources):
        raise StepFailed("Some due work failed, and is still due.")
    return owed


@step(timeout=10 * 60)
def send_outbox(user_id: str | None = None) -> None:
    sending.send_due(runtime(), user_id)
