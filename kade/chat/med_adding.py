"""Adding a med, and the questions that can come first."""

from kade.chat import phrases, said_times
from kade.chat.turn import Ask, Reply, Turn, Unread, handles, option
from kade.domain.core.errors import Reason, Refusal
from kade.domain.meds import meds, stock
from kade.language.intents import AddHabit, AddMed, Intent, Remind
from kade.language.moments import When
from kade.models.journal import Change
from kade.models.meds import Med
from kade.models.recurrence import Recurrence, Unit
from kade.models.schedule import MedSpec, Schedule


class SaveMed(Intent):
    med_id: int
    spec: MedSpec
    stock: float | None = None


class ConfirmMeds(Intent):
    change_ids: tuple[int, ...]


def is_timed(intent: AddMed) -> bool:
    return bool(intent.times or intent.every_hours or intent.as_needed)


@handles
def add_med(turn: Turn, intent: AddMed) -> Reply | None:
    if not intent.sure:
        raise _is_it_a_med(turn, intent)
    if not is_timed(intent):
        raise Unread(Reply(phrases.WHEN_IS_IT.format(name=intent.name), incomplete=intent, medical=True))
    times = said_times.certain(intent.name, intent.times, lambda times: intent.but(times=times))
    schedule = Schedule(times=tuple(times), **{k: v for k, v in intent if k in Schedule.model_fields and k != "times"})
    spec = MedSpec(
        name=intent.name, amount=intent.amount, notes=intent.notes, critical=intent.critical, schedule=schedule
    )
    try:
        return _count(turn, meds.add(turn.scope, spec), intent.stock)
    except Refusal as refusal:
        if not (refusal.reason is Reason.DUPLICATE and isinstance(med := refusal.rows[0], Med)):
            raise
        raise _replace_or_add(refusal.message, med, spec, intent.stock) from None


def _count(turn: Turn, med: Med | None, left: float | None) -> Reply | None:
    if left is None:
        return None
    if med is None:
        return Reply(phrases.COUNT_LATER)
    stock.count(turn.scope, med, left)
    return None


def _is_it_a_med(turn: Turn, intent: AddMed) -> Exception:
    if turn.has_model:
        return Unread()
    clock = turn.scope.clock
    repeat = intent.repeat.but(times=[said.at for said in intent.times])
    if intent.every_hours:
        repeat = Recurrence(unit=Unit.MINUTE, every=min(round(intent.every_hours * 60), 10_080))
    when = When(at=clock.next_occurrence(repeat, clock.now) or clock.now, repeat=repeat)
    return Ask(
        phrases.IS_IT_A_MED.format(name=intent.name),
        option(("yes", "med", "medication", "medicine"), intent.but(sure=True)),
        option(("no", "reminder"), Remind(text=intent.name, when=when)),
        option("habit", AddHabit(title=intent.name, repeat=repeat)),
        medical=True,
    )


def _replace_or_add(existing: str, med: Med, new: MedSpec, left: float | None) -> Ask:
    old = med.spec
    kept = {name: getattr(new, name) or getattr(old, name) for name in ("amount", "notes", "critical")}
    replaced, widened = (
        SaveMed(med_id=med.id, spec=spec, stock=left) for spec in (new.but(name=old.name, **kept), _widened(old, new))
    )
    return Ask(
        phrases.REPLACE_OR_ADD.format(existing=existing),
        option(("replace", "replace it", "change it", "move it"), replaced),
        option(("add a time", "add", "add it", "both", "another time"), widened),
        option(("no", "neither", "leave it")),
        medical=True,
    )


def _widened(old: MedSpec, new: MedSpec) -> MedSpec:
    """The old schedule with the new times added, each keeping its own weekdays and amount."""
    plan, old_days, new_days = old.schedule, old.schedule.repeat.weekdays_mask, new.schedule.repeat.weekdays_mask
    amount = "" if new.amount == old.amount else new.amount
    fresh = [
        one.but(amount=one.amount or amount) for one in new.schedule.times if one.at not in [t.at for t in plan.times]
    ]
    if not fresh:
        return old
    times, repeat = [*plan.times, *fresh], plan.repeat.but(weekdays_mask=old_days | new_days)
    if old_days != new_days:
        times = [one.but(weekdays_mask=one.weekdays_mask & (new_days if one in fresh else old_days)) for one in times]
    return old.but(schedule=plan.but(times=times, repeat=repeat, every_hours=None))


@handles
def save_med(turn: Turn, intent: SaveMed) -> None:
    med = turn.scope.get(Med, intent.med_id)
    meds.edit(turn.scope, med, **dict(intent.spec))
    _count(turn, med, intent.stock)


@handles
def confirm_meds(turn: Turn, intent: ConfirmMeds) -> None:
    for change_id in intent.change_ids:
        meds.confirm(turn.scope, turn.scope.get(Change, change_id))
