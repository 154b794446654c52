"""TickTick's backup: one CSV for all lists, with its times in UTC and each row's zone beside them."""

import re
from datetime import date, datetime, time, timedelta

from pydantic import TypeAdapter

from kade.admin.importing import repeats
from kade.admin.importing.dates import Dates, in_zone
from kade.admin.importing.found import Entry, Found
from kade.admin.importing.tables import Line, Table
from kade.domain.core.walltime import Clock
from kade.models.todos import Step

COLUMNS = ("listname", "title", "foldername", "status")
_PRIORITIES = {1: "low", 3: "medium", 5: "high"}
_CHECKLIST_ITEM = re.compile(r"([▫▪])\ufe0f?([^▫▪\n]*)")
_DURATION = TypeAdapter(timedelta)
_ESCAPED = re.compile(r"\\([][()#*_~.!+-])")


def recognises(table: Table) -> bool:
    return table.has("listname", "title", "foldername") or table.has("listname", "title", "isallday")


def read(found: Found, table: Table) -> None:
    found.kind = "TickTick"
    dates = Dates(found, table.values("startdate", "duedate", "createdtime", "completedtime"))
    by_id: dict[str, Entry] = {}
    children: list[tuple[Entry, str]] = []
    for line in table.lines:
        status = line.whole("status")
        if line["status"] and status is None:
            found.leave_out(line.row, "its status was not understood, so it is open")
        if status == -1:
            found.leave_out(line.row, "it was marked “won't do”")
        elif line["kind"].upper() == "NOTE":
            found.notes.append(f"{line['title']}\n{line['content']}")
        else:
            by_id[line["taskid"]] = entry = found.add(_entry(found, dates, line))
            children.append((entry, line["parentid"]))
    for child, parent_id in children:
        child.parent = by_id.get(parent_id) if parent_id else None


def _entry(found: Found, dates: Dates, line: Line) -> Entry:
    content = _ESCAPED.sub(r"\1", line["content"])
    entry = Entry(
        line.row,
        line["title"],
        project=line["listname"],
        notes=[_CHECKLIST_ITEM.sub("", content).strip()],
        labels={
            "Folder": line["foldername"],
            "Section": "" if line["columnname"] == "Not Sectioned" else line["columnname"],
            "Priority": _PRIORITIES.get(line.whole("priority") or 0, ""),
        },
        tags=[tag.strip() for tag in line["tags"].split(",")],
        done=line.whole("status") in (1, 2),
        done_at=dates.read(line["completedtime"]),
        created_at=dates.read(line["createdtime"]),
        steps=[Step(text=text, done=mark == "▪") for mark, text in _CHECKLIST_ITEM.findall(content)],
    )
    clock = in_zone(found.clock, line["timezone"])
    _set_times(found, dates, entry, line, clock)
    repeats.set_from_rrule(found, entry, line["repeat"], found.clock if _is_true(line["isfloating"]) else clock)
    return entry


def _is_true(text: str) -> bool:
    return text.lower() in ("true", "y", "1")


def _set_times(found: Found, dates: Dates, entry: Entry, line: Line, clock: Clock) -> None:
    text = line["duedate"] or line["startdate"]
    end = dates.read(text, clock)
    start = dates.read(line["startdate"], clock) or end
    if not (isinstance(start, datetime) and isinstance(end, datetime)):
        dates.due(entry, text, clock)
        return
    if _is_true(line["isallday"]):
        entry.due = _last_day(clock.local(start), clock.local(end))
        start = found.clock.at(entry.due, time())
    else:
        if _is_true(line["isfloating"]):
            start, end = (found.clock.at(clock.local(at).date(), clock.local(at).time()) for at in (start, end))
        is_a_slot = timedelta(0) < end - start < timedelta(days=1)
        entry.due = start if is_a_slot else end
        entry.estimate_minutes = (end - start) // timedelta(minutes=1) if is_a_slot else None
    for trigger in re.findall(r"-?P[\dYMWDTHS]+", line["reminder"]):
        try:
            entry.alarms.append(start + _DURATION.validate_python(trigger))
        except (ValueError, OverflowError):
            found.keep_as_text(entry, "reminder", trigger)


def _last_day(start: datetime, end: datetime) -> date:
    """A range of days ends at the midnight after its last."""
    return end.date() - timedelta(end > start and end.time() == time())
