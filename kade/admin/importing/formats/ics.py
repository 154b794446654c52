"""The todos of an iCalendar file, as Apple Reminders, Tasks.org and Nextcloud write them. Events are a calendar's."""

import re
from datetime import date, datetime, timedelta
from typing import Any

from icalendar import Calendar, Component

from kade.admin.importing import repeats
from kade.admin.importing.dates import YEARS, in_zone, without_midnight
from kade.admin.importing.found import Entry, Found, check_size, unreadable
from kade.domain.core.walltime import Clock

_MARKER = re.compile(r"^(BEGIN|END):(VEVENT|VTODO|VJOURNAL)[ \t]*$", re.MULTILINE | re.IGNORECASE)
_SPARE_SPACE = re.compile(r"(?<!\s)\s*\n(?![ \t])")
"""Blank lines, and spaces at the end of a line that is not folded."""


def read(found: Found, text: str, name: str) -> None:
    found.kind = "iCalendar"
    if not text.rstrip()[-20:].upper().endswith("END:VCALENDAR"):
        raise unreadable(found.name, "the calendar is cut off. Export it again.")
    rest, kinds = _without_events(text)
    if "VEVENT" in kinds:
        found.calendar = text.encode()
    check_size(found.name, kinds.count("VTODO"), "todos")
    if set(kinds) <= {"VEVENT"}:
        return
    try:
        calendars = Calendar.from_ical(_SPARE_SPACE.sub("\n", rest.strip()).encode(), multiple=True)
    except (ValueError, KeyError, RecursionError, OSError):  # The last is for a TZID such as "America".
        raise unreadable(found.name, "it is not a valid iCalendar file.") from None
    todos = [
        (str(calendar.get("X-WR-CALNAME", name)), part) for calendar in calendars for part in calendar.walk("VTODO")
    ]
    _add_todos(found, todos)
    journals = (part for calendar in calendars for part in calendar.walk("VJOURNAL"))
    found.notes += [f"{_text(part, 'SUMMARY')}\n{_text(part, 'DESCRIPTION')}" for part in journals]


def _without_events(text: str) -> tuple[str, list[str]]:
    """The text with its events cut out, since there may be megabytes of them, and the kinds of all its parts."""
    kept, kinds, start = [], [], 0
    for marker in _MARKER.finditer(text):
        begins, kind = marker[1].upper() == "BEGIN", marker[2].upper()
        if begins:
            kinds.append(kind)
        if begins and kind == "VEVENT":
            kept.append(text[start : marker.start()])
        if kind == "VEVENT":
            start = marker.end() + 1
    return "".join([*kept, text[start:]]), kinds


def _add_todos(found: Found, todos: list[tuple[str, Component]]) -> None:
    by_uid: dict[str, Entry] = {}
    parents: list[tuple[Entry, str]] = []
    for number, (project, todo) in enumerate(todos, 1):
        row = f"todo {number}"
        if _text(todo, "STATUS").upper() == "CANCELLED":
            found.leave_out(row, "it was cancelled")
            continue
        entry = found.add(_entry(found, row, todo))
        entry.project = project
        by_uid.setdefault(_text(todo, "UID"), entry)
        related = (one for one in _every(todo, "RELATED-TO") if one.params.get("RELTYPE", "PARENT") == "PARENT")
        parents += [(entry, str(one)) for one in related]
    for child, uid in parents:
        child.parent = by_uid.get(uid)


def _every(part: Component, name: str) -> list[Any]:
    value = part.get(name, [])
    return value if isinstance(value, list) else [value]


def _text(part: Component, name: str) -> str:
    return "\n".join(map(str, _every(part, name))).strip()


def _value(part: Component, name: str) -> object:
    """A date, time or length, or None if it is missing or damaged."""
    try:
        return next((one.dt for one in _every(part, name)), None)
    except (AttributeError, ValueError):
        return None


def _moment(part: Component, name: str, clock: Clock) -> date | None:
    value = _value(part, name)
    if not isinstance(value, date) or value.year not in YEARS:
        return None
    return clock.at(value.date(), value.time()) if isinstance(value, datetime) and not value.tzinfo else value


def _entry(found: Found, row: str, todo: Component) -> Entry:
    entry = Entry(
        row,
        _text(todo, "SUMMARY"),
        notes=[_text(todo, "DESCRIPTION"), _text(todo, "COMMENT"), _text(todo, "URL")],
        labels={"Place": _text(todo, "LOCATION"), "Priority": _text(todo, "PRIORITY").strip("0")},
        tags=[str(tag) for group in _every(todo, "CATEGORIES") for tag in getattr(group, "cats", [])],
        done_at=_moment(todo, "COMPLETED", found.clock),
        created_at=_moment(todo, "CREATED", found.clock),
    )
    status = _text(todo, "STATUS").upper()
    entry.done = status == "COMPLETED" or (not status and ("COMPLETED" in todo or todo.get("PERCENT-COMPLETE") == 100))
    _add_timing(found, entry, todo)
    return entry


def _add_timing(found: Found, entry: Entry, todo: Component) -> None:
    """Its due date, alarms and repeat."""
    row = entry.row
    start, due = _moment(todo, "DTSTART", found.clock), _moment(todo, "DUE", found.clock)
    if start and isinstance(length := _value(todo, "DURATION"), timedelta) and length.days < 3660:
        due = due or start + length
    if "DUE" in todo and due is None:
        found.leave_out(row, "its due date is damaged")
    anchor = due or (start if "RRULE" in todo else None)
    zone = getattr(getattr(anchor, "tzinfo", None), "key", "")
    clock = in_zone(found.clock, "" if zone == "UTC" else zone)
    entry.due = without_midnight(anchor, clock)
    if start and not anchor:
        entry.labels["Starts"] = f"{start:%Y-%m-%d}"
    entry.alarms = [at for alarm in todo.walk("VALARM") if (at := _alarm_time(found, row, alarm, start or due, due))]

    rule = ";".join(one.to_ical().decode() for one in _every(todo, "RRULE"))
    repeats.set_from_rrule(found, entry, rule, clock)


def _alarm_time(found: Found, row: str, alarm: Component, start: date | None, due: date | None) -> datetime | None:
    if "X-APPLE-PROXIMITY" in alarm:
        found.leave_out(row, "Kade has no reminders for arriving at or leaving a place")
    offset = _value(alarm, "TRIGGER")
    if not isinstance(offset, timedelta):
        moment = _moment(alarm, "TRIGGER", found.clock)
        return moment if isinstance(moment, datetime) else None
    base = due if _every(alarm, "TRIGGER")[0].params.get("RELATED") == "END" else start
    # Kade raises a due day by itself, so an alarm counted from a day's midnight adds nothing.
    return base + offset if isinstance(base, datetime) and abs(offset.days) < 3660 else None
