"""A whole day's doses in words, for the receipt of a med edit."""

from datetime import date

from kade.domain.core import describe, journal
from kade.domain.core.scope import Scope
from kade.domain.meds import doses, timetable
from kade.models.meds import Dose, Med
from kade.models.schedule import ScheduleKind

_OPENING = "\n  🗓️ "


def lines(scope: Scope, active: list[Med], day: date) -> str:
    """The lines to end a receipt with. An earlier edit's in the same turn are out of date, and are removed."""
    for change in journal.of_turn(scope):
        change.receipt = change.receipt.partition(_OPENING)[0]
    rows = [dose for dose in doses.between(scope, *scope.clock.span_of(day)) if dose.slot is not None]
    due = {dose.med_id for dose in rows}
    resting = [med for med in active if med.id not in due and not timetable.is_finished(med, day)]
    listed = [_line(scope, dose) for dose in rows]
    if resting:
        listed.append("Not scheduled: " + ", ".join(f"{med.name} ({_why_not(scope, med)})" for med in resting))
    return "\n  • ".join([f"{_OPENING}{describe.day(scope.clock, day)}", *listed]) if listed else ""


def _line(scope: Scope, dose: Dose) -> str:
    answered = "" if dose.next_at else f" ({doses.outcome(dose)})"
    return f"{describe.hour(scope.clock, dose.due_at)} {describe.dose_name(dose)}{answered}"


def _why_not(scope: Scope, med: Med) -> str:
    as_needed = med.schedule.kind is ScheduleKind.AS_NEEDED
    return describe.med_state(scope.med_clock, med.spec) or ("as needed" if as_needed else "none that day")
