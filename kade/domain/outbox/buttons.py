"""The things a message can be about: how each stands, and which buttons it has."""

from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import bindparam
from sqlmodel import col, select

from kade.domain.core import describe, tables
from kade.domain.core.scope import USER, Scope
from kade.domain.meds import doses
from kade.domain.reminders import habits, reminders
from kade.domain.todos import routines
from kade.models.choices import Clarity, DoseStatus, Kind, TodoStatus, Verb
from kade.models.journal import Change
from kade.models.meds import Dose, Phase
from kade.models.messages import Subject
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Routine, Todo

Answerable = Dose | Reminder | Habit | Todo | Routine
ANSWERABLE: dict[Kind, type[Answerable]] = {
    Kind.DOSE: Dose,
    Kind.REMINDER: Reminder,
    Kind.HABIT: Habit,
    Kind.TODO: Todo,
    Kind.ROUTINE: Routine,
}
SORTING = (Verb.TODO, Verb.NOTE, Verb.DROP)
"""What a vague todo can be made."""
_ANSWERS = (Verb.DONE, Verb.SKIP, Verb.SNOOZE)
_OF_MESSAGE = (
    select(Subject).where(Subject.user_id == USER, Subject.message_id == bindparam("message")).order_by(col(Subject.id))
)


@dataclass(frozen=True)
class Standing:
    """A subject's buttons and outcome. One that is no longer `awaited` may still offer a correction."""

    awaited: bool
    verbs: tuple[Verb, ...] = ()
    outcome: str = ""


def kind_of(row: object) -> Kind:
    return Kind(tables.name_of(row))


def title(scope: Scope, row: Answerable | Change) -> str:
    match row:
        case Dose():
            return describe.dose(scope.clock, row)
        case Reminder():
            return describe.shortened(row.text)
        case Routine() if row.open_for:
            return describe.shortened(row.steps[row.position])
        case Change():
            return describe.shortened(row.headline)
        case _:
            return describe.shortened(row.title)


def occurrence(row: Answerable | Change) -> datetime | None:
    return row.open_for if isinstance(row, Reminder | Habit | Routine) else None


def of_message(scope: Scope, message_id: int) -> list[Subject]:
    return scope.all(_OF_MESSAGE, message=message_id)


def row_of(scope: Scope, subject: Subject) -> Answerable | Change | None:
    if subject.kind is Kind.CHANGE:
        return scope.find(Change, subject.row_id)
    return scope.find(ANSWERABLE[subject.kind], subject.row_id)


def standing(scope: Scope, subject: Subject) -> Standing:
    match row := row_of(scope, subject):
        case None:
            return Standing(False, outcome="deleted")
        case Change():
            return Standing(False, outcome="undone") if row.undone_at else Standing(False, (Verb.UNDO,))
        case Dose():
            return _dose_standing(scope, row)
        case Todo() if row.status is TodoStatus.DONE:
            return Standing(False, outcome="done")
        case Habit() if subject.occurrence and row.open_for != subject.occurrence:
            return _past_nudge_standing(scope, row, scope.clock.day_of(subject.occurrence))
        case Reminder() | Routine() if row.open_for is None or row.open_for != subject.occurrence:
            return Standing(False, outcome=_why_it_is_over(row))
    return _open_standing(scope, row)


def _past_nudge_standing(scope: Scope, habit: Habit, day: date) -> Standing:
    if entries := habits.entries_on(scope, habit, day):
        return Standing(False, outcome=entries[-1].status)
    return Standing(False, (Verb.DONE,) if habit.active else ())


def _why_it_is_over(row: Reminder | Routine) -> str:
    if isinstance(row, Routine):
        return "moved on"
    return "replaced by a later one" if row.open_for else row.outcome


def _open_standing(scope: Scope, row: Reminder | Habit | Todo | Routine) -> Standing:
    if row.snoozed_until:
        return Standing(False, (Verb.DONE,), f"snoozed until {describe.near(scope.clock, row.snoozed_until)}")
    return _unraised_standing(row) if isinstance(row, Todo) and row.woke_at is None else Standing(True, _ANSWERS)


def _unraised_standing(todo: Todo) -> Standing:
    if todo.clarity is Clarity.VAGUE:
        return Standing(False, SORTING)
    return Standing(False, (Verb.DONE,), "" if todo.due_on else "left open")


def _dose_standing(scope: Scope, dose: Dose) -> Standing:
    if dose.status in (DoseStatus.MISSED, DoseStatus.NOT_REMINDED):
        return Standing(False, (Verb.DONE, Verb.SKIP))
    if dose.status is not DoseStatus.PENDING:
        return Standing(False, outcome=doses.standing(scope, dose))
    if dose.phase is Phase.WAITING and dose.prompt_at > dose.due_at:
        return Standing(False, (Verb.DONE, Verb.SKIP), f"snoozed until {describe.near(scope.clock, dose.prompt_at)}")
    return Standing(doses.is_chased(scope, dose), _ANSWERS)


def action(subject: Subject, verb: Verb) -> str:
    """Return what a button sends back: its subject's id or, outside a message, its row."""
    if subject.message_id:
        return f"{verb}:{subject.id}"
    when = subject.occurrence.isoformat() if subject.occurrence else ""
    return f"{verb}:{subject.kind}:{subject.row_id}:{when}"


def subject_for(scope: Scope, row: Answerable) -> Subject:
    """A subject that is never stored, for buttons outside a message."""
    named = {"kind": kind_of(row), "row_id": row.id, "occurrence": occurrence(row), "label": title(scope, row)}
    return Subject.model_validate(named | {"user_id": scope.user.id, "message_id": 0})


def still_open(scope: Scope) -> list[tuple[datetime, Answerable]]:
    """Everything that a bare "done" could mean, each with when it was raised, latest first."""
    found: list[tuple[datetime | None, Answerable]] = [
        *((dose.sent_at or dose.due_at, dose) for dose in doses.awaiting(scope)),
        *((row.prompted_at, row) for row in reminders.unanswered(scope, 20)),
        *((row.prompted_at, row) for row in scope.all(scope.select(Habit, col(Habit.open_for).is_not(None)))),
        *((row.prompted_at, row) for row in routines.running(scope)),
        *((row.woke_at, row) for row in scope.all(scope.select(Todo, col(Todo.woke_at).is_not(None)))),
    ]
    raised = [(min(at, scope.now) if isinstance(row, Dose) else at, row) for at, row in found if at]
    return sorted((pair for pair in raised if pair[0] <= scope.now), key=lambda pair: pair[0], reverse=True)
