"""Changing a med."""

from collections.abc import Callable

from kade.chat import finding, once_or_always, phrases, said_times
from kade.chat.turn import Ask, Turn, Unread, handles, numbered, option
from kade.domain.core import describe
from kade.domain.meds import dose_fit, dose_times, meds
from kade.language.intents import Cancel, EditMed, Intent, Move, Pause, Resume
from kade.language.moments import SaidTime
from kade.models.meds import Med
from kade.models.recurrence import Unit
from kade.models.schedule import DoseTime


def _picked(med: Med, said: SaidTime | None, label: str) -> list[DoseTime]:
    times = med.schedule.times
    if said:
        return [one for one in times if one.at in said_times.readings(said)]
    named = [one for one in times if label and one.label.casefold() == label.casefold()]
    return named or [one for one in times if not label or dose_fit.answers_to(label, one.label, one.at)]


def _one_time(med: Med, said: SaidTime | None, label: str, again: Callable[[DoseTime], Intent]) -> DoseTime:
    picked = _picked(med, said, label)
    if len(picked) == 1:
        return picked[0]
    options = [option(_ways_to_say(one), again(one)) for one in picked or med.schedule.times]
    if not options:
        raise Unread
    raise Ask(numbered(phrases.WHICH_TIME.format(name=med.name), options), *options, medical=True)


def _ways_to_say(one: DoseTime) -> list[str]:
    return [describe.wall(one.at), *filter(None, [one.label]), *dose_fit.parts_of_day(one.at.hour)]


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
        times = said_times.certain(med.name, when.times, lambda times: intent.but(when=when.but(times=times)))
        plan = plan.but(times=times, every_hours=None)
    return meds.edit(turn.scope, med, schedule=plan)


def _moved(old: DoseTime, said: SaidTime) -> DoseTime:
    given = {name: value for name in ("label", "amount") if (value := getattr(said, name))}
    return dose_times.changed(old, said_times.nearest(said, old.at), **given)


@handles
def edit_med(turn: Turn, intent: EditMed) -> None:
    for med in once_or_always.find(turn, intent, Med):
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
        if not intent.label and len({one.amount or med.amount for one in picked}) > 1:
            raise _which_amount(med, intent)
        own = changes.pop("amount") if intent.label else ""
        times = [one.but(amount=own, units=None) if one in picked else one for one in times]
    if intent.drop_time or intent.drop_label:
        said, label = intent.drop_time, intent.drop_label
        dropped = _one_time(med, said, label, lambda one: intent.but(drop_time=SaidTime(at=one.at)))
        times = [one for one in times if one.slot != dropped.slot]
        if not times:
            stop = option("yes", finding.aimed(Cancel(), med))
            raise Ask(phrases.ONLY_TIME.format(name=med.name), stop, option("no"), medical=True)
    if intent.add_times:
        times += said_times.certain(med.name, intent.add_times, lambda times: intent.but(add_times=times))
        plan["every_hours"] = None
    meds.edit(turn.scope, med, schedule=med.schedule.but(times=times, **plan), **changes)


def _which_amount(med: Med, intent: EditMed) -> Ask:
    labels = {f"{one.at:%H:%M}": _ways_to_say(one) for one in med.schedule.times}
    options = [option(ways, intent.but(label=label)) for label, ways in labels.items()]
    options.append(option(("all of them", "all", "both"), intent.but(label=" ".join(labels))))
    text = numbered(phrases.WHICH_AMOUNT.format(name=med.name, amount=intent.amount), options)
    return Ask(text, *options, medical=True)


@handles
def pause(turn: Turn, intent: Pause) -> None:
    for med in once_or_always.find(turn, intent, Med):
        meds.edit(turn.scope, med, paused=True, resumes_on=intent.resumes_on)


@handles
def resume(turn: Turn, intent: Resume) -> None:
    for med in finding.find(turn, intent, Med):
        meds.edit(turn.scope, med, paused=False, active=True)
