"""The Status page, and the settings behind it."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID
from zoneinfo import available_timezones

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, RedirectResponse
from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.events import heads_ups
from kade.domain.outbox import buttons, routing
from kade.domain.people import quiet, spend
from kade.domain.reminders import habits, reminders
from kade.domain.todos import routines, todo_lists
from kade.models.choices import MessageKind
from kade.models.meds import Dose, Phase
from kade.models.messages import Delivery, Message
from kade.models.preferences import Preferences
from kade.models.users import OWNER
from kade.steps.pending_runs import is_in_prefect
from kade.web.access import SignedIn
from kade.web.console.rendering import PageNumber, page

router = APIRouter()
_SHOWN = 5


@dataclass(frozen=True)
class Coming:
    at: datetime
    kind: str
    what: str
    held: bool


def _coming(scope: Scope) -> list[Coming]:
    """The next things that Kade owes, and which of them do-not-disturb holds or will hold."""
    user, found = scope.user, list[Coming]()

    def add(at: datetime | None, kind: str, what: str, *, holdable: bool = True) -> None:
        if at:
            in_quiet = user.quiet_from and user.quiet_until and user.quiet_from <= max(at, scope.now) < user.quiet_until
            found.append(Coming(at, kind, what, bool(in_quiet) and holdable))

    for dose in scope.all(scope.select(Dose, col(Dose.next_at).is_not(None)).order_by(col(Dose.next_at)).limit(_SHOWN)):
        kind = "Dose" if dose.phase is Phase.WAITING else "Dose follow-up"
        add(dose.next_at, kind, describe.dose_name(dose), holdable=quiet.holds(scope, dose))
    for reminder in reminders.upcoming(scope, _SHOWN):
        add(reminder.comes_at, "Reminder", reminder.text, holdable=not reminder.important)
    for reminder in reminders.unanswered(scope, _SHOWN):
        add(reminder.follow_up_at, "Reminder follow-up", reminder.text, holdable=not reminder.important)
    for habit in habits.active(scope):
        add(habit.comes_at, "Habit", habit.title)
    for routine in routines.every(scope):
        add(routine.comes_at, "Routine", routine.name)
    for event in heads_ups.soonest(scope, _SHOWN):
        add(event.heads_up_at, "Heads-up", event.title)
    for todo in todo_lists.snoozed(scope, _SHOWN):
        add(todo.snoozed_until, "Snoozed todo", todo.title)
    add(user.briefing_at, "Briefing", "Your day at a glance")
    return sorted(found, key=lambda one: one.at)[:_SHOWN]


def _with_deliveries(scope: Scope, message: Message) -> tuple[Message, str, list[Delivery]]:
    """Return the message, what it was about, and its copy on each channel."""
    about = describe.listed(subject.label for subject in buttons.of_message(scope, message.id))
    return message, about, routing.copies(scope, message.id)


@router.get("/status")
def status_page(me: SignedIn, number: PageNumber = 1, replies: bool = False) -> HTMLResponse:
    runtime = me.site.runtime
    with me.reading() as scope:
        listed = scope.select(Message) if replies else scope.select(Message, Message.kind != MessageKind.REPLY)
        sent = scope.all(listed.order_by(col(Message.id).desc()).offset((number - 1) * _SHOWN).limit(_SHOWN + 1))
        return page(
            scope,
            "status",
            host=me.site.host,
            is_owner=me.user_id == OWNER,
            model=runtime.agent and runtime.settings.kade_model,
            model_trouble=runtime.agent and runtime.agent.client.unavailable(scope),
            speech_trouble=runtime.transcriber.problem(),
            addresses=routing.addresses(scope),
            quiet_until=quiet.until(scope),
            coming=_coming(scope),
            sent=[_with_deliveries(scope, row) for row in sent[:_SHOWN]],
            replies=replies,
            is_in_prefect=is_in_prefect,
            number=number,
            more=len(sent) > _SHOWN,
            spent=spend.month(scope),
            budget=spend.budget(scope, runtime.settings.kade_monthly_budget),
            dollars=spend.dollars,
            prompts=runtime.prompts.for_user(me.user_id).reload(),
        )


@router.get("/status/prefect")
def prefect_page(me: SignedIn, run: UUID | None = None) -> RedirectResponse:
    """Prefect shows every user's runs, so it is the owner's alone."""
    if me.user_id != OWNER:
        raise Refusal(Reason.NOT_FOUND, "There is no such page.")
    return RedirectResponse(me.site.host.prefect_link(f"/runs/flow-run/{run}" if run else "/dashboard"), 303)


@router.get("/settings")
def settings_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        return page(scope, "settings", fields=Preferences.model_fields, zones=sorted(available_timezones()))
