"""Questions about the dose log, and what goes into the prescriber's report."""

from datetime import datetime, timedelta

from kade.actions.med_report import LogEffect, SetReportName
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import finding, phrases
from kade.chat.handlers import Reply, Unread, handle, handles
from kade.chat.meds import dosing, med_names
from kade.domain.core import describe
from kade.domain.core.medicines import is_a_medicine
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, doses, meds, planning, report
from kade.language.intents.common import Adherence, DidITake, NextDose
from kade.language.intents.events import Search
from kade.language.intents.meds import NameOnReport, NoteEffect
from kade.language.intents.memory import HabitRecord
from kade.language.times.moments import Past
from kade.models.choices import Kind
from kade.models.meds import Dose, Med, Recall
from kade.models.reminders import Habit

_AROUND = timedelta(hours=2)
_CANNOT_TELL = "If you can't tell, say “mark it unsure”."


@handles
def did_i_take(turn: Turn, intent: DidITake) -> Reply:
    scope = turn.scope
    named = intent.name or intent.ids
    asked = _meds_asked_about(turn, intent) if named else dosing.meds_in_use(scope)
    if not asked:
        raise Unread(Reply(phrases.NO_MEDS))
    lines, shown = ["From the log:"], []
    for med in asked:
        rows = dose_fit.labelled(scope, _doses_asked_about(scope, med, intent.past), intent.label)
        lines += [f"• {line}" for line in _log_lines(scope, med, rows)]
        shown += rows
    if any(_is_in_doubt(scope, dose) for dose in shown):
        lines.append(_CANNOT_TELL)
    return Reply("\n".join(lines), about=[dose for dose in doses.awaiting(scope) if dose in shown], medical=True)


def _meds_asked_about(turn: Turn, intent: DidITake) -> list[Med]:
    """Every form of the drug that the name fits, since showing the log of each does no harm."""
    scope = turn.scope
    if intent.ids:
        return finding.find(turn, intent.but(kind=Kind.MED), Med)
    named = finding.fitting(scope, intent.name, [Med]) or finding.find(turn, intent.but(kind=Kind.MED), Med)
    return med_names.every_form(scope, named)


def _doses_asked_about(scope: Scope, med: Med, past: Past | None) -> list[Dose]:
    """Those of the time named. With none, today's, and any of last night's that has no answer."""
    if past:
        return doses.between(scope, *_span(past), med)
    start, end = scope.clock.span_of(scope.clock.today)
    unanswered = doses.lapsed(scope, dose_fit.LAST_NIGHT) + doses.awaiting(scope)
    carried = [dose for dose in unanswered if dose.med_id == med.id and dose.due_at < start]
    return carried + doses.between(scope, start, end, med)


def _span(past: Past) -> tuple[datetime, datetime]:
    return (past.start, past.end) if past.end else ((past.earlier or past.start) - _AROUND, past.start + _AROUND)


def _log_lines(scope: Scope, med: Med, rows: list[Dose]) -> list[str]:
    lines = [doses.with_standing(scope, dose) for dose in rows]
    if not any(dose.taken_at for dose in rows) and (last := doses.last_taken(scope, med.id)):
        lines.append(f"{med.name}: last taken {describe.moment(scope.clock, last)}")
    return lines or [f"{med.name}: none logged"]


def _is_in_doubt(scope: Scope, dose: Dose) -> bool:
    return dose.due_at <= scope.now and not dose.is_answered and dose.recall is Recall.NONE


@handles
def next_dose(turn: Turn, intent: NextDose) -> Reply:
    """It reads the schedule, and never says when an as-needed dose may be taken."""
    scope = turn.scope
    if intent.guessed and not finding.fitting(scope, intent.name, (Med,)):
        return handle(turn, Search(query=intent.name, guessed=True))  # "When's the next practice?"
    asked = finding.find(turn, intent.but(kind=Kind.MED), Med) if intent.name or intent.ids else meds.active(scope)
    if not asked:
        raise Unread(Reply(phrases.NO_MEDS))
    waiting = [dose for dose in doses.awaiting(scope) if any(dose.med_id == med.id for med in asked)]
    lines = [doses.with_standing(scope, dose) for dose in waiting]
    for med in asked:
        at = planning.next_due(scope, med)
        lines.append(f"{med.name}: " + (f"next due {describe.moment(scope.clock, at)}" if at else "none scheduled"))
    return Reply("\n".join(f"• {line}" for line in lines), about=waiting, medical=True)


@handles
def adherence(turn: Turn, intent: Adherence) -> Reply:
    if finding.fitting(turn.scope, intent.name, (Habit,)) and not finding.fitting(turn.scope, intent.name, (Med,)):
        return handle(turn, HabitRecord(name=intent.name))
    if intent.name and not is_a_medicine(intent.name) and not finding.fitting(turn.scope, intent.name, (Med,)):
        raise Unread  # "How have I been doing with my exercises?"
    last = intent.last or turn.scope.clock.today
    first = intent.first or last - timedelta(report.USUAL_DAYS - 1)
    asked: list[Med | None] = [*finding.find(turn, intent, Med)] if intent.name or intent.ids else [None]
    return Reply("\n".join(report.as_text(turn.scope, first, last, med) for med in asked), medical=True)


@handles
def note_effect(turn: Turn, intent: NoteEffect) -> Reply:
    if intent.guessed and not meds.active(turn.scope):
        raise Unread
    perform(turn, LogEffect(text=intent.text, at=intent.at))
    return Reply(medical=True)


@handles
def name_on_report(turn: Turn, intent: NameOnReport) -> None:
    perform(turn, SetReportName(name=intent.name))
