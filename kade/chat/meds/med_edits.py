"""Changing a med."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any

from kade.actions import meds
from kade.actions.asking import Ask, numbered, option
from kade.actions.med_times import MedTime, schedule_arguments, ways_to_say
from kade.actions.meds import DROP
from kade.actions.perform import perform
from kade.actions.repeats import Repeat
from kade.actions.turn import Turn
from kade.chat import finding, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.meds import med_chains
from kade.chat.reminders import once_or_always, said_times
from kade.domain.meds import dose_fit, dose_times, portions
from kade.language.intents.common import Cue, EditMed, Intent, Move
from kade.language.intents.meds import AskNewTime, SwitchMed
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import readings
from kade.models.amounts import Amount
from kade.models.meds import Med
from kade.models.recurrence import Recurrence, Unit
from kade.models.schedule import DoseTime, MedSpec, Schedule


def _picked(spec: MedSpec, said: SaidTime | None, label: str) -> list[DoseTime]:
    times = spec.schedule.times
    if said:
        return [one for one in times if one.at in readings(said)]
    if label in dose_fit.PLACES:
        return [*times[dose_fit.PLACES.index(label) :][:1]]
    named = [one for one in times if label and one.label.casefold() == label.casefold()]
    return named or [one for one in times if not label or dose_fit.answers_to(label, one.label, one.at)]


def _one_time(spec: MedSpec, said: SaidTime | None, label: str, again: Callable[[SaidTime], Intent]) -> list[DoseTime]:
    """The one time of day that is meant. It is listed twice if its amount differs by weekday."""
    picked = _picked(spec, said, label)
    if len({one.at for one in picked}) == 1:
        return picked
    options = [option(ways_to_say(one), again(SaidTime(at=one.at))) for one in picked or spec.schedule.times]
    if not options:
        raise Unread
    raise Ask(numbered(phrases.WHICH_TIME.format(name=spec.name), options), *options, medical=True)


def moving(med: Med, intent: Move) -> meds.EditMed:
    when, spec, edit = intent.when, med.spec, meds.EditMed(id=med.id)
    if Cue.STRENGTH in intent.cues:
        raise Unread  # The 100 of "change Zoloft to 100" is no time.
    if Cue.PART_OF_DAY in intent.cues and not when.times:
        raise Unread  # It has no time, so it is read afresh, and Kade asks for one.
    if (when.day and not when.repeat) or not (when.times or when.repeat):
        raise Unread  # One dose: that is a snooze, if anything.
    if when.repeat and when.repeat.unit is Unit.MINUTE:
        return edit.but(every_hours=when.repeat.every / 60, starting=when.day or when.repeat.starts_on).agreeing(DROP)
    if when.repeat and when.times and _is_weekly(spec) and when.repeat.weekdays_mask.bit_count() in range(2, 7):
        raise Unread  # "To 10am on weekends" must not double it unasked.
    if days := _some_of_its_days(spec, intent):
        spec = dose_times.as_on(spec, days)
        edit = edit.but(only_on=days, starting=when.repeat and when.repeat.starts_on)
    elif when.repeat:
        edit = edit.but(repeat=Repeat.like(_keeping_its_weeks(spec, when.repeat)))
    if not when.times:
        return edit.agreeing(DROP)  # The days are all that was said.
    intent = finding.aimed(intent, med)
    times = _moved_times(
        spec,
        when.times,
        pick=lambda: _one_time(spec, intent.old, intent.label, lambda said: intent.but(old=said)),
        again=lambda sure: intent.but(when=when.but(times=sure)),
    )
    return edit.but(times=[*map(MedTime.of, times)])


def _is_weekly(spec: MedSpec) -> bool:
    repeat = spec.schedule.repeat
    return repeat.unit is Unit.WEEK or repeat.weekdays_mask.bit_count() == 1


def _keeping_its_weeks(spec: MedSpec, said: Recurrence) -> Recurrence:
    """A fortnightly med that is moved "to Tuesdays" stays fortnightly."""
    old = spec.schedule.repeat
    only_a_weekday = (said.unit, said.every) == (Unit.DAY, 1) and said.weekdays_mask.bit_count() == 1
    return said.but(unit=Unit.WEEK, every=old.every) if only_a_weekday and old.unit is Unit.WEEK else said


def _some_of_its_days(spec: MedSpec, intent: Move) -> int | None:
    """The weekdays of a move such as "to 9am on weekends", which leaves the med's other days as they are."""
    repeat, own = intent.when.repeat, dose_times.days_of(spec.schedule)
    if not (repeat and intent.when.times) or Cue.ONLY in intent.cues or spec.schedule.repeat.unit is not Unit.DAY:
        return None
    just_weekdays = repeat.every == 1 and repeat.unit in (Unit.DAY, Unit.WEEK) and not repeat.ends_on
    return repeat.weekdays_mask if just_weekdays and repeat.weekdays_mask & own == repeat.weekdays_mask != own else None


def _moved_times(
    spec: MedSpec,
    said: tuple[SaidTime, ...],
    pick: Callable[[], list[DoseTime]],
    again: Callable[[list[SaidTime]], Intent],
) -> list[DoseTime]:
    """One new time moves the dose that `pick` gives. Several replace them all; `again` asks for am or pm."""
    times = spec.schedule.times
    if len(said) == 1 and times:
        moving = pick()
        return [_moved(one, said[0]) if one in moving else one for one in times]
    if len(said) == len(times):
        return [_moved(old, new) for old, new in zip(times, said, strict=True)]
    return said_times.certain(spec.name, said, again)


def _moved(old: DoseTime, said: SaidTime) -> DoseTime:
    given = {name: value for name in ("label", "amount") if (value := getattr(said, name))}
    return dose_times.changed(old, said_times.nearest(said, old.at), follows=None, **given)


@handles
def edit_med(turn: Turn, intent: EditMed) -> None:
    rows = once_or_always.find(turn, intent, Med)
    perform(turn, *(_editing(turn, med, _in_its_unit(med, finding.aimed(intent, med))) for med in rows))


@handles
def ask_new_time(turn: Turn, intent: AskNewTime) -> Reply:
    med = finding.find(turn, intent, Med)[0]
    question = phrases.MOVE_TO_WHEN.format(name=med.name)
    return Reply(question, incomplete=finding.aimed(intent, med), medical=True)


@handles
def switch_med(turn: Turn, intent: SwitchMed) -> None:
    old = finding.find(turn, intent, Med)[0]
    times = [one.but(amount="", units=None, slot=0) for one in old.schedule.times]
    repeat = old.schedule.repeat.but(starts_on=intent.starting, ends_on=None)
    plan = Schedule(times=tuple(times), repeat=repeat, every_hours=old.schedule.every_hours)
    ending = meds.EditMed(id=old.id, status="stopped")
    if intent.starting:
        ending = meds.EditMed(id=old.id, repeat=Repeat(ends_on=intent.starting - timedelta(1))).agreeing(DROP)
    perform(turn, ending, meds.AddMed(name=intent.to, amount=intent.amount, **schedule_arguments(plan)))


def _editing(turn: Turn, med: Med, intent: EditMed) -> meds.EditMed:
    plain = {"notes", "critical", "min_gap_hours", "max_per_day", "max_unit", "every_hours", "starting"}
    if not intent.label:
        plain.add("amount")
    changes: dict[str, Any] = intent.model_dump(include=plain, exclude_none=True)
    spec = med.spec.on(intent.starting) if intent.starting else med.spec
    if intent.weekdays:
        spec, changes["only_on"] = dose_times.as_on(spec, intent.weekdays), intent.weekdays
    if intent.last_day:
        changes["repeat"] = Repeat(ends_on=intent.last_day)
    if (intent.only_days or intent.days_off) and not intent.label:
        changes["repeat"] = _on_fewer_days(spec.schedule.repeat, intent)
    times = _edited_times(turn, med, spec, intent)
    if times != list(spec.schedule.times):
        changes["times"] = [*map(MedTime.of, times)]
    return meds.EditMed(id=med.id, drop_planned=intent.no_planned_changes, **changes).agreeing(DROP)


def _in_its_unit(med: Med, intent: EditMed) -> EditMed:
    """For a med of 50mg, "60" is 60mg and "2x" is 2 x 50mg."""
    if not intent.amount:
        return intent
    usual = Amount.read(portions.amounts(med.spec)[0][0])
    is_a_count = intent.amount.endswith("x")
    return intent.but(
        amount=Amount.read(intent.amount).given(usual).text if is_a_count else usual.with_number(intent.amount)
    )


def _days_kept(days: int, intent: EditMed) -> int:
    if kept := intent.only_days or days & ~(intent.days_off or 0):
        return kept
    raise Unread


def _on_fewer_days(repeat: Recurrence, intent: EditMed) -> Repeat:
    return Repeat.like(repeat.but(weekdays_mask=_days_kept(repeat.weekdays_mask, intent)))


def _edited_times(turn: Turn, med: Med, spec: MedSpec, intent: EditMed) -> list[DoseTime]:
    def pick() -> list[DoseTime]:
        return _one_time(spec, intent.old, intent.label, lambda said: intent.but(old=said))

    times = list(spec.schedule.times)
    if intent.move_to:
        return _moved_times(spec, intent.move_to, pick, again=lambda sure: intent.but(move_to=sure))
    if intent.shift_minutes:
        moving = pick()
        return [_shifted(one, intent.shift_minutes) if one in moving else one for one in times]
    if intent.follows or intent.not_after or intent.no_cut_off:
        of_one_dose = times and (intent.follows or intent.label)
        return _chained(turn, times, pick() if of_one_dose else times, intent)
    if intent.drop_time or intent.drop_label:
        return _without_dropped(med, intent)
    if intent.label:
        return _with_one_changed(spec, intent)
    return times + said_times.certain(med.name, intent.add_times, lambda sure: intent.but(add_times=sure))


def _shifted(one: DoseTime, minutes: int) -> DoseTime:
    return dose_times.changed(one, (datetime.combine(date(2000, 1, 2), one.at) + timedelta(minutes=minutes)).time())


def _with_one_changed(spec: MedSpec, intent: EditMed) -> list[DoseTime]:
    """The times, with the amount or the days of the labelled dose changed."""
    picked = _picked(spec, None, intent.label)
    if not picked:
        raise Unread

    def changed(one: DoseTime) -> DoseTime:
        one = one.but(weekdays_mask=_days_kept(one.weekdays_mask, intent))
        return one if intent.amount is None else one.but(amount=intent.amount, units=None)

    return [changed(one) if one in picked else one for one in spec.schedule.times]


def _chained(turn: Turn, times: list[DoseTime], picked: list[DoseTime], intent: EditMed) -> list[DoseTime]:
    """The times, with those picked following another dose or given a cut-off."""
    if not picked:
        if intent.follows is None:
            raise Unread
        return [med_chains.new_time(turn, intent, intent.follows, None)]
    return [med_chains.applied(turn, intent, one) if one in picked else one for one in times]


def _without_dropped(med: Med, intent: EditMed) -> list[DoseTime]:
    dropped = _one_time(med.spec, intent.drop_time, intent.drop_label, lambda said: intent.but(drop_time=said))
    if rest := [one for one in med.schedule.times if one not in dropped]:
        return rest
    stop = option("yes", meds.EditMed(id=med.id, status="stopped"))
    raise Ask(phrases.ONLY_TIME.format(name=med.name), stop, option("no"), medical=True)
