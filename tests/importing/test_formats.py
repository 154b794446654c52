"""The samples are written for these tests, in the layouts that each app documents."""

import json
import re
from contextlib import suppress
from datetime import date, time
from io import BytesIO
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from kade.admin.importing import running
from kade.admin.importing.files import File
from kade.domain.core.errors import Refusal
from kade.models.choices import DoseStatus
from kade.models.imports import Import
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, HabitEntry
from kade.models.todos import Project, Todo
from tests.importing.bringing import SAMPLES, bring, entries, reminders, steps, todos
from tests.world import World


def zipped(files):
    with ZipFile(stream := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def test_todoist_keeps_details_subtasks_zones_and_deadlines_and_lists_the_rest():
    world = World()
    report = bring(world, "backup.zip", zipped({"Home [6Xq2].csv": (SAMPLES / "Home.csv").read_bytes(), "a.png": b"?"}))
    assert todos(world) == [
        ("Renew the café permit", "Home", "2027-02-03", "open"),
        ("Buy ink", "Home", "2027-01-20", "open"),
        ("Call London", "Home", "2027-01-14", "open"),
        ("Fix the gate", "Home", None, "open"),
        ("File taxes", "Home", "2027-04-15", "open"),
    ]
    permit = world.rows(Todo)[0]
    assert (permit.details, permit.estimate_minutes) == ("Form B, page 2\nBring cash\nPriority: 1\nTags: errand", 45)
    assert steps(permit) == [("Print the form", False), ("Buy ink", False)]
    assert reminders(world) == [("Bins out", "01-14 19:00"), ("Call London", "01-14 21:00")]
    assert "row 11: the date “whenever it rains”" in report and "a.png" in report

    world.tell("call london done")
    assert not any("London" in m.text for m in world.until("2027-01-14T23:00") if m.kind == "reminder")


def test_ticktick_keeps_all_day_dates_checklists_and_notes():
    world = World()
    assert "won't do" in bring(world, "ticktick.csv")
    assert todos(world) == [
        ("Pack", "Trips", "2027-01-20", "open"),
        ("Stand-up notes", None, "2026-12-07", "open"),
        ("Pay the vet", None, None, "done"),
    ]
    assert steps(world.rows(Todo)[0]) == [("Socks", False), ("Passport", True), ("Charge the camera", False)]
    assert reminders(world) == [("Stand-up notes", "01-18 09:00")]
    assert [note.text for note in world.rows(Note)] == ["Gate code\n4471#"]


def test_todo_txt_taskwarrior_and_markdown_keep_what_is_finished_and_what_repeats():
    world = World()
    for name in ("todo.txt", "tasks.json", "plans.md"):
        bring(world, name)
    assert todos(world) == [
        ("Call the plumber", "House", "2027-01-20", "open"),
        ("Paint the Shed door", "Shed", None, "open"),
        ("xylophone lesson, see https://example.com/a:b", None, None, "open"),
        ("Buy paint", "House", None, "done"),
        ("Book the café", "Home.Party", "2027-01-20", "open"),
        ("Plant bulbs", None, None, "snoozed"),
        ("Pay rent", None, "2027-01-01", "done"),
        ("Order seeds", "Garden", "2027-02-01", "open"),
        ("Sharpen shears", "Garden", None, "done"),
    ]
    assert reminders(world) == [
        ("Back up photos", "02-05 09:00"),
        ("Pay rent", "02-01 09:00"),
        ("Water the ferns", "01-14 09:00"),
    ]


def test_an_ics_file_gives_todos_and_events_and_one_undo_takes_both_back():
    world = World()
    bring(world, "reminders.ics")
    assert todos(world) == [("Post the parcel", "Errands", "2027-01-14", "open")]
    assert reminders(world) == [
        ("Check the smoke alarm", "02-06 09:00"),
        ("Post the parcel", "01-14 08:30"),
        ("Post the parcel", "01-14 09:00"),
    ]
    assert "Dentist" in world.tell("what's on january 21")
    world.tell("undo")
    assert (todos(world), reminders(world), world.rows(Project)) == ([], [], [])
    assert "Dentist" not in world.tell("what's on january 21")


def test_loop_keeps_aims_and_only_the_days_that_were_really_done():
    world = World()
    files = {name: (SAMPLES / name).read_bytes() for name in ("Habits.csv", "Checkmarks.csv")}
    files["001 Stretch/Checkmarks.csv"] = "2027-01-11,2\n2027-01-10,1\n2027-01-09,3\n"
    for _ in range(2):
        bring(world, "Loop Habits CSV.zip", zipped(files))
    assert [(h.title, h.weekly_aim, h.active) for h in world.rows(Habit)] == [
        ("Stretch", None, True),
        ("Run", 3, True),
        ("Journal", None, False),
    ]
    assert [(e.habit_id, e.day.day, e.status, e.note) for e in world.rows(HabitEntry)] == [
        (1, 9, "skipped", ""),
        (1, 11, "done", ""),
        (2, 10, "partial", "2.5 km"),
        (2, 11, "done", "6 km"),
        (3, 9, "done", ""),
    ]


def test_each_imported_med_waits_for_its_own_yes():
    world = World()
    assert "Lexapro 10 mg: 8:30am on weekdays, with food" in bring(world, "medtimer.json")
    assert world.rows(Med) == []
    assert "Ritalin: 8:00am (20 mg) and 12:00pm (10 mg)" in world.tell("yes")
    assert "21 days on and 7 off" in world.tell("no")
    world.wait(minutes=30)
    assert "Yasmin" in world.tell("import")
    world.tell("yes")
    assert [med.name for med in world.rows(Med)] == ["Lexapro", "Yasmin"]
    assert [f"{dose.taken_at:%d %H:%M}" for dose in world.rows(Dose, Dose.status == DoseStatus.TAKEN)] == ["11 14:40"]


def test_a_med_that_is_in_use_is_left_alone_and_named():
    world = World()
    world.tell("add med Lexapro at 9pm daily")
    assert "you take Lexapro already" in bring(world, "medtimer.json")
    assert [one.at for one in world.rows(Med)[0].schedule.times] == [time(21)]


def test_importing_again_makes_no_copies_even_of_what_has_changed_since():
    world = World()
    names = [file.name for file in SAMPLES.iterdir() if file.name not in ("Checkmarks.csv", "medtimer.json")]
    for name in names:
        bring(world, name)
    world.tell("plumber done")
    world.tell("rename fix the gate to oil the hinge")
    before = todos(world), reminders(world), len(world.rows(Habit)), len(world.rows(Note))
    for name in names:
        bring(world, name)
    assert (todos(world), reminders(world), len(world.rows(Habit)), len(world.rows(Note))) == before


def test_old_dates_cause_no_flood_and_undo_spares_what_has_been_used():
    world = World()
    rows = "".join(f"Chore {n},Home,2025-03-{n % 28 + 1:02} 10:00\n" for n in range(450))
    bring(world, "old.csv", f"Task,Project,Due\n{rows}".encode())
    receipt = world.last()
    assert len(world.wait(days=2)) <= 2
    world.tell("chore 7 done")
    assert "I kept 2 things" in world.press(receipt, "Undo")
    assert todos(world) == [("Chore 7", "Home", "2025-03-08", "done")]


def test_an_import_that_is_interrupted_carries_on_without_copies():
    world = World()
    data = BytesIO("".join(f"todo number {n}\n" for n in range(450)).encode())
    job = running.receive(world.runtime, "me", [("todo.txt", data)])
    assert running.run(world.runtime, job.id) == "preview" and todos(world) == []
    world.tell("import")
    world.tell("yes")
    with pytest.raises(ZeroDivisionError):
        running.run(world.runtime, job.id, lambda done, total: 1 / 0)
    assert running.run(world.runtime, job.id) == "done"
    assert len(todos(world)) == world.rows(Import)[0].rows_done == 450
    assert list((world.runtime.settings.kade_home / "imports").iterdir()) == []
    world.tell("undo")
    assert todos(world) == []


SHEET = (SAMPLES / "sheet.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "saved",
    [
        SHEET.encode("utf-8-sig"),
        SHEET.encode("utf-16"),
        SHEET.replace("\n", "\r\n").encode("cp1252"),
        SHEET.replace(",", ";").replace("B; page", "B, page"),
        "My tasks, 2027\n\n" + SHEET.replace("Due date", "DUE_DATE ") + ",,,,,\nTotal,,,,,135\n",
        SHEET.replace("2027-02-03", "03/02/2027").replace("2027-01-25", "25/01/2027").replace("2026-12-14", "46370"),
        SHEET.replace("2027-02-03", "2/3/27").replace("2027-01-25", "25 Jan 2027").replace("TRUE", "✅"),
    ],
)
def test_a_sheet_gives_the_same_however_it_was_saved(saved):
    assert [(e.title, e.project, e.due, e.done, e.notes, e.estimate_minutes) for e in entries("a.csv", saved)] == [
        ("Renew café permit", "Admin", date(2027, 2, 3), False, ["Form B, page 2"], 30),
        ("Send invoice", "Work", date(2027, 1, 25), False, [""], 90),
        ("Send invoice", "Admin", date(2026, 12, 14), True, [""], 15),
    ]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("every day", {"unit": "day", "every": 1}),
        ("every! 3 days", {"unit": "day", "every": 3}),
        ("ev workday @ 08:15", {"weekdays_mask": 62, "times": (time(8, 15),)}),
        ("every 1st", {"unit": "month", "month_day": 1}),
        ("every last day", {"unit": "month", "month_day": 31}),
        ("every 3rd friday", {"unit": "month", "nth": 3, "weekdays_mask": 32}),
        ("every mon, fri at 20:00", {"weekdays_mask": 34, "times": (time(20),)}),
        ("every other week", {"unit": "week", "every": 2}),
        ("every 27 jan", {"unit": "year", "starts_on": date(2027, 1, 27)}),
        ("every 2 weeks on mon starting Dec 7", {"every": 2, "starts_on": date(2026, 12, 7)}),
        ("every quarter", {"unit": "month", "every": 3}),
        ("after 10 days", {"unit": "day", "every": 10}),
    ],
)
def test_todoists_repeats_are_read(said, expected):
    [entry] = entries("a.csv", f'TYPE,CONTENT,INDENT,DATE\ntask,Chore,1,"{said}"\n')
    assert {name: getattr(entry.repeat, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b" \n", "empty"),
        ("a.csv", b"a,b\n1,2\n", "no column is headed"),
        ("a.csv", b'Task,Notes\nOne,"cut\nTwo,x\n', "row 2 is never closed"),
        ("a.csv", b"<!DOCTYPE html><html>", "web page"),
        ("a.csv", b"Task\n" + b"x\n" * 50_002, "50,000 rows"),
        ("a.xlsx", zipped({"xl/workbook.xml": ""}), "as CSV"),
        ("a.json", b'[{"description": "x"', "cut off"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", json.dumps({"format": "9999", "users": []}).encode(), "newer Kade"),
        ("a.ics", b"BEGIN:VCALENDAR\nBEGIN:VTODO\n", "cut off"),
        ("a.zip", zipped({"a.txt": "x"})[:40], "damaged"),
        ("a.zip", zipped({"inner.zip": zipped({"a.txt": "x"})}), "nothing that Kade can import"),
        ("a.zip", zipped({f"{n}.txt": "x" for n in range(2001)}), "2,000 files"),
        ("a.zip", zipped({"a.txt": "x"}).replace(b"\x01\0\0\0\x05\0", b"\x01\0\0\x70\x05\0"), "100 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, data, cause):
    with pytest.raises(Refusal) as refused:
        entries(name, data)
    assert cause in refused.value.message


def test_every_day_of_every_other_week_is_not_taken_for_every_other_day():
    [entry] = entries("a.csv", 'Task,Repeat\nSchool run,"FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TU,WE,TH,FR,SA,SU"\n')
    assert entry.repeat is None and "INTERVAL=2" in entry.notes[-1]


def test_no_damage_to_a_file_crashes_the_import():
    chance, world = Random(7), World()
    junk = ["", "-1", "0", "99999999999", "null", '"', "\n", ",", "9999-12-31", "00010101T000000Z", "[]", "{}", "é\0"]
    for file in sorted(SAMPLES.iterdir()) * 12:
        words = re.split(r"(\w+)", file.read_text("utf-8"))
        for _ in range(3):
            words[chance.randrange(1, len(words), 2)] = chance.choice(junk)
        with suppress(Refusal):
            running.plan_for(world.runtime, "me", [File(file.name, "".join(words).encode())])
