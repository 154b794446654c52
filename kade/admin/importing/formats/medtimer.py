"""MedTimer's backup: medicines with their reminders, and the log of what was taken."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from kade.admin.importing.found import MAX_ROWS, Found, unreadable
from kade.domain.core import describe, names
from kade.domain.core.errors import invalid
from kade.models.choices import DoseStatus
from kade.models.imports import OfferedMed, PastDose
from kade.models.recurrence import EVERY_DAY, Recurrence, Unit
from kade.models.schedule import DoseTime, MedSpec, Schedule

_EPOCH = date(1970, 1, 1)
_DAY_MINUTES = 24 * 60
_EVERY_MONTH_DAY = 2**31 - 1
_STATUSES = {"TAKEN": DoseStatus.TAKEN, "SKIPPED": DoseStatus.SKIPPED, "RAISED": DoseStatus.MISSED}
_LONGEST_NOTES = 300


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class _Reminder(_Part):
    """Days are counted from 1970. `time_in_minutes` is a time of day, an interval, or the delay after a linked dose."""

    reminder_id: int = 0
    time_in_minutes: int = Field(ge=0)
    amount: str = ""
    instructions: str = ""
    active: bool = True
    days: list[bool] = [True] * 7
    """Monday first."""
    active_days_of_month: int = -1
    consecutive_days: int = Field(default=1, ge=0)
    pause_days: int = Field(default=0, ge=0)
    days_between_reminders: int = 1
    cycle_start_day: int = 0
    period_start: int = 0
    period_end: int = 0
    linked_reminder_id: int = 0
    interval_start: int = 0
    interval_starts_from_processed: bool = False
    windowed_interval: bool = False
    interval_start_time_of_day: int = 480
    interval_end_time_of_day: int = 1320
    out_of_stock_reminder_type: str = "OFF"
    expiration_reminder_type: str = "OFF"

    @property
    def is_for_a_dose(self) -> bool:
        return self.out_of_stock_reminder_type == self.expiration_reminder_type == "OFF"

    @property
    def is_interval(self) -> bool:
        return bool(self.interval_start) and not (self.windowed_interval or self.linked_reminder_id)


class _Medicine(_Part):
    name: str
    amount: float = Field(default=0, ge=0, le=100_000)
    """What is in stock."""
    notes: str = ""


class _Listed(_Part):
    medicine: _Medicine
    reminders: list[_Reminder] = []


class _Event(_Part):
    medicine_name: str
    amount: str = ""
    status: str = ""
    reminded_timestamp: datetime
    processed_timestamp: datetime | None = None
    reminder_type: str = ""


def is_backup(data: dict[str, Any]) -> bool:
    return {"version", "list"} <= data.keys() or any(_rows(data.get(part)) for part in ("medicines", "events"))


def _rows(part: object) -> list[Any]:
    return part["list"] if isinstance(part, dict) and isinstance(part.get("list"), list) else []


def read(found: Found, data: dict[str, Any]) -> None:
    found.kind = "MedTimer"
    history = _history(found, _rows(data.get("events")))
    for number, row in enumerate(_rows(data.get("medicines", data)), 1):
        try:
            listed = _Listed.model_validate(row)
            offered = _offered(found, listed)
        except ValidationError as error:
            found.leave_out(f"medicine {number}", f"it does not fit Kade: {invalid(error).message.rstrip('.')}")
            continue
        found.meds.append(offered.but(history=history.pop(_words(listed.medicine.name), [])))
        for caveat in offered.caveats:
            found.leave_out(f"medicine {number}", caveat)
    for name, doses in history.items():
        count = describe.count(len(doses), "logged dose")
        found.leave_out("", f"{count} of {name[:80]}, which the backup does not list")


def _history(found: Found, rows: list[Any]) -> dict[str, list[PastDose]]:
    if len(rows) > MAX_ROWS:
        cause = f"it logs over {MAX_ROWS:,} doses, which is the limit. Back up the medicines alone."
        raise unreadable(found.name, cause)
    history = defaultdict(list)
    for number, row in enumerate(rows, 1):
        try:
            event = _Event.model_validate(row)
        except ValidationError:
            found.leave_out(f"event {number}", "it is damaged")
            continue
        status = _STATUSES.get(_words(event.status).upper())
        due_at = event.reminded_timestamp.astimezone(UTC)
        if status is None or event.reminder_type in ("OUT_OF_STOCK", "EXPIRATION_DATE", "REFILL"):
            continue
        answered = event.processed_timestamp
        taken_at = answered.astimezone(UTC) if answered and answered.year > _EPOCH.year else due_at
        dose = PastDose(due_at=due_at, status=status, amount=event.amount[:60])
        history[_words(event.medicine_name)].append(dose.but(taken_at=taken_at) if status is DoseStatus.TAKEN else dose)
    return history


def _words(name: str) -> str:
    """A name as it is compared. The log names a dose of a cycle as "Pill (3/21)"."""
    return " ".join(names.words(re.sub(r" \(\d+/\d+\)$", "", name)))


def _offered(found: Found, listed: _Listed) -> OfferedMed:
    doses = [one for one in listed.reminders if one.is_for_a_dose]
    running = [one for one in doses if one.active and not _has_ended(one, found.clock.today)]
    reminders, caveats = running or doses, list[str]()
    try:
        schedule = _schedule(found, reminders, caveats)
    except (ValueError, OverflowError):
        schedule = Schedule()
        caveats = ["Kade has no schedule like this one, so it would have NO reminders until you give it times"]
    if running and len(running) < len(doses):
        caveats.append("its reminders that are off or have ended are left out")

    amounts = {_amount(one) for one in reminders}
    if len(amounts) == 1:
        schedule = schedule.but(times=[one.but(amount="") for one in schedule.times])
    notes = "; ".join(dict.fromkeys(filter(None, [*(one.instructions for one in reminders), listed.medicine.notes])))
    if len(notes) > _LONGEST_NOTES:
        caveats.append(f"its notes are cut to {_LONGEST_NOTES} characters")
    spec = MedSpec(
        name=listed.medicine.name,
        amount=amounts.pop() if len(amounts) == 1 else "",
        notes=notes[:_LONGEST_NOTES],
        schedule=schedule,
        paused=bool(doses) and not running,
    )
    return OfferedMed(spec=spec, stock=listed.medicine.amount or None, caveats=tuple(dict.fromkeys(caveats)))


def _amount(reminder: _Reminder) -> str:
    return reminder.amount.strip("?")


def _has_ended(reminder: _Reminder, today: date) -> bool:
    return 0 < reminder.period_end < (today - _EPOCH).days


def _schedule(found: Found, reminders: Sequence[_Reminder], caveats: list[str]) -> Schedule:
    """Raises ValueError where the reminders do not add up to one of Kade's schedules."""
    if not reminders:
        return Schedule()
    if any(one.is_interval for one in reminders):
        [only] = reminders
        return _interval(found, only, caveats)
    by_id = {one.reminder_id: one for one in reminders}
    [repeat] = {_repeat(one, found.clock.today) for one in reminders if not one.linked_reminder_id}
    times = []
    for reminder in reminders:
        leader, delay = _leader(reminder, by_id)
        if reminder.linked_reminder_id:
            caveats.append("a dose that followed another is at a fixed time here")
        for minute in _minutes(leader):
            at = time(*divmod(minute + delay, 60))
            times.append(DoseTime(at=at, amount=_amount(reminder), weekdays_mask=_mask(leader.days)))
    masks = {one.weekdays_mask for one in times}
    if len(masks) == 1 and repeat.unit is Unit.DAY:
        repeat, times = repeat.but(weekdays_mask=masks.pop()), [one.but(weekdays_mask=EVERY_DAY) for one in times]
    return Schedule(times=tuple(sorted(times, key=lambda one: one.at)), repeat=repeat)


def _interval(found: Found, reminder: _Reminder, caveats: list[str]) -> Schedule:
    every = timedelta(minutes=reminder.time_in_minutes)
    if not reminder.interval_starts_from_processed:
        caveats.append("Kade counts its interval from the last dose taken")
    start, now = datetime.fromtimestamp(reminder.interval_start, UTC), found.clock.now
    period = _repeat(reminder, found.clock.today)
    start = max(start, found.clock.start_of(period.starts_on)) if reminder.period_start and period.starts_on else start
    first = start if start > now or not every else now + (start - now) % every
    return Schedule(every_hours=every / timedelta(hours=1), first_at=first, repeat=Recurrence(ends_on=period.ends_on))


def _leader(reminder: _Reminder, by_id: dict[int, _Reminder]) -> tuple[_Reminder, int]:
    """The reminder at the head of its chain, and how many minutes after that one it comes."""
    delay = 0
    for _ in by_id:
        if not reminder.linked_reminder_id:
            return reminder, delay
        if reminder.linked_reminder_id not in by_id:
            break
        reminder, delay = by_id[reminder.linked_reminder_id], delay + reminder.time_in_minutes
    raise ValueError("a chain with no head")


def _minutes(reminder: _Reminder) -> Sequence[int]:
    if not reminder.windowed_interval:
        return [reminder.time_in_minutes]
    first, last = reminder.interval_start_time_of_day, reminder.interval_end_time_of_day
    if not 0 <= first <= last < _DAY_MINUTES:
        raise ValueError("a window across midnight")
    return range(first, last + 1, reminder.time_in_minutes)


def _mask(days: list[bool]) -> int:
    return sum(1 << (index + 1) % 7 for index, on in enumerate(days[:7]) if on)


def _repeat(reminder: _Reminder, today: date) -> Recurrence:
    starts_on = _EPOCH + timedelta(reminder.period_start) if reminder.period_start else None
    starts_on = starts_on if starts_on and starts_on > today else None
    repeat = Recurrence(ends_on=_EPOCH + timedelta(reminder.period_end) if reminder.period_end else None)
    month_days = reminder.active_days_of_month & _EVERY_MONTH_DAY
    if reminder.days_between_reminders > 1:
        raise ValueError("an old backup does not say which day its cycle counts from")
    if month_days not in (0, _EVERY_MONTH_DAY):
        if month_days.bit_count() > 1 or reminder.pause_days:
            raise ValueError("several days of the month")
        return repeat.but(unit=Unit.MONTH, month_day=month_days.bit_length(), starts_on=starts_on)
    if not reminder.pause_days:
        return repeat.but(starts_on=starts_on)
    return _cycle(repeat, reminder, starts_on, today)


def _cycle(repeat: Recurrence, reminder: _Reminder, starts_on: date | None, today: date) -> Recurrence:
    """Counted from the start of the present round, so that reminders in step with each other come out equal."""
    length, began = reminder.consecutive_days + reminder.pause_days, _EPOCH + timedelta(reminder.cycle_start_day)
    if starts_on and starts_on > began and (starts_on - began).days % length:
        raise ValueError("it starts in the middle of a round")
    start = max(began, starts_on or today - timedelta((today - began).days % length))
    if reminder.consecutive_days == 1:
        return repeat.but(every=length, starts_on=start)
    return repeat.but(days_on=reminder.consecutive_days, days_off=reminder.pause_days, starts_on=start)
