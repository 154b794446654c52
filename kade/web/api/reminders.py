"""Reminders, once or recurring."""

from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from fastapi import APIRouter
from pydantic import AliasChoices, Field
from sqlmodel import col, func, or_

from kade.actions.answers import Snooze
from kade.actions.reminders import AddReminder, EditReminder
from kade.actions.repeats import arguments_for
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.reminders import series
from kade.models.recurrence import Recurrence
from kade.models.reminders import Reminder
from kade.web.access import Me
from kade.web.api.bodies import Body, also, spelled
from kade.web.api.responses import Page, View
from kade.web.api.times import Moment, cadence, day, moment, when

router = APIRouter(prefix="/users/{user_id}/reminders", tags=["Reminders"])
_CLEARABLE = {"starts_on", "ends_on", "except_on", "days_on", "days_off"}


class Status(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    SNOOZED = "snoozed"
    PAUSED = "paused"
    DONE = "done"
    SKIPPED = "skipped"
    CANCELLED = "cancelled"


_SETTLED = (Status.DONE, Status.SKIPPED, Status.CANCELLED)


def _status(scope: Scope, row: Reminder) -> Status:
    if series.is_paused(scope.clock, row):
        return Status.PAUSED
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
    count: int | None = Field(description="How many more times it repeats, counting the next")
    from_done: bool = Field(description="The repeat counts from each time that it is done")
    resumes_on: date | None = Field(description="The end of a pause, if it has one")
    important: bool = Field(description="It comes through quiet")
    nag: bool
    nag_minutes: int | None

    @classmethod
    def of(cls, scope: Scope, row: Reminder) -> Self:
        schedule = row.repeat and describe.recurrence(scope.clock, row.repeat)
        view = cls.showing(scope, row, status=_status(scope, row), schedule=schedule, count=row.times_left)
        if row.snoozed_until and row.prompted_at is None:
            # An occurrence that was brought forward is stored as a snooze of it.
            unsent = {"status": Status.UPCOMING, "due_at": view.snoozed_until, "open_for": None, "snoozed_until": None}
            return view.model_copy(update=unsent)
        return view


class _Fields(Body):
    due_at: Moment | None = also("due_at", "at", "when", "due", "remind_at")
    repeat: Recurrence | Moment | None = also("repeat", "recurrence", "cadence")
    nag: bool | None = Field(default=None, description="Repeat it until it is answered")
    nag_minutes: int | None = Field(default=None, description="Nag at this pace. null is the usual one")
    important: bool | None = Field(default=None, description="Let it through quiet")
    count: int | None = Field(default=None, description="Stop repeating after this many more. null is no limit")
    from_done: bool | None = Field(default=None, description="Count the repeat from each time that it is done")

    def terms(self, was: ReminderView | None = None) -> dict[str, Any]:
        """Return the nagging, importance and counting fields that were sent, less any that `was` shows already."""
        sent = self.model_dump(include={"nag", "nag_minutes", "important", "count", "from_done"}, exclude_unset=True)
        return {name: value for name, value in sent.items() if was is None or value != getattr(was, name)}


class NewReminder(_Fields):
    """`due_at` may repeat by itself, as in `weekdays at 7:30am`."""

    text: str = Field(validation_alias=AliasChoices("text", "title", "message"))


class ReminderEdit(_Fields):
    shown_as = ReminderView

    text: str | None = also("text", "title", "message")
    status: (
        Annotated[Status, spelled(canceled="cancelled", skip="skipped", completed="done", active="upcoming")] | None
    ) = None
    resumes_on: Moment | None = Field(default=None, description="Pause it until this day")
    skip_from: Moment | None = Field(default=None, description="Leave out this day, or from it to `skip_to`")
    skip_to: Moment | None = None
    snoozed_until: Moment | None = also("snoozed_until", "snooze_until")


def _timing(scope: Scope, body: _Fields) -> tuple[datetime | None, Recurrence | None]:
    said = when(scope, body.due_at, "due_at") if body.due_at else None
    repeat = body.repeat or None
    if isinstance(repeat, str):
        repeat = cadence(scope, repeat, "repeat")
    return (said.at, repeat or said.repeat) if said else (None, repeat)


def _new_timing(scope: Scope, was: ReminderView, body: ReminderEdit) -> dict[str, Any]:
    """Return the action's arguments for a new time or repeat. One sent back as it was shown is left out."""
    at, repeat = _timing(scope, body)
    if was.repeat and body.sent("repeat") and not repeat:
        raise Refusal(Reason.INVALID, "To stop it repeating, cancel it and set a new one.", "repeat")
    timing = {} if repeat == was.repeat else arguments_for(repeat)
    if timing and isinstance(body.repeat, Recurrence):  # An end or a list of skipped days may be sent to clear it.
        timing["repeat"] = timing["repeat"].but(**body.repeat.model_dump(include=_CLEARABLE, exclude_unset=True))
    return timing if at in (None, was.due_at) else timing | {"at": at}


def _new_status(scope: Scope, was: ReminderView, body: ReminderEdit) -> dict[str, Any]:
    """The action's fields for answering, pausing or resuming it, and for skipping days."""
    days = {name: getattr(body, name) for name in ("resumes_on", "skip_from", "skip_to")}
    fields: dict[str, Any] = {name: day(scope, text, name) for name, text in days.items() if text}
    paused = was.status is Status.PAUSED
    if paused and body.status is Status.UPCOMING:
        return fields | {"status": "active"}
    if body.status in (*_SETTLED, Status.PAUSED) and body.status is not was.status:
        return fields | {"status": str(body.status)}
    if paused and body.sent("resumes_on"):
        return fields | {"status": "paused"}
    return fields


@router.get("")
def list_reminders(me: Me, page: Page, finished: bool = False) -> list[ReminderView]:
    """Those that are open, paused or still to come, soonest first; with `finished`, the others, newest first."""
    live = or_(col(Reminder.due_at).is_not(None), col(Reminder.open_for).is_not(None), col(Reminder.paused))
    soonest = func.coalesce(Reminder.snoozed_until, Reminder.open_for, Reminder.due_at)
    order = soonest.nulls_last(), col(Reminder.id).desc()
    with me.reading() as scope:
        query = scope.select(Reminder, ~live if finished else live).order_by(*order)
        return [ReminderView.of(scope, row) for row in page.rows(scope, query)]


@router.post("", status_code=201)
def add_reminder(me: Me, body: NewReminder) -> ReminderView:
    with me.writing() as scope:
        at, repeat = _timing(scope, body)
        row = me.perform(scope, AddReminder(text=body.text, at=at, **body.terms(), **arguments_for(repeat)))
        return ReminderView.of(scope, row).saved(scope)


@router.get("/{reminder_id}")
def get_reminder(me: Me, reminder_id: int) -> ReminderView:
    with me.reading() as scope:
        return ReminderView.of(scope, scope.get(Reminder, reminder_id))


@router.put("/{reminder_id}")
@router.patch("/{reminder_id}")
def edit_reminder(me: Me, reminder_id: int, body: ReminderEdit) -> ReminderView:
    """Change only what is sent. `due_at` alone moves only the next occurrence of a recurring one."""
    with me.writing() as scope:
        row = scope.get(Reminder, reminder_id)
        was = ReminderView.of(scope, row)
        changes = body.terms(was) | _new_timing(scope, was, body) | _new_status(scope, was, body)
        me.perform(scope, EditReminder(id=row.id, text=body.text, **changes))
        settles = changes.get("status") in _SETTLED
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
