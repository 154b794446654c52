"""Habits ("action items" in the API) and their progress."""

from datetime import date, datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter
from pydantic import Field
from sqlmodel import col

from kade.actions.answers import Snooze
from kade.actions.habits import AddHabit, EditHabit, EditHabitEntry, LogHabit
from kade.actions.repeats import arguments_for
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.reminders import habit_progress, habits
from kade.models.choices import Progress
from kade.models.recurrence import EVERY_DAY, WEEKDAYS, WEEKENDS, Day, Recurrence, Unit
from kade.models.reminders import Habit, HabitEntry
from kade.web.access import Me
from kade.web.api.bodies import LooseBody, OneOrMore, also, spelled
from kade.web.api.responses import Done, Page, View, do
from kade.web.api.times import Moment, TimeOfDay, cadence, moment

router = APIRouter(prefix="/users/{user_id}/actions", tags=["Habits"])
AnyProgress = Annotated[
    Progress,
    spelled(
        **dict.fromkeys(("complete", "completed", "finished", "success"), "done"),
        **dict.fromkeys(("inprogress", "started", "partly"), "partial"),
        **dict.fromkeys(("skip", "missed", "notdone", "failed"), "skipped"),
    ),
]


class EntryView(View):
    id: int
    status: Progress
    note: str
    day: date = Field(description="The day that it credits")
    at: datetime


class HabitView(View):
    id: int
    title: str
    details: str
    cadence: str
    interval_minutes: int | None
    times: tuple[TimeOfDay, ...]
    weekly_aim: int | None
    due_at: datetime | None = Field(description="The next nudge")
    strength: float = Field(description="From 0 to 1. A missed day dents it")
    progress: list[EntryView] = Field(description="The latest 30, oldest first")

    @classmethod
    def of(cls, scope: Scope, habit: Habit) -> Self:
        return cls.showing(
            scope,
            habit,
            cadence=_cadence_of(scope, habit.repeat),
            interval_minutes=_interval_of(habit.repeat),
            times=habit.repeat.times,
            strength=round(habit_progress.strength(scope, habit), 3),
            progress=[EntryView.showing(scope, entry) for entry in reversed(habits.history(scope, habit))],
        )


class HabitEdit(LooseBody):
    """Only what is sent changes. `interval_minutes` goes before `cadence`, which is daily by default."""

    shown_as = HabitView

    title: str | None = None
    details: str | None = also("details", "description")
    cadence: str | None = also(
        "cadence", "frequency", "repeat", max_length=200, examples=["daily", "weekdays at 9am", "weekly"]
    )
    interval_minutes: int | None = Field(default=None, ge=0, le=10_080, description="0 or null for none")
    times: Annotated[list[TimeOfDay], OneOrMore] | None = also("times", "time", "at", max_length=24)
    weekly_aim: int | None = also("weekly_aim", "times_per_week", ge=1, le=7, title="Days a week")
    snoozed_until: Moment | None = None


class NewHabit(HabitEdit):
    title: str


class NewEntry(LooseBody):
    status: AnyProgress = Progress.DONE
    note: str | None = None
    day: Day | None = Field(default=None, description="Else the day of the open nudge, or today")


def _cadence_of(scope: Scope, repeat: Recurrence) -> str:
    return describe.recurrence(scope.clock, repeat.but(times=(), starts_on=None)).removeprefix("on ")


def _interval_of(repeat: Recurrence) -> int | None:
    return repeat.every if repeat.unit is Unit.MINUTE else None


def _arguments(scope: Scope, old: Recurrence, body: HabitEdit) -> dict[str, Any]:
    aim = {"days_a_week": body.weekly_aim} if body.sent("weekly_aim") else {}
    details = {"details": body.details or ""} if body.sent("details") else {}
    return {"title": body.title} | details | aim | _timing(scope, old, body)


def _timing(scope: Scope, old: Recurrence, body: HabitEdit) -> dict[str, Any]:
    """Return the action's arguments for a new cadence, interval or times. One sent back as shown is left out."""
    new_cadence = body.cadence if body.cadence != _cadence_of(scope, old) else None
    if body.interval_minutes and body.interval_minutes != _interval_of(old):
        mask = {"weekdays": WEEKDAYS, "weekends": WEEKENDS}.get((body.cadence or "").lower(), EVERY_DAY)
        mask = old.weekdays_mask if _interval_of(old) and not new_cadence else mask
        return arguments_for(Recurrence(unit=Unit.MINUTE, every=body.interval_minutes, weekdays_mask=mask))
    times = {"times": body.times} if body.times else {}
    if new_cadence:
        return times | arguments_for(cadence(scope, new_cadence, "cadence"))
    interval_dropped = _interval_of(old) and body.sent("interval_minutes") and not body.interval_minutes
    return times | arguments_for(Recurrence() if interval_dropped else None)


@router.get("")
def list_actions(me: Me, page: Page) -> list[HabitView]:
    with me.reading() as scope:
        return [HabitView.of(scope, habit) for habit in page.slice(habits.active(scope))]


@router.post("", status_code=201)
def add_action(me: Me, body: NewHabit) -> HabitView:
    with me.writing() as scope:
        habit = me.perform(scope, AddHabit(**_arguments(scope, Recurrence(), body)))
        return HabitView.of(scope, habit).saved(scope, body)


@router.get("/{action_id}")
def get_action(me: Me, action_id: int) -> HabitView:
    with me.reading() as scope:
        return HabitView.of(scope, habits.get(scope, action_id))


@router.put("/{action_id}")
@router.patch("/{action_id}")
def edit_action(me: Me, action_id: int, body: HabitEdit) -> HabitView:
    with me.writing() as scope:
        habit = habits.get(scope, action_id)
        me.perform(scope, EditHabit(id=habit.id, **_arguments(scope, habit.repeat, body)))
        if body.snoozed_until:
            until = moment(scope, body.snoozed_until, "snoozed_until")
            me.perform(scope, Snooze(kind="habit", id=habit.id, until=until))
        return HabitView.of(scope, habit).saved(scope, body)


@router.delete("/{action_id}")
def delete_action(me: Me, action_id: int) -> Done:
    return do(me, EditHabit(id=action_id, delete=True))


@router.get("/{action_id}/progress")
def list_progress(me: Me, action_id: int, page: Page) -> list[EntryView]:
    """The whole history, newest first."""
    with me.reading() as scope:
        query = scope.select(HabitEntry, HabitEntry.habit_id == habits.get(scope, action_id).id)
        rows = page.rows(scope, query.order_by(col(HabitEntry.day).desc(), col(HabitEntry.id).desc()))
        return [EntryView.showing(scope, entry) for entry in rows]


@router.post("/{action_id}/progress", status_code=201)
def log_progress(me: Me, action_id: int, body: NewEntry) -> EntryView:
    with me.writing() as scope:
        entry = me.perform(scope, LogHabit(id=action_id, status=body.status, note=body.note or "", day=body.day))
        return EntryView.showing(scope, entry).saved(scope, body)


def _entry_id(scope: Scope, action_id: int, entry_id: int) -> int:
    if scope.get(HabitEntry, entry_id).habit_id != action_id:
        raise Refusal(Reason.NOT_FOUND, f"That habit has no entry {entry_id}.", "id")
    return entry_id


@router.patch("/{action_id}/progress/{entry_id}")
def correct_progress(me: Me, action_id: int, entry_id: int, body: NewEntry) -> EntryView:
    with me.writing() as scope:
        edit = EditHabitEntry(id=_entry_id(scope, action_id, entry_id), **body.sent("status", "note", "day"))
        return EntryView.showing(scope, me.perform(scope, edit)).saved(scope, body)


@router.delete("/{action_id}/progress/{entry_id}")
def remove_progress(me: Me, action_id: int, entry_id: int) -> Done:
    with me.writing() as scope:
        me.perform(scope, EditHabitEntry(id=_entry_id(scope, action_id, entry_id), delete=True))
        return Done().saved(scope)
