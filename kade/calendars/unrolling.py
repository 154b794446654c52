"""From a calendar's events and repeat rules to its occurrences.

icalendar keeps the zones that a file defines in one table for the whole process, where two files' "Customized Time
Zone" would collide. So this runs in a process of its own, for one file: see `worker`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events
from icalendar.parser import Contentline
from icalendar.timezone import tzp
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from kade.calendars.errors import BadCalendar, too_many
from kade.calendars.outline import OUTLOOK_ALL_DAY, Block, Outline

MAX_OCCURRENCES = 50_000
_DAY = timedelta(days=1)
_FAR = date(9000, 1, 1)
_TEXT = 300
_UNTIL_A_DAY = re.compile(r"(?<=UNTIL=)\d{8}(?!T)")
_CALLED_OFF = ("canceled:", "cancelled:", "declined:", "canceled event:", "cancelled event:")
"""Outlook leaves such a meeting in the calendar, and says so only in its title."""
_TIMING = ("DTSTART", "DTEND", "DURATION", "SEQUENCE", "RECURRENCE-ID")


class Found(NamedTuple):
    """One occurrence. Times are seconds since 1970."""

    key: str
    title: str
    place: str
    start: float
    end: float | None
    all_day: bool
    busy: bool


class _Instance(NamedTuple):
    block: Block
    start: date
    end: date
    original_day: str = ""


@dataclass(frozen=True)
class Unrolled:
    name: str
    found: list[Found]
    unreadable: int
    sole_event: str


class Unroller:
    def __init__(self, outline: Outline, first_day: date, last_day: date, zone: ZoneInfo, hint: str) -> None:
        self._outline, self._zone, self._owner = outline, zone, outline.owner(hint)
        self._start = datetime.combine(first_day, time(), zone)
        self._end = datetime.combine(last_day + _DAY, time(), zone)
        self._withdrawn = _text(outline.header, "METHOD").upper() == "CANCEL"
        _learn_zones(outline.zones)
        self._floating_zone = _zone_named(_text(outline.header, "X-WR-TIMEZONE")) or zone

    def run(self, starting: Callable[[], None]) -> Unrolled:
        """`starting` is called before each event. One that is damaged is counted, and the rest are still read."""
        found: list[Found] = []
        series, unreadable = [*self._outline.series()], 0
        for uid, blocks in series:
            starting()
            try:
                found += [*self._occurrences(uid, blocks)]
            except Exception:  # The libraries raise many kinds for bad input.
                unreadable += 1
            if len(found) > MAX_OCCURRENCES:
                raise too_many(MAX_OCCURRENCES)
        if series and unreadable == len(series):
            raise BadCalendar("None of that calendar's events can be read.")
        name = _text(self._outline.header, "X-WR-CALNAME") or _text(self._outline.header, "NAME")
        return Unrolled(name, found, unreadable, _identity(*series[0]) if len(series) == 1 else "")

    def _occurrences(self, uid: str, blocks: list[Block]) -> Iterator[Found]:
        repeats = len(blocks) > 1 or blocks[0].repeats
        seen: Counter[str] = Counter()
        for block, start, end, original_day in self._repeated(blocks) if repeats else [_single(blocks[0])]:
            begins, ends, all_day = self._span(block, start, end)
            if begins >= self._end or (begins < self._start and ends <= self._start):
                continue
            seen[original_day] += 1
            title = _text(block.first, "SUMMARY") or "Busy"
            if self._is_off(block, title):
                continue
            key = _digest(f"{uid} {original_day} {seen[original_day]}")
            busy = _text(block.first, "TRANSP").upper() != "TRANSPARENT"
            until = ends.timestamp() if ends > begins else None
            yield Found(key, title, _text(block.first, "LOCATION"), begins.timestamp(), until, all_day, busy)

    def _span(self, block: Block, start: date, end: date) -> tuple[datetime, datetime, bool]:
        """Its start, its end and whether it is all-day."""
        if isinstance(start, datetime) and not _is_all_day(block):
            begins, ends = sorted([self._instant(start), self._instant(end)])
            return begins, ends, False
        first, after = sorted([_nearest_day(start), _nearest_day(end)])
        return self._instant(first), self._instant(max(after, first + _DAY)), True

    def _is_off(self, block: Block, title: str) -> bool:
        cancelled = self._withdrawn or _text(block.first, "STATUS").upper() in ("CANCELLED", "CANCELED")
        return cancelled or title.lower().startswith(_CALLED_OFF) or block.declined_by(self._owner)

    def _instant(self, value: date) -> datetime:
        if not isinstance(value, datetime):
            return datetime.combine(value, time(), self._zone).astimezone(UTC)
        return (value if value.tzinfo else value.replace(tzinfo=self._floating_zone)).astimezone(UTC)

    def _repeated(self, blocks: list[Block]) -> Iterator[_Instance]:
        lines = ["BEGIN:VCALENDAR", *filter(None, [self._outline.header.get("X-WR-TIMEZONE")])]
        for number, block in enumerate(blocks):
            lines += ["BEGIN:VEVENT", "UID:one", f"X-BLOCK:{number}", *_timing(block), "END:VEVENT"]
        calendar = icalendar.Calendar.from_ical("\r\n".join([*lines, "END:VCALENDAR", ""]))
        # The margin is for floating times, which the library compares as if they were in the span's zone.
        for one in recurring_ical_events.of(calendar).between(self._start - _DAY, self._end + _DAY):
            original = f"{one['RECURRENCE-ID'].dt:%Y%m%d}"
            yield _Instance(blocks[int(one["X-BLOCK"])], one["DTSTART"].dt, one["DTEND"].dt, original)


def _is_all_day(block: Block) -> bool:
    """Its start decides, whatever its end is. Outlook may write one as midnight in the organizer's zone."""
    start = block.first.get("DTSTART", "").rpartition(":")[2].strip()
    return start.isdecimal() or _text(block.first, OUTLOOK_ALL_DAY).upper() == "TRUE"


def _nearest_day(value: date) -> date:
    return (value + _DAY / 2).date() if isinstance(value, datetime) else value


def _timing(block: Block) -> Iterator[str]:
    """Only what the repeat depends on, so that a flaw in any other line cannot lose the event."""
    for line in block.lines:
        if line.upper().startswith(("RRULE", "EXDATE", "RDATE")):
            head, _, value = line.rpartition(":")
            value = value.replace(" ", "").rstrip(";,").upper()  # Exchange writes "BYDAY=MO, TU".
            if head.upper().startswith("RDATE") and "T" not in value:
                yield _at_its_usual_time(value, block)
            else:
                yield f"{head}:{_UNTIL_A_DAY.sub(lambda until: _through(until[0], block), value)}"
        elif line.upper().startswith(_TIMING):
            yield line
    if "DTSTART" not in block.first and (original := block.first.get("RECURRENCE-ID")):
        yield "DTSTART" + original[len("RECURRENCE-ID") :]  # A cancelled occurrence may give nothing else.


def _at_its_usual_time(days: str, block: Block) -> str:
    """An extra occurrence that is given only as a date, written as the event's own start is."""
    head, _, start = block.first["DTSTART"].rpartition(":")
    starts = (day[:8] + start.strip()[8:] for day in days.split(","))
    return f"RDATE{head[len('DTSTART') :]}:{','.join(starts)}"


def _through(day: str, block: Block) -> str:
    """A timed series that ends on a date, against the standard, is meant to include that day."""
    start = _value(block.first["DTSTART"])
    if not isinstance(start, datetime):
        return day
    end = datetime.combine(min(date.fromisoformat(day), _FAR), time(23, 59, 59), start.tzinfo)
    return f"{end.astimezone(UTC):%Y%m%dT%H%M%SZ}" if end.tzinfo else f"{end:%Y%m%dT%H%M%S}"


def _single(block: Block) -> _Instance:
    """An event that does not repeat. Reading its two or three values is far faster than building a component."""
    start = _value(block.first["DTSTART"])
    if "DTEND" in block.first:
        return _Instance(block, start, _value(block.first["DTEND"]))
    return _Instance(block, start, start + _value(block.first["DURATION"]) if "DURATION" in block.first else start)


def _value(line: str) -> Any:
    head, _, value = line.rpartition(":")
    value = value.strip().upper()
    zone = _zone_of(head) if "T" in value and not value.endswith("Z") else None
    return icalendar.vDDDTypes.from_ical(value, zone)  # type: ignore[no-untyped-call]


@cache
def _zone_of(head: str) -> Any:
    """That of a line's name and parameters, which are the same on thousands of lines."""
    return _zone_named(_parts(f"{head}:")[1].get("TZID", ""))


def _parts(line: str) -> Any:
    """Its name, its parameters and its unescaped value."""
    return Contentline(line).parts()  # type: ignore[no-untyped-call]


def _zone_named(name: str) -> Any:
    return tzp.timezone(name) if name else None


def _text(lines: dict[str, str], name: str) -> str:
    with suppress(ValueError):
        if line := lines.get(name):
            value = _parts(line[: 10 * _TEXT].replace("\0", ""))[2]
            return ", ".join(" ".join(part.split()) for part in value.splitlines() if part.strip())[:_TEXT]
    return ""


def _learn_zones(lines: list[str]) -> None:
    """Parsing a VTIMEZONE registers it. A Windows name is better served by its IANA zone, which knows past rules."""
    starts = [index for index, line in enumerate(lines) if line.upper().startswith("BEGIN:VTIMEZONE")]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        zone = lines[start:end]
        if not any(line.removeprefix("TZID:") in WINDOWS_TO_OLSON for line in zone):
            with suppress(Exception):
                icalendar.Calendar.from_ical("\r\n".join(["BEGIN:VCALENDAR", *zone, "END:VCALENDAR", ""]))


def _identity(uid: str, blocks: list[Block]) -> str:
    """An update to one occurrence of a series is not the series."""
    changed = [block.first.get("RECURRENCE-ID", "") for block in blocks]
    return _digest(uid + ("".join(changed) if all(changed) else ""))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:24]
