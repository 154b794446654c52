"""Lists and sheets as people type them."""

from datetime import date

import pytest

from kade.models.notes import Note
from kade.models.todos import Todo
from tests.importing.bringing import bring, entries, reminders, todos
from tests.world import World


def test_a_typed_checklist_loses_its_emphasis_and_keeps_its_deadlines():
    text = "- [ ] **email Jo** now\n- [ ] essay (due 22/01)\n- [ ] tax form - by 5 Feb\n- [ ] stand by 2 doors\n"
    assert [(entry.title, entry.due) for entry in entries("old.md", text)] == [
        ("email Jo now", None),
        ("essay", date(2027, 1, 22)),
        ("tax form", date(2027, 2, 5)),
        ("stand by 2 doors", None),
    ]


def test_text_around_a_checklist_is_kept_as_a_note_for_each_heading():
    world = World()
    page = "---\ntags: home\n---\nRing Jo first.\n# Garden\nGate 4471#\nNext:\n- [ ] Dig\n- a thought\n```\n# ls\n```\n"
    assert "Not carried over" not in bring(world, "page.md", page.encode())
    assert todos(world) == [("Dig", "Garden", None, "open")]
    assert [note.text for note in world.rows(Note)] == [
        "Ring Jo first.",
        "Garden: Gate 4471#\nNext:\n- a thought\n# ls",
    ]


def test_a_page_too_long_for_one_note_is_kept_whole():
    world, page = World(), "\n".join(f"Line {number} of my journal" for number in range(2000))
    bring(world, "journal.md", page.encode())
    assert "\n".join(note.text for note in world.rows(Note)) == page


def test_what_was_finished_on_no_known_day_is_not_counted_as_done_today():
    world = World()
    sheet = "Task,Done,Due,Completed on\nMow,x,,\nPaint,x,2027-02-01,\nSand,x,,2027-03-01\nSweep,x,,2027-01-12\n"
    bring(world, "a.csv", sheet.encode())
    done = world.tell("what did I get done this week")
    assert [title in done for title in ("Mow", "Paint", "Sand", "Sweep")] == [False, False, False, True]
    assert "Mow (done)" in world.tell("search mow")


@pytest.mark.parametrize(
    ("at", "length"), [("14:30", "1:30"), ("2:30 p.m.", "1,5 h"), ("14:30:00", "1h 30m"), ("2:30PM", "90 minutes")]
)
def test_a_sheets_times_and_estimates_are_read_as_people_write_them(at, length):
    [entry] = entries("a.csv", f"Task;Due;Time;Estimate\nCall;2027-02-03;{at};{length}\n")
    assert (entry.due.isoformat(), entry.estimate_minutes) == ("2027-02-03T20:30:00+00:00", 90)


def test_a_list_saved_from_a_terminal_or_through_a_spreadsheet_reads_as_the_original():
    [coloured] = entries("todo.txt", "\x1b[1;33m(A) Call Jo +Home\x1b[0m\n")
    [resaved] = entries("a.csv", "List Name,Title,Folder Name,Priority\nHome,Call Jo,,5.0\n")
    assert [(one.title, one.project, one.labels["Priority"]) for one in (coloured, resaved)] == [
        ("Call Jo", "Home", "A"),
        ("Call Jo", "Home", "high"),
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "TODO:\ncall Jo\n\n-----\nGarden:\ndig\nweed\n✓ mow\n",
        "☐ call Jo\n**Garden**\n☐ dig\n☐ weed\n☑ mow\n",
        "To do:\ncall Jo\nGarden:\ndig\nweed\n[x] mow\n",
        "Tasks:\n1. call Jo\n\nGarden:\n• dig\n• weed\n",
    ],
)
def test_a_list_typed_in_a_notes_app_keeps_its_headings_and_ticks_and_loses_its_marks(typed):
    world = World()
    bring(world, "list.txt", typed.encode())
    expected = [("call Jo", None, None, "open"), ("dig", "Garden", None, "open"), ("weed", "Garden", None, "open")]
    assert todos(world) == expected + [("mow", "Garden", None, "done")] * ("mow" in typed)


def test_a_sheets_repeats_come_at_their_time_and_its_other_columns_are_kept():
    world = World()
    rows = ["Task,Repeat,Time,Due,% Complete,Status,Phone", "Bins,weekly,7pm,Thursday", "Stretch,Daily,6:30"]
    bring(world, "a.csv", "\n".join([*rows, "Call the vet,,,,0.5,Waiting on someone,555-0100"]).encode())
    assert reminders(world) == [("Bins", "01-14 19:00"), ("Stretch", "01-13 06:30")]
    [call] = world.rows(Todo)
    assert call.shelf == "waiting" and "Phone: 555-0100" in call.details


@pytest.mark.parametrize(
    ("written", "due"),
    [
        ("January 20, 2027 3:00 PM (CST)", "2027-01-20 21:00:00+00:00"),
        ("January 20, 2027 3:00 PM (GMT+1)", "2027-01-20 15:00:00+01:00"),
        ("January 20, 2027 3:00 PM GMT+5:30", "2027-01-20 15:00:00+05:30"),
        ("January 20, 2027 3:00 PM (CST) → 4:00 PM", "2027-01-20 21:00:00+00:00"),
        ("February 3, 2027 → February 6, 2027", "2027-02-06"),
        ("January 20, 2027 3:00 PM IST", "None"),
    ],
)
def test_a_date_with_a_zone_or_a_range_is_read_unless_its_zone_is_unclear(written, due):
    [entry] = entries("a.csv", f'Name,Due\nCall,"{written}"\n')
    assert str(entry.due) == due
