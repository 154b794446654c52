"""What an undo must check and rebuild in particular tables. Most need nothing."""

from datetime import datetime

from sqlmodel import SQLModel

from kade.domain.changes import imports
from kade.domain.core.scope import Scope
from kade.domain.events import heads_ups
from kade.domain.meds import meds, planning
from kade.domain.people import users
from kade.domain.todos import todos
from kade.models.choices import Bucket, Clarity, DoseStatus
from kade.models.events import Calendar, Event
from kade.models.imports import Import
from kade.models.journal import Edit
from kade.models.meds import Dose, Med, Phase
from kade.models.reminders import Habit, Reminder
from kade.models.schedule import MedSpec
from kade.models.todos import Routine, Todo
from kade.models.users import User


def retire(row: SQLModel) -> bool:
    """Deactivate a med or cancel a dose, since an undo never deletes those. False for any other row."""
    if isinstance(row, Med):
        row.active = False
    elif isinstance(row, Dose):
        row.status, row.taken_at = DoseStatus.CANCELLED, None
    return isinstance(row, Med | Dose)


def check(scope: Scope, row: SQLModel) -> None:
    """Refuse if something newer has taken the place that the undo would give back."""
    if isinstance(row, Med):
        meds.check_name(scope, row.spec, row)
    elif isinstance(row, Todo) and row.done_at is None and row.bucket is not Bucket.LIST:
        todos.check_room(scope, row.bucket, Clarity.CLEAR, row)


def settle(scope: Scope, row: SQLModel, edit: Edit, made_at: datetime) -> None:
    """Rebuild what follows from the row, as if the change had never been made."""
    restored = set(edit.before or ())
    match row:
        case Dose():
            _reopen(row)
            planning.rearm(row, scope.preferences)
            _replan(scope, [scope.get(Med, row.med_id)], restored, made_at)
        case Med():
            _replan(scope, [row], restored, made_at)
        case User():
            _replan(scope, meds.active(scope), restored, made_at)
            _retime_for_settings(scope, restored)
        case Reminder() | Habit() | Routine():
            _pass_what_was_sent(scope, row, made_at)
        case Event() if not restored <= {"title", "place"}:
            row.heads_up_at = heads_ups.first(scope, row)
        case Calendar():
            heads_ups.rearm(scope, row)
        case Import():
            imports.take_back(scope, row)


def _replan(scope: Scope, affected: list[Med], restored: set[str], made_at: datetime) -> None:
    """Plan the meds' doses again. A restored schedule also gets the doses it would have had since the change."""
    is_a_schedule = restored & {*MedSpec.model_fields, "med_timezone"}
    since = max(made_at, scope.now - planning.REPLAN_MARGIN) if is_a_schedule else scope.now
    for med in affected:
        planning.sync(scope, med, since)
    users.apply_preferences(scope)


def _retime_for_settings(scope: Scope, restored: set[str]) -> None:
    if "briefing_at" in restored:
        scope.user.briefing_at = users.next_briefing(scope)
    if restored & {"preferences", "timezone"}:
        heads_ups.rearm(scope)


def _pass_what_was_sent(scope: Scope, row: Reminder | Habit | Routine, made_at: datetime) -> None:
    """Skip a restored due time if a prompt has since gone out for a later one."""
    if row.due_at and row.open_for and row.due_at <= row.open_for and row.prompted_since(made_at):
        row.due_at = scope.clock.next_prompt(row.repeat, row.open_for) if row.repeat else None


def standing(scope: Scope, row: SQLModel) -> str:
    """Return an extra line for the undo's receipt: how a med or an import now stands."""
    if isinstance(row, Import):
        return row.summary and f"\n  {row.summary}"
    return f"\n  Now: {meds.summary(scope, row.spec)}" if isinstance(row, Med) else ""


def _reopen(dose: Dose) -> None:
    """Make a restored dose agree with any prompt that has gone out since."""
    if dose.sent_at and dose.sent_at >= dose.prompt_at:
        dose.phase = Phase.SENT
    elif dose.phase is Phase.QUEUED:
        dose.phase = Phase.WAITING  # Its prompt may have been withdrawn as answered.
    if dose.sent_at and dose.status is DoseStatus.NOT_REMINDED:
        dose.status = DoseStatus.MISSED
