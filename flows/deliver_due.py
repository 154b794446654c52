from prefect import flow
from pydantic import AwareDatetime

from kade.domain.due.agenda import Source
from kade.flows.outcomes import Outcome, done
from kade.tasks.delivery import queue_due, send_outbox, wait_until

SOURCES = tuple(source for source in Source if source is not Source.SNOOZED_TODOS)


@flow(name="deliver-due")
def deliver_due(due_at: AwareDatetime | None = None) -> Outcome:
    """Send the doses, reminders, follow-ups and habit nudges that the database says are due."""
    if not wait_until(due_at):
        return done("WrongTime")
    owed = queue_due(SOURCES)
    send_outbox()
    return done("Delivered" if owed else "NothingDue")
