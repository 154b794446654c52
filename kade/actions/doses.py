"""Logging a dose. Code decides which dose a report is about, and where that is unclear, the user does."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import AwareDatetime, model_validator

from kade.actions import dose_questions
from kade.actions.arguments import Hidden, Moment
from kade.actions.asking import Ask, numbered, option
from kade.actions.base import Action, Stakes
from kade.actions.dose_questions import ANOTHER, WHICH_DOSE
from kade.actions.turn import Turn
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, doses
from kade.domain.meds.dose_fit import Fit
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med
from kade.models.recurrence import Day
from kade.models.schedule import ScheduleKind

Span = tuple[AwareDatetime, AwareDatetime]
EXTRA = "extra"
"""Agreed when the user picked "another", so that even a bare yes then logs one."""
_SAME_REPORT = timedelta(minutes=10)
_AROUND = timedelta(hours=1)
_SLACK = timedelta(minutes=1)

_IN_DOUBT = "That reads as a negation, a question or a maybe, so no dose was logged."
_NO_DOSE_DUE = "No dose is due right now. Which was it?"
_OFF_SCHEDULE = "No {name} dose is scheduled around then. Log it as an extra dose?"
_WHAT_TIME = "About what time did you take the {name}?"
_SKIPPED_INSTEAD = "{dose} is logged: {standing}. Change that to skipped?"
NONE_WAITING = "No {name} dose is waiting, so there is nothing to {verb}."


class LogDose(Action):
    """Record what the user says happened; never a maybe, plan or question. at: a moment or a day, if not now. label:
    as in "morning". Kade picks the dose or asks, so give dose_id only if they said which, or to correct one. extra:
    only if they said it was another. amount: if not the usual."""

    tool = "log_dose"
    stakes = Stakes.DOSE

    med_id: int | None = None
    dose_id: int | None = None
    status: Literal["taken", "skipped"] = "taken"
    at: Moment | None = None
    day: Hidden[Day | None] = None
    during: Hidden[Span | None] = None
    """A stretch such as "last night"."""
    label: str = ""
    extra: bool = False
    amount: str = ""

    @model_validator(mode="before")
    @classmethod
    def _a_bare_day_has_no_time(cls, values: Any) -> Any:
        at = values.get("at") if isinstance(values, dict) else None
        is_day = isinstance(at, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", at.strip())
        return {**values, "at": None, "day": values["at"].strip()} if is_day else values

    def topic(self) -> str:
        return f"doses of {self.med_id}"

    def span(self, scope: Scope) -> tuple[datetime, datetime] | None:
        return self.during or (scope.clock.span_of(self.day) if self.day else None)

    def of(self, dose: Dose) -> "LogDose":
        return self.but(med_id=dose.med_id, dose_id=dose.id, extra=False)

    def run(self, turn: Turn) -> Dose:
        scope = turn.scope
        if turn.wording.doubts_taking if self.status == "taken" else turn.wording.doubts_skipping:
            raise Refusal(Reason.CONFLICT, _IN_DOUBT)
        self._refuse_the_future(scope)
        med = None if self.med_id is None else scope.get(Med, self.med_id)
        if self.dose_id is not None:
            return self._answer(scope, self._named_dose(scope, med))
        if self.status == "skipped":
            skipped = [self._answer(scope, dose) for dose in self._to_skip(scope, med)]
            return skipped[0]
        if med is None:
            raise Refusal(Reason.INVALID, "Say which med.", "med_id")
        return self._take_of(turn, med)

    def _refuse_the_future(self, scope: Scope) -> None:
        span = self.span(scope)
        start = span[0] if span else self.at
        is_today = self.day == scope.clock.local().date()
        if self.status == "taken" and start and start > scope.now + _SLACK and not is_today:
            raise Refusal(Reason.INVALID, f"{describe.moment(scope.clock, start)} is still to come.", "taken_at")

    def _named_dose(self, scope: Scope, med: Med | None) -> Dose:
        dose = scope.get(Dose, self.dose_id or 0)
        if med and dose.med_id != med.id:
            raise Refusal(Reason.NOT_FOUND, f"{med.name} has no dose {dose.id}.", "dose_id")
        if self.status == "taken" and dose.due_at - scope.now > timedelta(days=1):
            raise Refusal(Reason.INVALID, f"{describe.dose(scope.clock, dose)} is over a day away.", "dose_id")
        return dose

    def _answer(self, scope: Scope, dose: Dose) -> Dose:
        if self.status == "skipped":
            doses.skip(scope, dose)
        else:
            doses.take(scope, dose, min(dose.due_at, scope.now) if self.span(scope) else self.at, self.amount)
        return dose

    def fit(self, scope: Scope, med: Med) -> Fit:
        if span := self.span(scope):
            return dose_fit.during(scope, med, *span, self.label)
        return dose_fit.at(scope, med, self.at or scope.now, self.label)

    def _take_of(self, turn: Turn, med: Med) -> Dose:
        scope = turn.scope
        fit = self.fit(scope, med)
        awaited = fit.sure and fit.sure.status is DoseStatus.PENDING and fit.sure.due_at <= scope.now
        says_extra = self.extra and (EXTRA in self.agreed or not turn.wording.only_assents)
        if says_extra and not awaited:
            return self._take_unscheduled(scope, med)
        if fit.sure:
            return self._answer(scope, fit.sure)
        if med.schedule.kind is not ScheduleKind.AS_NEEDED:
            raise self._which_dose(scope, med, fit)
        if repeated := self._just_logged(scope, med):
            raise self.same_or_another(scope, [repeated])
        return self._take_unscheduled(scope, med)

    def _just_logged(self, scope: Scope, med: Med) -> Dose | None:
        """An as-needed dose reported within minutes of the last is more likely the same report, sent twice."""
        if self.span(scope):
            return None
        at = self.at or scope.now
        near = doses.between(scope, at - _SAME_REPORT, at + _SAME_REPORT, med)
        return next((dose for dose in reversed(near) if dose.taken_at), None)

    def _take_unscheduled(self, scope: Scope, med: Med) -> Dose:
        """No schedule suggests a time for it, so a stretch that has ended is asked about."""
        span = self.span(scope)
        if span and span[1] <= scope.now:
            raise Ask(_WHAT_TIME.format(name=med.name), incomplete=self, medical=True, field="taken_at")
        return doses.take_extra(scope, med, self.at, self.amount)

    def as_another(self) -> "LogDose":
        return self.but(extra=True, dose_id=None).agreeing(EXTRA)

    def same_or_another(self, scope: Scope, logged: Sequence[Dose], others: Sequence[Dose] = ()) -> Ask:
        return dose_questions.same_or_another(
            scope,
            logged,
            same=[self.of(dose) for dose in logged if self.at],
            another=self.as_another(),
            others=dose_questions.options_for(scope, others, self.of),
        )

    def _which_dose(self, scope: Scope, med: Med, fit: Fit) -> Ask:
        if fit.logged:
            return self.same_or_another(scope, [fit.logged], fit.options)
        if not fit.options:
            yes = option(("yes", "log it", *ANOTHER), self.as_another())
            return Ask(_OFF_SCHEDULE.format(name=med.name), yes, option("no"), medical=True, field="extra")
        extra = option((ANOTHER[1], *ANOTHER), self.as_another())
        options = [*dose_questions.options_for(scope, fit.options, self.of), extra]
        current = any(doses.is_current(scope, dose, scope.now) and dose.due_at < scope.now for dose in fit.options)
        return Ask(numbered(WHICH_DOSE if current else _NO_DOSE_DUE, options), *options, medical=True, field="extra")

    def _to_skip(self, scope: Scope, med: Med | None) -> list[Dose]:
        span = self.span(scope) or ((self.at - _AROUND, self.at + _AROUND) if self.at else None)
        rows = unanswered(scope, med, span, self.label)
        if len({dose.due_at for dose in rows}) > 1:
            raise dose_questions.which(scope, rows, self.of)
        if rows:
            return rows
        that_day = doses.between(scope, *(span or scope.clock.span_of(scope.clock.today)), med)
        taken = dose_fit.labelled(scope, [dose for dose in that_day if dose.taken_at], self.label)
        if len(taken) != 1:
            raise Refusal(Reason.NOT_FOUND, NONE_WAITING.format(name=med.name if med else "such", verb="skip"))
        facts = {"dose": describe.dose(scope.clock, taken[0]), "standing": doses.standing(scope, taken[0])}
        raise Ask(_SKIPPED_INSTEAD.format(**facts), option("yes", self.of(taken[0])), option("no"), medical=True)


def unanswered(
    scope: Scope, med: Med | None, span: tuple[datetime, datetime] | None = None, label: str = ""
) -> list[Dose]:
    """The doses that a skip or a snooze can mean: those open now, or else those of the span or today with no answer."""
    open_now = [] if span else [dose for dose in doses.awaiting(scope) if med is None or dose.med_id == med.id]
    in_span = doses.between(scope, *(span or scope.clock.span_of(scope.clock.today)), med)
    unlogged = [dose for dose in in_span if dose.status not in (DoseStatus.TAKEN, DoseStatus.SKIPPED)]
    return dose_fit.labelled(scope, open_now, label) or dose_fit.labelled(scope, unlogged, label)
