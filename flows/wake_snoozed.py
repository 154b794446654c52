from prefect import flow
from pydantic import AwareDatetime

from kade.domain.due.agenda import Source
from kade.flows.outcomes import Outcome, done
from kade.tasks.delivery import queue_due, send_outbox, wait_until


@flow(name="wake-snoozed")
def wake_snoozed(due_at: AwareDatetime | None = None) -> Outcome:
    """Bring back the todos whose snooze has ended."""
    if not wait_until(due_at):
        return done("WrongTime")
    owed = queue_due((Source.SNOOZED_TODOS,))
    send_outbox()
    return done("Woken" if owed else "NothingDue")
