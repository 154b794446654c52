"""Times, schedules and rows in words."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta

from kade.domain.core.walltime import Clock
from kade.models import amounts
from kade.models.choices import Bucket
from kade.models.meds import Dose
from kade.models.recurrence import EVERY_DAY, WEEKDAYS, WEEKENDS, Recurrence, Unit
from kade.models.reminders import Reminder
from kade.models.schedule import DoseTime, MedSpec, Schedule, ScheduleKind
from kade.models.todos import LONG_AGO

BUCKETS = {Bucket.TOP3: "Top 3", Bucket.TODAY: "Today", Bucket.LIST: "your list"}
_DAY_NAMES = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
_NTH = {1: "first", 2: "second", 3: "third", 4: "fourth", -1: "last"}


def listed(items: Iterable[str], last: str = "and") -> str:
    *most, final = [*items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def first_few(items: Sequence[str], most: int, rest: str = "{:,} more") -> list[str]:
    """Return `most` items at most, and then how many were left out."""
    return [*items[:most], rest.format(len(items) - most)] if len(items) > most else [*items]


def count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, limit: int = 80) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def duration(span: timedelta) -> str:
    return minutes(round(span.total_seconds() / 60))


def minutes(total: int) -> str:
    hours, rest = divmod(total, 60)
    if not hours:
        return f"{rest} min"
    return f"{hours} h {rest} min" if rest else f"{hours} h"


def wall(at: time) -> str:
    return f"{at.hour % 12 or 12}:{at.minute:02}{'am' if at.hour < 12 else 'pm'}"


def day(clock: Clock, on: date) -> str:
    return f"{on:%a %b} {on.day}" + ("" if on.year == clock.local().year else f" {on.year}")


def hour(clock: Clock, moment: datetime) -> str:
    return wall(clock.local(moment).time())


def moment(clock: Clock, at: datetime) -> str:
    return f"{day(clock, clock.local(at).date())}, {hour(clock, at)}"


def done(clock: Clock, at: datetime) -> str:
    """When a todo was finished, if that is known."""
    return "done" if at == LONG_AGO else f"done {moment(clock, at)}"


def near(clock: Clock, at: datetime) -> str:
    """Just the time if it is today, else the date as well."""
    return hour(clock, at) if clock.local(at).date() == clock.local().date() else moment(clock, at)


def snoozed(clock: Clock, title: str, until: datetime) -> str:
    return f"😴 Snoozed: {title} — back {moment(clock, until)}"


def weekdays(mask: int) -> str:
    names = [name for bit, name in enumerate(_DAY_NAMES) if mask >> bit & 1]
    return {WEEKDAYS: "weekdays", WEEKENDS: "weekends"}.get(mask) or listed(names)


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def recurrence(clock: Clock, repeat: Recurrence) -> str:
    """As in "monthly on the 9th at 8:00am, through Tue Jun 1"."""
    times = f"at {listed(map(wall, repeat.times))}" if repeat.times else ""
    pattern = " ".join(filter(None, [_period(repeat), _which_days(repeat), times]))
    return ", ".join([pattern, *_limits(clock, repeat)])


def _period(repeat: Recurrence) -> str:
    if repeat.unit is Unit.MINUTE:
        span = timedelta(minutes=repeat.every)
        return f"every {count(span.days, 'day') if span.days > 1 and not span.seconds else duration(span)}"
    if repeat.every > 1:
        return f"every {repeat.every} {repeat.unit}s"
    if repeat.unit is Unit.DAY:
        return "daily" if repeat.weekdays_mask == EVERY_DAY else ""
    return f"{repeat.unit}ly"


def _which_days(repeat: Recurrence) -> str:
    start = repeat.starts_on
    if repeat.nth:
        month = f" of {start:%b}" if start and repeat.unit is Unit.YEAR else ""
        return f"on the {_NTH[repeat.nth]} {weekdays(repeat.weekdays_mask)}{month}"
    if repeat.weekdays_mask != EVERY_DAY:
        return f"on {weekdays(repeat.weekdays_mask)}"
    if repeat.days_before_end:
        return f"{count(repeat.days_before_end, 'day')} before the month ends"
    if repeat.unit is Unit.YEAR and start:
        return f"on {start:%b} {repeat.month_day or start.day}"
    if repeat.month_day:
        return "on the last day" if repeat.month_day == 31 else f"on the {ordinal(repeat.month_day)}"
    return ""


def _limits(clock: Clock, repeat: Recurrence) -> list[str]:
    """Describe its cycle, start, end and skipped days."""
    today, start, limits = clock.local().date(), repeat.starts_on, []
    if repeat.days_on:
        limits.append(f"{count(repeat.days_on, 'day')} on and {repeat.days_off} off")
    if start and (repeat.days_on or (start > today + timedelta(1) and repeat.unit is not Unit.YEAR)):
        limits.append(f"from {day(clock, start)}")
    if repeat.ends_on:
        limits.append(f"through {day(clock, repeat.ends_on)}")
    if skipped := [day(clock, on) for on in repeat.except_on if on >= today]:
        which = listed(skipped) if len(skipped) < 3 else f"{len(skipped)} days up to {skipped[-1]}"
        limits.append(f"skipping {which}")
    return limits


def dose_time(one: DoseTime) -> str:
    """As in "1:00pm (lunch, 5 mg)" or "5 h after Vyvanse (not after 3:00pm)"."""
    at = wall(one.at)
    if one.follows:
        at = f"{duration(timedelta(hours=one.follows.hours))} after {one.follows.name or 'the dose before'}"
    extras = [
        one.label,
        one.amount,
        "" if one.weekdays_mask == EVERY_DAY else weekdays(one.weekdays_mask),
        f"not after {wall(one.not_after)}" if one.not_after else "",
    ]
    return at + (f" ({', '.join(filter(None, extras))})" if any(extras) else "")


def _timing(clock: Clock, plan: Schedule) -> str:
    if plan.kind is ScheduleKind.AS_NEEDED:
        return "as needed"
    if plan.every_hours:
        through = f", through {day(clock, plan.repeat.ends_on)}" if plan.repeat.ends_on else ""
        return f"every {duration(timedelta(hours=plan.every_hours))} from the last dose taken{through}"
    times = [one.but(amount="") for one in plan.times] if plan.taper else plan.times
    days = recurrence(clock, plan.repeat)
    own_days = days == "daily" and all(one.weekdays_mask != EVERY_DAY for one in times)
    return listed(map(dose_time, times)) + ("" if own_days else f" {days}")


def schedule(clock: Clock, spec: MedSpec) -> str:
    plan = spec.schedule
    parts = [_timing(clock, plan)]
    for step in plan.taper:
        parts.append(f"{step.amount} " + " to ".join(day(clock, on) for on in sorted({step.first, step.last})))
    if plan.min_gap_hours:
        parts.append(f"at least {duration(timedelta(hours=plan.min_gap_hours))} apart")
    if plan.max_per_day:
        parts.append(f"at most {amounts.spelled(plan.max_per_day, plan.max_unit)} in 24 h")
    for change in spec.upcoming:
        timing = _timing(clock, spec.on(change.first).schedule) if change.times or change.repeat else ""
        parts.append(f"then {' '.join(filter(None, [change.amount, timing]))} from {day(clock, change.first)}")
    return ", ".join(parts)


def med_state(clock: Clock, spec: MedSpec) -> str:
    """Why it is not running now. Empty if it is."""
    today, last = clock.local().date(), spec.on(date.max).schedule.last_day
    if not spec.active:
        return "deactivated"
    if last and last < today:
        return "finished"
    if spec.paused and spec.resumes_on:
        return f"paused until {day(clock, spec.resumes_on)}" if spec.resumes_on > today else ""
    return "paused" if spec.paused else ""


def med_name(spec: MedSpec) -> str:
    """With its amount, unless a taper sets that."""
    return spec.name if spec.schedule.taper else f"{spec.name} {spec.amount}".strip()


def med(clock: Clock, spec: MedSpec) -> str:
    parts = [schedule(clock, spec), spec.notes, "critical" if spec.critical else "", med_state(clock, spec)]
    return f"{med_name(spec)}: {', '.join(filter(None, parts))}"


def dose_name(dose: Dose) -> str:
    return f"{dose.name} {dose.amount}".strip()


def dose(clock: Clock, row: Dose) -> str:
    """Which dose it is, as in "Lexapro 10 mg (8:30am)"."""
    return f"{dose_name(row)} ({near(clock, row.due_at)})"


def reminder(clock: Clock, row: Reminder) -> str:
    when = row.comes_at or row.open_for
    parts = [moment(clock, when) if when else "", *reminder_terms(clock, row)]
    return f"{row.text} — {', '.join(filter(None, parts))}"


def reminder_terms(clock: Clock, row: Reminder) -> list[str]:
    """How it repeats, nags and gets through, and any pause."""
    terms = []
    if row.repeat:
        terms.append(f"repeats {recurrence(clock, _still_news(clock, row, row.repeat))}")
    if row.from_done:
        terms.append("counted from when it's done")
    if row.times_left:
        terms.append(f"{count(row.times_left, 'time')} to go")
    if row.nag:
        pace = f"every {minutes(row.nag_minutes)} " if row.nag_minutes else ""
        terms.append(f"{pace}until you answer")
    if row.important:
        terms.append("important (comes through quiet)")
    if row.paused:
        terms.append("paused")
    elif row.resumes_on and row.resumes_on > clock.today:
        terms.append(f"paused until {day(clock, row.resumes_on)}")
    return terms


def _still_news(clock: Clock, row: Reminder, repeat: Recurrence) -> Recurrence:
    """Return the repeat without the start and skipped days that the next occurrence's date makes plain."""
    coming = clock.local(row.due_at).date()
    told = repeat.unit is not Unit.YEAR and not repeat.days_on and (repeat.starts_on or coming) <= coming
    later = [on for on in repeat.except_on if on > coming]
    return repeat.but(starts_on=None if told else repeat.starts_on, except_on=later)
