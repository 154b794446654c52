"""Reverting a change from its journal entry."""

from typing import Any

from sqlmodel import SQLModel, col

from kade.domain.core import journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import meds, planning
from kade.domain.people import users
from kade.domain.todos import todos
from kade.models.choices import Bucket, Clarity, DoseStatus, Kind
from kade.models.columns import Row
from kade.models.journal import Change, Edit
from kade.models.meds import Dose, Med, Phase
from kade.models.reminders import Recurring
from kade.models.schedule import MedSpec
from kade.models.todos import Project, Todo
from kade.models.users import User

_SEARCHED = 200
_CLOCKWORK = {"due_at", "open_for", "prompted_at", "follow_up_at", "briefing_at", "woke_at", "phase", "follow_ups"}
"""Columns that move by themselves as time passes. That alone does not stand in the way of an undo."""
_OF_A_PROMPT = {"open_for", "prompted_at", "follow_up_at", "snoozed_until"}
"""An undo cannot take back a prompt that has gone out since."""


def last_turn(scope: Scope) -> None:
    """Revert the latest turn that changed something and is not undone yet: all of it, or none."""
    recent = scope.all(scope.select(Change).order_by(col(Change.id).desc()).limit(_SEARCHED))
    latest = next((c for c in recent if not c.undone_at and c.turn != scope.turn), None)
    if latest is None:
        raise Refusal(Reason.NOT_FOUND, "There is nothing to undo.")
    with scope.session.begin_nested():
        for change in reversed(journal.of_turn(scope, latest.turn)):
            if not change.undone_at:
                one(scope, change)


def one(scope: Scope, change: Change) -> None:
    headline = change.receipt.partition("\n")[0]
    if change.undone_at:
        raise Refusal(Reason.CONFLICT, "That is already undone.")
    if not change.edits:
        raise Refusal(Reason.CONFLICT, f"This can't be undone: {headline}")
    with scope.session.begin_nested():
        rows = [_revert(scope, change, edit, headline) for edit in reversed(change.edits)]
        for edit, row in zip(reversed(change.edits), rows, strict=True):
            _check(scope, row)
            _settle(scope, row, change, edit)
            journal.refresh_copies(scope, edit.table, edit.row_id)
        change.undone_at = scope.now
        journal.refresh_copies(scope, Kind.CHANGE, change.id)
        restored = [f"\n  Now: {meds.summary(scope, row.spec)}" for row in rows if isinstance(row, Med)]
        journal.note(scope, f"↩️ Undone: {headline}{''.join(restored)}", undone_at=scope.now)


def _tables(base: type[SQLModel] = Row) -> dict[str, type[SQLModel]]:
    found: dict[str, type[SQLModel]] = {"user": User}
    for table in base.__subclasses__():
        found |= {table.__name__.lower(): table, **_tables(table)}
    return found


def _values(table: type[SQLModel], image: dict[str, Any]) -> dict[str, Any]:
    return {name: journal.adapter(table, name).validate_python(value) for name, value in image.items()}


def _revert(scope: Scope, change: Change, edit: Edit, headline: str) -> SQLModel | None:
    table = _tables()[edit.table]
    row = scope.session.get(table, edit.row_id)
    if edit.before is None:
        return row and _uncreate(scope, row)
    before = _values(table, edit.before)
    if before.get("project_id") and scope.find(Project, before["project_id"]) is None:
        before["project_id"] = None  # It has been removed since.
    if edit.after is None:
        scope.session.add(row := table(**before))
        return row
    if row is None or any(getattr(row, k) != v for k, v in _values(table, edit.after).items() if k not in _CLOCKWORK):
        raise Refusal(Reason.CONFLICT, f"This has changed again since, so I left it alone: {headline}")
    newer = isinstance(row, Recurring) and row.open_for and row.prompted_at and row.prompted_at > change.at
    for name, value in before.items():
        if not (newer and name in _OF_A_PROMPT):
            setattr(row, name, value)
    return row


def _uncreate(scope: Scope, row: SQLModel) -> SQLModel | None:
    if isinstance(row, Med):
        row.active = False
    elif isinstance(row, Dose):
        row.status, row.taken_at = DoseStatus.CANCELLED, None
    else:
        scope.session.delete(row)
        scope.session.flush()
        return None
    return row


def _check(scope: Scope, row: SQLModel | None) -> None:
    """What came since may have taken the place that the undo would give back."""
    if isinstance(row, Med):
        meds.check_name(scope, row.spec, row)
    elif isinstance(row, Todo) and row.done_at is None and row.bucket is not Bucket.LIST:
        todos.check_room(scope, row.bucket, Clarity.CLEAR, row)


def _settle(scope: Scope, row: SQLModel | None, change: Change, edit: Edit) -> None:
    """Rebuild what follows from the row, as if the change had never been made."""
    replanned = not {*MedSpec.model_fields, "med_timezone"}.isdisjoint(edit.before or {})
    since = max(change.at, scope.now - planning.REPLAN_MARGIN) if replanned else scope.now
    if isinstance(row, Dose):
        _reopen(row)
        planning.rearm(row, scope.preferences)
        planning.sync(scope, scope.get(Med, row.med_id))
    elif isinstance(row, Med | User):
        for med in [row] if isinstance(row, Med) else meds.active(scope):
            planning.sync(scope, med, since)
    if isinstance(row, Dose | Med | User):
        users.apply_preferences(scope)


def _reopen(dose: Dose) -> None:
    """An undo cannot take back a prompt that has gone out since."""
    if dose.sent_at and dose.sent_at >= dose.prompt_at:
        dose.phase = Phase.SENT
    elif dose.phase is Phase.QUEUED:
        dose.phase = Phase.WAITING  # Its prompt may have been withdrawn as answered.
    if dose.sent_at and dose.status is DoseStatus.NOT_REMINDED:
        dose.status = DoseStatus.MISSED
