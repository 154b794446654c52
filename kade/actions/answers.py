"""Done, skip, snooze and undo, for whatever a message or a button is about."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime

from kade.actions.arguments import Hidden, Moment
from kade.actions.base import Action, Stakes
from kade.actions.doses import LogDose
from kade.actions.perform import perform
from kade.actions.reminders import EditReminder
from kade.actions.turn import Turn
from kade.actions.vague import SortVague
from kade.domain.changes import undo
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.domain.outbox import buttons
from kade.domain.outbox.buttons import Answerable
from kade.domain.reminders import habits, reminders
from kade.domain.todos import routines, todos
from kade.models.choices import Kind, Progress, Verb
from kade.models.journal import Change
from kade.models.meds import Dose
from kade.models.messages import Subject
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Routine, Todo

_SORTED_INTO: dict[Verb, Literal["todo", "note", "nothing"]] = {
    Verb.TODO: "todo",
    Verb.NOTE: "note",
    Verb.DROP: "nothing",
}


class _OfOneThing(Action):
    kind: Literal["todo", "dose", "reminder", "habit", "routine"]
    id: int

    def at_stake(self) -> Stakes:
        return Stakes.DOSE if self.kind == "dose" else Stakes.ORDINARY

    def _row(self, scope: Scope) -> Answerable:
        if self.kind == "habit":
            return habits.get(scope, self.id)
        return scope.get(buttons.ANSWERABLE[Kind(self.kind)], self.id)


class Answer(_OfOneThing):
    """Mark it done, or else skipped."""

    done: bool = True

    def run(self, turn: Turn) -> None:
        scope = turn.scope
        match row := self._row(scope):
            case Dose():
                LogDose(dose_id=row.id, status="taken" if self.done else "skipped").run(turn)
            case Reminder():
                EditReminder(id=row.id, status="done" if self.done else "skipped").run(turn)
            case Habit():
                habits.log(scope, row, Progress.DONE if self.done else Progress.SKIPPED)
            case Todo():
                (todos.complete if self.done else todos.leave)(scope, row)
            case Routine():
                routines.advance(scope, row, done=self.done)


class Snooze(_OfOneThing):
    """Bring something back later."""

    tool = "snooze"

    until: Moment | None = None

    def run(self, turn: Turn) -> None:
        scope = turn.scope
        until = snooze_end(scope, self.until)
        match row := self._row(scope):
            case Dose():
                doses.snooze(scope, row, until)
            case Reminder():
                reminders.snooze(scope, row, until)
            case Habit():
                habits.snooze(scope, row, until)
            case Todo():
                todos.snooze(scope, row, until)
            case Routine():
                routines.snooze(scope, row, until)


def answering(row: Answerable, verb: Verb, until: datetime | None = None) -> Action:
    """The action that answers this row with this verb."""
    which = {"kind": buttons.kind_of(row).value, "id": row.id}
    if verb is Verb.SNOOZE:
        return Snooze.model_validate(which | {"until": until})
    return Answer.model_validate(which | {"done": verb is Verb.DONE})


class Undo(Action):
    """Revert all that their previous message changed."""

    tool = "undo"
    stakes = Stakes.SETTING

    change_id: Hidden[int | None] = None

    def run(self, turn: Turn) -> None:
        if self.change_id is None:
            undo.last_turn(turn.scope)
        else:
            undo.one(turn.scope, turn.scope.get(Change, self.change_id))


class _Press(Action):
    """Answer the very occurrence that a button was drawn for. A stale button changes nothing, and says why."""

    verb: Verb
    until: Moment | None = None

    def subject(self, scope: Scope) -> Subject:
        raise NotImplementedError

    def run(self, turn: Turn) -> None:
        scope = turn.scope
        subject = self.subject(scope)
        row, state = buttons.row_of(scope, subject), buttons.standing(scope, subject)
        fits = (self.verb is Verb.UNDO) == isinstance(row, Change)
        fits &= self.verb not in buttons.SORTING or self.verb in state.verbs
        if row is None or not (state.verbs and fits):
            raise Refusal(Reason.CONFLICT, f"{subject.label}: already {state.outcome or 'settled'}.")
        if isinstance(row, Change):
            undo.one(scope, row)
        elif self.verb in buttons.SORTING:
            perform(turn, SortVague(id=row.id, into=_SORTED_INTO[self.verb]))
        elif isinstance(row, Habit) and subject.occurrence:
            self._answer_nudge(scope, row, subject.occurrence, subject.label)
        else:
            perform(turn, answering(row, self.verb, self.until))

    def _answer_nudge(self, scope: Scope, habit: Habit, occurrence: datetime, label: str) -> None:
        if self.verb is not Verb.SNOOZE:
            status = Progress.DONE if self.verb is Verb.DONE else Progress.SKIPPED
            habits.log(scope, habit, status, day=scope.clock.day_of(occurrence))
        elif habit.open_for == occurrence:
            habits.snooze(scope, habit, snooze_end(scope, self.until))
        else:
            raise Refusal(Reason.CONFLICT, f"{label}: that nudge has passed.")


class Press(_Press):
    """Press a button of a message."""

    subject_id: int

    def subject(self, scope: Scope) -> Subject:
        return scope.get(Subject, self.subject_id)


class PressOnBoard(_Press, _OfOneThing):
    """Press a button that belongs to no message, as those on Slack's Home tab do."""

    occurrence: AwareDatetime | None = None

    def subject(self, scope: Scope) -> Subject:
        subject = buttons.subject_for(scope, self._row(scope))
        subject.occurrence = self.occurrence
        return subject


def snooze_end(scope: Scope, until: datetime | None) -> datetime:
    return until or scope.now + timedelta(minutes=scope.preferences.snooze_minutes)
