import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from kade.admin import export, household
from kade.admin.importing import running
from kade.admin.startup import open_runtime
from kade.domain.core.errors import Refusal
from kade.domain.people import spend
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.todos import Project, Todo
from kade.settings import checked
from tests.ops.populated import FORMATS, NOTE, START, populate
from tests.world import World

LEFT_BEHIND = {"address", "calendarcopy", "exchange", "import", "pendingrun"}
"""Secrets, and work under way."""
PUT_TO_REST = {"edits", "passed_over_at", "next_at", "planned_until", "wake_at", "last_seen_at", "status"}


def exported(runtime, user=None):
    return b"".join(export.as_json(runtime, user))


def test_an_export_imports_into_an_empty_kade_with_nothing_lost(tmp_path, database_url):
    old = open_runtime(checked(tmp_path / "old", {"kade_timezone": "Asia/Tokyo"}))
    new = open_runtime(checked(tmp_path / "new", {"kade_timezone": "Asia/Tokyo", "kade_database_url": database_url}))
    with closing(old.database), closing(new.database):
        populate(old)
        new.now = old.now
        for _ in range(2):
            running.import_now(new, "me", "kade.json", exported(old))
        before, after = json.loads(exported(old)), json.loads(exported(new))
    subscribed = {row["id"] for row in before["calendar"] if not row["file_name"]}
    before["calendar"] = [row for row in before["calendar"] if row["id"] not in subscribed]
    before["event"] = [row for row in before["event"] if row["calendar_id"] not in subscribed]
    for table in before.keys() - LEFT_BEHIND - {"format", "exported_at"}:
        ignored = PUT_TO_REST | {"question"} if table in ("change", "delivery", "users") else set()
        rows = [[{k: v for k, v in row.items() if k not in ignored} for row in side[table]] for side in (before, after)]
        # The import adds its own receipts and reports.
        extra = table in ("change", "message", "subject")
        assert (rows[1][: len(rows[0])] if extra else rows[1]) == rows[0], table


def released_export():
    """As the first release wrote it: its own tables and columns, without the secrets."""
    data = {"format": "0001", "exported_at": START.isoformat()}
    with closing(sqlite3.connect(f"file:{FORMATS / '0001.db'}?immutable=1", uri=True)) as old:
        for (table,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if table.startswith(("sqlite_", "note_search", "kade_version")):
                continue
            kinds = {column[1]: column[2] for column in old.execute(f"PRAGMA table_info({table})")}
            readers = {"JSON": json.loads, "DATETIME": lambda text: text.replace(" ", "T") + "Z", "BOOLEAN": bool}
            data[table] = [
                {
                    name: readers[kind](value) if value is not None and kind in readers else value
                    for (name, kind), value in zip(kinds.items(), row, strict=True)
                    if name not in ("token", "address")
                }
                for row in old.execute(f"SELECT * FROM {table}")
            ]
    return data


def test_an_export_of_the_first_release_joins_a_kade_in_use_and_can_be_undone():
    world = World(start=START + timedelta(hours=2))
    world.tell("add paint the fence to the garden project")
    world.tell("add med Vyvanse at 7:30am daily")
    running.import_now(world.runtime, "me", "kade.json", json.dumps(released_export()).encode())
    report = world.last()
    assert "Lexapro 10 mg: 8:00am daily" in report.text and "Is that still right?" in report.text
    projects = {row.id: row.name for row in world.rows(Project)}
    assert [(todo.title, projects[todo.project_id]) for todo in world.rows(Todo)] == [
        ("paint the fence", "garden"),
        ("Stamps for me", "Post"),
    ]
    assert NOTE in world.tell("what's the locker code")
    assert [(dose.name, dose.med_id) for dose in world.rows(Dose) if dose.taken_at] == [("Lexapro", 2)]
    assert sum("Lexapro" in m.text for m in world.until("2027-01-13T08:05") if m.kind == "dose") == 1
    world.press(report, "Undo")
    assert ([med.name for med in world.rows(Med)], len(world.rows(Todo)), world.rows(Note)) == (["Vyvanse"], 1, [])


def test_an_export_that_was_edited_into_nonsense_is_refused():
    data = released_export()
    data["todo"][0]["steps"] = "none"
    with pytest.raises(Refusal) as refused:
        running.plan_for(World().runtime, "me", [running.File("kade.json", json.dumps(data).encode())])
    assert "table “todo” is damaged" in refused.value.message


def test_a_member_cannot_raise_their_budget_by_importing_an_export():
    world = World()
    household.add(world.runtime, "sam", None)
    data = json.loads(exported(world.runtime, "sam"))
    data["users"][0]["budget_ceiling"] = 500
    tokens = dict.fromkeys(("input_tokens", "cache_write_tokens", "cache_read_tokens", "output_tokens"), 1)
    refund = {"id": 1, "user_id": "sam", "at": world.now.isoformat(), "purpose": "chat", "model": "any", "cost": -500}
    data["modelcall"] = [refund | tokens | {"guessed": False}]
    running.import_now(world.runtime, "sam", "kade.json", json.dumps(data).encode())
    with world.runtime.reading("sam") as scope:
        assert (spend.ceiling(scope, 10), spend.month(scope).calls, spend.month(scope).cost) == (10, 1, 0)
