"""Which dose a report of "I took it" is about."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta

from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med
from kade.models.schedule import ScheduleKind

_PARTS_OF_DAY = {
    "morning": range(4, 12),
    "breakfast": range(4, 12),
    "am": range(12),
    "noon": range(11, 15),
    "midday": range(11, 15),
    "lunch": range(11, 15),
    "afternoon": range(12, 18),
    "pm": range(12, 24),
    "dinner": range(16, 22),
    "evening": range(17, 24),
    "night": [*range(18, 24), *range(4)],
    "bedtime": [*range(19, 24), *range(4)],
}
_JUST_TAKEN = timedelta(hours=1)
LAST_NIGHT = timedelta(hours=12)


@dataclass(frozen=True)
class Fit:
    """`sure` when one dose fits. Otherwise ask, offering the `options` and, if set, the dose already `logged`."""

    sure: Dose | None = None
    options: list[Dose] = field(default_factory=list)
    logged: Dose | None = None


def parts_of_day(hour: int) -> list[str]:
    return [part for part, hours in _PARTS_OF_DAY.items() if hour in hours]


def answers_to(label: str, own_label: str, due: time) -> bool:
    """Whether "the afternoon dose", or "the 14:00 dose", can mean one with this label, due at this time."""
    if ":" in label:
        return f"{due:%H:%M}" in label.split()
    words = names.terms(label)
    if own_label and set(words) & set(names.terms(own_label)):
        return True
    return not {*words, *(word.removesuffix("time") for word in words)}.isdisjoint(parts_of_day(due.hour))


def labelled(scope: Scope, rows: list[Dose], label: str) -> list[Dose]:
    if not label:
        return rows
    exact = [dose for dose in rows if dose.label and names.terms(dose.label) == names.terms(label)]
    return exact or [dose for dose in rows if answers_to(label, dose.label, scope.med_clock.local(dose.due_at).time())]


def _one_of(options: list[Dose], logged: Dose | None = None) -> Fit:
    return Fit(sure=options[0]) if len(options) == 1 and logged is None else Fit(options=options, logged=logged)


def during(scope: Scope, med: Med, start: datetime, end: datetime, label: str = "") -> Fit:
    """For a stretch of time, such as "last night"."""
    latest = scope.now + timedelta(minutes=scope.preferences.early_minutes)
    rows = labelled(scope, doses.between(scope, start, min(end, latest), med), label)
    if unlogged := [dose for dose in rows if dose.status is not DoseStatus.TAKEN]:
        return _one_of(unlogged)
    return Fit(logged=rows[-1] if rows else None)


def at(scope: Scope, med: Med, moment: datetime, label: str = "") -> Fit:
    early = timedelta(minutes=scope.preferences.early_minutes)
    gap = timedelta(hours=med.schedule.every_hours or 0)
    reach = max(timedelta(days=1), gap)
    rows = labelled(scope, doses.between(scope, moment - reach, moment + reach + early, med), label)
    taken = [dose for dose in rows if dose.taken_at and dose.taken_at <= max(scope.now, moment)]
    before = [dose for dose in rows if dose.due_at <= moment and not dose.taken_at]
    after = [dose for dose in rows if dose.due_at > moment and not dose.taken_at]

    if awaited := [dose for dose in before if _was_open(scope, dose, moment)]:
        return _one_of(awaited)

    def current(dose: Dose) -> bool:
        return doses.is_current(scope, dose, moment)

    def since_taken(dose: Dose) -> timedelta:
        return abs(moment - (dose.taken_at or moment))

    logged = min((dose for dose in taken if current(dose) or since_taken(dose) < early), key=since_taken, default=None)
    just_logged = logged if logged and since_taken(logged) < _JUST_TAKEN else None
    coming = [dose for dose in after if dose.due_at - moment <= early or (label and current(dose))]
    unanswered = [dose for dose in before if current(dose) and dose.status is not DoseStatus.SKIPPED]
    if med.schedule.kind is ScheduleKind.INTERVAL:
        # Its next dose counts from this one, so an early report answers it, unless that repeats the last report.
        if unanswered and not coming and not (logged and logged.due_at > unanswered[-1].due_at):
            return Fit(sure=unanswered[-1])
        repeats = logged and since_taken(logged) < gap / 2
        return _one_of(after[:1], logged if repeats else None)
    if coming:
        return _one_of(unanswered + coming[:1], just_logged)
    if correctable := unanswered or [dose for dose in before if current(dose)]:
        return _one_of(correctable, logged if logged and logged.due_at > correctable[-1].due_at else just_logged)
    if logged:
        return Fit(logged=logged)
    # A dose of another day is not offered: logged now, it would get no prompt then.
    early_for = [dose for dose in after[:1] if current(dose) or dose.due_at - moment < LAST_NIGHT]
    unlogged = [dose for dose in before[-1:] if dose.status is not DoseStatus.SKIPPED]
    last_night = min((dose for dose in taken if since_taken(dose) < LAST_NIGHT), key=since_taken, default=None)
    return Fit(options=unlogged + early_for, logged=last_night)


def _was_open(scope: Scope, dose: Dose, moment: datetime) -> bool:
    if doses.is_open(scope, dose, moment):
        return True
    recent = moment - dose.due_at < timedelta(minutes=scope.preferences.missed_after_minutes)
    return recent and dose.status is not DoseStatus.SKIPPED
