"""Adding and changing meds."""

from datetime import time, timedelta
from typing import Any

from kade.conversation import finding, phrases
from kade.conversation.turn import Ask, Reply, Turn, Unread, handles, numbered, option
from kade.domain import describe, dose_fit, meds, stock, views
from kade.domain.errors import Reason, Refusal
from kade.language.intents import (
    About,
    AddHabit,
    AddMed,
    Adherence,
    Cancel,
    EditMed,
    Intent,
    Move,
    Pause,
    Refilled,
    Remind,
    Resume,
    SaidTime,
    Stock,
    When,
)
from kade.models.journal import Change
from kade.models.meds import Med
from kade.models.recurrence import Recurrence, Unit
from kade.models.schedule import DoseTime, MedSpec, Schedule

_REPORT_DAYS = 30


class SaveMed(Intent):
    med_id: int
    spec: MedSpec


class ConfirmMeds(Intent):
    change_ids: tuple[int, ...]


class StockAfterRefill(About):
    had: float
    count: float = 0


def readings(said: SaidTime) -> list[time]:
    return [said.at] if said.certain else [said.at.replace(hour=said.at.hour % 12 + half) for half in (0, 12)]


def nearest(said: SaidTime, old: time) -> time:
    return min(readings(said), key=lambda at: meds.minutes_apart(at, old))


def _certain(name: str, times: tuple[SaidTime, ...], again: Any) -> list[DoseTime]:
    """`again` rebuilds the intent around a list of times, for the answer to "am or pm?"."""
    for index, said in enumerate(times):
        if not said.certain:
            am, pm = readings(said)
            sure = [again([*times[:index], said.but(at=at, certain=True), *times[index + 1 :]]) for at in (am, pm)]
            raise Ask(
                phrases.AM_OR_PM.format(name=name, am=describe.wall(am), pm=describe.wall(pm)),
                option(("am", "morning", describe.wall(am)), sure[0]),
                option(("pm", "afternoon", "evening", "night", describe.wall(pm)), sure[1]),
                medical=True,
            )
    return [DoseTime(at=said.at, label=said.label, amount=said.amount) for said in times]


@handles
def add_med(turn: Turn, intent: AddMed) -> None:
    if not intent.sure:
        raise _is_it_a_med(turn, intent)
    if not (intent.times or intent.every_hours or intent.as_needed):
        raise Unread(Reply(phrases.WHEN_IS_IT.format(name=intent.name), medical=True))
    times = _certain(intent.name, intent.times, lambda times: intent.but(times=times))
    schedule = Schedule(times=times, **{k: v for k, v in intent if k in Schedule.model_fields and k != "times"})
    spec = MedSpec(
        name=intent.name, amount=intent.amount, notes=intent.notes, critical=intent.critical, schedule=schedule
    )
    try:
        meds.add(turn.scope, spec)
    except Refusal as refusal:
        if not (refusal.reason is Reason.DUPLICATE and isinstance(med := refusal.rows[0], Med)):
            raise
        raise _replace_or_add(refusal.message, med, spec) from None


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


def _replace_or_add(existing: str, med: Med, new: MedSpec) -> Ask:
    old = med.spec
    kept = {
        "amount": new.amount or old.amount,
        "notes": new.notes or old.notes,
        "critical": new.critical or old.critical,
    }
    replaced = new.but(name=old.name, **kept)
    mask = {"weekdays_mask": new.schedule.repeat.weekdays_mask}
    fresh = [one for one in new.schedule.times if all(one.at != was.at for was in old.schedule.times)]
    times = [one.but(weekdays_mask=one.weekdays_mask & old.schedule.repeat.weekdays_mask) for one in old.schedule.times]
    times += [one.but(amount=one.amount or (new.amount if new.amount != old.amount else ""), **mask) for one in fresh]
    repeat = old.schedule.repeat.but(weekdays_mask=old.schedule.repeat.weekdays_mask | mask["weekdays_mask"])
    if repeat == old.schedule.repeat and repeat.weekdays_mask == mask["weekdays_mask"]:
        times = [
            one.but(weekdays_mask=was.weekdays_mask)
            for one, was in zip(times, [*old.schedule.times, *fresh], strict=True)
        ]
    widened = old.but(schedule=old.schedule.but(times=times, repeat=repeat, every_hours=None)) if fresh else old
    return Ask(
        phrases.REPLACE_OR_ADD.format(existing=existing),
        option(("replace", "replace it", "change it", "move it"), SaveMed(med_id=med.id, spec=replaced)),
        option(("add a time", "add", "add it", "both", "another time"), SaveMed(med_id=med.id, spec=widened)),
        option(("no", "neither", "leave it")),
        medical=True,
    )


@handles
def save_med(turn: Turn, intent: SaveMed) -> None:
    meds.edit(turn.scope, turn.scope.get(Med, intent.med_id), **dict(intent.spec))


@handles
def confirm_meds(turn: Turn, intent: ConfirmMeds) -> None:
    for change_id in intent.change_ids:
        meds.confirm(turn.scope, turn.scope.get(Change, change_id))


def _picked(med: Med, said: SaidTime | None, label: str) -> list[DoseTime]:
    times = med.schedule.times
    if said:
        return [one for one in times if one.at in readings(said)]
    named = [one for one in times if label and one.label.casefold() == label.casefold()]
    return named or [one for one in times if not label or dose_fit.answers_to(label, one.label, one.at.hour)]


def _one_time(med: Med, said: SaidTime | None, label: str, again: Any) -> DoseTime:
    picked = _picked(med, said, label)
    if len(picked) == 1:
        return picked[0]
    options = [
        option((describe.wall(one.at), *filter(None, [one.label]), *dose_fit.parts_of_day(one.at.hour)), again(one))
        for one in picked or med.schedule.times
    ]
    raise (
        Ask(numbered(phrases.WHICH_TIME.format(name=med.name), options), *options, medical=True) if options else Unread
    )


def move_med(turn: Turn, med: Med, intent: Move) -> None:
    when, plan = intent.when, med.schedule
    intent = finding.aimed(intent, med)
    if (when.day and not when.repeat) or not (when.times or when.repeat):
        raise Unread  # One dose, or from some date on: more than a schedule can say.
    if when.repeat and when.repeat.unit is Unit.MINUTE:
        return meds.edit(turn.scope, med, schedule=plan.but(times=(), every_hours=when.repeat.every / 60))
    if when.repeat:
        plan = plan.but(repeat=when.repeat.but(times=(), ends_on=when.repeat.ends_on or plan.repeat.ends_on))
    if len(when.times) == 1 and plan.times:
        old = _one_time(med, intent.old, intent.label, lambda one: intent.but(old=SaidTime(at=one.at)))
        moved = _moved(old, when.times[0])
        plan = plan.but(times=[moved if one == old else one for one in plan.times])
    elif when.times and len(when.times) == len(plan.times):
        plan = plan.but(times=[_moved(old, said) for old, said in zip(plan.times, when.times, strict=True)])
    elif when.times:
        times = _certain(med.name, when.times, lambda times: intent.but(when=when.but(times=times)))
        plan = plan.but(times=times, every_hours=None)
    return meds.edit(turn.scope, med, schedule=plan)


def _moved(old: DoseTime, said: SaidTime) -> DoseTime:
    at = nearest(said, old.at)
    # "The morning dose" moved to 9pm is no longer that.
    outgrown = dose_fit.answers_to(old.label, "", old.at.hour) and not dose_fit.answers_to(old.label, "", at.hour)
    return old.but(at=at, label=said.label or ("" if outgrown else old.label), amount=said.amount or old.amount)


@handles
def edit_med(turn: Turn, intent: EditMed) -> None:
    for med in finding.find(turn, intent, Med):
        _edit(turn, med, finding.aimed(intent, med))


def _edit(turn: Turn, med: Med, intent: EditMed) -> None:
    given = {name: value for name, value in intent if value is not None}
    changes = {name: given[name] for name in ("amount", "notes", "critical") if name in given}
    plan = {name: given[name] for name in ("min_gap_hours", "max_per_day", "every_hours") if name in given}
    times = [] if intent.every_hours else list(med.schedule.times)
    if intent.amount is not None:
        picked = _picked(med, None, intent.label)
        if intent.label and not picked:
            raise Unread
        own = changes.pop("amount") if intent.label else ""
        times = [one.but(amount=own, units=None) if one in picked else one for one in times]
    if intent.drop_time or intent.drop_label:
        again = lambda one: intent.but(drop_time=SaidTime(at=one.at))  # noqa: E731
        dropped = _one_time(med, intent.drop_time, intent.drop_label, again)
        times = [one for one in times if one.slot != dropped.slot]
        if not times:
            stop = option("yes", finding.aimed(Cancel(), med))
            raise Ask(phrases.ONLY_TIME.format(name=med.name), stop, option("no"), medical=True)
    if intent.add_times:
        times += _certain(med.name, intent.add_times, lambda times: intent.but(add_times=times))
        plan["every_hours"] = None
    meds.edit(turn.scope, med, schedule=med.schedule.but(times=times, **plan), **changes)


@handles
def pause(turn: Turn, intent: Pause) -> None:
    for med in finding.find(turn, intent, Med):
        meds.edit(turn.scope, med, paused=True, resumes_on=intent.resumes_on)


@handles
def resume(turn: Turn, intent: Resume) -> None:
    for med in finding.find(turn, intent, Med):
        meds.edit(turn.scope, med, paused=False, active=True)


@handles
def count_stock(turn: Turn, intent: Stock) -> Reply | None:
    scope = turn.scope
    if intent.count is None:
        asked = finding.find(turn, intent, Med) if intent.name else meds.active(scope)
        return Reply("\n".join(stock.summary(scope, med) for med in asked) or views.med_list(scope), medical=True)
    for med in finding.find(turn, intent, Med):
        stock.count(scope, med, intent.count)
    return None


@handles
def refilled(turn: Turn, intent: Refilled) -> Reply | None:
    scope = turn.scope
    low = [med for med in meds.active(scope) if med.refill_at]
    rows = low if len(low) == 1 and not (intent.name or intent.ids) else finding.find(turn, intent, Med)
    if intent.count is not None:
        for med in rows:
            stock.refill(scope, med, intent.count)
        return None
    total = finding.aimed(StockAfterRefill(had=stock.left(scope, rows[0]) or 0), rows[0])
    for med in rows:
        stock.count(scope, med, None, "Refilled")
    question = phrases.HOW_MANY.format(name=rows[0].name)
    return Reply(question, with_count=total, medical=True)


@handles
def stock_after_refill(turn: Turn, intent: StockAfterRefill) -> None:
    for med in finding.find(turn, intent, Med):
        stock.count(turn.scope, med, intent.had + intent.count, "Refilled")


@handles
def adherence(turn: Turn, intent: Adherence) -> Reply:
    last = intent.last or turn.scope.clock.today
    first = intent.first or last - timedelta(_REPORT_DAYS - 1)
    asked: list[Med | None] = [*finding.find(turn, intent, Med)] if intent.name or intent.ids else [None]
    return Reply("\n".join(views.adherence_report(turn.scope, first, last, med) for med in asked), medical=True)
