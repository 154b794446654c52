"""Tools for the dose log. Which dose a report is about is decided by code, and where that is unclear, by the user."""

from datetime import datetime, timedelta
from typing import Literal

from kade.agent import lines
from kade.agent.tools import times as when
from kade.agent.tools.base import Result, Turn
from kade.domain import describe, dose_fit, doses, names, views
from kade.domain.dose_fit import Fit
from kade.domain.errors import Reason, Refusal
from kade.domain.scope import Scope
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med
from kade.models.recurrence import Day
from kade.models.schedule import ScheduleKind

_ASSENT = {"y", "yes", "yeah", "yep", "yup", "ok", "okay", "sure", "please", "pls", "right", "correct", "i", "did"}
_JUST_LOGGED = timedelta(minutes=10)
_LISTED = 40


def log_dose(
    scope: Scope,
    turn: Turn,
    med_id: int,
    status: Literal["taken", "skipped"] = "taken",
    at: str | None = None,
    label: str = "",
    dose_id: int | None = None,
    extra: bool = False,
    amount: str = "",
) -> Result:
    """Record what the user says happened; never a maybe, plan or question. at: when taken, if not now. label: as in
    "morning". dose_id: only if they said which dose, or to correct one. extra: only if they said it was another."""
    med, topic = scope.get(Med, med_id), f"dose {med_id}"
    turn.require_answered(topic)
    taken_at = when.moment(scope.clock, at, "at") if at else None
    if status == "taken" and taken_at and taken_at > scope.now + timedelta(minutes=1):
        raise Refusal(Reason.INVALID, f"{describe.moment(scope.clock, taken_at)} is still to come.", "at")
    if dose_id is not None:
        fit = _chosen(scope, med, scope.get(Dose, dose_id), changes_it=status == "skipped" or taken_at is not None)
    elif med.schedule.kind is ScheduleKind.AS_NEEDED:
        fit = _as_needed(scope, med, taken_at or scope.now)
    else:
        fit = dose_fit.at(scope, med, taken_at or scope.now, label)

    if status == "skipped":
        if fit.sure:
            doses.skip(scope, fit.sure)
            return fit.sure
        options = [*fit.options, *filter(None, [fit.logged])]
        if not options:
            raise Refusal(Reason.NOT_FOUND, f"{med.name} has no dose to skip around then.", "med_id")
        turn.ask(topic, f"Which should I mark skipped: {_choices(scope, options)}?")
        return None
    bare_yes = set(names.words(turn.inbound.text)) <= _ASSENT
    if (extra and not bare_yes) or (med.schedule.kind is ScheduleKind.AS_NEEDED and fit == Fit()):
        return doses.take_extra(scope, med, taken_at, amount)
    if fit.sure:
        doses.take(scope, fit.sure, taken_at)
        return fit.sure
    turn.ask(topic, _question(scope, med, fit))
    return None


def _chosen(scope: Scope, med: Med, dose: Dose, *, changes_it: bool) -> Fit:
    if dose.med_id != med.id or dose.status is DoseStatus.CANCELLED:
        raise Refusal(Reason.NOT_FOUND, f"{med.name} has no dose {dose.id}.", "dose_id")
    return Fit(logged=dose) if dose.status is DoseStatus.TAKEN and not changes_it else Fit(sure=dose)


def _as_needed(scope: Scope, med: Med, moment: datetime) -> Fit:
    near = doses.between(scope, moment - _JUST_LOGGED, moment + _JUST_LOGGED, med)
    return Fit(logged=next((dose for dose in near if dose.taken_at), None))


def _choices(scope: Scope, options: list[Dose]) -> str:
    return describe.listed(
        (f"{describe.dose(scope.clock, one)}, {doses.standing(scope, one)}" for one in options), "or"
    )


def _question(scope: Scope, med: Med, fit: Fit) -> str:
    options = ", ".join(describe.dose(scope.clock, dose) for dose in fit.options)
    if fit.logged:
        already = f"{describe.dose(scope.clock, fit.logged)} is already logged: {doses.standing(scope, fit.logged)}."
        return f"{already} Was this the same dose, {options + ', ' if options else ''}or another?"
    if options:
        return f"Which dose was that: {options}, or an extra one?"
    return f"No dose of {med.name} was due around then. Was it an extra one?"


def dose_history(scope: Scope, first: Day, last: Day, med_id: int | None = None) -> Result:
    """Adherence, and the doses with their ids, for these days (coming ones too)."""
    med = None if med_id is None else scope.get(Med, med_id)
    report = views.adherence_report(scope, first, last, med)
    start, end = scope.clock.start_of(first), scope.clock.span_of(last)[1]
    latest = doses.between(scope, start, end, med)[-_LISTED:]
    return [*report.splitlines(), "Doses, latest first:", *(lines.dose(scope, dose) for dose in reversed(latest))]
