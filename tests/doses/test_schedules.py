"""Every kind of schedule, and editing one. The world starts on Tuesday 12 January at 07:00."""

import pytest

from kade.domain.meds import meds
from kade.models.meds import Dose
from kade.models.recurrence import WEEKDAYS
from tests.doses.reading import statuses, times
from tests.world import World


@pytest.mark.parametrize(
    ("schedule", "days", "expected"),
    [
        ("at 8am and 9pm daily", 2, ["12 08:00", "12 21:00", "13 08:00", "13 21:00"]),
        ("at 6am daily", 2, ["13 06:00", "14 06:00"]),
        ("at 1am on Saturdays", 12, ["16 01:00", "23 01:00"]),
        ("at 8am every 3 days", 8, ["12 08:00", "15 08:00", "18 08:00"]),
        ("at 6am every 3 days", 5, ["13 06:00", "16 06:00"]),
        ("at 8am daily for 3 days", 9, ["12 08:00", "13 08:00", "14 08:00"]),
        ("at 8am monthly on the 31st", 50, ["31 08:00", "28 08:00"]),
        ("every 10 hours", 1, ["12 17:00", "13 03:00"]),
        ("as needed", 2, []),
    ],
)
def test_a_med_is_prompted_on_its_schedule(world, schedule, days, expected):
    assert "Med added" in world.tell(f"add med Zed {schedule}")
    assert times(world, world.wait(days=days), form="%d %H:%M") == expected


def test_a_cycle_runs_21_days_and_rests_7(world):
    world.tell("add med Yasmin at 9pm 21 days on 7 off")
    assert times(world, world.wait(days=30), form="%j") == [f"{day:03}" for day in [*range(12, 33), 40, 41]]


def test_a_taper_gives_each_step_its_amount_and_then_stops(world):
    world.tell("add med Prednisone at 8am 40 mg for 2 days then 20 mg for 1 day")
    prompts = [message.text for message in world.wait(days=7) if message.kind == "dose"]
    assert [text.split("Prednisone ")[1][:5] for text in prompts] == ["40 mg", "40 mg", "20 mg"]


def test_an_interval_counts_from_when_the_last_dose_was_taken(stored):
    stored.tell("add med Amoxicillin every 8 hours starting at 8am")
    stored.until("09:10")
    assert "5:10pm" in stored.tell("took it")
    assert times(stored, stored.until("18:00")) == ["Tue 17:10"]
    stored.tell("took it at 5:30pm")
    stored.tell("undo")
    assert times(stored, stored.until("02:00")) == ["Wed 01:10"]


def test_an_interval_keeps_to_its_days(world):
    world.until("2027-01-15T07:00")
    world.tell("add med Zed every 12 hours")
    with world.writing() as scope:
        (med,) = meds.active(scope)
        meds.edit(scope, med, schedule=med.schedule.but(repeat={"weekdays_mask": WEEKDAYS}))
    assert times(world, world.until("2027-01-18T22:00")) == ["Fri 19:00", "Mon 09:00", "Mon 21:00"]


def test_an_interval_stopped_during_a_downtime_still_reports_what_was_owed(world):
    world.tell("add med Zed every 6 hours")
    world.down_until("04:00")
    world.tell("stop Zed")
    assert [message.kind for message in world.wait(days=1)] == ["digest"]
    assert statuses(world) == ["not_reminded"] * 3


def test_changing_to_an_interval_does_not_prompt_an_open_dose_again(world):
    world.tell("add med Zed at 8am daily")
    world.until("08:01")
    world.tell("took it")
    world.until("2027-01-13T08:05")
    with world.writing() as scope:
        meds.edit(scope, meds.active(scope)[0], schedule={"every_hours": 12})
    assert times(world, world.until("21:00")) == ["Wed 20:00"]


def test_an_as_needed_med_warns_by_the_users_own_limits_and_still_records(world):
    world.tell("add med Ibuprofen as needed at least 4 hours apart max 2 a day")
    replies = []
    for at in ("08:00", "09:00", "15:00"):
        world.until(at)
        replies.append(world.tell("took ibuprofen"))
    assert [("minimum gap" in reply, "maximum is 2" in reply) for reply in replies] == [(0, 0), (1, 0), (0, 1)]
    assert statuses(world) == ["taken"] * 3


def test_a_pause_ends_by_itself_or_when_told(world):
    world.tell("add med Zed at 8am daily")
    world.tell("pause Zed until Thursday")
    assert times(world, world.wait(days=3)) == ["Thu 08:00"]
    world.tell("pause Zed")
    assert world.wait(days=9) == []
    world.tell("resume Zed")
    assert times(world, world.wait(days=1)) == ["Sun 08:00"]


@pytest.mark.parametrize(
    ("zone", "start", "at", "expected"),
    [
        ("America/Havana", "2027-03-13T12:00", "12:30am", ["01:30-0400", "00:30-0400"]),
        ("America/Havana", "2027-11-06T12:00", "12:30am", ["00:30-0400", "00:30-0500"]),
        ("Australia/Lord_Howe", "2027-10-02T12:00", "2:15am", ["02:45+1100", "02:15+1100"]),
        ("Australia/Lord_Howe", "2027-04-03T12:00", "1:45am", ["01:45+1100", "01:45+1030"]),
    ],
)
def test_a_skipped_time_fires_later_by_the_gap_and_a_repeated_one_fires_once(zone, start, at, expected):
    world = World(zone, start)
    world.tell(f"add med Zed at {at} daily")
    assert times(world, world.wait(days=2), form="%H:%M%z") == expected


def test_moved_to_a_time_already_past_todays_dose_keeps_its_old_time(world):
    world.tell("add med Zed at 9am daily")
    assert "6:00am daily" in world.tell("move Zed to 6")
    assert times(world, world.wait(days=1)) == ["Tue 09:00", "Wed 06:00"]


def test_a_sent_dose_moved_past_midnight_is_not_prompted_again_that_night(world):
    world.tell("add med Zed at 9pm daily")
    world.until("21:05")
    world.tell("move Zed to 2am")
    assert times(world, world.wait(hours=30)) == ["Thu 02:00"]


@pytest.mark.parametrize(("at", "day_starts"), [("2am", "1am"), ("5am", "6am")])
def test_changing_when_the_day_starts_loses_no_dose(world, at, day_starts):
    world.tell(f"add med Zed at {at} daily")
    world.wait(days=1)
    world.tell(f"my day starts at {day_starts}")
    world.tell("set Zed to 5 mg")
    assert times(world, world.wait(days=6), form="%d") == [str(day) for day in range(14, 20)]


def test_an_edit_reaches_a_held_dose_and_leaves_the_past_alone(world):
    world.tell("add med Zed 10 mg at 8am daily")
    world.until("2027-01-13T07:30")
    world.tell("shut up till 9am")
    world.until("08:30")
    world.tell("set Zed to 20 mg")
    assert "20 mg" in world.until("09:00")[0].text
    assert [dose.amount for dose in world.rows(Dose)[:2]] == ["10 mg", "20 mg"]


def test_undoing_a_deactivation_brings_back_the_dose_that_passed_meanwhile(world):
    world.tell("add med Zed at 8am daily")
    world.tell("stop Zed")
    world.until("08:30")
    world.tell("undo")
    assert "late" in world.wait(minutes=1)[0].text


@pytest.mark.parametrize(("days", "sent"), [("daily", ["Wed", "Thu", "Fri"]), ("on Thursdays", ["Thu"])])
@pytest.mark.parametrize(("old", "new"), [("03:00", "04:45"), ("04:45", "03:00"), ("05:30", "03:30")])
def test_a_short_move_across_the_end_of_the_day_loses_no_dose(world, days, sent, old, new):
    world.tell(f"add med Synthroid at {old}am {days}")
    world.tell(f"move synthroid to {new}am")
    assert times(world, world.wait(days=3)) == [f"{day} {new}" for day in sent]
