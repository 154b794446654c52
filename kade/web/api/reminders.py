"""Reminders, once or recurring."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from fastapi import APIRouter
from pydantic import AliasChoices, Field
from sqlmodel import col, func, or_

from kade.actions.answers import Snooze
from kade.actions.reminders import AddReminder, EditReminder
from kade.actions.repeats import Repeat, arguments_for
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.models.recurrence import Recurrence
from kade.models.reminders import Reminder
from kade.web.access import Me
from kade.web.api.bodies import Body, also, spelled
from kade.web.api.shapes import Page, View
from kade.web.api.times import Moment, cadence, moment, when

router = APIRouter(prefix="/users/{user_id}/reminders", tags=["Reminders"])


class Status(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    SNOOZED = "snoozed"
    DONE = "done"
    SKIPPED = "skipped"
    CANCELLED = "cancelled"


def _status(row: Reminder) -> Status:
    if row.open_for:
        return Status.SNOOZED if row.snoozed_until else Status.OPEN
    if row.due_at:
        return Status.UPCOMING
    return Status(row.outcome) if row.outcome in [*Status] else Status.DONE


class ReminderView(View):
    id: int
    text: str
    status: Status = Field(description="`open` was sent and has no answer")
    due_at: datetime | None = Field(description="The next occurrence")
    open_for: datetime | None = Field(description="The occurrence that awaits an answer")
    snoozed_until: datetime | None
    repeat: Recurrence | None
    schedule: str | None = Field(description="`repeat`, in words")
    nag: bool

    @classmethod
    def of(cls, scope: Scope, row: Reminder) -> Self:
        schedule = row.repeat and describe.recurrence(scope.clock, row.repeat)
        view = cls.showing(scope, row, status=_status(row), schedule=schedule)
        if row.snoozed_until and row.prompted_at is None:
            # An occurrence that was brought forward is stored as a snooze of it.
            unsent = {"status": Status.UPCOMING, "due_at": view.snoozed_until, "open_for": None, "snoozed_until": None}
            return view.model_copy(update=unsent)
        return view


class _Fields(Body):
    due_at: Moment | None = also("due_at", "at", "when", "due", "remind_at")
    repeat: Recurrence | Moment | None = also("repeat", "recurrence", "cadence")
    nag: bool | None = Field(default=None, description="Repeat it until it is answered")


class NewReminder(_Fields):
    """`due_at` may repeat by itself, as in `weekdays at 7:30am`."""

    text: str = Field(validation_alias=AliasChoices("text", "title", "message"))


class ReminderEdit(_Fields):
    shown_as = ReminderView

    text: str | None = also("text", "title", "message")
    status: Annotated[Status, spelled(canceled="cancelled", skip="skipped", completed="done")] | None = None
    snoozed_until: Moment | None = also("snoozed_until", "snooze_until")


def _timing(scope: Scope, body: _Fields) -> tuple[datetime | None, Recurrence | None]:
    said = when(scope, body.due_at, "due_at") if body.due_at else None
    repeat = body.repeat or None
    if isinstance(repeat, str):
        repeat = cadence(scope, repeat, "repeat")
    return (said.at, repeat or said.repeat) if said else (None, repeat)


def _new_timing(scope: Scope, was: ReminderView, body: ReminderEdit) -> dict[str, Any]:
    """A field sent back as it was shown asks for nothing."""
    at, repeat = _timing(scope, body)
    if was.repeat and body.sent("repeat") and not repeat:
        raise Refusal(Reason.INVALID, "To stop it repeating, cancel it and set a new one.", "repeat")
    timing = {} if repeat == was.repeat else arguments_for(repeat)
    if timing and isinstance(body.repeat, Recurrence) and "ends_on" in body.repeat.model_fields_set:
        timing["repeat"] = Repeat.exactly(body.repeat)
    return timing if at in (None, was.due_at) else timing | {"at": at}


@router.get("")
def list_reminders(me: Me, page: Page, finished: bool = False) -> list[ReminderView]:
    """Those that are open or still to come, soonest first; with `finished`, the others, newest first."""
    live = or_(col(Reminder.due_at).is_not(None), col(Reminder.open_for).is_not(None))
    soonest = func.coalesce(Reminder.snoozed_until, Reminder.open_for, Reminder.due_at)
    with me.reading() as scope:
        query = scope.select(Reminder, ~live if finished else live).order_by(soonest, col(Reminder.id).desc())
        return [ReminderView.of(scope, row) for row in page.rows(scope, query)]


@router.post("", status_code=201)
def add_reminder(me: Me, body: NewReminder) -> ReminderView:
    with me.writing() as scope:
        at, repeat = _timing(scope, body)
        row = me.perform(scope, AddReminder(text=body.text, at=at, nag=body.nag, **arguments_for(repeat)))
        return ReminderView.of(scope, row).saved(scope)


@router.get("/{reminder_id}")
def get_reminder(me: Me, reminder_id: int) -> ReminderView:
    with me.reading() as scope:
        return ReminderView.of(scope, scope.get(Reminder, reminder_id))


@router.put("/{reminder_id}")
@router.patch("/{reminder_id}")
def edit_reminder(me: Me, reminder_id: int, body: ReminderEdit) -> ReminderView:
    """Reword, move, snooze or answer it. `due_at` alone moves only the next occurrence of a recurring one."""
    with me.writing() as scope:
        row = scope.get(Reminder, reminder_id)
        was = ReminderView.of(scope, row)
        edit = EditReminder(id=row.id, text=body.text, nag=body.nag, **_new_timing(scope, was, body))
        settles = body.status in (Status.DONE, Status.SKIPPED, Status.CANCELLED) and body.status is not was.status
        me.perform(scope, edit.but(status=str(body.status)) if settles else edit)
        if body.snoozed_until and not settles:
            until = moment(scope, body.snoozed_until, "snoozed_until")
            me.perform(scope, Snooze(kind="reminder", id=row.id, until=until))
        elif not settles and body.status not in (None, was.status, ReminderView.of(scope, row).status):
            raise Refusal(Reason.INVALID, f"To make it {body.status}, send a due_at or snoozed_until.", "status")
        return ReminderView.of(scope, row).saved(scope)


@router.delete("/{reminder_id}")
def cancel_reminder(me: Me, reminder_id: int) -> ReminderView:
    with me.writing() as scope:
        row = me.perform(scope, EditReminder(id=reminder_id, status="cancelled"))
        return ReminderView.of(scope, row).saved(scope)
