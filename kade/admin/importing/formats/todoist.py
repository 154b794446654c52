"""Todoist's CSV: one file a project, which is also what its backup zip holds."""

import re
from datetime import date, datetime, time, timedelta

from kade.admin.importing import repeats
from kade.admin.importing.dates import RECENTLY, Dates, in_zone, without_midnight
from kade.admin.importing.found import Entry, Found
from kade.admin.importing.subtasks import Nesting
from kade.admin.importing.tables import Line, Table, column_key
from kade.domain.core.walltime import Clock

COLUMNS = ("type", "content", "indent")
_LABEL = re.compile(r"(?<!\S)@([^\W\d][\w/-]*)(?!\S)")
_REPEATS = re.compile(r"(ev(ery)?!?|after) |(everyday|daily|weekly|monthly|yearly|quarterly)\b", re.IGNORECASE)
_NO_PRIORITY = 4
_DURATION_UNITS = {"minute": 1, "day": 24 * 60}


def recognises(table: Table) -> bool:
    return table.has("type", "content", "indent") or table.has("type", "content", "priority")


def read(found: Found, table: Table, project: str) -> None:
    found.kind = "Todoist"
    dates = Dates(found, table.values("date", "deadline"))
    section, nesting = "", Nesting()
    for line in table.lines:
        match column_key(line["type"]):
            case "task":
                entry = found.add(_entry(found, dates, line, project))
                entry.labels["Section"] = section
                nesting.place(entry, line.whole("indent") or 1)
            case "section":
                section, nesting = line["content"], Nesting()
            case "note" if nesting.latest:
                nesting.latest.notes.append(line["content"])
            case "note" | "projectnote":
                found.notes.append(f"{project}: {line['content']}")
            case "reminder" if nesting.latest:
                _add_alarm(found, dates, nesting.latest, line)
            case "meta":
                found.notes += [f"{project}: {line['description']}"] if line["description"] else []
            case other:
                found.leave_out(line.row, f"its TYPE is “{other[:20]}”, not task, section or note")


def _entry(found: Found, dates: Dates, line: Line, project: str) -> Entry:
    content = line["content"].removeprefix("* ")  # The mark of a task with no checkbox.
    entry = Entry(line.row, _LABEL.sub("", content).strip() or content, project, [line["description"]])
    entry.tags = _LABEL.findall(content)
    priority = line.whole("priority") or line["priority"]
    entry.labels["Priority"] = "" if priority == _NO_PRIORITY else str(priority)
    entry.labels["Assigned to"] = re.sub(r" \(\d+\)$", "", line["responsible"])
    duration = max(line.whole("duration") or 0, 0)
    entry.estimate_minutes = duration * _DURATION_UNITS.get(line["durationunit"], 1) or None

    clock = in_zone(found.clock, line["timezone"])
    _set_date(found, dates, entry, line["date"] or line["duedate"], line["datelang"], clock)
    if line["deadline"]:
        _set_deadline(found, entry, line["deadline"], dates.read(line["deadline"], clock))
    _add_alarm(found, dates, entry, line)
    return entry


def _set_date(found: Found, dates: Dates, entry: Entry, text: str, language: str, clock: Clock) -> None:
    if _REPEATS.match(text):
        repeats.set_from_words(found, entry, text, clock)
    elif text and language not in ("", "en") and dates.read(text, clock) is None:
        dates.due(entry, _translated(text, language, clock) or text, clock)
    else:
        dates.due(entry, text, clock)


def _translated(text: str, language: str, clock: Clock) -> str | None:
    """A plain date in the language of the user's Todoist, such as "16 out 2027", as an ISO one."""
    import dateparser

    base = datetime.combine(clock.today - RECENTLY, time())
    settings = {
        "RELATIVE_BASE": base,
        "PREFER_DATES_FROM": "future",
        "REQUIRE_PARTS": ["day", "month"],
        "PARSERS": ["absolute-time"],
    }
    try:
        moment = dateparser.parse(text[:100], languages=[language[:2]], settings=settings)
    except ValueError:
        return None
    return moment.isoformat() if moment else None


def _set_deadline(found: Found, entry: Entry, text: str, deadline: date | None) -> None:
    """A deadline is the due date. The day that the work was planned for then goes in the details."""
    if deadline is None:
        found.keep_as_text(entry, "deadline", text)
        return
    if isinstance(entry.due, datetime):
        entry.alarms.append(entry.due)
    elif entry.due:
        entry.labels["Planned for"] = entry.due.isoformat()
    entry.due = without_midnight(deadline, found.clock)


def _add_alarm(found: Found, dates: Dates, entry: Entry, line: Line) -> None:
    minutes = line.whole("reminderoffset")
    if minutes is not None and isinstance(entry.due, datetime):
        entry.alarms.append(entry.due - timedelta(minutes=minutes))
    elif text := line["reminderdate"]:
        moment = dates.read(text, in_zone(found.clock, line["timezone"]))
        if isinstance(moment, datetime):
            entry.alarms.append(moment)
        else:
            found.keep_as_text(entry, "reminder", text)
