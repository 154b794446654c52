"""Answering doses, and reading the log."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import col, func, select

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import chains, limits, planning, portions, stock, timetable
from kade.models.amounts import Amount
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med, Phase, Recall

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


def before_it_began(scope: Scope, med: Med) -> list[Dose]:
    """Return the unprompted doses from earlier on the day that the med was added or resumed."""
    day_began = scope.clock.start_of(scope.clock.day_of(med.running_since))
    unasked = Dose.status == DoseStatus.CANCELLED, col(Dose.slot) > planning.INTERVAL_SLOT
    earlier = Dose.due_at >= day_began, Dose.due_at <= med.running_since
    return scope.all(select(Dose).where(Dose.med_id == med.id, *unasked, *earlier))


def is_open(scope: Scope, dose: Dose, moment: datetime) -> bool:
    """Whether it is pending and its time has not run out. Downtime or quiet can leave it pending for longer."""
    return dose.status is DoseStatus.PENDING and _has_time_left(scope, dose, moment)


def _has_time_left(scope: Scope, dose: Dose, moment: datetime) -> bool:
    if dose.phase is Phase.SENT and dose.sent_at:
        since, minutes = dose.sent_at, scope.preferences.missed_after_minutes
    else:
        since, minutes = dose.prompt_at, scope.preferences.late_limit_minutes
    return moment - since < timedelta(minutes=minutes)


def awaiting(scope: Scope) -> list[Dose]:
    """Doses that have come due and are still open."""
    pending = scope.all(scope.select(Dose, col(Dose.next_at).is_not(None)))
    due = [dose for dose in pending if dose.due_at <= scope.now and is_open(scope, dose, scope.now)]
    return sorted(due, key=lambda dose: (dose.due_at, dose.med_id))


def is_chased(scope: Scope, dose: Dose) -> bool:
    """Whether Kade may still bring it up: its med is running, and its cut-off has not passed."""
    return planning.is_running(scope, scope.get(Med, dose.med_id)) and not chains.is_cut_off(dose, scope.now)


def times_others(scope: Scope, med: Med) -> bool:
    """Whether any later dose is timed from when this med is taken."""
    return bool(med.schedule.every_hours or chains.followers(scope, med))


def lapsed(scope: Scope, within: timedelta = _STILL_TONIGHT) -> list[Dose]:
    """Recent doses whose time ran out with no answer."""
    recent = between(scope, scope.now - within, scope.now)
    unanswered = [dose for dose in recent if not dose.is_answered]
    return [dose for dose in unanswered if not is_open(scope, dose, scope.now)]


def at_hand(scope: Scope, rows: Sequence[Dose]) -> list[Dose]:
    """Return the doses that a bare "took it" answers. Of those due together, held and snoozed ones are left out."""

    def rank(dose: Dose) -> tuple[bool, bool]:
        was_prompted, is_not_snoozed = dose.phase is not Phase.WAITING, dose.prompt_at <= scope.now
        return was_prompted, is_not_snoozed

    return [dose for dose in rows if rank(dose) == max(rank(other) for other in rows if other.due_at == dose.due_at)]


def last_taken(scope: Scope, med_id: int) -> datetime | None:
    return scope.session.exec(_LAST_TAKEN, params={"med": med_id}).one()


def listed(scope: Scope, rows: Sequence[Dose]) -> str:
    """As in "Lexapro (8:30am) and Buspar (8:30am)"."""
    return describe.listed(describe.dose(scope.clock, dose) for dose in rows)


def with_standing(scope: Scope, dose: Dose) -> str:
    return f"{describe.dose(scope.clock, dose)}: {standing(scope, dose)}"


def standing(scope: Scope, dose: Dose) -> str:
    """As in "taken at 8:37am" or "not logged"."""
    if dose.taken_at:
        return f"taken at {describe.near(scope.clock, dose.taken_at)}"
    if dose.status is DoseStatus.PENDING and dose.due_at > scope.now:
        return "past your cut-off" if chains.is_cut_off(dose, dose.due_at) else "still to come"
    return outcome(dose)


def outcome(dose: Dose) -> str:
    """Its status in words, or what the user said of it."""
    return STATUS_WORDS[dose.status] if dose.recall is Recall.NONE else dose.recall.value


def is_current(scope: Scope, dose: Dose, moment: datetime) -> bool:
    """Whether at that moment it is today's dose, or last night's and only a few hours old."""
    same_day = scope.clock.day_of(dose.due_at) == scope.clock.day_of(moment)
    return same_day or abs(moment - dose.prompt_at) < _STILL_TONIGHT


def take(scope: Scope, dose: Dose, at: datetime | None = None, amount: str = "") -> None:
    """Log the dose as taken, even if it was skipped or missed. A taken one changes only given a time or amount."""
    at = at or (dose.taken_at if amount else None)
    if dose.status is DoseStatus.TAKEN and at is None:
        message = f"{describe.dose(scope.clock, dose)} is already logged: {standing(scope, dose)}."
        raise Refusal(Reason.DUPLICATE, message, "status", [dose])
    if at is None and not is_current(scope, dose, scope.now):
        at = min(dose.due_at, scope.now)  # Saying so now does not mean that another day's dose was taken now.
    med = scope.get(Med, dose.med_id)
    usual = dose.scheduled_amount
    reported, units = _portion(med, amount, usual, dose.slot)
    draft = Draft(scope)
    if amount or not dose.taken_at:
        draft.set(dose, amount=reported, usual_amount=None if reported == usual else usual, units=units)
    draft.set(dose, status=DoseStatus.TAKEN, taken_at=scope.past_or_now(at, "taken_at"), recall=Recall.NONE)
    _record(scope, draft, dose, _taken_receipt(scope, med, dose))


def take_extra(scope: Scope, med: Med, at: datetime | None = None, amount: str = "") -> Dose:
    """Log a dose that no schedule called for. Its usual amount is that of the time of day before it."""
    at = scope.past_or_now(at, "taken_at")
    local, times = scope.med_clock.local(at), med.schedule.times
    repeated = [one for one in times if one.at <= local.time()][-1:] or times[:1]
    reported, units = _portion(med, amount, timetable.amount_on(med, local.date(), *repeated), None)
    dose = Dose(
        user_id=med.user_id,
        med_id=med.id,
        name=med.name,
        amount=reported,
        units=units,
        due_at=at,
        prompt_at=at,
        status=DoseStatus.TAKEN,
        taken_at=at,
    )
    _record(scope, Draft(scope).add(dose), dose, _taken_receipt(scope, med, dose))
    return dose


def _portion(med: Med, said: str, usual: str, slot: int | None) -> tuple[str, float]:
    """The amount to record, and the stock that it uses."""
    if not (said := checked(said, "amount", 60, required=False)):
        return usual, portions.uses(med, usual, slot)
    reported = Amount.read(said).given(Amount.read(usual))
    return reported.text, portions.uses_instead(med, reported, usual, slot)


def skip(scope: Scope, dose: Dose, *, forgotten: bool = False) -> None:
    """Log the dose as skipped, even if it was taken. An unscheduled one is struck from the log."""
    status = DoseStatus.CANCELLED if dose.slot is None else DoseStatus.SKIPPED
    recall = Recall.FORGOTTEN if forgotten and dose.slot is not None else Recall.NONE
    draft = _not_taken(scope, dose, status, recall)
    _record(scope, draft, dose, f"⏭️ {outcome(dose).capitalize()}: {_which(scope, dose)}")


def mark_unsure(scope: Scope, dose: Dose) -> None:
    """Record that the user cannot say whether they took it. It is no longer chased, and stays not logged."""
    if dose.slot is None or dose.due_at > scope.now + timedelta(minutes=scope.preferences.early_minutes):
        raise Refusal(Reason.INVALID, "Only a scheduled dose that has come due can be marked unsure.", "status")
    draft = _not_taken(scope, dose, _unanswered(dose), Recall.UNSURE)
    _record(scope, draft, dose, f"❔ Unsure: {_which(scope, dose)}. A pharmacist can tell you what to do about it.")


def reopen(scope: Scope, dose: Dose) -> None:
    """Take back the answer given for a dose. If its time has not run out, it is prompted or chased as before."""
    if dose.slot is None:
        return skip(scope, dose)
    if dose.status is DoseStatus.CANCELLED:
        raise Refusal(Reason.CONFLICT, f"{describe.dose(scope.clock, dose)} was cancelled.", "status")
    status = DoseStatus.PENDING if _has_time_left(scope, dose, scope.now) else _unanswered(dose)
    draft = _not_taken(scope, dose, status, Recall.NONE)
    if dose.phase is Phase.QUEUED:
        dose.phase = Phase.WAITING  # Its prompt may have been withdrawn as answered.
    return _record(scope, draft, dose, f"↩️ Reopened: {_which(scope, dose)}, {outcome(dose)}")


def _not_taken(scope: Scope, dose: Dose, status: DoseStatus, recall: Recall) -> Draft:
    draft = Draft(scope).set(dose, status=status, taken_at=None, recall=recall)
    return draft.set(dose, amount=dose.scheduled_amount, usual_amount=None)


def _unanswered(dose: Dose) -> DoseStatus:
    return DoseStatus.MISSED if dose.sent_at else DoseStatus.NOT_REMINDED


def _which(scope: Scope, dose: Dose) -> str:
    return f"{describe.dose_name(dose)}, due {describe.moment(scope.clock, dose.due_at)}"


def snooze(scope: Scope, dose: Dose, until: datetime) -> None:
    if dose.is_answered or dose.status is DoseStatus.CANCELLED:
        message = f"{describe.dose(scope.clock, dose)} is already {standing(scope, dose)}."
        raise Refusal(Reason.CONFLICT, message, "status")
    scope.require_future(until, "until")
    if until <= dose.due_at:
        raise Refusal(Reason.INVALID, f"{describe.dose(scope.clock, dose)} isn't due before then.", "until")
    if dose.cut_off_at and until > dose.cut_off_at:
        cut_off = describe.near(scope.clock, dose.cut_off_at)
        raise Refusal(Reason.INVALID, f"That is after your {cut_off} cut-off for {dose.name}.", "until")
    draft = Draft(scope).set(dose, status=DoseStatus.PENDING, phase=Phase.WAITING, prompt_at=until, follow_ups=0)
    draft.set(dose, recall=Recall.NONE)
    _record(scope, draft, dose, describe.snoozed(scope.clock, describe.dose(scope.clock, dose), until))


def _record(scope: Scope, draft: Draft, dose: Dose, receipt: str) -> None:
    """Journal an answer, after moving the doses that are timed from this one."""
    med = scope.get(Med, dose.med_id)
    planning.rearm(dose, scope.preferences)
    followers = chains.followers(scope, med)
    if med.schedule.every_hours or followers:
        planning.sync(scope, med)
    if med.schedule.every_hours and (due_at := planning.next_due(scope, med)):
        receipt += f"\n  Next reminder {describe.moment(scope.clock, due_at)}"
    receipt += "".join(f"\n  {line}" for follower in followers for line in _following(scope, follower, dose))
    stock.watch(scope, med)
    draft.record(receipt)


def _following(scope: Scope, follower: Med, leader: Dose) -> Iterator[str]:
    """What becomes of the doses that are timed from `leader` and still to come."""
    led_by = None if follower.id == leader.med_id else leader.med_id
    slots = [one.slot for one in follower.schedule.times if one.follows and one.follows.med_id == led_by]
    soon = Dose.due_at >= scope.now, Dose.due_at < leader.due_at + timedelta(hours=24)
    for dose in scope.all(select(Dose).where(Dose.med_id == follower.id, col(Dose.slot).in_(slots), *soon)):
        name, at = describe.dose_name(dose), describe.near(scope.clock, dose.due_at)
        if dose.cut_off_at and chains.is_cut_off(dose, dose.due_at):
            cut_off = describe.hour(scope.clock, dose.cut_off_at)
            yield f"No reminder for {name}: it would fall at {at}, after your {cut_off} cut-off"
        elif dose.status is DoseStatus.PENDING:
            yield f"{name} follows at {at}"


def _taken_receipt(scope: Scope, med: Med, dose: Dose) -> str:
    clock, at = scope.clock, dose.taken_at or scope.now
    which = f" (the {describe.near(clock, dose.due_at)} dose)" if dose.slot is not None else ""
    extra = " (an extra dose)" if dose.slot is None and (med.schedule.times or med.schedule.every_hours) else ""
    lines = [f"✅ Taken: {describe.dose_name(dose)}, {describe.moment(clock, at)}{which}{extra}"]
    return "\n  ⚠️ ".join([*lines, *limits.warnings(scope, med, dose, at)])
