"""The report for a prescriber: what is taken now, what changed, what was logged, and how it felt."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

from kade.domain.core import describe
from kade.domain.core.errors import checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import adherence, effects, meds, planning, timetable
from kade.domain.meds.adherence import Adherence
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Effect, Med

OUTCOMES = ("taken", "skipped", "forgotten", "unsure", "not logged", "never reminded")
USUAL_DAYS = 30
"""What a report covers when no range is given."""
_EFFECTS_IN_CHAT = 10


@dataclass(frozen=True)
class DoseChange:
    """The first day on which a dose had another amount or time, or on which the med was no longer taken."""

    day: date
    med: Med
    before: str
    after: str


@dataclass
class LoggedDay:
    doses: list[Dose] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    first: date
    last: date
    current: list[Med]
    """Paused ones too, but not those stopped or finished."""
    rows: list[Adherence]
    changes: list[DoseChange]
    days: dict[date, LoggedDay]


def build(scope: Scope, first: date, last: date, med: Med | None = None) -> Report:
    clock, log = scope.clock, adherence.history(scope, first, last, med)
    days: dict[date, LoggedDay] = defaultdict(LoggedDay)
    for dose in log:
        days[clock.day_of(dose.due_at)].doses.append(dose)
    for effect in effects.between(scope, *clock.span_of(first, last)):
        days[clock.day_of(effect.at)].effects.append(effect)
    rows = adherence.by_med(scope, log)
    changes = sorted((change for row in rows for change in _changes(scope, row)), key=lambda change: change.day)
    current = [one for one in meds.active(scope) if not timetable.is_finished(one, clock.today)]
    return Report(first, last, current, rows, changes, dict(sorted(days.items())))


def _changes(scope: Scope, row: Adherence) -> list[DoseChange]:
    """Read a med's changes of amount and time from its doses. One timed from another has no time to change."""
    clock, med = scope.med_clock, row.med
    scheduled = {(dose.slot, scope.clock.day_of(dose.due_at)): dose for dose in row.doses if dose.slot is not None}
    moving = {planning.INTERVAL_SLOT, *(one.slot for one in timetable.every_time(med) if one.follows)}
    amounts = {key: dose.scheduled_amount or "no amount" for key, dose in scheduled.items()}
    times = {key: describe.hour(clock, dose.due_at) for key, dose in scheduled.items() if key[0] not in moving}
    steps = [*_steps(amounts), *_steps(times)]
    if scheduled and not med.active and not _has_later_doses(scope, row):
        last = max(scheduled.values(), key=lambda dose: dose.due_at)
        steps.append((scope.clock.day_of(last.due_at) + timedelta(1), last.scheduled_amount or "taken", "stopped"))
    return [DoseChange(day, med, before, after) for day, before, after in dict.fromkeys(steps)]


def _steps(values: dict[tuple[int, date], str]) -> Iterator[tuple[date, str, str]]:
    """Each day on which a slot's value differs from its last, with both.

    A step that was made a week earlier too, as to a weekend's amount, is listed only the first time.
    """
    latest: dict[int, str] = {}
    for (slot, day), after in values.items():
        before, latest[slot] = latest.get(slot, after), after
        weekly = [values.get((slot, day - timedelta(days))) for days in (8, 7)] == [before, after]
        if before != after and not weekly:
            yield day, before, after


def _has_later_doses(scope: Scope, row: Adherence) -> bool:
    """Whether the med went on after the days that the report covers."""
    later = Dose.due_at > row.doses[-1].due_at, Dose.status != DoseStatus.CANCELLED
    return scope.first(scope.select(Dose, Dose.med_id == row.med.id, *later)) is not None


def set_name(scope: Scope, name: str) -> None:
    name = checked(name, "name", 120, required=False)
    Draft(scope).set(scope.user, report_name=name).record(f"🩺 Name on your med report: {name or 'none'}")


def tally(row: Adherence) -> str:
    """As in "13 due: 4 taken, 9 not logged". There is no percentage: a dose not logged may well have been taken."""
    outcomes, counts = row.outcomes, row.counts
    parts = []
    if counts["scheduled"]:
        logged = ", ".join(f"{outcomes[word]} {word}" for word in OUTCOMES if outcomes[word])
        parts.append(f"{counts['scheduled']} due: {logged}")
    if counts["unscheduled"]:
        parts.append(f"{counts['unscheduled']} taken outside a schedule")
    return "; ".join(parts)


def as_text(scope: Scope, first: date, last: date, med: Med | None = None) -> str:
    clock, report = scope.clock, build(scope, first, last, med)
    period = f"{describe.day(clock, first)} to {describe.day(clock, last)}"
    if not report.days:
        return f"No doses on record from {period}."
    lines = [period, *(f"• {row.med.name}: {tally(row)}" for row in report.rows)]
    for change in report.changes[-meds.MAX_MEDS :]:
        lines.append(f"• {describe.day(clock, change.day)}: {change.med.name} from {change.before} to {change.after}")
    if noted := [effect for day in report.days.values() for effect in day.effects]:
        latest = f", the latest {_EFFECTS_IN_CHAT} of {len(noted)}" if noted[_EFFECTS_IN_CHAT:] else ""
        lines.append(f"How it went{latest}")
        lines += [f"• {describe.moment(clock, one.at)}: {one.text}" for one in noted[-_EFFECTS_IN_CHAT:]]
    return "\n".join([*lines, "The version to print is in the console, under Meds."])
