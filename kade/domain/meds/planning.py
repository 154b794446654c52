"""Keeping the dose rows in step with each med's schedule."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from fractions import Fraction

from sqlmodel import col, func, select

from kade.domain.core.journal import refresh_copies
from kade.domain.core.scope import Scope
from kade.models.choices import DoseStatus, Kind
from kade.models.meds import Dose, Med, Phase
from kade.models.preferences import Preferences
from kade.models.recurrence import weekday_bit
from kade.models.schedule import DoseTime

HORIZON = timedelta(days=4)
REPLAN_MARGIN = timedelta(days=2)
"""The plan is extended when this little of it is left."""
INTERVAL_SLOT = 0
_TOO_SOON = timedelta(hours=4)
"""One time of day never comes round again sooner than this, however it was moved."""
_DAY_BREAK = time(4)
"""Where one day's doses end. Were it the user's own setting, changing that would renumber doses already planned."""
_LOOKAHEAD = timedelta(days=800)
_COUNTED = re.compile(
    r"(\d+/[1-9]\d*|\d*\.?\d+|half|two|three|four)(?: an?)? ?(?:x|tab|pill|cap|puff|drop|patch|spray)"
)
_NUMBERS = {"half": "1/2", "two": "2", "three": "3", "four": "4"}


def units_in(amount: str) -> float:
    """How much stock a dose uses: 2 for "2 tablets", 1 for "20 mg"."""
    found = _COUNTED.search(amount.lower())
    return float(Fraction(_NUMBERS.get(found[1], found[1]))) if found else 1


def rearm(dose: Dose, preferences: Preferences) -> None:
    """Work out when a dose next needs attention. A pending dose always has such a time."""
    if dose.status is not DoseStatus.PENDING:
        dose.next_at = None
    elif dose.phase is Phase.SENT and dose.sent_at:
        steps = [*sorted(preferences.dose_follow_up_minutes)[dose.follow_ups :], preferences.missed_after_minutes]
        dose.next_at = dose.sent_at + timedelta(minutes=min(steps))
    elif dose.phase is Phase.QUEUED:
        dose.next_at = dose.prompt_at + timedelta(minutes=preferences.late_limit_minutes)
    else:
        dose.next_at = dose.prompt_at


def is_on(med: Med, day: date) -> bool:
    """Neither deactivated nor paused."""
    return med.active and not (med.paused and (med.resumes_on is None or day < med.resumes_on))


def runs_on(med: Med, day: date) -> bool:
    return is_on(med, day) and (not med.schedule.taper or med.schedule.step_on(day) is not None)


def portion(med: Med, day: date, one: DoseTime | None = None) -> tuple[str, float]:
    """The amount due on a day, and the stock it uses."""
    source = med.schedule.step_on(day) or one
    amount = (source and source.amount) or med.amount
    return amount, units_in(amount) if source is None or source.units is None else source.units


def occurrences(med: Med, first: date, last: date) -> Iterator[tuple[date, DoseTime]]:
    """In order of time."""
    for day in med.schedule.repeat.days(first, last):
        if runs_on(med, day):
            yield from ((day, one) for one in med.schedule.times if one.weekdays_mask & weekday_bit(day))


def shift_after(was: DoseTime, at: time) -> int:
    """A short move across the day's break, as from 04:30 to 03:30, leaves each dose on its own date."""
    short = abs(datetime.combine(date.min, at) - datetime.combine(date.min, was.at)) < _TOO_SOON
    return was.shift + short * ((at < _DAY_BREAK) - (was.at < _DAY_BREAK))


def extend(scope: Scope) -> None:
    """Plan a few days ahead, filling in any days that Kade was off."""
    since = scope.user.planned_until
    if since < scope.now + HORIZON:
        scope.user.planned_until = scope.now + HORIZON
        for med in scope.all(scope.select(Med, Med.active)):
            sync(scope, med, since)


def sync(scope: Scope, med: Med, since: datetime | None = None) -> None:
    """Make the doses after `since` (now, by default) match the med. Any that were sent or answered stay."""
    since = since or scope.now
    recent = Dose.med_id == med.id, Dose.due_at > since - timedelta(days=3)
    rows = scope.all(select(Dose).where(*recent, col(Dose.slot) > INTERVAL_SLOT))
    spare = _sync_times(scope, med, since, {(row.slot, row.occurrence): row for row in rows})
    _sync_interval(scope, med)
    for dose in spare:
        if _goes_if_spare(scope, med, dose, since):
            cancel(scope, dose)


def _goes_if_spare(scope: Scope, med: Med, dose: Dose, since: datetime) -> bool:
    stopped, snoozed = not is_on(med, scope.med_clock.local().date()), dose.prompt_at > dose.due_at
    return _unsent(dose) and in_time(scope, dose, since) and (stopped or not snoozed)


def in_time(scope: Scope, dose: Dose, moment: datetime | None = None) -> bool:
    """Whether its prompt may still be sent. An unsent dose past that is owed its place in the digest instead."""
    late_by = max(scope.now, moment or scope.now) - dose.prompt_at
    return late_by < timedelta(minutes=scope.preferences.late_limit_minutes)


def _unsent(dose: Dose) -> bool:
    return dose.status is DoseStatus.PENDING and dose.sent_at is None


def movable(dose: Dose) -> bool:
    untouched = _unsent(dose) and dose.phase is Phase.WAITING and dose.prompt_at == dose.due_at
    return untouched or (dose.status is DoseStatus.CANCELLED and dose.sent_at is None)


def cancel(scope: Scope, dose: Dose) -> None:
    if dose.phase is Phase.QUEUED:
        refresh_copies(scope, Kind.DOSE, dose.id)
    dose.status, dose.next_at = DoseStatus.CANCELLED, None


def _new(med: Med, slot: int, occurrence: int, at: datetime) -> Dose:
    return Dose(
        user_id=med.user_id, med_id=med.id, slot=slot, occurrence=occurrence, name=med.name, due_at=at, prompt_at=at
    )


def _place(scope: Scope, dose: Dose, due_at: datetime) -> None:
    dose.status, dose.phase = DoseStatus.PENDING, Phase.WAITING
    dose.due_at = dose.prompt_at = dose.next_at = due_at
    scope.session.add(dose)


def _label(dose: Dose, med: Med, day: date, one: DoseTime | None = None) -> None:
    dose.name, dose.label = med.name, one.label if one else ""
    dose.amount, dose.units = portion(med, day, one)


def _sync_times(scope: Scope, med: Med, since: datetime, rows: dict[tuple[int | None, int | None], Dose]) -> list[Dose]:
    """Returns the rows that the schedule no longer calls for."""
    clock = scope.med_clock
    first, last = clock.local(since).date() - timedelta(1), clock.local(scope.user.planned_until).date() + timedelta(2)
    held = [row for row in rows.values() if row.status is not DoseStatus.CANCELLED]
    for day, one in occurrences(med, first, last):
        due_at = clock.at(day, one.at)
        occurrence = day.toordinal() - (one.at < _DAY_BREAK) + one.shift
        dose = rows.get((one.slot, occurrence))
        earlier = [
            row for row in held if row.slot == one.slot and row is not dose and (row.occurrence or 0) < occurrence
        ]
        # An earlier row that nothing has claimed may be about to go, and is then in nobody's way.
        crowded = any(
            (row.slot, row.occurrence) not in rows or not _goes_if_spare(scope, med, row, since)
            for row in earlier
            if abs(due_at - row.due_at) < _TOO_SOON
        )
        if crowded and (dose is None or movable(dose)):
            continue
        rows.pop((one.slot, occurrence), None)
        if dose is None and since < due_at <= scope.user.planned_until:
            _place(scope, dose := _new(med, one.slot, occurrence, due_at), due_at)
        elif dose and movable(dose) and due_at > since:
            _place(scope, dose, due_at)
        if dose and _unsent(dose) and (dose.due_at > since or in_time(scope, dose)):
            _label(dose, med, day, one)
    return [*rows.values()]


def _sync_interval(scope: Scope, med: Med) -> None:
    """An interval has one dose waiting at a time. Those that a downtime ran past are filled in before it."""
    series = select(Dose).where(Dose.med_id == med.id, Dose.slot == INTERVAL_SLOT)
    latest = scope.all(series.order_by(col(Dose.occurrence).desc()).limit(3))
    number = (latest[0].occurrence or 0) if latest else 0
    stopped = not is_on(med, scope.med_clock.local().date())
    for row in latest:
        if _unsent(row) and in_time(scope, row) and (stopped or (row is latest[0] and movable(row))):
            cancel(scope, row)
    dose = latest[0] if latest and latest[0].status is DoseStatus.CANCELLED and movable(latest[0]) else None
    due_at = _interval_after(scope, med, _last_dose(scope, med)) if med.schedule.every_hours else None
    while due_at:
        number += dose is None
        dose = dose or _new(med, INTERVAL_SLOT, number, due_at)
        _place(scope, dose, due_at)
        _label(dose, med, scope.med_clock.local(due_at).date())
        due_at = None if in_time(scope, dose) else _interval_after(scope, med, due_at)
        dose = None


def _last_dose(scope: Scope, med: Med) -> datetime | None:
    """When one was last taken or, if a later one was not, when that was due."""
    own = Dose.med_id == med.id
    taken = scope.session.exec(select(func.max(Dose.taken_at)).where(own)).one()
    counts = (Dose.due_at <= scope.now) | (Dose.slot == INTERVAL_SLOT)
    untaken = select(Dose.due_at).where(own, counts, col(Dose.status).not_in([DoseStatus.TAKEN, DoseStatus.CANCELLED]))
    # A dose due long before the last one taken cannot matter, and the search need not go back for years to find it.
    newer = untaken.where(Dose.due_at > taken) if taken else untaken
    return scope.first(newer.order_by(col(Dose.due_at).desc())) or taken


def _interval_after(scope: Scope, med: Med, last: datetime | None) -> datetime | None:
    clock, plan = scope.med_clock, med.schedule
    gap = timedelta(hours=plan.every_hours or 0)
    if plan.first_at and (last is None or last < med.running_since <= plan.first_at):
        due_at = max(plan.first_at, med.running_since)
    else:
        due_at = max(last + gap, med.running_since) if last else med.running_since + gap
    wanted = clock.local(due_at).date()
    days = plan.repeat.days(wanted, plan.last_day or wanted + _LOOKAHEAD) if is_on(med, date.max) else ()
    day = next((day for day in days if runs_on(med, day)), None)
    if day is None:
        return None
    return due_at if day == wanted else clock.at(day, scope.preferences.default_time)


def next_due(scope: Scope, med: Med) -> datetime | None:
    coming = select(Dose.due_at).where(Dose.med_id == med.id, Dose.due_at >= scope.now, col(Dose.next_at).is_not(None))
    if planned := scope.first(coming.order_by(col(Dose.due_at))):
        return planned
    clock = scope.med_clock
    first = clock.local(scope.user.planned_until).date()
    later = (clock.at(day, one.at) for day, one in occurrences(med, first, first + _LOOKAHEAD))
    return next((moment for moment in later if moment > scope.user.planned_until), None)
