from prefect import flow
from pydantic import AwareDatetime

from kade.domain.due.agenda import Source
from kade.flows.outcomes import WRONG_TIME, reported
from kade.models.runs import Ending
from kade.steps import endings
from kade.tasks.base import runtime
from kade.tasks.delivery import queue_due, send_outbox, wait_until

SOURCES = tuple(source for source in Source if source is not Source.SNOOZED_TODOS)


@flow(name="deliver-due")
@reported
def deliver_due(due_at: AwareDatetime | None = None) -> Ending:
    """Send the doses, reminders, follow-ups and nudges that the database says are due.

    Kade schedules one run for each due instant. Cancelling a run does not cancel its reminder.
    Ends as Delivered, NothingDue, or Undelivered until a later try gets through.
    """
    if not wait_until(due_at):
        return WRONG_TIME
    queued = queue_due(SOURCES, return_state=True)
    send_outbox()
    return endings.queued(runtime(), "Delivered", due_at, sound=queued.is_completed())
