"""The output of Taskwarrior's `task export`."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from kade.admin.importing import repeats
from kade.admin.importing.dates import Dates
from kade.admin.importing.found import Entry, Found
from kade.domain.core.errors import invalid

_BOOKKEEPING = {"id", "urgency", "modified", "mask", "imask", "rtype", "start", "template", "last"}
_SOMEDAY = ("9999", "203801")
"""The dates that wait:someday stands for, in newer and older versions."""


class _Annotation(BaseModel):
    description: str = ""


class _Task(BaseModel):
    """Attributes that the user defined are the extra ones."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, str_strip_whitespace=True)

    description: str
    uuid: str = ""
    status: str = "pending"
    project: str = ""
    priority: str = ""
    entry: str = ""
    end: str = ""
    due: str = ""
    scheduled: str = ""
    wait: str = ""
    until: str = ""
    recur: str = ""
    parent: str = ""
    tags: list[str] | str = []
    depends: list[str] | str = []
    annotations: list[_Annotation] = []


def read(found: Found, rows: list[Any]) -> None:
    """A recurring task is a template, and a copy for each occurrence. The template becomes the repeat."""
    found.kind = "Taskwarrior"
    tasks = _tasks(found, rows)
    titles = {task.uuid: task.description for task in tasks.values()}
    templates = {task.uuid for task in tasks.values() if task.status == "recurring"}
    dates = Dates(found, (task.due for task in tasks.values()))
    pending: dict[str, list[Entry]] = {}
    for row, task in tasks.items():
        if task.status == "deleted":
            found.leave_out(row, "it was deleted")
        elif task.parent and task.status != "completed":
            pending.setdefault(task.parent, []).append(_entry(found, dates, row, task, titles))
        elif task.status != "recurring":
            found.add(_entry(found, dates, row, task, titles))

    for row, task in tasks.items():
        if task.uuid in templates and task.status == "recurring":
            entry = found.add(_entry(found, dates, row, task, titles))
            # Its own due date is only where the series began.
            entry.due = next((copy.due for copy in pending.pop(task.uuid, [])), None)
    for copies in pending.values():
        found.add(copies[0])


def _tasks(found: Found, rows: list[Any]) -> dict[str, _Task]:
    tasks = {}
    for number, row in enumerate(rows, 1):
        given = {key.lower(): value for key, value in row.items() if value is not None} if isinstance(row, dict) else {}
        try:
            task = tasks[f"task {number}"] = _Task.model_validate(given)
            task.status = task.status.lower()
        except ValidationError as error:
            found.leave_out(f"task {number}", invalid(error).message.rstrip("."))
    return tasks


def _listed(value: list[str] | str) -> list[str]:
    """Versions before 2.6 join some lists with commas."""
    return value.split(",") if isinstance(value, str) else value


def _entry(found: Found, dates: Dates, row: str, task: _Task, titles: dict[str, str]) -> Entry:
    entry = Entry(
        row,
        task.description,
        project=task.project,
        notes=[note.description for note in task.annotations],
        labels={name: str(value) for name, value in (task.model_extra or {}).items() if name not in _BOOKKEEPING},
        tags=_listed(task.tags),
        done=task.status == "completed",
        done_at=dates.read(task.end),
        created_at=dates.read(task.entry),
    )
    entry.labels["Priority"] = task.priority
    entry.labels["After"] = "; ".join(titles[uuid] for uuid in _listed(task.depends) if uuid in titles)
    entry.labels["Planned for"] = str(dates.day(task.scheduled) or "")
    if task.wait.startswith(_SOMEDAY):
        entry.tags.append("someday")
    elif isinstance(wait := dates.read(task.wait), datetime):
        entry.hidden_until = wait
    dates.due(entry, task.due)
    repeats.set_from_period(found, entry, task.recur, dates.day(task.until))
    return entry
