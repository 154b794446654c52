"""Any CSV whose headers say what its columns are, such as a spreadsheet's, Outlook's, Asana's or Notion's."""

import re
from datetime import datetime

from kade.admin.importing import repeats
from kade.admin.importing.dates import Dates, day_of
from kade.admin.importing.found import Entry, Found
from kade.admin.importing.tables import Line, Table, column_key, number_in
from kade.language.times.grammar import duration_of
from kade.language.words import split
from kade.models.recurrence import Unit
from kade.models.todos import Step

_HEADERS = {
    "title": "title task taskname tasktitle todo todos tasks todoitem item action actionitem subject summary name "
    "what activity chore assignment content aufgabe tâche tarea description taskdescription",
    "notes": "notes note details detail description taskdescription comments comment body",
    "due": "duedate due deadline dueon dueby dueat datedue targetdate when date by fällig échéance fecha",
    "time": "duetime time",
    "project": "project projectname projects list listname category categories area course class client module",
    "status": "done completed complete finished iscompleted isdone checked status state erledigt",
    "done_at": "completedat completedon completeddate datecompleted completiondate donedate doneat completedtime",
    "created_at": "created createdat createdon createddate datecreated createdtime added dateadded",
    "repeat": "repeat repeats recurrence recurring frequency rrule",
    "estimate": "estimate estimateminutes estimatemin estimatemins minutes duration timeestimate estimatedtime",
    "hours": "hours estimatehours estimatedhours",
    "priority": "priority importance",
    "tags": "tags tag labels label context contexts",
    "steps": "steps subtasks checklist",
    "parent": "parent parenttask parentitem",
}
"""The names of each field's column, likeliest first. A column serves the first field that claims it."""
COLUMNS = {name for names in _HEADERS.values() for name in names.split()}
_DONE = {"done", "complete", "completed", "finished", "closed", "resolved", "checked"}
_DONE |= {"yes", "y", "true", "x", "1", "100"}
_OPEN = {"", "no", "n", "false", "0", "open", "todo", "notstarted", "incomplete", "pending", "needsaction", "notdone"}
_DROPPED = {"cancelled", "canceled", "wontdo", "deleted", "dropped"}
_TICKS = ("✓", "✔", "✅", "☑")
_NOTHING = {"", "na", "none", "never", "no", "false", "null", "nan"}
_HOURS_AND_MINUTES = re.compile(r"(\d{1,3}):(\d\d)(?::00)?")


def read(found: Found, table: Table) -> bool:
    """Read the rows as todos. Return False if no column holds titles."""
    columns = _columns(table)
    if "title" not in columns:
        return False
    found.kind = "spreadsheet"
    others = {key: name[:40] for key, name in table.columns.items() if key not in columns.values()}
    lines = [Line(line.row, {field: line[key] for field, key in columns.items()}) for line in table.lines]
    if lines and column_key(lines[-1]["title"]) in ("total", "totals", "sum", "grandtotal"):
        found.leave_out(lines.pop().row, "it is a row of totals")

    dates = Dates(found, (line[field] for line in lines for field in ("due", "done_at", "created_at", "status")))
    by_title: dict[str, Entry] = {}
    for line, as_saved in zip(lines, table.lines, strict=False):
        if column_key(line["status"]) in _DROPPED:
            found.leave_out(line.row, "it was cancelled")
            continue
        entry = found.add(_entry(found, dates, line))
        entry.labels |= {name: as_saved[key] for key, name in others.items() if as_saved[key]}
        entry.parent = by_title.get(line["parent"]) if line["parent"] else None
        by_title[entry.title] = entry
    return True


def _columns(table: Table) -> dict[str, str]:
    columns: dict[str, str] = {}
    for field, names in _HEADERS.items():
        if free := [name for name in names.split() if table.has(name) and name not in columns.values()]:
            columns[field] = min(free, key=lambda name: "%" in table.columns[name])  # "Status" before "% Complete".
    return columns


def _given(text: str) -> str:
    return "" if column_key(text) in _NOTHING else text


def _entry(found: Found, dates: Dates, line: Line) -> Entry:
    entry = Entry(
        line.row,
        line["title"],
        project=line["project"],
        notes=[line["notes"]],
        labels={"Priority": line["priority"]},
        tags=[tag.strip() for tag in re.split("[,;]", line["tags"])],
        created_at=dates.read(line["created_at"]),
        steps=[Step(text=text) for text in re.split(r"[;\n]", line["steps"]) if text.strip()],
    )
    _set_status(dates, entry, line)
    dates.due(entry, _given(line["due"]))
    if length := _given(line["estimate"]) or (_given(line["hours"]) and f"{line['hours']}h"):
        _set_estimate(found, entry, length)
    repeats.set_from_words(found, entry, _given(line["repeat"]), found.clock)
    if _given(line["time"]):
        _set_time(found, dates, entry, line["time"])
    return entry


def _set_status(dates: Dates, entry: Entry, line: Line) -> None:
    """A column such as "Completed" may hold a word, a tick or the date."""
    number = number_in(line["status"].removesuffix("%"))
    status = column_key(line["status"]) if number is None else f"{number:g}"
    is_a_word = status in _DONE | _OPEN
    entry.done_at = dates.read(line["done_at"])
    if not is_a_word and re.search(r"\d{4}|\d/\d", line["status"]):
        entry.done_at = dates.read(line["status"])
    entry.done = status in _DONE or line["status"].startswith(_TICKS) or entry.done_at is not None
    if status.startswith(("waiting", "someday")):
        entry.tags.append(status[:7])
    elif not (entry.done or is_a_word):
        entry.labels["Status"] = line["status"]


def _set_time(found: Found, dates: Dates, entry: Entry, text: str) -> None:
    """It is the time of day of the due date and of the repeat, whichever of them the entry has."""
    day = day_of(entry.due, found.clock)
    is_a_clock_time = re.search(r":|\d ?[ap]", text, re.IGNORECASE)
    moment = dates.read(f"{day or found.clock.today} {text}") if is_a_clock_time else None
    if not (isinstance(moment, datetime) and (day or entry.repeat)):
        found.keep_as_text(entry, "time", text)
        return
    entry.due = moment if day else None
    if entry.repeat and not entry.repeat.times and entry.repeat.unit is not Unit.MINUTE:
        entry.repeat = entry.repeat.but(times=[found.clock.local(moment).time()])


def _set_estimate(found: Found, entry: Entry, text: str) -> None:
    minutes = _minutes(text)
    if minutes is None or minutes < 0:
        found.keep_as_text(entry, "estimate", text)
    else:
        entry.estimate_minutes = round(minutes) or None


def _minutes(text: str) -> float | None:
    """Return the minutes in "90", "1:30", "1,5 h" or "an hour and a half"."""
    if (number := number_in(text)) is not None:
        return number
    if parts := _HOURS_AND_MINUTES.fullmatch(text):
        return 60 * int(parts[1]) + int(parts[2])
    length = duration_of(split(re.sub(r"(?<=\d),(?=\d\d?(?!\d))", ".", text[:40])))
    return length.minutes if length and not length.months else None
