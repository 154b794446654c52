"""Adding and editing meds. Every edit is a whole new MedSpec, saved by one function."""

from collections.abc import Iterator
from typing import Any

from sqlmodel import col, select

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import USER, Scope
from kade.domain.meds import chains, day_receipt, planned_changes, planning, portions, settling, stock, timetable
from kade.models.meds import Med
from kade.models.schedule import MedSpec

MAX_MEDS = 100
_EVERY = select(Med).where(Med.user_id == USER).order_by(col(Med.id))


def every(scope: Scope) -> list[Med]:
    return scope.all(_EVERY)


def active(scope: Scope) -> list[Med]:
    return [med for med in every(scope) if med.active]


def is_one_named(scope: Scope, text: str) -> bool:
    """Whether the text holds the first word of the name of any of the user's meds."""
    words = set(names.words(text))
    return any(words.intersection(names.terms(med.name)[:1]) for med in every(scope))


def summary(scope: Scope, spec: MedSpec) -> str:
    away = f" ({scope.user.med_timezone} time)" if scope.user.med_timezone != scope.user.timezone else ""
    return describe.med(scope.med_clock, spec) + away


def add(scope: Scope, spec: MedSpec) -> Med:
    """Add a med. If a deactivated one has that name, it starts again with its history."""
    check_name(scope, spec, None)
    former = names.same(spec.name, every(scope), lambda med: med.name)
    return _save(scope, former, spec)


def edit(scope: Scope, med: Med, **changes: Any) -> None:
    """`changes` are fields of MedSpec: `active=False` deactivates, `paused=True` pauses.

    A med that is started again is no longer paused, unless `paused` says so.
    """
    if changes.get("active") and not med.active:
        changes = {"paused": False, **changes}
    spec = med.spec.but(**changes)
    check_name(scope, spec, med)
    _save(scope, med, spec)


def check_name(scope: Scope, spec: MedSpec, med: Med | None) -> None:
    others = [other for other in active(scope) if other is not med] if spec.active else []
    if twin := names.same(spec.name, others, lambda other: other.name):
        raise Refusal(Reason.DUPLICATE, f"You already have {summary(scope, twin.spec)}.", "name", [twin])
    if len(others) >= MAX_MEDS:
        raise Refusal(Reason.INVALID, f"{MAX_MEDS} active meds is the limit.", "name")


def _save(scope: Scope, med: Med | None, spec: MedSpec) -> Med:
    spec = spec.but(
        name=checked(spec.name, "name", 80),
        amount=checked(spec.amount, "amount", 60, required=False),
        notes=checked(spec.notes, "notes", 300, required=False),
        resumes_on=spec.resumes_on if spec.paused else None,
    )
    spec = settling.settled(scope, med, spec)
    draft, was = Draft(scope), med.spec if med else None
    if med is None:
        draft.add(med := Med(user_id=scope.user.id, running_since=scope.now, **dict(spec)))
        planning.keep_earlier_today(scope, med)
    else:
        _update(scope, draft, med, spec)
    draft.set(med, changes_at=planned_changes.first_at(scope, spec))
    planning.sync(scope, med)
    if spec != was:
        draft.record(_receipt(scope, med, was))
    stock.watch(scope, med)
    return med


def _update(scope: Scope, draft: Draft, med: Med, spec: MedSpec) -> None:
    planning.sync(scope, med)  # What the old schedule called for until now stays on the record.
    if _footing(spec) != _footing(med.spec):
        draft.set(med, running_since=scope.now)
    renamed = spec.name != med.name
    draft.set(med, **dict(spec))
    for follower in chains.other_followers(scope, med) if renamed else ():
        draft.set(follower, **dict(settling.settled(scope, follower, follower.spec)))


def _footing(spec: MedSpec) -> tuple[object, ...]:
    """Return the fields whose change makes an interval start afresh."""
    return spec.active, spec.paused, spec.schedule.every_hours, spec.schedule.first_at


def _receipt(scope: Scope, med: Med, was: MedSpec | None) -> str:
    """The med, its next dose, and the whole day on which that falls."""
    is_new = was is None or (med.active and not was.active)
    due_at, day = planning.next_due(scope, med), scope.clock.today
    headline = f"💊 Med {'added' if is_new else 'updated'}: {summary(scope, med.spec)}"
    if due_at:
        headline += f". Next dose {describe.moment(scope.clock, due_at)}"
        if scope.clock.span_of(scope.clock.day_of(due_at))[1] <= scope.user.planned_until:
            day = scope.clock.day_of(due_at)
    return "\n  ".join([headline, *_remarks(scope, med, was)]) + day_receipt.lines(scope, active(scope), day)


def _remarks(scope: Scope, med: Med, was: MedSpec | None) -> Iterator[str]:
    """What follows from the edit that the user may not expect."""
    if med.active and timetable.is_finished(med, scope.med_clock.local().date()):
        yield "⚠️ Its last day has passed, so there will be no reminders."
    if not planning.is_running(scope, med):
        for follower in chains.other_followers(scope, med):
            yield f"⚠️ {follower.name} is timed from it, so that dose gets no reminder meanwhile."
    if was and med.active and not was.active:
        yield from _on_restarting(scope, med, was)
    elif was and portions.amounts(was) != portions.amounts(med.spec) and stock.left(scope, med) is not None:
        yield f"📦 {stock.standing(scope, med)}. {stock.tell_use(med)}"


def _on_restarting(scope: Scope, med: Med, was: MedSpec) -> Iterator[str]:
    unpaused = " It is no longer paused." if was.paused and not med.paused else ""
    yield f"It was stopped before, and keeps its history.{unpaused}"
    if stock.left(scope, med) is not None:
        yield f"📦 Its old count still stands: {stock.standing(scope, med)}. Tell me if that is wrong."
