"""Syncing calendars. Prefect sees their ids, and never an address, a name or an event."""

from kade.steps import calendars
from kade.tasks.base import runtime, step


@step(timeout=60)
def list_calendars() -> list[tuple[str, int]]:
    return calendars.waiting(runtime())


@step(timeout=10 * 60)
def sync_calendar(user_id: str, calendar_id: int) -> bool:
    return calendars.sync(runtime(), user_id, calendar_id)
