"""Stock, refills, and the history for a clinician."""

import csv
from datetime import date

from kade.domain.meds import adherence, meds
from kade.models.schedule import MedSpec
from kade.models.todos import Todo
from tests.doses.reading import times


def left(world):
    return world.outcome()["meds"][0]["stock"]


def test_a_taken_dose_counts_stock_down_and_undo_or_a_correction_counts_it_back(stored):
    stored.tell("add med Lexapro 2 tablets at 8:30am daily")
    stored.tell("I have 60 lexapro left")
    stored.until("08:31")
    counts = []
    for text in ["took it", "undo", "took it", "skip lexapro", "yes"]:
        stored.tell(text)
        counts.append(left(stored))
    assert counts == [58, 60, 58, 58, 60]


def test_a_dose_back_dated_to_before_a_count_is_not_counted_twice(world):
    world.tell("add med Lexapro at 8:30am daily")
    world.until("12:00")
    world.tell("I have 30 lexapro left")
    world.tell("took my lexapro at 9am")
    assert left(world) == 30


def test_low_stock_opens_one_todo_and_warns_daily_until_the_refill(world):
    world.tell("add med Lexapro at 8:30am daily")
    world.tell("I have 8 lexapro left")
    sent = []
    for _ in range(4):
        sent += world.until("08:31")
        world.tell("took it")
        sent += world.until("20:00")
    assert times(world, sent, "refill") == ["Wed 08:31", "Thu 09:00", "Fri 09:00"]
    world.tell("refilled lexapro 30")
    assert [(todo.title, todo.status) for todo in world.rows(Todo)] == [("Refill Lexapro", "done")]
    assert (times(world, world.wait(days=2), "refill"), left(world)) == ([], 34)


def test_ticking_off_the_refill_todo_ends_the_warnings_and_asks_for_the_count(world):
    world.tell("add med Lexapro at 9pm daily")
    world.tell("I have 2 lexapro left")
    world.until("12:00")
    assert "How many did you get?" in world.tell("mark refill lexapro done")
    assert times(world, world.wait(days=2), "refill") == []
    assert "32 left" in world.tell("refilled lexapro 30")


def test_stock_that_outlasts_a_course_needs_no_refill(world):
    world.tell("add med Amoxicillin at 9am daily for 3 days")
    world.tell("I have 3 amoxicillin left")
    assert times(world, world.wait(days=4), "refill") == []


def test_history_keeps_skipped_not_logged_and_never_reminded_apart(world):
    world.tell("add med Lexapro 10 mg at 8:30am daily")
    for answer in ["took it", "skip", "thanks"]:
        world.until("08:31")
        world.tell(answer)
        world.until("20:00")
    world.down_until("15:00")
    world.wait(minutes=1)
    world.tell("set lexapro to 20 mg")
    assert "4 due: 1 taken, 1 skipped, 1 not logged, 1 never reminded" in world.tell("show my adherence")
    with world.reading() as scope:
        rows = [*csv.DictReader(adherence.as_csv(scope, date(2027, 1, 13), date(2027, 1, 20)).splitlines())]
    assert [row["status"] for row in rows] == ["skipped", "not logged", "never reminded"]
    assert {row["amount"] for row in rows} == {"10 mg"}


def test_a_spreadsheet_never_runs_a_meds_name(world):
    with world.writing() as scope:
        meds.add(scope, MedSpec(name="=1+1", schedule={"times": [{"at": "08:00"}]}))
    world.until("12:00")
    with world.reading() as scope:
        assert adherence.as_csv(scope, scope.clock.today, scope.clock.today).splitlines()[1].startswith("'=1+1,")


def test_days_left_allows_for_the_dose_that_is_open(world):
    world.tell("add med Buspar at 7:30am daily")
    world.tell("I have 24 buspar left")
    world.until("07:35")
    assert "24 left, about 24 days" in world.tell("how many buspar are left?")


def test_the_report_lists_a_new_amount_a_new_time_and_the_end_of_a_med(world):
    world.tell("add med Lexapro 10mg at 8:30am daily")
    for change in ["change lexapro to 20mg", "move lexapro to 9pm", "stop taking lexapro"]:
        world.until("23:30")
        world.tell(change)
        world.wait(hours=1)
    assert world.tell("show my med report").splitlines()[2:5] == [
        "• Wed Jan 13: Lexapro from 10mg to 20mg",
        "• Thu Jan 14: Lexapro from 8:30am to 9:00pm",
        "• Fri Jan 15: Lexapro from 20mg to stopped",
    ]
