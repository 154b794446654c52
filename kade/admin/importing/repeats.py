"""Other apps' repeat rules as a Recurrence. A rule that Kade cannot follow is kept as text."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any

from dateutil.relativedelta import relativedelta

from kade.admin.importing.dates import RECENTLY, day_of
from kade.admin.importing.found import Entry, Found
from kade.domain.core.walltime import Clock
from kade.language.reader import read_when
from kade.models.recurrence import EVERY_DAY, WEEKDAYS, Recurrence, Unit

_RRULE_DAYS = ("SU", "MO", "TU", "WE", "TH", "FR", "SA")
_RRULE_UNITS = {
    "MINUTELY": (Unit.MINUTE, 1),
    "HOURLY": (Unit.MINUTE, 60),
    "DAILY": (Unit.DAY, 1),
    "WEEKLY": (Unit.WEEK, 1),
    "MONTHLY": (Unit.MONTH, 1),
    "YEARLY": (Unit.YEAR, 1),
}
_RRULE_PARTS = {"FREQ", "INTERVAL", "BYDAY", "BYMONTHDAY", "BYMONTH", "BYSETPOS", "UNTIL", "COUNT", "WKST"}
_PERIODS = {
    r"min(ute)?s?": (Unit.MINUTE, 1),
    r"h|hrs?|hours?|hourly": (Unit.MINUTE, 60),
    r"d|days?|daily": (Unit.DAY, 1),
    r"w|wks?|weeks?|weekly|sennight": (Unit.WEEK, 1),
    r"biweekly|fortnight(ly)?": (Unit.WEEK, 2),
    r"m|mos?|mnths?|mths?|months?|monthly": (Unit.MONTH, 1),
    r"bimonthly": (Unit.MONTH, 2),
    r"q|qtrs?|qrtrs?|quarters?|quarterly": (Unit.MONTH, 3),
    r"semiannual": (Unit.MONTH, 6),
    r"y|yrs?|years?|yearly|annual(ly)?": (Unit.YEAR, 1),
    r"biannual|biyearly": (Unit.YEAR, 2),
}
_SHORTHAND = {
    r"^every (\d\d?(?:st|nd|rd|th))(?= at |$)": r"every month on the \1",
    r"^every (\d\d?)(?= at |$)": r"every month on the \1th",
    r"^every last day(?= at |$)": "on the last day of each month",
    r"^every ((?:\d(?:st|nd|rd|th)|first|second|third|fourth) [a-z]{3,9})(?= at |$)": r"\1 of every month",
}
"""What Todoist means by wordings that would be unclear in a message, spelled out as Kade's grammar reads it."""
_FROM_DONE = re.compile(r"^(ev(ery)?!|after) | when done$", re.IGNORECASE)
_FAR = timedelta(days=366 * 100)


def set_from_words(found: Found, entry: Entry, text: str, clock: Clock) -> None:
    """As people and Todoist write it: "every other Friday at 5pm", "every 1st", "Weekly"."""
    _set(found, entry, text, lambda: _from_words(text, clock), clock)


def set_from_rrule(found: Found, entry: Entry, text: str, clock: Clock) -> None:
    """An iCalendar RRULE. TickTick adds parts of its own, which start with TT_."""
    _set(found, entry, text, lambda: _from_rrule(text, day_of(entry.due, clock) or clock.today), clock)


def set_from_period(found: Found, entry: Entry, text: str, ends_on: date | None = None) -> None:
    """As Taskwarrior and todo.txt write it: "weekly", "3d", "+2w", "P1M", "weekdays"."""
    _set(found, entry, text, lambda: _from_period(text).but(ends_on=ends_on), found.clock)


def _set(found: Found, entry: Entry, text: str, read: Callable[[], Recurrence], clock: Clock) -> None:
    """Give the entry its repeat, counted from its due date on `clock`, or else keep the rule as text."""
    if not text or entry.done:
        return
    try:
        entry.repeat = _on_the_users_clock(_pinned(read(), entry.due, clock), clock, found.clock)
    except (ValueError, KeyError, OverflowError):
        found.keep_as_text(entry, "repeat", text)
        return
    entry.from_done = bool(_FROM_DONE.search(text))
    if _lacks_a_start(entry.repeat):
        found.leave_out(entry.row, "the file does not say when it next comes, so its repeat counts from today")


def _from_period(text: str) -> Recurrence:
    plain = re.sub(r"^pt(\d+)m$", r"\1min", unicodedata.normalize("NFKC", text).lower().strip(" ."))
    if plain in ("weekdays", "b", "1b", "+b", "+1b"):
        return Recurrence(weekdays_mask=WEEKDAYS)
    if parts := re.fullmatch(r"(?:\+|pt?)?(\d*) ?([a-z]+)", plain):
        for pattern, (unit, size) in _PERIODS.items():
            if re.fullmatch(pattern, parts[2]):
                return Recurrence(unit=unit, every=size * int(parts[1] or 1))
    raise ValueError("not a period")


def _from_words(text: str, clock: Clock) -> Recurrence:
    plain = text.lower().strip().removesuffix(" when done")
    if plain.startswith(("freq=", "rrule:")):
        return _from_rrule(text, clock.today)
    morning = replace(clock, now=clock.start_of(clock.today))
    for wording in _spelled_out(plain):
        if (when := read_when(wording, morning)) and when.repeat:
            names_a_year = re.search(r"\d{4}", text)
            return when.repeat if names_a_year else _begun_lately(when.repeat, clock.today)
    return _from_period(text)


def _spelled_out(text: str) -> list[str]:
    """The text, and then what its shorthand may stand for."""
    plain = re.sub(r"^(ev(ery)?!?|after)(?= )", "every", re.sub(r" ?@ ?", " at ", text))
    return [*dict.fromkeys([text, plain, *(re.sub(short, long, plain) for short, long in _SHORTHAND.items())])]


def _begun_lately(repeat: Recurrence, today: date) -> Recurrence:
    """In January, "starting Dec 7" began last month. The grammar alone would wait for the next December."""
    if repeat.starts_on and repeat.unit is not Unit.YEAR:
        earlier = repeat.starts_on - relativedelta(years=1)
        return repeat.but(starts_on=earlier) if earlier >= today - RECENTLY else repeat
    return repeat


def _lacks_a_start(repeat: Recurrence) -> bool:
    names_its_days = repeat.unit is Unit.DAY or repeat.month_day or repeat.nth or repeat.weekdays_mask != EVERY_DAY
    return not (repeat.starts_on or repeat.unit is Unit.MINUTE or (names_its_days and repeat.every == 1))


def _from_rrule(text: str, start: date) -> Recurrence:
    parts = dict(part.split("=") for part in text.upper().strip().removeprefix("RRULE:").split(";") if part)
    if any(name not in _RRULE_PARTS and not name.startswith("TT_") for name in parts):
        raise ValueError("a part that Kade has no match for")
    if int(parts.get("BYMONTH", start.month)) != start.month or ("BYMONTH" in parts and parts["FREQ"] != "YEARLY"):
        raise ValueError("only in some months")
    unit, size = _RRULE_UNITS[parts["FREQ"]]
    repeat = Recurrence(unit=unit, every=size * int(parts.get("INTERVAL", 1)), **_days_of(parts, unit))
    if unit is Unit.WEEK and "BYDAY" in parts and repeat.weekdays_mask == EVERY_DAY:
        if repeat.every > 1:
            raise ValueError("every day, but not every week")
        repeat = repeat.but(unit=Unit.DAY)
    if "COUNT" in parts and unit is not Unit.MINUTE:
        days = islice(repeat.but(starts_on=start).days(start, start + _FAR), int(parts["COUNT"]))
        return repeat.but(ends_on=max(days))
    return repeat.but(ends_on=date.fromisoformat(parts["UNTIL"][:8])) if "UNTIL" in parts else repeat


def _days_of(parts: dict[str, str], unit: Unit) -> dict[str, Any]:
    days: dict[str, Any] = {}
    if "BYMONTHDAY" in parts:
        days["month_day"] = 31 if parts["BYMONTHDAY"] == "-1" else int(parts["BYMONTHDAY"])
    if "BYDAY" in parts:
        weekdays = parts["BYDAY"].split(",")
        days["weekdays_mask"] = sum(1 << _RRULE_DAYS.index(day[-2:]) for day in set(weekdays))
        if unit in (Unit.MONTH, Unit.YEAR):
            [only] = weekdays
            days["nth"] = int(only[:-2] or parts["BYSETPOS"])
    return days


def _pinned(repeat: Recurrence, due: date | None, clock: Clock) -> Recurrence:
    """It starts on the due date, and at its time of day unless it names its own."""
    if isinstance(due, datetime):
        local = clock.local(due)
        if not repeat.times and repeat.unit is not Unit.MINUTE:
            repeat = repeat.but(times=[local.time()])
        due = local.date()
    return repeat.but(starts_on=due) if due else repeat


def _on_the_users_clock(repeat: Recurrence, source: Clock, user: Clock) -> Recurrence:
    """The same instants, for a repeat whose times are those of another zone."""
    if source.zone == user.zone or not repeat.times:
        return repeat
    day = max(repeat.starts_on or source.today, source.today)
    moments = [user.local(source.at(day, at)) for at in repeat.times]
    [shift] = {(moment.date() - day).days for moment in moments}
    if shift and (repeat.nth or (repeat.month_day and not 1 <= repeat.month_day + shift <= 28)):
        raise ValueError("it falls on no fixed day in the user's zone")
    return repeat.but(
        times=[moment.time() for moment in moments],
        weekdays_mask=sum(1 << (bit + shift) % 7 for bit in range(7) if repeat.weekdays_mask >> bit & 1),
        month_day=repeat.month_day and repeat.month_day + shift,
        starts_on=repeat.starts_on and repeat.starts_on + timedelta(shift),
    )
