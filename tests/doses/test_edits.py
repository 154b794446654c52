"""Edits for some days or from a date, and what a receipt owns up to. The world starts on Tuesday 12 January."""

from kade.models.meds import Med
from tests.doses.reading import times


def amounts(world):
    return [dose["amount"] for dose in world.outcome()["doses"]]


def test_a_time_for_weekends_leaves_the_weekdays_and_prompts_no_dose_twice(world):
    world.tell("add med Vyvanse at 7:30am daily")
    world.until("2027-01-16T07:35")
    world.tell("move Vyvanse to 9am on weekends")
    assert times(world, world.until("2027-01-18T12:00")) == ["Sun 09:00", "Mon 07:30"]
    assert ": 7:30am daily" in world.tell("move Vyvanse to 7:30am on weekends")
    assert ": 9:00am on weekdays" in world.tell("move Vyvanse to 9am weekdays only")


def test_a_change_from_a_date_leaves_the_days_before_and_outlives_other_edits_and_a_downtime(world):
    world.tell("add med Vyvanse 50mg at 7:30am daily")
    assert "then 60mg from Thu Jan 14" in world.tell("change Vyvanse to 60mg starting Thursday")
    world.tell("move Vyvanse to 9am starting Friday")
    world.tell("move Vyvanse to 8am")
    world.down_until("2027-01-18T07:00")
    world.until("09:00")
    assert amounts(world) == ["50mg"] * 2 + ["60mg"] * 5
    assert [dose["due_at"][11:13] for dose in world.outcome()["doses"]] == ["08"] * 3 + ["09"] * 4
    assert [(med.amount, med.upcoming) for med in world.rows(Med)] == [("60mg", ())]
    assert "Thu Jan 14: Vyvanse from 50mg to 60mg" in world.tell("show my med report")


def test_a_planned_change_can_be_cancelled_or_undone(world):
    world.tell("add med Vyvanse 50mg at 7:30am daily")
    for taken_back in ("undo", "cancel the planned change to vyvanse"):
        world.tell("Vyvanse 60mg from tomorrow")
        world.tell(taken_back)
        world.wait(days=1)
    world.until("08:00")
    assert amounts(world) == ["50mg"] * 3


def test_an_intervals_hours_are_not_changed_today_when_asked_for_from_a_date(world):
    world.tell("add med Zed every 8 hours")
    assert "No changes" in world.tell("change Zed to every 6 hours starting Monday")
    assert world.rows(Med)[0].schedule.every_hours == 8


def test_a_longer_gap_counts_from_the_last_dose(world):
    world.tell("add med Iron at 8am every 3 days")
    world.until("2027-01-15T09:00")
    assert "Next dose Tue Jan 19" in world.tell("move iron to every 4 days")


def test_a_new_amount_replaces_a_taper_only_after_a_yes(world):
    world.tell("add med Pred at 8am 40 mg for 2 days then 20 mg for 2 days")
    assert "follows a taper" in world.tell("set pred to 10mg")
    assert "Pred 10mg: 8:00am daily. Next" in world.tell("yes")


def test_a_receipt_shows_the_whole_day_with_every_med_once(world):
    world.tell("add med Lexapro 10mg at 9pm daily")
    world.tell("add med Ibuprofen as needed")
    reply = world.tell("add med Vyvanse 50mg at 7:30am daily")
    assert reply.endswith("7:30am Vyvanse 50mg\n  • 9:00pm Lexapro 10mg\n  • Not scheduled: Ibuprofen (as needed)")
    assert world.tell("pause lexapro and vyvanse").count("🗓️") == 1


def test_starting_a_stopped_med_again_says_what_became_of_its_count_and_its_pause(world):
    world.tell("add med Zed at 8am daily, 12 left")
    world.tell("pause zed")
    world.tell("stop zed")
    reply = world.tell("add med Zed at 9am daily")
    assert "no longer paused" in reply and "old count still stands: 12 left" in reply


def test_a_fortnightly_med_moved_to_another_weekday_stays_fortnightly_and_is_not_given_twice(world):
    world.tell("add med Humira every other Tuesday at 9am")
    world.until("09:05")
    world.tell("took it")
    assert "every 2 weeks on Wed" in world.tell("move humira to wednesdays at 9am")
    assert times(world, world.wait(days=30), form="%b %d") == ["Jan 27", "Feb 10"]


def test_a_med_can_be_stopped_from_a_date(world):
    world.tell("add med Zed at 8am daily")
    world.tell("stop zed starting Thursday")
    assert times(world, world.wait(days=5)) == ["Tue 08:00", "Wed 08:00"]
