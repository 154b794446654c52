"""The page of one reminder."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from kade.models.reminders import Reminder
from kade.web.access import SignedIn
from kade.web.api.reminders import ReminderView
from kade.web.console.rendering import page

router = APIRouter()


@router.get("/reminders/new")
def new_reminder_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        return page(scope, "reminder", reminder=None)


@router.get("/reminders/{reminder_id}")
def reminder_page(me: SignedIn, reminder_id: int) -> HTMLResponse:
    with me.reading() as scope:
        return page(scope, "reminder", reminder=ReminderView.of(scope, scope.get(Reminder, reminder_id)))
