"""Tools for the dose log. Which dose a report is about is decided by code, and where that is unclear, by the user."""

from datetime import datetime, timedelta
from typing import Literal

from kade.agent import lines
from kade.agent.tools import hedges
from kade.agent.tools import times as when
from kade.agent.tools.base import Result, Turn
from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, doses
from kade.domain.meds.dose_fit import Fit
from kade.domain.views import views
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med
from kade.models.recurrence import Day
from kade.models.schedule import ScheduleKind

_ASSENT = {"y", "yes", "yeah", "yep", "yup", "ok", "okay", "sure", "please", "pls", "right", "correct", "i", "did"}
_JUST_LOGGED = timedelta(minutes=10)
_SLACK = timedelta(minutes=1)
_LISTED = 40


def log_dose(  # noqa: C901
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
    """Record what the user says happened; never a maybe, plan or question. at: a moment or a day, if not now. label:
    as in "morning". Kade picks the dose or asks, so give dose_id only if they said which, or to correct one. extra:
    only if they said it was another. amount: if not the usual."""
    med, topic = scope.get(Med, med_id), f"dose {med_id}"
    turn.require_answered(topic)
    if hedges.only_hedged(turn.inbound.text, taken=status == "taken"):
        raise Refusal(Reason.CONFLICT, "Not logged: that reads as a negation, a question or a maybe. Ask if need be.")
    day = when.bare_day(at)
    taken_at = when.moment(scope.clock, at, "at") if at and not day else None
    if status == "taken" and (
        (taken_at or scope.now) > scope.now + _SLACK or (day and day > scope.clock.local().date())
    ):
        raise Refusal(Reason.INVALID, "That is still to come.", "at")
    if dose_id is not None:
        fit = _chosen(scope, med, scope.get(Dose, dose_id), status, retimed=taken_at is not None)
    elif day and status == "skipped":
        rows = dose_fit.labelled(scope, doses.between(scope, *scope.clock.span_of(day), med), label)
        fit = Fit(sure=rows[0]) if len(rows) == 1 and not rows[0].taken_at else Fit(options=rows)
    elif day:
        fit = dose_fit.during(scope, med, *scope.clock.span_of(day), label)
    elif med.schedule.kind is ScheduleKind.AS_NEEDED:
        fit = _as_needed(scope, med, taken_at or scope.now)
    else:
        fit = dose_fit.at(scope, med, taken_at or scope.now, label)
    if status == "skipped":
        return _skip(scope, turn, med, fit, topic)

    bare_yes = set(names.words(turn.inbound.text)) <= _ASSENT
    awaited = fit.sure and fit.sure.status is DoseStatus.PENDING and fit.sure.due_at <= scope.now
    if (extra and not bare_yes and not awaited) or (med.schedule.kind is ScheduleKind.AS_NEEDED and fit == Fit()):
        if day and day != scope.clock.today:
            raise Refusal(Reason.INVALID, "An unscheduled dose needs its time. Ask roughly when.", "at")
        return doses.take_extra(scope, med, taken_at, amount)
    if fit.sure:
        doses.take(scope, fit.sure, taken_at, amount)
    else:
        turn.ask(topic, _question(scope, med, fit))
    return fit.sure


def _skip(scope: Scope, turn: Turn, med: Med, fit: Fit, topic: str) -> Dose | None:
    if fit.sure:
        doses.skip(scope, fit.sure)
    elif options := [*fit.options, *filter(None, [fit.logged])]:
        turn.ask(topic, f"Which should I mark skipped: {_choices(scope, options)}?")
    else:
        raise Refusal(Reason.NOT_FOUND, f"{med.name} has no dose to skip around then.", "med_id")
    return fit.sure


def _chosen(scope: Scope, med: Med, dose: Dose, status: str, *, retimed: bool) -> Fit:
    if dose.med_id != med.id or dose.status is DoseStatus.CANCELLED:
        raise Refusal(Reason.NOT_FOUND, f"{med.name} has no dose {dose.id}.", "dose_id")
    if status == "taken" and dose.due_at - scope.now > timedelta(days=1):
        raise Refusal(Reason.INVALID, f"{describe.dose(scope.clock, dose)} is over a day away.", "dose_id")
    return Fit(logged=dose) if dose.taken_at and status == "taken" and not retimed else Fit(sure=dose)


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
    return f"No dose of {med.name} was due around then. Was it an extra one, or did you mean another day?"


def dose_history(scope: Scope, first: Day, last: Day, med_id: int | None = None) -> Result:
    """Adherence, and the doses with their ids, for these days (coming ones too)."""
    med = None if med_id is None else scope.get(Med, med_id)
    report = views.adherence_report(scope, first, last, med)
    start, end = scope.clock.start_of(first), scope.clock.span_of(last)[1]
    latest = doses.between(scope, start, end, med)[-_LISTED:]
    return [*report.splitlines(), "Doses, latest first:", *(lines.dose(scope, dose) for dose in reversed(latest))]
