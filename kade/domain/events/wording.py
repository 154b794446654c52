"""Events in words."""

from datetime import date, timedelta

from kade.domain.core import describe
from kade.domain.core.walltime import Clock
from kade.domain.events.occurrences import Occurrence
from kade.models.events import Calendar
from kade.models.recurrence import Unit


def title(one: Occurrence) -> str:
    return describe.shortened(one.event.title, 120)


def hours(clock: Clock, one: Occurrence) -> str:
    """Its time with no date, as in "2:00pm" or "all day"."""
    first, last = one.days(clock)
    if one.event.all_day:
        return "all day" if first == last else f"through {describe.day(clock, last)}"
    start = describe.hour(clock, one.start)
    if one.end is None or one.end == one.start:
        return start
    if first == last:
        return f"{start}–{describe.hour(clock, one.end)}"
    return f"{start} to {describe.moment(clock, one.end)}"


def when(clock: Clock, one: Occurrence) -> str:
    return f"{describe.day(clock, one.days(clock)[0])}, {hours(clock, one)}"


def getting_there(clock: Clock, one: Occurrence) -> list[str]:
    parts = [describe.shortened(one.event.place)] if one.event.place else []
    if one.event.travel_minutes and not one.event.all_day:
        parts.append(f"leave by {describe.hour(clock, one.leave_at)}")
    return parts


def how_soon(clock: Clock, one: Occurrence) -> str:
    """As in " (in 3 days)". Empty once it has begun."""
    days = (one.days(clock)[0] - clock.local().date()).days
    if one.start <= clock.now:
        return ""
    return f" (in {describe.count(days, 'day') if days else describe.duration(one.start - clock.now)})"


def in_its_day(clock: Clock, one: Occurrence, day: date | None = None) -> str:
    """A line in a list of one day."""
    extras = getting_there(clock, one)
    brackets = f" ({', '.join(extras)})" if extras else ""
    if one.event.all_day:
        return f"{title(one)}, {hours(clock, one)}{brackets}"
    if day and one.days(clock)[0] < day:
        return f"{title(one)}, until {describe.moment(clock, one.over_at)}{brackets}"
    return f"{hours(clock, one)} {title(one)}{brackets}"


def whole(clock: Clock, one: Occurrence) -> str:
    """With its date and its repeat, as a receipt or a search gives it."""
    repeat = one.event.repeat
    if repeat and repeat.unit is not Unit.YEAR and not repeat.days_on:
        repeat = repeat.but(starts_on=None)  # The date before it says as much.
    repeats = [f"repeats {describe.recurrence(clock, repeat)}"] if repeat else []
    return f"{title(one)} — {', '.join([when(clock, one), *repeats, *getting_there(clock, one)])}"


def calendar(clock: Clock, row: Calendar) -> str:
    return f"{row.name}: {standing(clock, row)}"


def standing(clock: Clock, row: Calendar) -> str:
    """How a calendar stands. Never its address."""
    read = f"read {describe.near(clock, row.synced_at)}" if row.synced_at else "not read yet"
    facts = [
        read if row.url else "from a file",
        "" if row.heads_ups else "heads-ups off",
        f"{describe.count(row.unreadable, 'damaged event')} left out" if row.unreadable else "",
    ]
    return ", ".join(filter(None, facts)) + (f". {row.error}" if row.error else "")


def lead(minutes: int) -> str:
    span = timedelta(minutes=minutes)
    return describe.count(span.days, "day") if span.days and not span.seconds else describe.duration(span)


def heads_up(clock: Clock, one: Occurrence) -> str:
    """What is coming, and how long there is until it."""
    place = f" ({describe.shortened(one.event.place)})" if one.event.place else ""
    days_off = (one.days(clock)[0] - clock.local().date()).days
    if one.event.all_day or (days_off > 0 and one.leave_at - clock.now > timedelta(hours=3)):
        opener = f"In {days_off} days" if days_off > 1 else "Tomorrow" if days_off == 1 else "Today"
        return f"{opener}: {title(one)} — {', '.join([when(clock, one), *getting_there(clock, one)])}"
    what = f"{title(one)} at {describe.hour(clock, one.start)}{place}"
    if one.start <= clock.now:
        ago = clock.now - one.start
        return f"Started {describe.duration(ago)} ago: {what}" if ago >= timedelta(minutes=1) else f"Now: {what}"
    if not one.event.travel_minutes:
        return f"In {describe.duration(one.start - clock.now)}: {what}"
    if one.leave_at <= clock.now:
        return f"Time to leave: {what}"
    return f"Leave in {describe.duration(one.leave_at - clock.now)}, by {describe.hour(clock, one.leave_at)}: {what}"
