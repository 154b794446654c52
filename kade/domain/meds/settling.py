"""What Kade fills in when a med is saved: each time's slot, what it follows, and the day a repeat counts from."""

from datetime import date, datetime, time, timedelta

from sqlmodel import col, select

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal, storable
from kade.domain.core.scope import Scope
from kade.domain.meds import chains, planning
from kade.domain.meds.dose_times import minutes_apart
from kade.domain.meds.timetable import DAY_BREAK
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med
from kade.models.recurrence import EVERY_DAY, Recurrence, Unit
from kade.models.schedule import DoseTime, Follows, MedSpec, PlannedChange, Schedule

_MINUTES_A_DAY = 24 * 60


def settled(scope: Scope, med: Med | None, spec: MedSpec) -> MedSpec:
    plan = spec.schedule
    times = _times(scope, med, med.schedule.times if med else (), plan.times)
    repeat = plan.repeat.but(starts_on=_start(scope, med, plan))
    taper = sorted((step.but(amount=storable(step.amount)) for step in plan.taper), key=lambda step: step.first)
    upcoming: list[PlannedChange] = []
    latest = times
    for change in spec.upcoming:
        if change.times is not None:
            latest = _times(scope, med, latest, change.times)
            change = change.but(times=latest)
        if change.repeat and _needs_a_start(change.repeat):
            change = change.but(repeat=change.repeat.but(starts_on=change.first))
        upcoming.append(change.but(amount=change.amount and storable(change.amount)))
    return spec.but(schedule=plan.but(times=times, repeat=repeat, taper=taper), upcoming=upcoming)


def usual_time(scope: Scope, follows: Follows, previous: time | None) -> time:
    """Where a dose that follows another falls when that one is taken on time."""
    if follows.med_id is not None:
        leading = [one.at for one in scope.get(Med, follows.med_id).schedule.times]
        previous = min(leading, key=lambda at: (at < DAY_BREAK, at), default=scope.preferences.default_time)
    if previous is None:
        raise Refusal(Reason.INVALID, "A med's first dose of the day has none before it to follow.", "times")
    return (datetime.combine(date.min, previous) + timedelta(hours=follows.hours)).time().replace(second=0)


def _times(scope: Scope, med: Med | None, old: tuple[DoseTime, ...], new: tuple[DoseTime, ...]) -> tuple[DoseTime, ...]:
    linked: list[DoseTime] = []
    for one in sorted(new, key=lambda one: one.at):
        one = one.but(label=storable(one.label), amount=storable(one.amount))
        if one.follows:
            one = _linked(scope, med, one, one.follows, linked[-1].at if linked else None)
        elif one.not_after and (one.not_after < DAY_BREAK, one.not_after) < (one.at < DAY_BREAK, one.at):
            message = f"The {describe.wall(one.at)} dose is after its cut-off of {describe.wall(one.not_after)}."
            raise Refusal(Reason.INVALID, message, "not_after")
        linked.append(one)
    return _slotted(old, linked)


def _linked(scope: Scope, med: Med | None, one: DoseTime, follows: Follows, previous: time | None) -> DoseTime:
    if follows.med_id is None or (med and follows.med_id == med.id):
        follows = Follows(hours=follows.hours)
    else:
        leader = scope.get(Med, follows.med_id)
        if med and _follows_from(scope, leader, med):
            raise Refusal(Reason.INVALID, f"{leader.name} is itself timed from {med.name}.", "follows")
        follows = follows.but(name=leader.name)
    return one.but(follows=follows, at=usual_time(scope, follows, previous))


def _follows_from(scope: Scope, follower: Med, med: Med) -> bool:
    """Whether it is timed from that med, directly or through others."""
    leaders = chains.leader_ids(follower) - {follower.id}
    return med.id in leaders or any(_follows_from(scope, scope.get(Med, leader), med) for leader in leaders)


def _slotted(old: tuple[DoseTime, ...], new: list[DoseTime]) -> tuple[DoseTime, ...]:
    """Give each time a slot. A moved time keeps that of the one it replaces, so its dose is not prompted twice."""
    pairs = sorted(
        (one.slot != was.slot, minutes_apart(one.at, was.at), index, position)
        for index, one in enumerate(new)
        for position, was in enumerate(old)
    )
    placed: dict[int, DoseTime] = {}
    for _, _, index, position in pairs:
        was, one = old[position], new[index]
        heir = one.but(slot=was.slot, shift=planning.shift_after(was, one.at))
        rivals = [other for other in placed.values() if other.slot == was.slot]
        if index not in placed and all(one.slot == was.slot and _may_share(heir, other) for other in rivals):
            placed[index] = heir
    for index, one in enumerate(new):
        if index not in placed:
            placed[index] = one.but(slot=_free_slot(one.at, {other.slot for other in placed.values()}), shift=0)
    return tuple(sorted((placed[index] for index in range(len(new))), key=lambda one: one.at))


def _may_share(one: DoseTime, other: DoseTime) -> bool:
    """Whether two times can share a slot, as a dose's weekday and weekend times do: they never fall on one day."""
    numbered_alike = (one.at < DAY_BREAK, one.shift) == (other.at < DAY_BREAK, other.shift)
    return numbered_alike and not one.weekdays_mask & other.weekdays_mask


def _free_slot(at: time, taken: set[int]) -> int:
    """Number a new time by its minute of the day, so that one dropped and added again finds its old doses."""
    slot = at.hour * 60 + at.minute + 1
    while slot in taken:
        slot += _MINUTES_A_DAY
    return slot


def _needs_a_start(repeat: Recurrence) -> bool:
    return repeat.starts_on is None and bool(repeat.every > 1 or repeat.days_on or repeat.unit is not Unit.DAY)


def _start(scope: Scope, med: Med | None, plan: Schedule) -> date | None:
    """The day that the repeat counts from: the one given, else the last dose, else the next that it can fall on."""
    repeat = plan.repeat
    keeps_its_start = med and med.active and repeat.starts_on in (None, med.schedule.repeat.starts_on)
    if med and keeps_its_start and (start := _start_after_edit(scope, med, repeat)):
        return start
    return _first_possible(scope, plan) if _needs_a_start(repeat) else repeat.starts_on


def _start_after_edit(scope: Scope, med: Med, repeat: Recurrence) -> date | None:
    """Return the day that an edited repeat counts from: the old one, or for a new gap that of the last dose."""
    old = med.schedule.repeat
    if old.but(starts_on=None, ends_on=None) == repeat.but(starts_on=None, ends_on=None):
        return old.starts_on if _needs_a_start(repeat) else None
    if (repeat.unit, repeat.every) == (Unit.WEEK, old.every) and old.unit is Unit.WEEK:
        return _week_of_next_dose(scope, med) if repeat.weekdays_mask != EVERY_DAY else None
    if repeat.every == 1 or repeat.days_on or (repeat.every, repeat.unit) == (old.every, old.unit):
        return None
    last = _last_dose_day(scope, med)
    return last if last and last <= (repeat.ends_on or last) else None


def _week_of_next_dose(scope: Scope, med: Med) -> date | None:
    """Return the Monday before the next dose, so that a weekly med moved to another day is not due twice."""
    due_at = planning.next_due(scope, med)
    day = scope.med_clock.local(due_at).date() if due_at else None
    return day - timedelta(day.weekday()) if day else None


def _first_possible(scope: Scope, plan: Schedule) -> date | None:
    local = scope.med_clock.local()
    all_passed = bool(plan.times) and all(one.at <= local.time() for one in plan.times)
    first = local.date() + timedelta(all_passed)
    probe = plan.repeat.model_copy(update={"every": 1, "starts_on": first})
    return next(probe.days(first, first + timedelta(days=400)), None)


def _last_dose_day(scope: Scope, med: Med) -> date | None:
    """The day of the latest dose that was taken or, being unanswered, may have been."""
    over = (col(Dose.due_at) <= scope.now) | col(Dose.taken_at).is_not(None)
    counts = col(Dose.status).not_in([DoseStatus.SKIPPED, DoseStatus.CANCELLED])
    last = scope.first(select(Dose.due_at).where(Dose.med_id == med.id, over, counts).order_by(col(Dose.due_at).desc()))
    return scope.med_clock.local(last).date() if last else None
