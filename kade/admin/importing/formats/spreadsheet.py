"""Any CSV whose headers say what its columns are, such as a spreadsheet's, Outlook's, Asana's or Notion's."""

import re
import unicodedata
from datetime import date, datetime

from dateutil import parser

from kade.admin.importing import repeats
from kade.admin.importing.dates import Dates
from kade.admin.importing.found import Entry, Found
from kade.admin.importing.tables import Line, Table, column_key, number_in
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
_DONE = {
    "done",
    "complete",
    "completed",
    "finished",
    "closed",
    "resolved",
    "yes",
    "y",
    "true",
    "x",
    "1",
    "100",
    "checked",
}
_OPEN = {"", "no", "n", "false", "0", "open", "todo", "notstarted", "incomplete", "pending", "needsaction", "notdone"}
_DROPPED = {"cancelled", "canceled", "wontdo", "deleted", "dropped"}
_TICKS = ("✓", "✔", "✅", "☑")
_NOTHING = {"", "na", "none", "never", "no", "false", "null", "nan"}
_LENGTH = re.compile(r"(?:(\d+(?:[.,]\d\d?)?) ?(?:h|hrs?|hours?|:))? ?(?:(\d+(?:[.,]\d\d?)?) ?(?:m|mins?|minutes?)?)?")


def read(found: Found, table: Table) -> bool:
    """False if no column holds titles."""
    columns = _columns(table)
    if "title" not in columns:
        return False
    found.kind = "spreadsheet"
    for key, name in table.columns.items():
        if key not in columns.values() and any(table.values(key)):
            found.leave_out("", f"the column “{name[:40]}” has no place in Kade")
    lines = [Line(line.row, {field: line[key] for field, key in columns.items()}) for line in table.lines]
    if lines and column_key(lines[-1]["title"]) in ("total", "totals", "sum", "grandtotal"):
        found.leave_out(lines.pop().row, "it is a row of totals")

    dates = Dates(found, (line[field] for line in lines for field in ("due", "done_at", "created_at", "status")))
    by_title: dict[str, Entry] = {}
    for line in lines:
        if column_key(line["status"]) in _DROPPED:
            found.leave_out(line.row, "it was cancelled")
            continue
        entry = found.add(_entry(found, dates, line))
        entry.parent = by_title.get(line["parent"]) if line["parent"] else None
        by_title[entry.title] = entry
    return True


def _columns(table: Table) -> dict[str, str]:
    columns: dict[str, str] = {}
    for field, names in _HEADERS.items():
        if free := [name for name in names.split() if table.has(name) and name not in columns.values()]:
            columns[field] = free[0]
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
        steps=[Step(text=text) for text in re.split(r"[;\n]", line["steps"])],
    )
    _set_status(dates, entry, line)
    dates.due(entry, _given(line["due"]))
    if _given(line["time"]):
        _set_time(found, entry, line["time"])
    if length := _given(line["estimate"]) or (_given(line["hours"]) and f"{line['hours']}h"):
        _set_estimate(found, entry, length)
    clock = found.clock
    repeats.set_repeat(found, entry, _given(line["repeat"]), lambda rule: repeats.from_words(rule, clock), clock)
    return entry


def _set_status(dates: Dates, entry: Entry, line: Line) -> None:
    """A column such as "Completed" may hold a word, a tick or the date."""
    status = column_key(line["status"].removesuffix(".0"))
    is_a_word = status in _DONE | _OPEN
    entry.done_at = dates.read(line["done_at"])
    if not is_a_word and re.search(r"\d{4}|\d/\d", line["status"]):
        entry.done_at = dates.read(line["status"])
    entry.done = status in _DONE or line["status"].startswith(_TICKS) or entry.done_at is not None
    if status.startswith(("waiting", "someday")):
        entry.tags.append(status[:7])
    elif not (entry.done or is_a_word):
        entry.labels["Status"] = line["status"]


def _set_time(found: Found, entry: Entry, text: str) -> None:
    day: date | None = found.clock.local(entry.due).date() if isinstance(entry.due, datetime) else entry.due
    try:
        if day is None or not re.fullmatch(r"\d\d?(:\d\d){1,2}|\d\d?(:\d\d){0,2} ?[ap]\.?m\.?", text.lower()):
            raise ValueError("not a time of day")
        entry.due = found.clock.at(day, parser.parse(text).time())
    except ValueError:
        found.keep_as_text(entry, "time", text)


def _set_estimate(found: Found, entry: Entry, text: str) -> None:
    if (number := number_in(text)) is not None and number >= 0:
        entry.estimate_minutes = round(number) or None
    elif length := _LENGTH.fullmatch(unicodedata.normalize("NFKC", text).lower()[:20]):
        hours, minutes = (float((part or "0").replace(",", ".")) for part in length.groups())
        entry.estimate_minutes = round(60 * hours + minutes) or None
    else:
        found.keep_as_text(entry, "estimate", text)
