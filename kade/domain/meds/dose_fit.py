"""Which dose an answer is about: "I took it", "skip" or "I didn't take it"."""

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
PLACES = ("first", "second", "third")
"""Labels that count the day's doses."""
JUST_TAKEN = timedelta(hours=1)
LAST_NIGHT = timedelta(hours=12)
Stretch = tuple[datetime, datetime]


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
    """The doses that a label such as "morning" or "14:00" can mean. With no label, all of them."""
    if not label:
        return rows
    if label in PLACES:
        return [dose for dose in rows if _place_in_its_day(scope, dose) == PLACES.index(label)]
    exact = [dose for dose in rows if dose.label and names.terms(dose.label) == names.terms(label)]
    return exact or [dose for dose in rows if answers_to(label, dose.label, scope.med_clock.local(dose.due_at).time())]


def _place_in_its_day(scope: Scope, dose: Dose) -> int | None:
    slots = [*dict.fromkeys(one.slot for one in scope.get(Med, dose.med_id).schedule.times)]
    return slots.index(dose.slot) if dose.slot in slots else None


def _takeable(scope: Scope, med: Med, start: datetime, end: datetime, label: str) -> list[Dose]:
    """The med's doses in that stretch, with any that fell earlier on the day that it was added or resumed."""
    rows = [dose for dose in doses.before_it_began(scope, med) if start <= dose.due_at < end]
    rows = sorted(rows + doses.between(scope, start, end, med), key=lambda dose: dose.due_at)
    return labelled(scope, rows, label)


def other_forms(scope: Scope, med: Med) -> list[Med]:
    """The active meds whose names add to this one's, as "Ritalin LA" does to "Ritalin"."""
    own = set(names.terms(med.name))
    return [other for other in scope.all(scope.select(Med, Med.active)) if own < set(names.terms(other.name))]


def unanswered(scope: Scope, med: Med | None, span: Stretch | None = None, label: str = "") -> list[Dose]:
    """Return the doses that a skip or snooze can mean: the open ones, else the unanswered of the span or today."""
    open_now = [] if span else _of(med, doses.awaiting(scope))
    in_span = doses.between(scope, *(span or scope.clock.span_of(scope.clock.today)), med)
    unlogged = [dose for dose in in_span if not dose.is_answered]
    return labelled(scope, open_now, label) or labelled(scope, unlogged, label)


def to_skip(scope: Scope, med: Med | None, span: Stretch | None, label: str) -> list[Dose]:
    """Return the doses to skip. With no med named, "skip it today" means only those that are open."""
    rows = unanswered(scope, med, span, label)
    open_now = [] if med else doses.awaiting(scope)
    return [dose for dose in rows if dose in open_now] or rows


def gone_by(scope: Scope, med: Med | None, span: Stretch | None, label: str) -> list[Dose]:
    """The doses that can have been forgotten: those that have come due or, if none of today's has, yesterday's."""
    due = [dose for dose in unanswered(scope, med, span, label) if dose.due_at <= scope.now]
    return due if due or span else labelled(scope, _of(med, doses.lapsed(scope, timedelta(days=1))), label)


def answered(scope: Scope, med: Med | None, span: Stretch | None, label: str) -> list[Dose]:
    """The doses whose answer can be taken back: those of the span, or else of today and last night."""
    start, end = scope.clock.span_of(scope.clock.today)
    rows = doses.between(scope, *(span or (min(start, scope.now - LAST_NIGHT), end)), med)
    return labelled(scope, [dose for dose in rows if dose.is_answered], label)


def _of(med: Med | None, rows: list[Dose]) -> list[Dose]:
    return [dose for dose in rows if med is None or dose.med_id == med.id]


def _one_of(options: list[Dose], logged: Dose | None = None) -> Fit:
    """Pick the only option, unless there are several or the report may be about the dose already `logged`."""
    return Fit(sure=options[0]) if len(options) == 1 and logged is None else Fit(options=options, logged=logged)


def during(scope: Scope, med: Med, start: datetime, end: datetime, label: str = "") -> Fit:
    """Which dose a report about a stretch of time, such as "last night", is about."""
    latest = scope.now + timedelta(minutes=scope.preferences.early_minutes)
    rows = _takeable(scope, med, start, min(end, latest), label)
    if unlogged := [dose for dose in rows if dose.status is not DoseStatus.TAKEN]:
        return _one_of(unlogged)
    return Fit(logged=rows[-1] if rows else None)


def at(scope: Scope, med: Med, moment: datetime, label: str = "") -> Fit:
    """Which dose a report made for that moment is about.

    An open dose comes first. Then one that is about to come due, unless an earlier one that day is unanswered.
    Then one of today's that lapsed or was skipped. Where two fit, or none, the result offers a choice.
    """
    near = _Near(scope, med, moment, label)
    if near.open:
        return _one_of(near.open)
    if med.schedule.kind is ScheduleKind.INTERVAL:
        return _of_an_interval(near, timedelta(hours=med.schedule.every_hours or 0))
    if near.coming:
        return _one_of([*near.unanswered, near.coming[0]], near.just_logged)
    if late := near.unanswered or near.skipped:
        return _one_of(late, near.logged_after(late[-1]) or near.just_logged)
    return Fit(logged=near.logged) if near.logged else _none_due(near)


class _Near:
    """A med's doses around the moment of a report."""

    def __init__(self, scope: Scope, med: Med, moment: datetime, label: str) -> None:
        self.scope, self.moment, self.label = scope, moment, label
        self.early = timedelta(minutes=scope.preferences.early_minutes)
        reach = max(timedelta(days=1), timedelta(hours=med.schedule.every_hours or 0))
        rows = _takeable(scope, med, moment - reach, moment + reach + self.early, label)
        self.taken = [dose for dose in rows if dose.taken_at and dose.taken_at <= max(scope.now, moment)]
        self.before = [dose for dose in rows if not dose.taken_at and dose.due_at <= moment]
        self.after = [dose for dose in rows if not dose.taken_at and dose.due_at > moment]

    def todays(self, rows: list[Dose]) -> list[Dose]:
        return [dose for dose in rows if doses.is_current(self.scope, dose, self.moment)]

    def since_taken(self, dose: Dose) -> timedelta:
        return abs(self.moment - (dose.taken_at or self.moment))

    @property
    def open(self) -> list[Dose]:
        return [dose for dose in self.before if _was_open(self.scope, dose, self.moment)]

    @property
    def unanswered(self) -> list[Dose]:
        return [dose for dose in self.todays(self.before) if not dose.is_answered]

    @property
    def skipped(self) -> list[Dose]:
        return [dose for dose in self.todays(self.before) if dose.is_answered]

    @property
    def coming(self) -> list[Dose]:
        """Those that may be taken early, and any later one of today's that the report names."""
        named = self.todays(self.after) if self.label else []
        return [dose for dose in self.after if dose.due_at - self.moment <= self.early or dose in named]

    @property
    def logged(self) -> Dose | None:
        """The dose taken nearest to the moment, of today's and those taken only a little before."""
        recent = [dose for dose in self.taken if self.since_taken(dose) < self.early]
        return min(self.todays(self.taken) + recent, key=self.since_taken, default=None)

    @property
    def just_logged(self) -> Dose | None:
        return self.logged if self.logged and self.since_taken(self.logged) < JUST_TAKEN else None

    def logged_after(self, dose: Dose) -> Dose | None:
        return self.logged if self.logged and self.logged.due_at > dose.due_at else None


def _of_an_interval(near: _Near, gap: timedelta) -> Fit:
    """Pick an interval's dose. An early report answers the next one, unless it may repeat the last report."""
    if near.unanswered and not near.coming and not near.logged_after(near.unanswered[-1]):
        return Fit(sure=near.unanswered[-1])
    repeats = near.logged and near.since_taken(near.logged) < gap / 2
    return _one_of(near.after[:1], near.logged if repeats else None)


def _none_due(near: _Near) -> Fit:
    """Offer the nearest earlier and later doses. A far-off one is left out, since logging it would silence it."""
    following = near.after[:1]
    early_for = near.todays(following) or [dose for dose in following if dose.due_at - near.moment < LAST_NIGHT]
    unlogged = [dose for dose in near.before[-1:] if dose.status is not DoseStatus.SKIPPED]
    last_night = [dose for dose in near.taken if near.since_taken(dose) < LAST_NIGHT]
    return Fit(options=unlogged + early_for, logged=min(last_night, key=near.since_taken, default=None))


def _was_open(scope: Scope, dose: Dose, moment: datetime) -> bool:
    if doses.is_open(scope, dose, moment):
        return True
    recent = moment - dose.due_at < timedelta(minutes=scope.preferences.missed_after_minutes)
    return recent and dose.status is not DoseStatus.SKIPPED
