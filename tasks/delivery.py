"""Delivering what has come due."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import cache
from time import monotonic, sleep

from prefect import Task

from kade.domain.core import trail
from kade.domain.core.trail import Trouble
from kade.domain.due.agenda import Source
from kade.domain.outbox.leases import LEASE
from kade.steps import due_work, endings, sending
from kade.steps.endings import Copy
from kade.tasks.base import runtime, step

LONGEST_WAIT = timedelta(minutes=5)
OVERSLEPT = timedelta(seconds=10)
_OUTBOX_BACKOFF = (2.1, 4.1)
"""The outbox's own first two pauses. Its later tries are added to the run by the host."""
_ONE_BY_ONE = 50
"""A run with more copies than this has one task for each channel, since a task costs about as much as a send."""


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
def queue_due(sources: Collection[Source]) -> None:
    if not due_work.queue_due(runtime(), sources):
        raise Trouble("Some due work failed, and is still due. Kade's log names the cause.")


def send_outbox(user_id: str | None = None) -> None:
    """Send this run's messages, with a task for each copy. A channel that fails brings in the next one's copy."""
    sending.send_due(runtime(), user_id, wait=False)
    run, seen, failing = trail.run() or "", set[int](), set[str]()
    while copies := [copy for copy in endings.copies_of(runtime(), run) if copy.id not in seen]:
        seen.update(copy.id for copy in copies)
        for name, ids in _batches(copies):
            send = _send_task(name, () if name in failing else _OUTBOX_BACKOFF)
            if not send(run, user_id, ids, return_state=True).is_completed():
                failing.add(name)


def _batches(copies: list[Copy]) -> list[tuple[str, set[int]]]:
    if len(copies) <= _ONE_BY_ONE:
        return [(copy.step, {copy.id}) for copy in copies]
    return [(name, {copy.id for copy in copies if copy.step == name}) for name in {copy.step for copy in copies}]


@cache
def _send_task(name: str, retry_after: tuple[float, ...]) -> Task[[str, str | None, set[int]], None]:
    return step(timeout=10 * 60, retry_after=retry_after, name=name)(send)


def send(run: str, user_id: str | None, ids: set[int]) -> None:
    """The outbox says how it went, because the host or another worker may have claimed a copy first."""
    sending.send_due(runtime(), user_id)
    deadline = monotonic() + LEASE.total_seconds()
    while True:
        copies = [copy for copy in endings.copies_of(runtime(), run) if copy.id in ids]
        if not any(copy.untried for copy in copies):
            break
        if monotonic() > deadline:
            raise Trouble("It is still waiting for its turn on the channel.", lasting=True)
        sleep(0.2)
    for copy in copies:
        if copy.failure:
            raise Trouble(copy.failure, lasting=copy.refused)
