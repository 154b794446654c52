"""The flows' work, done by calling the same steps directly, for when Prefect is starting, down or late."""

from collections.abc import Callable
from datetime import datetime, timedelta

from kade.domain.due import agenda
from kade.models.choices import InboundKind
from kade.models.messages import Inbound
from kade.runtime import Runtime
from kade.steps import due_work, inbound, sending, voice

GRACE = timedelta(seconds=2)
"""How long a scheduled run has to do its work before the lifeline does it."""
LOOK_SECONDS = 0.5
"""Other processes write to the database too, and the clock can jump, so no wait is longer."""


def answer(runtime: Runtime, message: Inbound) -> None:
    if message.kind is InboundKind.VOICE:
        voice.fetch(runtime, message.id)
        voice.transcribe(runtime, message.id)
    inbound.answer(runtime, message.id)


def queue_due(runtime: Runtime, has_run: Callable[[datetime], bool], then: Callable[[], None]) -> float:
    """Queue what is due and was not left to a run. Returns the seconds until it should look again."""
    with runtime.database.read() as session:
        at = agenda.first_wake(session)
    if at is None:
        return LOOK_SECONDS
    if (left := (at + GRACE * has_run(at) - runtime.now()).total_seconds()) > 0:
        return min(left, LOOK_SECONDS)
    try:
        return 0.05 if due_work.queue_due(runtime) else 1
    finally:
        then()


def send_due(runtime: Runtime) -> float:
    """Send retries, edits, and whatever no run is sending. Returns the seconds until it should look again."""
    at = sending.next_send_at(runtime)
    if at is None or at > runtime.now():
        return LOOK_SECONDS
    sending.send_due(runtime, wait=False)
    return 0.1
