from prefect import flow
from pydantic import AwareDatetime

from kade.domain.due.agenda import Source
from kade.flows.outcomes import WRONG_TIME, reported
from kade.models.runs import Ending
from kade.steps import endings
from kade.tasks.base import runtime
from kade.tasks.delivery import queue_due, send_outbox, wait_until


@flow(name="wake-snoozed")
@reported
def wake_snoozed(due_at: AwareDatetime | None = None) -> Ending:
    """Bring back the todos whose snooze has ended.

    Kade schedules one run for each such instant. Ends as Woken, NothingDue or Undelivered.
    """
    if not wait_until(due_at):
        return WRONG_TIME
    queued = queue_due((Source.SNOOZED_TODOS,), return_state=True)
    send_outbox()
    return endings.queued(runtime(), "Woken", due_at, sound=queued.is_completed())
