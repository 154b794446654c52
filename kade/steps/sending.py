"""Handing the outbox to the channels. Safe from any number of threads and processes at once."""

from datetime import datetime

from kade.domain.outbox import leases
from kade.runtime import Runtime


def send_due(runtime: Runtime, user_id: str | None = None, *, wait: bool = True) -> int:
    """The number of copies sent. A channel's failure is recorded and retried later, never raised.

    Without `wait` the work goes on in the background, and the count is 0.
    """
    if wait:
        return runtime.channels.sender.send_due(user_id)
    runtime.channels.sender.start_due(user_id)
    return 0


def next_send_at(runtime: Runtime) -> datetime | None:
    """When `send_due` next has something to do that this process is not doing already."""
    return runtime.channels.sender.next_at()


def stuck_since(runtime: Runtime) -> datetime | None:
    """When the oldest message that no channel has accepted was queued."""
    with runtime.database.read() as session:
        return leases.stuck_since(session)
