"""Tools for quiet, travel, preferences, undo and the lists that the packet cuts short."""

from typing import Literal, TypeAlias

from kade.agent import lines
from kade.agent.tools import times as when
from kade.agent.tools.base import Result, Turn, or_none
from kade.domain.changes import undo as undoing
from kade.domain.core import journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import meds, stock
from kade.domain.people import quiet, spend, travel, users
from kade.domain.reminders import habits, reminders
from kade.domain.todos import todo_lists
from kade.domain.views import views
from kade.models.preferences import Preferences

Preference: TypeAlias = Literal[tuple(Preferences.model_fields)]  # type: ignore[valid-type]
_NOTHING = ("", "off", "none", "default")
_LISTED = 100


def set_quiet(scope: Scope, until: str, starts: str | None = None, meds_too: bool = False) -> None:
    """Do not disturb; until="off" ends it. meds_too: only if they said so."""
    if until.strip().lower() in _NOTHING:
        quiet.stop(scope)
    else:
        begin = when.moment(scope.clock, starts, "starts") if starts else None
        quiet.start(scope, when.moment(scope.clock, until, "until"), meds_too=meds_too, begin=begin)


def set_timezone(scope: Scope, zone: str) -> None:
    """The IANA zone they are in now. Kade itself then asks about their meds."""
    travel.set_zone(scope, zone)


def move_meds_to_local_time(scope: Scope, turn: Turn) -> None:
    """After travel, once they say to."""
    zone = scope.user.timezone
    if scope.user.med_timezone == zone:
        return
    if any("timezone" in (edit.after or {}) for change in journal.of_turn(scope) for edit in change.edits):
        raise Refusal(Reason.CONFLICT, "Kade first shows them how each gap would change, and asks. End your turn.")
    if not scope.by_voice or turn.confirmed(scope, "travel", f"Move your meds to {zone} time?"):
        travel.move_meds(scope)


def set_preference(scope: Scope, name: Preference, value: str) -> None:
    """value: a number, HH:MM, "15,45" or "off"."""
    value = value.strip().lower()
    new: object = None if value in _NOTHING else value.zfill(5) if ":" in value else value
    if isinstance(getattr(scope.preferences, name), tuple):
        new = value.strip("[]").replace(",", " ").split() if new else ()
    users.set_preferences(scope, **{name: new})


def undo(scope: Scope) -> None:
    """Revert all that their previous message changed."""
    undoing.last_turn(scope)


def show(
    scope: Scope,
    turn: Turn,
    what: Literal["meds", "stock", "reminders", "habits", "snoozed", "projects", "preferences", "cost"],
    containing: str = "",
) -> Result:
    """List what the context leaves out. cost: what the model has cost them."""
    match what:
        case "meds":
            found = [lines.med(scope, med) for med in sorted(meds.every(scope), key=lambda med: not med.active)]
        case "stock":
            found = [stock.summary(scope, med) for med in meds.active(scope)]
        case "reminders":
            found = [lines.reminder(scope, row, 300) for row in reminders.live(scope)]
        case "habits":
            found = [lines.habit(scope, row, whole=True) for row in habits.active(scope)]
        case "snoozed":
            found = [lines.todo(scope, todo) for todo in todo_lists.snoozed(scope, _LISTED)]
        case "projects":
            found = [lines.project(row) for row in todo_lists.projects(scope)]
        case "preferences":
            found = views.preferences(scope).splitlines()
        case "cost":
            found = spend.report(scope, turn.default_budget).splitlines()
    return or_none([line for line in found if containing.casefold() in line.casefold()])
