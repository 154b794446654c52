"""Deciding what each due dose is owed: a prompt, a follow-up, or a place in the record."""

from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.due import nudges, openers
from kade.domain.meds import doses, planned_changes, planning
from kade.domain.outbox import outbox
from kade.domain.people import quiet
from kade.models.choices import DoseStatus, MessageKind
from kade.models.meds import Dose, Med, Phase

_DIGEST_BUTTONS = 6


@dataclass
class _Owed:
    prompts: list[Dose] = field(default_factory=list)
    follow_ups: list[Dose] = field(default_factory=list)
    missed: list[Dose] = field(default_factory=list)
    unsent: list[Dose] = field(default_factory=list)


def run(scope: Scope, rows: list[Dose | Med]) -> None:
    """Move each due dose on, and post the messages. A med among the rows has a planned change that is due."""
    if any(isinstance(row, Med) for row in rows):
        planned_changes.make_due(scope)
    owed, due = _Owed(), _unheld(scope, [row for row in rows if isinstance(row, Dose)])
    while due:
        for dose in due:
            _advance(scope, dose, owed)
            planning.rearm(dose, scope.preferences)
        # An interval's next dose exists only once this one has moved on, and after a downtime it may be due too.
        intervals = {dose.med_id for dose in due if dose.slot == planning.INTERVAL_SLOT}
        for med_id in intervals:
            planning.sync(scope, scope.get(Med, med_id))
        due = _unheld(scope, scope.all(scope.select(Dose, col(Dose.next_at) <= scope.now))) if intervals else []
    _tell(scope, owed)


def _unheld(scope: Scope, due: list[Dose]) -> list[Dose]:
    unheld = [dose for dose in due if not (quiet.until(scope) and quiet.holds(scope, dose))]
    return sorted(unheld, key=lambda dose: (dose.due_at, dose.med_id))


def _advance(scope: Scope, dose: Dose, owed: _Owed) -> None:
    """Move a dose on a step. Once its med is paused or its cut-off has passed, one that was sent lapses in silence."""
    chased = doses.is_chased(scope, dose)
    if dose.phase is Phase.SENT and dose.sent_at and doses.is_open(scope, dose, scope.now):
        minutes = (scope.now - dose.sent_at) / timedelta(minutes=1)
        dose.follow_ups = sum(after <= minutes for after in scope.preferences.dose_follow_up_minutes)
        if chased:
            owed.follow_ups.append(dose)
    elif dose.phase is not Phase.SENT and chased and planning.in_time(scope, dose):
        dose.phase = Phase.QUEUED
        owed.prompts.append(dose)
    elif dose.sent_at:
        dose.status = DoseStatus.MISSED
        if chased:
            owed.missed.append(dose)
    else:
        dose.status = DoseStatus.NOT_REMINDED
        owed.unsent.append(dose)


def _tell(scope: Scope, owed: _Owed) -> None:
    clock = scope.clock
    if owed.unsent:
        why = "No prompt could be sent in time: Kade was off, its channels were down, or quiet held it."
        text = nudges.digest(clock, owed.unsent)
        outbox.post(scope, MessageKind.DIGEST, text, about=owed.unsent[-_DIGEST_BUTTONS:], why=why)
    if owed.missed:
        why = f"No answer in {describe.minutes(scope.preferences.missed_after_minutes)}."
        outbox.post(scope, MessageKind.MISSED, nudges.missed(clock, owed.missed), about=owed.missed, why=why)
    if owed.follow_ups:
        text = nudges.dose_follow_up(clock, owed.follow_ups)
        outbox.post(scope, MessageKind.FOLLOW_UP, text, about=owed.follow_ups, why="The dose prompt had no answer.")
    if owed.prompts:
        lines = [
            nudges.dose_line(clock, dose, scope.get(Med, dose.med_id), doses.last_taken(scope, dose.med_id))
            for dose in owed.prompts
        ]
        why = f"Due {describe.moment(clock, owed.prompts[0].prompt_at)}."
        why += " Quiet does not hold it." if quiet.until(scope) else ""
        text = nudges.dose_prompt(clock, owed.prompts, openers.for_doses(scope), lines)
        outbox.post(scope, MessageKind.DOSE, text, about=owed.prompts, why=why)
