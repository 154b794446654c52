"""Answering doses, and reading the log."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import col, func, select

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import planning, stock
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med, Phase

_STILL_TONIGHT = timedelta(hours=6)
_LAST_TAKEN = select(func.max(Dose.taken_at)).where(Dose.med_id == bindparam("med"))
STATUS_WORDS = {
    DoseStatus.PENDING: "not logged yet",
    DoseStatus.TAKEN: "taken",
    DoseStatus.SKIPPED: "skipped",
    DoseStatus.MISSED: "not logged",
    DoseStatus.NOT_REMINDED: "never reminded",
    DoseStatus.CANCELLED: "cancelled",
}


def between(scope: Scope, start: datetime, end: datetime, med: Med | None = None) -> list[Dose]:
    """Doses due from `start` up to `end`, in order, without the cancelled ones."""
    whose = Dose.med_id == med.id if med else Dose.user_id == scope.user.id
    query = select(Dose).where(whose, Dose.due_at >= start, Dose.due_at < end, Dose.status != DoseStatus.CANCELLED)
    return sorted(scope.all(query), key=lambda dose: (dose.due_at, dose.med_id))


def is_open(scope: Scope, dose: Dose, moment: datetime) -> bool:
    """Pending, with its time not run out. Through a downtime or quiet, a dose stays pending for longer than that."""
    if dose.phase is Phase.SENT and dose.sent_at:
        since, minutes = dose.sent_at, scope.preferences.missed_after_minutes
    else:
        since, minutes = dose.prompt_at, scope.preferences.late_limit_minutes
    return dose.status is DoseStatus.PENDING and moment - since < timedelta(minutes=minutes)


def awaiting(scope: Scope) -> list[Dose]:
    """Doses that have come due and are still open."""
    pending = scope.all(scope.select(Dose, col(Dose.next_at).is_not(None)))
    due = [dose for dose in pending if dose.due_at <= scope.now and is_open(scope, dose, scope.now)]
    return sorted(due, key=lambda dose: (dose.due_at, dose.med_id))


def lapsed(scope: Scope, within: timedelta = _STILL_TONIGHT) -> list[Dose]:
    """Recent doses whose time ran out with no answer."""
    recent = between(scope, scope.now - within, scope.now)
    unanswered = [dose for dose in recent if dose.status not in (DoseStatus.TAKEN, DoseStatus.SKIPPED)]
    return [dose for dose in unanswered if not is_open(scope, dose, scope.now)]


def at_hand(scope: Scope, rows: Sequence[Dose]) -> list[Dose]:
    """Of doses due together, one that was held or snoozed by itself is no part of an answer that names none."""

    def in_view(dose: Dose) -> tuple[bool, bool]:
        return dose.phase is not Phase.WAITING, dose.prompt_at <= scope.now

    return [dose for dose in rows if all(in_view(dose) >= in_view(d) for d in rows if d.due_at == dose.due_at)]


def last_taken(scope: Scope, med_id: int) -> datetime | None:
    return scope.session.exec(_LAST_TAKEN, params={"med": med_id}).one()


def with_standing(scope: Scope, dose: Dose) -> str:
    return f"{describe.dose(scope.clock, dose)}: {standing(scope, dose)}"


def standing(scope: Scope, dose: Dose) -> str:
    """As in "taken at 8:37am" or "not logged"."""
    if dose.taken_at:
        return f"taken at {describe.near(scope.clock, dose.taken_at)}"
    if dose.status is DoseStatus.PENDING and dose.due_at > scope.now:
        return "still to come"
    return STATUS_WORDS[dose.status]


def is_current(scope: Scope, dose: Dose, moment: datetime) -> bool:
    """Whether, at that moment, it is "today's" dose."""
    same_day = scope.clock.day_of(dose.due_at) == scope.clock.day_of(moment)
    return same_day or abs(moment - dose.prompt_at) < _STILL_TONIGHT


def take(scope: Scope, dose: Dose, at: datetime | None = None, amount: str = "") -> None:
    """Also corrects a dose that was skipped or not logged. One already taken changes only if given a time."""
    if dose.status is DoseStatus.TAKEN and at is None:
        message = f"{describe.dose(scope.clock, dose)} is already logged: {standing(scope, dose)}."
        raise Refusal(Reason.DUPLICATE, message, "status", [dose])
    if at is None and not is_current(scope, dose, scope.now):
        at = min(dose.due_at, scope.now)  # Saying so now does not mean that another day's dose was taken now.
    med = scope.get(Med, dose.med_id)
    draft = Draft(scope).set(dose, status=DoseStatus.TAKEN, taken_at=_past(scope, at))
    planning.rearm(dose, scope.preferences)
    if amount := checked(amount, "amount", 60, required=False):
        draft.set(dose, amount=amount, units=planning.units_in(amount))
    _record(scope, draft, dose, _taken_receipt(scope, med, dose))


def take_extra(scope: Scope, med: Med, at: datetime | None = None, amount: str = "") -> Dose:
    """Log a dose that no schedule called for."""
    at = _past(scope, at)
    local, times = scope.med_clock.local(at), med.schedule.times
    repeated = [one for one in times if one.at <= local.time()][-1:] or times[:1]
    usual, units = planning.portion(med, local.date(), *repeated)
    amount = checked(amount, "amount", 60, required=False)
    dose = Dose(
        user_id=med.user_id,
        med_id=med.id,
        name=med.name,
        amount=amount or usual,
        units=planning.units_in(amount) if amount else units,
        due_at=at,
        prompt_at=at,
        status=DoseStatus.TAKEN,
        taken_at=at,
    )
    _record(scope, Draft(scope).add(dose), dose, _taken_receipt(scope, med, dose))
    return dose


def skip(scope: Scope, dose: Dose) -> None:
    """Also corrects a dose that was logged as taken. An unscheduled one is struck from the log."""
    status = DoseStatus.CANCELLED if dose.slot is None else DoseStatus.SKIPPED
    receipt = f"⏭️ {status.capitalize()}: {describe.dose_name(dose)}, due {describe.moment(scope.clock, dose.due_at)}"
    _record(scope, Draft(scope).set(dose, status=status, taken_at=None), dose, receipt)


def snooze(scope: Scope, dose: Dose, until: datetime) -> None:
    if dose.status not in (DoseStatus.PENDING, DoseStatus.MISSED, DoseStatus.NOT_REMINDED):
        message = f"{describe.dose(scope.clock, dose)} is already {standing(scope, dose)}."
        raise Refusal(Reason.CONFLICT, message, "status")
    scope.require_future(until, "until")
    if until <= dose.due_at:
        raise Refusal(Reason.INVALID, f"{describe.dose(scope.clock, dose)} isn't due before then.", "until")
    draft = Draft(scope).set(dose, status=DoseStatus.PENDING, phase=Phase.WAITING, prompt_at=until, follow_ups=0)
    receipt = f"😴 Snoozed: {describe.dose(scope.clock, dose)} — back {describe.moment(scope.clock, until)}"
    _record(scope, draft, dose, receipt)


def _past(scope: Scope, at: datetime | None) -> datetime:
    if at and at > scope.now + timedelta(minutes=1):
        raise Refusal(Reason.INVALID, f"{describe.moment(scope.clock, at)} is still to come.", "taken_at")
    if at and at.year < 1990:
        raise Refusal(Reason.INVALID, "That is too long ago.", "taken_at")
    return at or scope.now


def _record(scope: Scope, draft: Draft, dose: Dose, receipt: str) -> None:
    med = scope.get(Med, dose.med_id)
    planning.rearm(dose, scope.preferences)
    if med.schedule.every_hours:
        planning.sync(scope, med)
        if due_at := planning.next_due(scope, med):
            receipt += f"\n  Next reminder {describe.moment(scope.clock, due_at)}"
    stock.watch(scope, med)
    draft.record(receipt)


def _taken_receipt(scope: Scope, med: Med, dose: Dose) -> str:
    clock, at = scope.clock, dose.taken_at or scope.now
    which = f" (the {describe.near(clock, dose.due_at)} dose)" if dose.slot is not None else ""
    extra = " (an extra dose)" if dose.slot is None and (med.schedule.times or med.schedule.every_hours) else ""
    lines = [f"✅ Taken: {describe.dose_name(dose)}, {describe.moment(clock, at)}{which}{extra}"]
    return "\n  ⚠️ ".join([*lines, *_warnings(scope, med, dose, at)])


def _warnings(scope: Scope, med: Med, dose: Dose, at: datetime) -> Sequence[str]:
    """Only the user's own limits, and facts from their log: Kade gives no dosing advice."""
    plan, found = med.schedule, []
    if not (plan.min_gap_hours or plan.max_per_day or dose.slot is None):
        return []
    window = timedelta(hours=max(24, plan.min_gap_hours or 0))
    query = select(Dose).where(Dose.med_id == med.id, Dose.id != dose.id)
    near = scope.all(query.where(col(Dose.taken_at).between(at - window, at + window)))
    others = [other.taken_at for other in near if other.taken_at]
    gap = min((abs(at - other) for other in others), default=None)
    in_a_day = 1 + sum(timedelta(0) <= at - other < timedelta(hours=24) for other in others)
    if gap is not None and plan.min_gap_hours and gap < timedelta(hours=plan.min_gap_hours):
        limit = describe.duration(timedelta(hours=plan.min_gap_hours))
        found.append(f"That is {describe.duration(gap)} from another dose; your minimum gap is {limit}.")
    elif gap is not None and dose.slot is None and (plan.times or plan.every_hours):
        found.append(f"That is {describe.duration(gap)} from another dose.")
    if plan.max_per_day and in_a_day > plan.max_per_day:
        found.append(f"That makes {in_a_day} in 24 hours; your maximum is {plan.max_per_day}.")
    return [*found, "If you're unsure or feel unwell, ask a pharmacist or poison control."] if found else []
