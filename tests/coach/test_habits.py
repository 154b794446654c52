import pytest

from kade.domain.reminders import habit_progress, habits
from kade.models.choices import Progress
from tests.doses.reading import times


def strength(world):
    with world.reading() as scope:
        return habit_progress.strength(scope, habits.active(scope)[0])


def live(world, *answers):
    for answer in answers:
        world.until("09:05")
        if answer:
            world.tell(answer)
        world.until("23:00")


@pytest.mark.parametrize(
    ("cadence", "days"),
    [("daily", "Tue Wed Thu Fri Sat Sun Mon"), ("on weekdays", "Tue Wed Thu Fri Mon"), ("every Saturday", "Sat")],
)
def test_a_habit_nudges_on_its_days(world, cadence, days):
    world.tell(f"add habit stretch at 9am {cadence}")
    assert times(world, world.wait(days=7), "habit", "%a") == days.split()


def test_an_interval_habit_rests_in_quiet_hours(world):
    world.until("19:00")
    world.tell("add habit drink water every 90 minutes")
    assert times(world, world.until("10:00"), "habit", "%H:%M") == ["20:30", "08:00", "09:30"]


def test_a_downtime_leaves_one_nudge_and_no_pile(world):
    world.tell("add habit stretch at 9am daily")
    world.down_until("2027-01-16T12:00")
    assert len(times(world, world.wait(hours=1), "habit", "%a")) == 1
    world.tell("done")
    assert world.outcome()["habit_log"] == [{"title": "stretch", "day": "2027-01-16"}]


def test_a_habit_done_early_is_not_nudged(world):
    world.tell("add habit stretch at 9am daily")
    world.tell("stretch done")
    assert world.until("12:00") == []


def test_one_missed_day_dents_strength_and_a_skip_does_not(world):
    world.tell("add habit stretch at 9am daily")
    live(world, *["done"] * 10)
    built = strength(world)
    live(world, "skip")
    assert strength(world) == built > 0.75
    live(world, None, None)
    assert 0.8 * built < strength(world) < built


def test_progress_keeps_its_status_and_note(world):
    world.tell("add habit stretch at 9am daily")
    with world.writing() as scope:
        (habit,) = habits.active(scope)
        habits.log(scope, habit, Progress.PARTIAL, "only the neck")
        assert [(one.status, one.note) for one in habits.history(scope, habit)] == [("partial", "only the neck")]
    assert strength(world) > 0


def test_a_habit_moved_after_it_was_done_names_tomorrows_nudge(world):
    world.tell("add habit read at 9am daily")
    world.until("09:05")
    world.tell("read done")
    assert "next nudge Wed Jan 13, 10:00am" in world.tell("move read to 10am")


def test_done_after_a_held_nudge_credits_that_nudges_day(world):
    world.tell("add habit read at 9am daily")
    world.until("09:05")
    world.down_until("2027-01-13T10:00")
    assert "read, Wed Jan 13" in world.tell("read done")
    assert not [message for message in world.wait(hours=1) if "read" in message.text]


def test_an_interval_habit_added_at_night_names_the_morning_nudge(world):
    world.until("22:30")
    assert "next nudge Wed Jan 13, 8:00am" in world.tell("add habit sip every 2 hours")


@pytest.mark.parametrize("aim", ["3 times a week", "3x a week", "three days per week", "3x/week"])
def test_a_weekly_aim_is_read_however_it_is_written(world, aim):
    assert "gym — 3 days a week, nudged daily at 6:00pm" in world.tell(f"add habit gym {aim} at 6pm")


def test_nudges_rest_once_the_weeks_aim_is_met_and_days_off_cost_no_strength(world):
    world.tell("add habit gym twice a week at 6pm")
    for _ in range(2):
        world.until("18:05")
        receipt = world.tell("done")
        world.wait(hours=1)
    assert "2 of 2 that week" in receipt
    nudges = [message.at for message in world.until("2027-01-18T19:00") if message.kind == "habit"]
    assert nudges == [world.at("2027-01-18T18:00")]
    assert "strength 28%" in world.tell("show my habits")
