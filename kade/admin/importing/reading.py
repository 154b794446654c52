"""Telling what each file is, and handing it to its reader."""

import json
import re
from collections.abc import Sequence
from typing import Any

from kade.admin.importing.files import MAX_BYTES, File, unzipped
from kade.admin.importing.formats import (
    ics,
    kade_export,
    loop,
    markdown,
    medtimer,
    spreadsheet,
    taskwarrior,
    ticktick,
    todo_txt,
    todoist,
)
from kade.admin.importing.found import Found, check_size, unreadable
from kade.admin.importing.tables import column_key, read_table
from kade.domain.core.errors import Refusal
from kade.domain.core.walltime import Clock

_COLUMNS = {*spreadsheet.COLUMNS, *todoist.COLUMNS, *ticktick.COLUMNS, *loop.COLUMNS}
_LARGEST = 25 * 2**20
_LINES_A_ROW = 10
"""A row can take several lines. This bounds the work before rows are counted."""
_TEXT = ("", ".txt", ".text", ".todo", ".bak", ".csv", ".tsv", ".md", ".markdown", ".json", ".jsonl", ".ics", ".ical")
_FORMATS = "CSV, a zip of CSVs, todo.txt, Markdown, ICS, and JSON from Taskwarrior, MedTimer or Kade"
_ADVICE = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "save the sheet as CSV, and import that."),
    ".db": "use `kade restore` for a backup of Kade, and “Export as CSV” in Loop Habit Tracker.",
}


def read(files: Sequence[File], clock: Clock) -> list[Found]:
    """A file that cannot be read is refused. One inside a zip is only listed, unless none there can be read."""
    room = MAX_BYTES - sum(len(file.data) for file in files)
    contents: list[Found] = []
    for file in _without_companions(files):
        if file.is_zip and file.suffix not in _ADVICE:
            members = unzipped(file, room)
            room -= sum(len(member.data) for member in members)
            contents += _read_members(file, members, clock)
        else:
            contents.append(_read_file(file, files, clock))
        _check_count(file, contents)
    return contents


def _check_count(file: File, contents: Sequence[Found]) -> None:
    check_size(file.name, sum(len(found.entries) for found in contents), "rows with the files before it")


def _without_companions(files: Sequence[File]) -> list[File]:
    """Loop's reader takes the files that go with its Habits.csv."""
    has_habits = any(file.path.name.lower() == "habits.csv" for file in files)
    return [file for file in files if not (has_habits and file.path.name.lower() in loop.COMPANIONS)]


def _read_members(archive: File, members: Sequence[File], clock: Clock) -> list[Found]:
    contents = []
    for member in _without_companions(members):
        try:
            contents.append(_read_file(member, members, clock))
        except Refusal as refusal:
            contents.append(skipped := Found(member.name, clock))
            skipped.leave_out("", refusal.message.removeprefix(f"{member.name}: ").rstrip("."))
        _check_count(archive, contents)
    if not any(found.kind for found in contents):
        causes = [f" {one.file}: {one.why}." for found in contents[:1] for one in found.left_out]
        raise unreadable(archive.name, "the zip holds nothing that Kade can import." + "".join(causes))
    return contents


def _read_file(file: File, beside: Sequence[File], clock: Clock) -> Found:
    if file.suffix not in _TEXT:
        raise unreadable(file.name, _ADVICE.get(file.suffix, f"Kade imports {_FORMATS}."))
    if len(file.data) > _LARGEST and b'"format"' not in file.data[:100]:
        raise unreadable(file.name, f"it is over {_LARGEST // 2**20} MB, which only an export of Kade may be.")
    found, text = Found(file.name, clock), file.text
    start = _opening(file)
    if start.startswith("BEGIN:VCALENDAR"):
        ics.read(found, text, file.title)
    elif file.suffix in (".ics", ".ical"):
        raise unreadable(file.name, "it is not an iCalendar file, which starts with BEGIN:VCALENDAR.")
    elif file.suffix in (".json", ".jsonl") or "".join(start.split()).startswith(('{"', '[{"')):
        _read_json(found, text)
    else:
        _read_rows(found, file, beside)
    return found


def _opening(file: File) -> str:
    start = file.text.lstrip()[:200].upper()
    if not start:
        raise unreadable(file.name, "it is empty.")
    if start.startswith(("<!DOCTYPE", "<HTML", "<?XML")):
        raise unreadable(file.name, "it is a web page, perhaps a login page saved in place of the export.")
    return start


def _read_rows(found: Found, file: File, beside: Sequence[File]) -> None:
    check_size(file.name, file.text.count("\n") // _LINES_A_ROW)
    if file.suffix in (".csv", ".tsv"):
        if not _read_table(found, file, beside):
            raise unreadable(file.name, "no column is headed Task, Title or Name. Add a header row that says so.")
    elif file.suffix in (".md", ".markdown") or markdown.is_mostly_items(file.text):
        markdown.read(found, file.text)
    elif not (_looks_like_a_table(file) and _read_table(found, file, beside)):
        todo_txt.read(found, file.text)


def _looks_like_a_table(file: File) -> bool:
    """As a spreadsheet's "Save as text" writes it: the first line names several columns."""
    names = re.split(r"[,;\t]", file.text.lstrip()[:1000].partition("\n")[0])
    return len({column_key(name) for name in names} & _COLUMNS) > 1


def _read_table(found: Found, file: File, beside: Sequence[File]) -> bool:
    """Read a CSV file into `found`. Return False if its headers are not those of any format."""
    table = read_table(file, _COLUMNS)
    if table is None:
        return False
    for line in (line for line in table.lines if line.overflows):
        found.leave_out(line.row, "it has more cells than there are headers, and the extra ones are left out")
    if todoist.recognises(table):
        todoist.read(found, table, file.title)
    elif ticktick.recognises(table):
        ticktick.read(found, table)
    elif loop.recognises(table):
        loop.read(found, table, beside)
    else:
        return spreadsheet.read(found, table)
    return True


def _read_json(found: Found, text: str) -> None:
    data = _parsed(found.name, text)
    if isinstance(data, dict) and {"format", "users"} <= data.keys():
        kade_export.read(found, data)
        return
    if isinstance(data, dict) and medtimer.is_backup(data):
        medtimer.read(found, data)
        return
    rows = data if isinstance(data, list) else [data]
    check_size(found.name, len(rows))
    if rows and not any(isinstance(row, dict) and {"description", "status"} <= row.keys() for row in rows):
        raise unreadable(found.name, "it is JSON, but not from Taskwarrior, MedTimer or Kade.")
    taskwarrior.read(found, rows)


def _parsed(name: str, text: str) -> Any:
    """Before version 2.5, Taskwarrior wrote one object a line."""
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [json.loads(line.strip().rstrip(",")) for line in text.split("\n") if line.strip()]
    except json.JSONDecodeError as error:
        raise unreadable(name, f"it is not valid JSON, or is cut off: {error.msg} at line {error.lineno}.") from None
    except (RecursionError, ValueError):
        raise unreadable(name, "its JSON is nested too deeply, or holds a number that is too long.") from None
