"""Quiet hours, backlogs, and the times that Kade promises."""

from datetime import time, timedelta

from kade.domain.people import users
from kade.domain.reminders import reminders
from kade.models.recurrence import Recurrence, Unit
from tests.world import World


def times(world, messages, kind):
    return [f"{message.at.astimezone(world.zone):%H:%M}" for message in messages if message.kind == kind]


def test_an_interval_rests_overnight_and_shows_the_time_that_it_will_keep():
    world = World(start="2027-01-12T17:00")
    world.tell("remind me every 2 hours to drink water")
    assert times(world, world.until("23:30"), "reminder") == ["19:00", "21:00"]
    assert world.outcome()["reminders"][0]["due_at"].startswith("2027-01-13T08:00")
    assert "8:00am" in world.tell("remind me every 3 hours to stretch")
    assert world.until("07:59") == []
    assert times(world, world.until("10:00"), "reminder") == ["08:00", "08:00", "10:00"]


def test_an_interval_that_a_downtime_ran_past_waits_for_the_morning():
    world = World(start="2027-01-12T17:00")
    world.tell("remind me every 2 hours to drink water")
    world.down_until("03:00")
    assert times(world, world.until("08:00"), "reminder") == ["08:00"]


def test_an_intervals_first_time_is_kept_if_the_user_chose_it():
    world = World(start="2027-01-12T17:00")
    with world.writing() as scope:
        reminders.add(scope, "check the kiln", world.at("23:00"), Recurrence(unit=Unit.MINUTE, every=120))
    assert times(world, world.until("08:00"), "reminder") == ["23:00", "08:00"]


def test_intervals_follow_a_change_of_quiet_hours():
    world = World(start="2027-01-12T21:00")
    world.tell("remind me every 2 hours to drink water")
    with world.writing() as scope:
        users.set_preferences(scope, quiet_hours_start=time(0), quiet_hours_end=time(6))
    assert times(world, world.until("06:00"), "reminder") == ["23:00", "06:00"]


def nagged(world, at):
    with world.writing() as scope:
        reminders.add(scope, "take the bins out", world.at(at), nag=True)
    return world


def test_nagging_that_began_before_quiet_hours_stops_for_them():
    world = nagged(World(), "21:20")
    assert times(world, world.until("2027-01-13T08:20"), "follow_up") == ["21:35", "21:50", "08:00", "08:15"]


def test_nagging_that_was_set_for_the_night_goes_on():
    world = nagged(World(), "23:00")
    assert times(world, world.until("23:50"), "follow_up") == ["23:15", "23:30", "23:45"]


def test_nagging_that_is_only_late_does_not_fill_the_night():
    world = nagged(World(), "15:00")
    world.down_until("03:00")
    sent = world.until("08:00")
    assert (times(world, sent, "reminder"), times(world, sent, "follow_up")) == (["03:00"], ["08:00"])


def test_a_briefing_comes_at_the_time_asked_for():
    world = World()
    assert "7:15am" in world.tell("morning briefing at 7:15")
    assert times(world, world.until("2027-01-13T09:00"), "briefing") == ["07:15", "07:15"]


def test_sixty_reminders_due_in_a_downtime_are_one_message_that_names_them_all():
    world = World()
    with world.writing() as scope:
        for number in range(60):
            reminders.add(scope, f"chore {number}.", world.at("09:00") + timedelta(minutes=number))
    world.down_until("03:00")
    (message,) = world.wait(hours=4)
    assert all(f"chore {number}." in message.text for number in range(60))
    assert "Done: chore 2." in world.press(message, "Done", item=2)


def test_a_few_late_reminders_and_any_number_on_time_each_get_their_own_message():
    world = World()
    with world.writing() as scope:
        for number in range(8):
            reminders.add(scope, f"chore {number}", world.at("09:00" if number < 3 else "12:00"))
    world.down_until("12:00")
    assert times(world, world.wait(minutes=1), "reminder") == ["12:00"] * 8
    (follow_up,) = world.wait(minutes=30)
    assert follow_up.text.count("chore") == 8
