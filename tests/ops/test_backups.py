import json
import os
import sqlite3
import threading
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest

from kade.admin import backups, restoring
from kade.admin.backups import Occasion
from kade.admin.startup import open_runtime
from kade.domain.notes import notes
from kade.domain.outbox import routing
from kade.domain.todos import todos
from kade.models.choices import ChannelName
from kade.models.database import Database
from kade.models.migrate import StorageError
from kade.models.users import Address
from kade.settings import load_settings
from tests.ops.populated import ADDRESS, NOTE, START, populate, rows


def _add_todo(runtime, title):
    with runtime.writing("me") as scope:
        return todos.add(scope, title).id


def _but(tables, *names):
    return {name: found for name, found in tables.items() if name not in names}


def _rows_in(file):
    with closing(Database(f"sqlite:///{file}")) as database:
        return rows(database)


def test_restore_brings_back_every_row_under_open_connections(household, kade):
    before = rows(household.database)
    backup = Path(kade("backup").stdout.strip())
    later = _add_todo(household, "Call the dentist")
    replaced = rows(household.database)
    kade("restore", backup.name)
    notice = ("message", "delivery", "users")
    assert _but(rows(household.database), *notice) == _but(before, *notice)
    with household.reading("me") as scope:
        assert [note.text for note in notes.search(scope, "locker")] == [NOTE]
    assert _add_todo(household, "Book a haircut") > later, "an old button must not come to mean a new row"
    [kept] = backups.existing(household.settings, Occasion.RESTORE)
    assert _rows_in(kept) == replaced


def test_backup_taken_during_writes_holds_whole_changes(household, kade):
    stop, numbers = threading.Event(), count()

    def write():
        while not stop.wait(0.002):
            _add_todo(household, f"Errand number {next(numbers)}")

    before = rows(household.database)
    writer = threading.Thread(target=write)
    writer.start()
    try:
        files = [kade("backup").stdout.strip() for _ in range(2)]
    finally:
        stop.set()
        writer.join()
    for kept in map(_rows_in, files):
        assert len(kept["todo"]) - len(before["todo"]) == len(kept["change"]) - len(before["change"])
    assert next(numbers) > 0


def test_restore_does_not_revive_a_rotated_token(household, kade):
    backup = kade("backup").stdout.strip()
    token = kade("user", "rotate", "me").stdout
    kade("restore", backup)
    assert kade("token").stdout == token != "token-of-me\n"


def test_restore_keeps_the_channels_that_reach_the_user_now(household, kade):
    backup = kade("backup").stdout.strip()
    with household.writing("sam") as scope:
        routing.addresses(scope)[0].address = "U0NEW"
        scope.add(Address(user_id="sam", channel=ChannelName.NTFY, address="topic", added_at=START, read_until=START))
    kade("restore", backup)
    with household.reading("sam") as scope:
        assert [address.address for address in routing.addresses(scope)] == ["U0NEW", "topic"]


def test_backup_moves_a_household_to_the_other_kind_of_database(household, kade, postgres, monkeypatch, tmp_path):
    backup = kade("backup", tmp_path).stdout.strip()
    other = postgres.new_database() if household.database.is_sqlite else f"sqlite:///{tmp_path / 'other.db'}"
    monkeypatch.setenv("KADE_DATABASE_URL", other)
    kade("restore", backup)
    moved = open_runtime(load_settings())
    with closing(moved.database):
        assert _but(rows(moved.database), "address") == _but(rows(household.database), "address")
        assert _add_todo(moved, "Call the dentist") == _add_todo(household, "Call the dentist")


def test_daily_backups_rotate_and_push_out_no_other_kind(runtime):
    others = [
        backups.take(runtime.settings, runtime.database, kind, START) for kind in (Occasion.MANUAL, Occasion.MIGRATION)
    ]
    (backups.folder(runtime.settings) / ".partial-of-a-crash").mkdir()
    taken = []
    for day in range(16):
        runtime.now = lambda day=day: START + timedelta(days=day)
        taken.append(backups.daily(runtime))
        assert backups.daily(runtime) is None
    assert {*backups.folder(runtime.settings).glob("*[!k]")} == {*others, *taken[-14:]}


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps the user's folders private by other means")
def test_data_and_its_copies_are_readable_by_the_user_alone(runtime, kade, home, tmp_path):
    files = [home, home / "kade.db", kade("backup", tmp_path).stdout.strip(), kade("export", tmp_path).stdout.strip()]
    assert [Path(file).stat().st_mode & 0o077 for file in files] == [0] * 4


@pytest.mark.parametrize("fault", ["text", "empty", "cut short", "another program's", "newer"])
def test_unusable_backup_is_refused_and_nothing_changes(fault, runtime, kade):
    populate(runtime)
    before, file = rows(runtime.database), Path(kade("backup").stdout.strip())
    statements = {"another program's": "DROP TABLE kade_version", "newer": "UPDATE kade_version SET version_num='9999'"}
    if fault in statements:
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute(statements[fault])
    else:
        file.write_bytes({"text": b"shopping list", "empty": b"", "cut short": file.read_bytes()[:50_000]}[fault])
    assert ("newer Kade" if fault == "newer" else "not a Kade backup") in kade("restore", file, status=1).stderr
    assert rows(runtime.database) == before


def test_damaged_database_is_set_aside_by_a_restore_and_never_backed_up(runtime, kade, home):
    populate(runtime)
    before, backup = rows(runtime.database), Path(kade("backup").stdout.strip())
    runtime.database.close()
    image = (home / "kade.db").read_bytes()
    (home / "kade.db").write_bytes(damaged := image[: len(image) // 2].ljust(len(image), b"x"))
    assert "kade restore" in kade("backup", status=1).stderr
    assert backups.existing(runtime.settings) == [backup]
    with pytest.raises(StorageError, match="Stop Kade"):
        restoring.restore(runtime.settings, backup, START, running=True)
    kade("restore", backup)
    assert _but(rows(runtime.database), "address") == _but(before, "address")
    assert [file.read_bytes() for file in home.glob("backups/damaged-*.db")] == [damaged]


def test_commands_say_what_is_missing_and_overwrite_nothing(kade, tmp_path):
    assert "nothing to back up" in kade("backup", status=1).stderr
    assert "no backups" in kade("restore").stdout
    assert "no file" in kade("restore", "yesterday", status=1).stderr
    kade("token")
    (taken := tmp_path / "thesis.txt").write_text("years of work")
    for command in ("backup", "export"):
        assert "exists already" in kade(command, taken, status=1).stderr
        assert "no folder" in kade(command, tmp_path / "nowhere" / "file", status=1).stderr
    assert taken.read_text() == "years of work"


def test_export_has_every_row_and_no_secret(household, kade):
    text = kade("export").stdout
    exported = json.loads(text)
    assert {name: len(exported[name]) for name in rows(household.database)} == {
        name: len(found) for name, found in rows(household.database).items()
    }
    assert exported["note"][0]["text"] == NOTE
    assert exported["med"][0]["schedule"]["times"][0]["at"].startswith("08:00")
    assert [dose["taken_at"] for dose in exported["dose"] if dose["taken_at"]] == ["2027-01-12T14:00:00Z"]
    assert "token-of" not in text
    assert ADDRESS not in text


def test_one_users_export_has_nobody_elses_rows(household, kade):
    exported = json.loads(kade("export", "--user", "Sam").stdout)
    tables = [table for table in exported.values() if isinstance(table, list)]
    assert {row.get("user_id", row["id"]) for table in tables for row in table} == {"sam"}
    assert "no such user" in kade("export", "--user", "kim", status=1).stderr


def test_data_stays_in_a_folder_whose_name_looks_like_an_address(kade, tmp_path):
    home = tmp_path / "odd" / ("100%41 #é" + "?" * (os.name == "posix"))
    kade("--home", home, "token")
    kade("restore", kade("backup").stdout.strip())
    assert (list(home.parent.iterdir()), (home / "kade.db").exists()) == ([home], True)


def test_a_folder_with_no_data_gives_no_empty_export(kade):
    assert "nothing to export" in kade("export", status=1).output


def test_a_missing_folder_never_becomes_the_name_of_the_file(kade, runtime, tmp_path):
    for command in ("backup", "export"):
        assert "There is no folder" in kade(command, f"{tmp_path}/usb/", status=1).output
    assert not (tmp_path / "usb").exists()


def test_a_dash_prints_the_export(kade, runtime):
    assert json.loads(kade("export", "-").stdout)["users"][0]["id"] == "me"
