"""Changing a med."""

from collections.abc import Callable
from typing import Any

from kade.actions import meds
from kade.actions.asking import Ask, numbered, option
from kade.actions.meds import DROP, MedTime, ways_to_say
from kade.actions.perform import perform
from kade.actions.repeats import Repeat
from kade.actions.turn import Turn
from kade.chat import finding, once_or_always, phrases, said_times
from kade.chat.handlers import Unread, handles
from kade.domain.meds import dose_fit, dose_times
from kade.language.intents import EditMed, Intent, Move, Pause, Resume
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
    options = [option(ways_to_say(one), again(one)) for one in picked or med.schedule.times]
    if not options:
        raise Unread
    raise Ask(numbered(phrases.WHICH_TIME.format(name=med.name), options), *options, medical=True)


def moving(med: Med, intent: Move) -> meds.EditMed:
    when, edit = intent.when, meds.EditMed(id=med.id)
    if (when.day and not when.repeat) or not (when.times or when.repeat):
        raise Unread  # One dose, or from some date on: more than a schedule can say.
    if when.repeat and when.repeat.unit is Unit.MINUTE:
        return edit.but(every_hours=when.repeat.every / 60).agreeing(DROP)
    if when.repeat:
        edit = edit.but(repeat=Repeat.like(when.repeat))
    if not when.times:
        return edit.agreeing(DROP)  # The days are all that was said.
    return edit.but(times=[*map(MedTime.of, _moved_times(med, finding.aimed(intent, med)))])


def _moved_times(med: Med, intent: Move) -> list[DoseTime]:
    when, times = intent.when, med.schedule.times
    if len(when.times) == 1 and times:
        old = _one_time(med, intent.old, intent.label, lambda one: intent.but(old=SaidTime(at=one.at)))
        return [_moved(one, when.times[0]) if one == old else one for one in times]
    if len(when.times) == len(times):
        return [_moved(old, said) for old, said in zip(times, when.times, strict=True)]
    return said_times.certain(med.name, when.times, lambda sure: intent.but(when=when.but(times=sure)))


def _moved(old: DoseTime, said: SaidTime) -> DoseTime:
    given = {name: value for name in ("label", "amount") if (value := getattr(said, name))}
    return dose_times.changed(old, said_times.nearest(said, old.at), **given)


@handles
def edit_med(turn: Turn, intent: EditMed) -> None:
    perform(turn, *(_editing(med, finding.aimed(intent, med)) for med in once_or_always.find(turn, intent, Med)))


def _editing(med: Med, intent: EditMed) -> meds.EditMed:
    plain = {"notes", "critical", "min_gap_hours", "max_per_day", "every_hours"}
    changes: dict[str, Any] = intent.model_dump(
        include=plain if intent.label else {*plain, "amount"}, exclude_none=True
    )
    times = _edited_times(med, intent)
    if times != list(med.schedule.times):
        changes["times"] = [*map(MedTime.of, times)]
    return meds.EditMed(id=med.id, **changes).agreeing(DROP)


def _edited_times(med: Med, intent: EditMed) -> list[DoseTime]:
    times = list(med.schedule.times)
    if intent.amount is not None and intent.label:
        if not (picked := _picked(med, None, intent.label)):
            raise Unread
        times = [one.but(amount=intent.amount, units=None) if one in picked else one for one in times]
    if intent.drop_time or intent.drop_label:
        times = _without_dropped(med, intent, times)
    return times + said_times.certain(med.name, intent.add_times, lambda sure: intent.but(add_times=sure))


def _without_dropped(med: Med, intent: EditMed, times: list[DoseTime]) -> list[DoseTime]:
    said, label = intent.drop_time, intent.drop_label
    dropped = _one_time(med, said, label, lambda one: intent.but(drop_time=SaidTime(at=one.at)))
    if rest := [one for one in times if one.slot != dropped.slot]:
        return rest
    stop = option("yes", meds.EditMed(id=med.id, status="stopped"))
    raise Ask(phrases.ONLY_TIME.format(name=med.name), stop, option("no"), medical=True)


@handles
def pause(turn: Turn, intent: Pause) -> None:
    rows = once_or_always.find(turn, intent, Med)
    perform(turn, *(meds.EditMed(id=med.id, status="paused", resumes_on=intent.resumes_on) for med in rows))


@handles
def resume(turn: Turn, intent: Resume) -> None:
    perform(turn, *(meds.EditMed(id=med.id, status="active") for med in finding.find(turn, intent, Med)))
