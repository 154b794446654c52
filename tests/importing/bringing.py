"""Importing a file, and reading what came of it."""

from pathlib import Path

from kade.admin.importing import reading, running
from kade.admin.importing.files import File
from kade.models.reminders import Reminder
from kade.models.todos import Project, Todo
from tests.language.phrasebook import clock_at

SAMPLES = Path(__file__).with_name("samples")


def bring(world, name, data=None):
    running.import_now(world.runtime, "me", name, data or (SAMPLES / name).read_bytes())
    return world.last().text


def todos(world):
    projects = {row.id: row.name for row in world.rows(Project)}
    return [(t.title, projects.get(t.project_id), t.due_on and str(t.due_on), t.status) for t in world.rows(Todo)]


def reminders(world):
    return sorted((row.text, f"{row.due_at.astimezone(world.zone):%m-%d %H:%M}") for row in world.rows(Reminder))


def steps(todo):
    return [(step.text, step.done) for step in todo.steps]


def entries(name, data, zone=None):
    clock = clock_at(**{"zone": zone} if zone else {})
    return reading.read([File(name, data.encode() if isinstance(data, str) else data)], clock)[0].entries
