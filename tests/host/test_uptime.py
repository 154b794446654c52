from datetime import timedelta
from threading import Event, Timer

import pytest

from kade.domain.due import nudges
from kade.host.uptime import Phase, Uptime
from kade.steps import inbound


def started(world, read_history=lambda: None, **options):
    uptime = Uptime(world.runtime, read_history, **options)
    assert not uptime.live()
    uptime.tick()
    return uptime


def run_for(world, uptime, seconds):
    for _ in range(seconds):
        world.now += timedelta(seconds=1)
        uptime.tick()


def told_of_downtime(world):
    return nudges.DOWNTIME in world.tell("what's on today")


def test_first_start_is_no_downtime(world):
    assert started(world).live()
    assert not told_of_downtime(world)


@pytest.mark.parametrize(("seconds", "told"), [(20, False), (120, True)])
def test_only_a_real_downtime_is_mentioned_after_a_restart(world, seconds, told):
    run_for(world, started(world), 200)
    world.now += timedelta(seconds=seconds)
    started(world)
    assert told_of_downtime(world) is told


def test_nothing_is_sent_after_a_sleep_until_history_has_been_read(world):
    phases = []
    uptime = Uptime(world.runtime, lambda: phases.append(uptime.phase()))
    uptime.tick()
    run_for(world, uptime, 100)
    assert len(phases) == 1
    world.now += timedelta(hours=8)
    assert not uptime.live()
    uptime.tick()
    assert phases == [Phase.READING] * 2 and uptime.live()
    assert told_of_downtime(world)


def test_catch_up_waits_for_the_answers_to_what_it_read(world, store):
    started(world, lambda: Timer(0.1, inbound.answer, (world.runtime, store("remind me to buy stamps"))).start())
    assert [todo["title"] for todo in world.outcome()["tasks"]] == ["buy stamps"]


def test_hanging_channel_and_slow_answer_hold_reminders_only_until_the_limit(world, store):
    store("a message that nothing answers")
    release = Event()
    assert started(world, release.wait, limit=0.1).live()
    release.set()


def test_failing_history_does_not_stop_reminders(world):
    assert started(world, lambda: 1 / 0).live()


def test_second_sleep_in_the_middle_of_a_catch_up_starts_it_again(world):
    naps = [timedelta(0), timedelta(hours=1)]

    def read_history():
        world.now += naps.pop()
        uptime.phase()

    uptime = Uptime(world.runtime, read_history)
    uptime.tick()
    assert not uptime.live()
    uptime.tick()
    assert uptime.live() and not naps


def test_clock_set_back_stops_nothing(world):
    uptime = started(world)
    world.now -= timedelta(hours=1)
    assert uptime.live()
