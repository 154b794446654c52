from datetime import timedelta
from threading import Event

import pytest

from kade.host import heartbeat, lifeline, loop
from kade.models.choices import ChannelName
from kade.models.users import Address


def reminders_after_a_look(world, has_run):
    lifeline.queue_due(world.runtime, lambda at: has_run, lambda: None)
    return [message for message in world.outcome()["messages"] if message["kind"] == "reminder"]


def test_reminder_with_no_run_is_delivered_at_its_instant(world):
    world.tell("remind me at 3pm to stretch")
    world.now = world.at("15:00") - timedelta(milliseconds=200)
    assert lifeline.queue_due(world.runtime, lambda at: False, lambda: None) == pytest.approx(0.2)
    world.now = world.at("15:00")
    assert len(reminders_after_a_look(world, has_run=False)) == 1


def test_reminder_is_left_to_its_run_for_two_seconds_and_no_longer(world):
    world.tell("remind me at 3pm to stretch")
    world.now = world.at("15:00") + timedelta(seconds=1.9)
    assert not reminders_after_a_look(world, has_run=True)
    world.now += timedelta(seconds=0.1)
    assert len(reminders_after_a_look(world, has_run=True)) == 1


def test_heartbeat_stops_while_due_work_is_left_undone(world):
    world.tell("remind me at 3pm to stretch")
    assert heartbeat.delivering(world.runtime)
    world.now = world.at("15:03")
    assert not heartbeat.delivering(world.runtime)
    reminders_after_a_look(world, has_run=False)
    assert heartbeat.delivering(world.runtime)


def test_heartbeat_stops_while_no_channel_accepts_a_reminder(world):
    with world.writing() as scope:
        scope.add(
            Address(user_id="me", channel=ChannelName.SLACK, address="U1", added_at=scope.now, read_until=scope.now)
        )
    world.tell("remind me at 3pm to stretch")
    world.until("15:01")
    assert heartbeat.delivering(world.runtime)
    world.until("15:03")
    assert not heartbeat.delivering(world.runtime)


def test_heartbeat_stops_when_the_owners_only_channel_is_broken(world):
    with world.writing() as scope:
        scope.add(
            Address(
                user_id="me",
                channel=ChannelName.SLACK,
                address="U1",
                added_at=scope.now,
                read_until=scope.now,
                error="Revoked.",
            )
        )
    assert not heartbeat.delivering(world.runtime)


def test_loop_outlives_its_failures_and_logs_each_kind_once_without_its_text(monkeypatch, caplog):
    monkeypatch.setattr(loop, "RETRY_SECONDS", 0)
    stopping, errors = Event(), [ValueError] * 3

    def tick():
        if errors:
            raise errors.pop()("Lexapro")
        stopping.set()
        return 0

    thread = loop.Loop("sender", tick, stopping).thread
    thread.start()
    thread.join()
    assert stopping.is_set()
    assert caplog.text.count("ValueError") == 1 and "Lexapro" not in caplog.text
