"""Keeping the dose rows in step with each med's schedule."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from sqlmodel import col, func, select

from kade.domain.core.journal import refresh_copies
from kade.domain.core.scope import Scope
from kade.domain.meds import chains, timetable
from kade.domain.meds.timetable import DAY_BREAK
from kade.models.choices import DoseStatus, Kind
from kade.models.meds import Dose, Med, Phase
from kade.models.preferences import Preferences
from kade.models.schedule import DoseTime

HORIZON = timedelta(days=4)
REPLAN_MARGIN = timedelta(days=2)
"""The plan is extended when this little of it is left."""
INTERVAL_SLOT = 0
_TOO_SOON = timedelta(hours=4)
"""One time of day never comes round again sooner than this, however it was moved."""
_LOOKAHEAD = timedelta(days=800)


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


def is_running(scope: Scope, med: Med) -> bool:
    """Whether it is neither deactivated nor paused now."""
    return timetable.is_on(med, scope.med_clock.local().date())


def shift_after(was: DoseTime, at: time) -> int:
    """Return the days to add to the numbers of a moved time's doses.

    Doses are numbered by a day that ends at 04:00. This keeps each on its date after a move from 04:30 to 03:30.
    """
    short = abs(datetime.combine(date.min, at) - datetime.combine(date.min, was.at)) < _TOO_SOON
    return was.shift + short * ((at < DAY_BREAK) - (was.at < DAY_BREAK))


def extend(scope: Scope, until: datetime | None = None) -> None:
    """Plan a few days ahead, or until that later moment, filling in any days that Kade was off."""
    since, until = scope.user.planned_until, max(until or scope.now, scope.now + HORIZON)
    if since >= until:
        return
    scope.user.planned_until = until
    meds = scope.all(scope.select(Med, Med.active))
    leaders = {med_id for med in meds for med_id in chains.leader_ids(med)}
    for med in meds:
        (sync if med.id in leaders else _sync_alone)(scope, med, since)


def sync(scope: Scope, med: Med, since: datetime | None = None) -> None:
    """Make the doses after `since` (now, by default) match the med, and then those that are timed from them.

    Any that were sent or answered stay.
    """
    _sync_alone(scope, med, since or scope.now)
    for follower in chains.other_followers(scope, med):
        sync(scope, follower, since)


def keep_earlier_today(scope: Scope, med: Med) -> None:
    """Give a new med's earlier doses of today cancelled rows, so that a late report is not taken for the next dose."""
    day_began = scope.clock.start_of(scope.clock.today)
    for day, one, due_at in _called_for(scope, med, scope.now):
        if day_began <= due_at <= scope.now and not one.follows:
            dose = _new(med, *_key(day, one), due_at)
            _label(dose, med, day, one)
            cancel(scope, dose)
            scope.add(dose)


def _key(day: date, one: DoseTime) -> tuple[int, int]:
    """A dose's slot and occurrence."""
    return one.slot, day.toordinal() - (one.at < DAY_BREAK) + one.shift


def _sync_alone(scope: Scope, med: Med, since: datetime) -> None:
    spare = _sync_times(scope, med, since)
    _sync_interval(scope, med)
    for dose in spare:
        if _goes_if_spare(scope, med, dose, since):
            cancel(scope, dose)


def _goes_if_spare(scope: Scope, med: Med, dose: Dose, since: datetime) -> bool:
    """Whether to cancel the dose once the schedule has no place for it. A snoozed one stays while the med runs."""
    snoozed = dose.prompt_at > dose.due_at and is_running(scope, med)
    return _unsent(dose) and in_time(scope, dose, since) and not snoozed


def in_time(scope: Scope, dose: Dose, moment: datetime | None = None) -> bool:
    """Whether the dose's prompt may still be sent. After that, an unsent dose goes in the digest."""
    late_by = max(scope.now, moment or scope.now) - dose.prompt_at
    return late_by < timedelta(minutes=scope.preferences.late_limit_minutes)


def _unsent(dose: Dose) -> bool:
    return dose.status is DoseStatus.PENDING and dose.sent_at is None


def movable(dose: Dose) -> bool:
    """Whether an edit may give it another time: it was never sent, snoozed or answered."""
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
    dose.amount = timetable.amount_on(med, day, one)


def _sync_times(scope: Scope, med: Med, since: datetime) -> list[Dose]:
    """Give each dose of the med's times of day its row. Returns the rows that the schedule no longer calls for."""
    recent = Dose.med_id == med.id, Dose.due_at > since - timedelta(days=3), col(Dose.slot) > INTERVAL_SLOT
    spare = {(row.slot, row.occurrence): row for row in scope.all(select(Dose).where(*recent))}
    live = [row for row in spare.values() if row.status is not DoseStatus.CANCELLED]
    placed: set[tuple[int, int]] = set()

    def stays(row: Dose) -> bool:
        return (row.slot, row.occurrence) not in spare or not _goes_if_spare(scope, med, row, since)

    for day, one, due_at in _called_for(scope, med, since):
        if (key := _key(day, one)) in placed:
            continue  # A planned move past midnight gives that night two times, and the first stands.
        placed.add(key)
        dose = spare.get(key)
        if (dose is None or movable(dose)) and any(map(stays, _just_before(live, *key, due_at))):
            continue
        spare.pop(key, None)
        if dose is None and since < due_at <= scope.user.planned_until:
            _place(scope, dose := _new(med, *key, due_at), due_at)
        if dose:
            _update(scope, med, dose, day, one, due_at, since)
    return [*spare.values()]


def _called_for(scope: Scope, med: Med, since: datetime) -> Iterator[tuple[date, DoseTime, datetime]]:
    """Each dose from the day before `since` until just past the end of the plan, with when it is due."""
    clock = scope.med_clock
    first, last = clock.local(since).date() - timedelta(1), clock.local(scope.user.planned_until).date() + timedelta(2)
    for day, one in timetable.occurrences(med, first, last):
        if due_at := chains.due_at(scope, med, day, one, one.follows) if one.follows else clock.at(day, one.at):
            yield day, one, due_at


def _just_before(rows: list[Dose], slot: int, occurrence: int, due_at: datetime) -> list[Dose]:
    """Earlier days' doses of the same time of day that a move has brought too close to this one."""
    earlier = [row for row in rows if row.slot == slot and (row.occurrence or 0) < occurrence]
    return [row for row in earlier if abs(due_at - row.due_at) < _TOO_SOON]


def _update(scope: Scope, med: Med, dose: Dose, day: date, one: DoseTime, due_at: datetime, since: datetime) -> None:
    """Bring a dose's time, amount and cut-off up to date, as far as each may still change."""
    if movable(dose) and due_at > since:
        _place(scope, dose, due_at)
    elif one.follows and due_at != dose.due_at:
        _follow(scope, dose, due_at)
    if dose.status is DoseStatus.PENDING:
        dose.cut_off_at = chains.cut_off_at(scope, day, one)
    if _unsent(dose) and (dose.due_at > since or in_time(scope, dose)):
        _label(dose, med, day, one)
        if chains.is_cut_off(dose, dose.due_at):
            cancel(scope, dose)


def _follow(scope: Scope, dose: Dose, due_at: datetime) -> None:
    """Retime a dose that is under way, or whose new time has passed, because its leader was logged or corrected."""
    waits_already = dose.prompt_at > max(dose.due_at, due_at, scope.now)
    if due_at > scope.now and dose.status is DoseStatus.PENDING and not waits_already:
        # Chasing it now would be asking for it too soon after the leading dose.
        refresh_copies(scope, Kind.DOSE, dose.id)
        _place(scope, dose, due_at)
        dose.follow_ups = 0
    elif dose.due_at > scope.now >= due_at and (movable(dose) or dose.status is DoseStatus.PENDING):
        _place(scope, dose, due_at)
        dose.prompt_at = dose.next_at = scope.now


def _sync_interval(scope: Scope, med: Med) -> None:
    """Give an interval its one waiting dose, after filling in any that a downtime ran past."""
    number, dose = _withdraw_waiting(scope, med)
    due_at = _interval_after(scope, med, _last_dose(scope, med)) if med.schedule.every_hours else None
    while due_at:
        if dose is None:
            number += 1
            dose = _new(med, INTERVAL_SLOT, number, due_at)
        _place(scope, dose, due_at)
        _label(dose, med, scope.med_clock.local(due_at).date())
        due_at = None if in_time(scope, dose) else _interval_after(scope, med, due_at)
        dose = None


def _withdraw_waiting(scope: Scope, med: Med) -> tuple[int, Dose | None]:
    """Cancel an interval's waiting dose. Returns the latest dose's number, and its row if that can be used again."""
    series = select(Dose).where(Dose.med_id == med.id, Dose.slot == INTERVAL_SLOT)
    latest = scope.all(series.order_by(col(Dose.occurrence).desc()).limit(3))
    if not latest:
        return 0, None
    newest = latest[0]
    for row in latest:
        if _unsent(row) and in_time(scope, row) and ((row is newest and movable(row)) or not is_running(scope, med)):
            cancel(scope, row)
    reusable = newest.status is DoseStatus.CANCELLED and movable(newest)
    return newest.occurrence or 0, newest if reusable else None


def _last_dose(scope: Scope, med: Med) -> datetime | None:
    """Return what an interval counts from: the last dose taken, or the due time of a later one that was not."""
    own = Dose.med_id == med.id
    taken = scope.session.exec(select(func.max(Dose.taken_at)).where(own)).one()
    counts = (Dose.due_at <= scope.now) | (Dose.slot == INTERVAL_SLOT)
    untaken = select(Dose.due_at).where(own, counts, col(Dose.status).not_in([DoseStatus.TAKEN, DoseStatus.CANCELLED]))
    # A dose due long before the last one taken cannot matter, and the search need not go back for years to find it.
    newer = untaken.where(Dose.due_at > taken) if taken else untaken
    return scope.first(newer.order_by(col(Dose.due_at).desc())) or taken


def _interval_after(scope: Scope, med: Med, last: datetime | None) -> datetime | None:
    """When an interval's next dose is due, moved on to a day that the med runs."""
    clock, plan = scope.med_clock, med.schedule
    gap = timedelta(hours=plan.every_hours or 0)
    if plan.first_at and (last is None or last < med.running_since <= plan.first_at):
        due_at = max(plan.first_at, med.running_since)
    else:
        due_at = max(last + gap, med.running_since) if last else med.running_since + gap
    wanted = clock.local(due_at).date()
    days = plan.repeat.days(wanted, plan.last_day or wanted + _LOOKAHEAD) if timetable.is_on(med, date.max) else ()
    day = next((day for day in days if timetable.runs_on(med, day)), None)
    if day is None:
        return None
    return due_at if day == wanted else clock.at(day, scope.preferences.default_time)


def next_due(scope: Scope, med: Med) -> datetime | None:
    coming = select(Dose.due_at).where(Dose.med_id == med.id, Dose.due_at >= scope.now, col(Dose.next_at).is_not(None))
    if planned := scope.first(coming.order_by(col(Dose.due_at))):
        return planned
    return next((moment for moment, _, one in unplanned(scope, med, _LOOKAHEAD) if not one.follows), None)


def unplanned(scope: Scope, med: Med, within: timedelta) -> Iterator[tuple[datetime, date, DoseTime]]:
    """The doses that are too far off to have rows yet, each with its instant and its day."""
    clock, end = scope.med_clock, scope.user.planned_until
    first = clock.local(end).date()
    for day, one in timetable.occurrences(med, first, first + within):
        if (moment := clock.at(day, one.at)) > end:
            yield moment, day, one
