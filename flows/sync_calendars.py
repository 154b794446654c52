from prefect import flow

from kade.flows.outcomes import reported
from kade.models.runs import Ending
from kade.steps import calendars
from kade.steps.faults import StepFailed
from kade.tasks.calendars import list_calendars, sync_calendar
from kade.tasks.delivery import send_outbox


@flow(name="sync-calendars")
@reported
def sync_calendars() -> Ending:
    """Ask each calendar's server what has changed, and move events and their heads-ups to match.

    Ends as Updated, Unchanged, NoCalendars or SyncFailed. A calendar that fails keeps its last good copy.
    """
    updated, failures = [], []
    for user_id, calendar_id in list_calendars():
        try:
            updated.append(sync_calendar(user_id, calendar_id))
        except StepFailed as failure:
            failures.append(f"Calendar {calendar_id}: {failure}")
    if failures:
        send_outbox()
    return calendars.ending(updated, failures)
