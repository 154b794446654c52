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
from kade.domain.core import describe, journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, doses, planning
from kade.domain.meds.dose_fit import Fit
from kade.models.choices import DoseStatus, InboundKind
from kade.models.meds import Dose, Med
from kade.models.recurrence import Day
from kade.models.schedule import ScheduleKind

Span = tuple[AwareDatetime, AwareDatetime]
EXTRA = "extra"
"""Agreed when the user picked "another", so that even a bare yes then logs one."""
FORM = "form"
"""Agreed when it is settled which of a drug's forms is meant."""
_SAME_REPORT = timedelta(minutes=10)
_AROUND = timedelta(hours=1)
_EARLIEST = timedelta(hours=4)
_FURTHEST_SKIP = timedelta(days=15)
_SLACK = timedelta(minutes=1)

_IN_DOUBT = "No dose was logged, because I couldn't be sure from that."
_NO_DOSE_DUE = "No dose is due right now. Which was it?"
_OFF_SCHEDULE = "No {name} dose is scheduled around then. Log it as an extra dose?"
_WHAT_TIME = "About what time did you take the {name}?"
_WHEN = "When did you take {dose}? Later doses are timed from it."
_WHICH_FORM = "Which was it?"
_SKIPPED_INSTEAD = "{dose} is logged: {standing}. Change that to {status}?"
_PAUSE_INSTEAD = "I skip set times, up to two weeks ahead. On the day, say “pause {name} until” and a day."
NONE_WAITING = "No {name} dose is waiting, so there is nothing to {verb}."


class LogDose(Action):
    """Record what the user says happened; never a maybe, plan or question. at: a moment or a day, if not now. label:
    as in "morning". Kade picks the dose or asks, so give dose_id only if they said which, or to correct one. extra:
    only if they said it was another. amount: if not the usual. reopened: they take an answer back."""

    tool = "log_dose"
    stakes = Stakes.DOSE

    med_id: int | None = None
    dose_id: int | None = None
    status: Literal["taken", "skipped", "forgotten", "unsure", "reopened"] = "taken"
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
        self._refuse_a_doubt(turn)
        self._refuse_the_future(scope)
        med = None if self.med_id is None else scope.get(Med, self.med_id)
        if self.dose_id is not None:
            dose = self._named_dose(scope, self.dose_id, med)
            self._ask_when(turn, dose)
            return self._answer(scope, dose)
        if med:
            self._ask_which_form(turn, med)
        if self.status == "taken":
            return self._take(turn, med)
        rows = self._to_reopen(scope, med) if self.status == "reopened" else self._to_set_aside(scope, med)
        for dose in dose_questions.due_together(scope, rows, self.of):
            self._answer(scope, dose)
        return rows[0]

    def _refuse_a_doubt(self, turn: Turn) -> None:
        """Refuse to log a negation, a question or a maybe, whoever read it as a report."""
        wording = turn.wording
        if (self.status == "taken" and wording.doubts_taking) or (self.status == "skipped" and wording.doubts_skipping):
            raise Refusal(Reason.CONFLICT, _IN_DOUBT)

    def _refuse_the_future(self, scope: Scope) -> None:
        span = self.span(scope)
        start = span[0] if span else self.at
        is_today = self.day == scope.clock.local().date()
        if self.status == "taken" and start and start > scope.now + _SLACK and not is_today:
            raise Refusal(Reason.INVALID, f"{describe.moment(scope.clock, start)} is still to come.", "taken_at")

    def _named_dose(self, scope: Scope, dose_id: int, med: Med | None) -> Dose:
        dose = scope.get(Dose, dose_id)
        if med and dose.med_id != med.id:
            raise Refusal(Reason.NOT_FOUND, f"{med.name} has no dose {dose.id}.", "dose_id")
        if self.status == "taken" and dose.due_at - scope.now > timedelta(days=1):
            raise Refusal(Reason.INVALID, f"{describe.dose(scope.clock, dose)} is over a day away.", "dose_id")
        return dose

    def _ask_when(self, turn: Turn, dose: Dose) -> None:
        """Ask when a dose was taken if its button is pressed hours late and other doses are timed from it."""
        scope = turn.scope
        in_words = turn.message and turn.message.kind in (InboundKind.TEXT, InboundKind.VOICE)
        if self.status != "taken" or self.at or self.span(scope) or in_words or dose.taken_at:
            return
        med, due = scope.get(Med, dose.med_id), describe.near(scope.clock, dose.due_at)
        lapsed = dose.due_at < scope.now and not doses.is_open(scope, dose, scope.now)
        if lapsed and doses.is_current(scope, dose, scope.now) and doses.times_others(scope, med):
            on_time = option((f"on time, {due}", "on time"), self.but(at=dose.due_at))
            options = on_time, option(("just now", "now"), self.but(at=scope.now))
            text = numbered(_WHEN.format(dose=describe.dose(scope.clock, dose)), options)
            other_time = self.but(during=(dose.due_at - _EARLIEST, scope.now))
            raise Ask(text, *options, incomplete=other_time, medical=True, field="taken_at")

    def _ask_which_form(self, turn: Turn, med: Med) -> None:
        """Ask which is meant when "my Ritalin" is said while only the Ritalin LA is open."""
        if turn.message is None or FORM in self.agreed or self.at or self.span(turn.scope):
            return
        waiting = {dose.med_id for dose in doses.awaiting(turn.scope)}
        forms = [form for form in dose_fit.other_forms(turn.scope, med) if form.id in waiting]
        if forms and med.id not in waiting:
            options = [option(form.name, self.but(med_id=form.id).agreeing(FORM)) for form in [*forms, med]]
            raise Ask(numbered(_WHICH_FORM, options), *options, medical=True)

    def _answer(self, scope: Scope, dose: Dose) -> Dose:
        if self.status in ("skipped", "forgotten"):
            doses.skip(scope, dose, forgotten=self.status == "forgotten")
        elif self.status == "unsure":
            doses.mark_unsure(scope, dose)
        elif self.status == "reopened":
            doses.reopen(scope, dose)
        else:
            on_time = self.span(scope) and not (dose.taken_at and self.amount)
            doses.take(scope, dose, min(dose.due_at, scope.now) if on_time else self.at, self.amount)
        return dose

    def fit(self, scope: Scope, med: Med) -> Fit:
        if span := self.span(scope):
            return dose_fit.during(scope, med, *span, self.label)
        return dose_fit.at(scope, med, self.at or scope.now, self.label)

    def _take(self, turn: Turn, med: Med | None) -> Dose:
        """The one dose that fits is logged. "Another" is an extra, unless a dose is waiting. Otherwise Kade asks."""
        if med is None:
            raise Refusal(Reason.INVALID, "Say which med.", "med_id")
        scope = turn.scope
        fit = self.fit(scope, med)
        is_waiting = fit.sure and fit.sure.status is DoseStatus.PENDING and fit.sure.due_at <= scope.now
        says_another = self.extra and (EXTRA in self.agreed or not turn.wording.only_assents)
        if says_another and not is_waiting:
            return self._take_unscheduled(scope, med)
        if fit.sure:
            return self._answer(scope, fit.sure)
        if fit.logged and self._only_repeats(scope, fit.logged):
            return fit.logged
        if med.schedule.kind is not ScheduleKind.AS_NEEDED:
            raise self._which_dose(scope, med, fit)
        if repeated := self._just_logged(scope, med):
            raise self.same_or_another(scope, [repeated])
        return self._take_unscheduled(scope, med)

    def _only_repeats(self, scope: Scope, dose: Dose) -> bool:
        """Whether the same message has logged it already, as in "took both, the Concerta just now"."""
        if dose.taken_at != scope.now or self.at or self.amount or self.span(scope):
            return False
        return dose.id in journal.ids_by_table(journal.edits_of(journal.of_turn(scope)))["dose"]

    def _just_logged(self, scope: Scope, med: Med) -> Dose | None:
        """Return an as-needed dose logged within minutes of this report, which may be the same one sent twice."""
        if self.span(scope):
            return None
        at = self.at or scope.now
        near = doses.between(scope, at - _SAME_REPORT, at + _SAME_REPORT, med)
        return next((dose for dose in reversed(near) if dose.taken_at), None)

    def _take_unscheduled(self, scope: Scope, med: Med) -> Dose:
        """Log an extra dose. If the user named only a past day or night, ask for the time."""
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
            same=[self.of(dose) for dose in logged if self.at or self.amount],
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

    def stretch(self, scope: Scope) -> tuple[datetime, datetime] | None:
        """The span, or the hours around the moment given."""
        return self.span(scope) or ((self.at - _AROUND, self.at + _AROUND) if self.at else None)

    def _to_reopen(self, scope: Scope, med: Med | None) -> list[Dose]:
        if rows := dose_fit.answered(scope, med, self.stretch(scope), self.label):
            return rows
        raise Refusal(Reason.NOT_FOUND, f"No {med.name if med else 'such'} dose is logged, so none is reopened.")

    def _to_set_aside(self, scope: Scope, med: Med | None) -> list[Dose]:
        """The doses that were skipped, forgotten or are in doubt."""
        find = dose_fit.to_skip if self.status == "skipped" else dose_fit.gone_by
        if rows := find(scope, med, self.stretch(scope), self.label):
            return rows
        that_day = self.stretch(scope) or scope.clock.span_of(scope.clock.today)
        taken = [dose for dose in dose_fit.answered(scope, med, that_day, self.label) if dose.taken_at]
        if len(taken) != 1:
            verb = "skip" if self.status == "skipped" else f"mark {self.status}"
            raise Refusal(Reason.NOT_FOUND, NONE_WAITING.format(name=med.name if med else "such", verb=verb))
        facts = {"dose": doses.listed(scope, taken), "standing": doses.standing(scope, taken[0])}
        text = _SKIPPED_INSTEAD.format(status=self.status, **facts)
        raise Ask(text, option("yes", self.of(taken[0])), option("no"), medical=True)


class SkipDoses(Action):
    """Skip a med's doses from today on, or on later days."""

    stakes = Stakes.DOSE

    med_id: int
    first: Day
    last: Day

    def run(self, turn: Turn) -> None:
        scope, med = turn.scope, turn.scope.get(Med, self.med_id)
        start, end = scope.clock.span_of(self.first, self.last)
        if end - scope.now > _FURTHEST_SKIP or med.schedule.kind is not ScheduleKind.TIMES:
            raise Refusal(Reason.INVALID, _PAUSE_INSTEAD.format(name=med.name), "last")
        planning.extend(scope, end)
        rows = [dose for dose in doses.between(scope, start, end, med) if not dose.is_answered]
        if not rows:
            raise Refusal(Reason.NOT_FOUND, NONE_WAITING.format(name=med.name, verb="skip"))
        for dose in rows:
            doses.skip(scope, dose)
