"""A clock that is wrong for a while, and is then put right."""

from datetime import timedelta
from functools import cache

import pytest

from kade.domain.outbox import outbox
from kade.models.meds import Dose
from kade.models.messages import Message
from kade.steps import clock, due_work
from tests.world import World

REQUESTS = [
    "add med Lexapro at 8:30am daily",
    "add med Amoxicillin every 8 hours",
    "remind me at 11am to call Sam",
    "remind me every day at 10am to water the plants",
    "add habit stretch at 9am daily",
    "todo buy stamps",
    "snooze stamps until noon",
    "morning briefing at 7:30",
    "dentist tomorrow at 2pm",
    "remind me every day at 4pm to water the cactus 3 times",
]


def busy(**options):
    world = World(**options)
    for request in REQUESTS:
        world.tell(request)
    return world


def watch(world, **span):
    watcher, end = clock.ClockWatch(world.runtime), world.now + timedelta(**span)
    watcher.tick()
    world.now = end
    watcher.tick()


def leap(world, by, meanwhile=lambda: None):
    """The clock is wrong by this much for a moment."""
    world.now += by
    assert due_work.queue_due(world.runtime)
    meanwhile()
    watch(world, seconds=3)
    world.now -= by
    watch(world, seconds=6)


def schedule(world):
    sent = world.until("2027-01-14T12:00")
    return [(one.at.replace(second=0), one.kind, one.text) for one in sent if one.kind != "review"]


@cache
def with_a_steady_clock():
    world = busy()
    world.until("08:35")
    return schedule(world), world.outcome()["doses"]


@pytest.mark.parametrize("hours", [6, 30 * 24, -6, -30 * 24])
def test_everything_comes_as_it_would_have_after_the_clock_was_wrong_for_a_moment(hours):
    world = busy()
    world.until("08:35")
    leap(world, timedelta(hours=hours))
    with world.reading() as scope:
        latest = outbox.recent(scope, 1)[0].text
    assert ("clock read" in latest and "If you took a dose" in latest) is (hours > 0)
    assert hours < 0 or world.rows(Message, Message.at > world.now) == []
    assert (schedule(world), world.outcome()["doses"]) == with_a_steady_clock()


def test_a_dose_taken_by_the_wrong_clock_is_not_asked_for_again(any_database):
    world = World(database=any_database)
    world.tell("add med Lexapro at 8:30am daily")
    leap(world, timedelta(hours=2), lambda: world.tell("took it"))
    assert [one.at for one in world.until("2027-01-13T08:30") if one.kind == "dose"] == [world.now]


def test_a_snooze_by_the_wrong_clock_runs_for_its_length():
    world = World()
    world.tell("remind me every day at 7:05am to stretch")
    leap(world, timedelta(days=30, minutes=5), lambda: world.tell("snooze 20 min"))
    assert "reminder" in [one.kind for one in world.wait(minutes=21)]
    assert "reminder" in [one.kind for one in world.until("2027-01-13T07:05")]


def test_a_clock_that_was_ahead_from_the_start_is_followed_once_it_stays_back():
    world = World(start="2027-02-11T07:00")
    world.tell("add med Lexapro at 8:30am daily")
    world.wait(days=2)
    world.now = world.at("2027-01-14T07:00")
    watch(world, minutes=10)
    assert "dose" in [one.kind for one in world.until("08:30")]


def test_a_clock_reset_to_1970_rewrites_nothing():
    world = busy()
    world.wait(days=1)
    before, world.now = world.rows(Dose), world.at("1970-01-01T00:00")
    watch(world, hours=1)
    assert world.rows(Dose) == before


def test_a_message_that_comes_while_the_clock_is_behind_is_read_by_the_channels_time():
    world = World()
    world.tell("hello")
    true_time, world.now = world.now, world.now - timedelta(hours=6)
    assert "7:20am" in world.tell("remind me in 20 minutes to stretch", sent_at=true_time)
