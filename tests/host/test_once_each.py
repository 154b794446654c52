"""Edits, undos and late answers neither lose a prompt nor send it twice."""

from datetime import time, timedelta

import pytest

from kade.domain.due import nudges
from kade.domain.events import events
from kade.domain.people import quiet, users
from kade.domain.reminders import reminders
from kade.domain.todos import todos
from kade.models.events import Event
from kade.models.recurrence import Recurrence
from kade.models.reminders import Reminder
from kade.steps import due_work
from tests.world import World


def sent(world, until, kind="reminder"):
    return [f"{one.at.astimezone(world.zone):%a %H:%M}" for one in world.until(until) if one.kind == kind]


@pytest.mark.parametrize(("repeat", "later"), [(None, []), (Recurrence(times=[time(15)]), ["Wed 15:00"])])
def test_undoing_a_move_after_the_reminder_has_come_does_not_send_it_again(repeat, later):
    world = World()
    with world.writing() as scope:
        reminders.add(scope, "call Sam", world.at("15:00"), repeat)
    with world.writing() as scope:
        reminders.move(scope, scope.get(Reminder, 1), world.at("16:00"))
    assert sent(world, "16:05") == ["Tue 16:00"]
    assert "Undone" in world.tell("undo")
    assert sent(world, "2027-01-13T17:00") == later


@pytest.mark.parametrize(
    ("moved_to", "times"), [("20:00", ["Tue 20:00", "Wed 09:00"]), ("10:00", ["Tue 10:00", "Tue 21:00", "Wed 09:00"])]
)
def test_one_of_several_daily_times_brought_forward_a_little_does_not_also_come_at_its_usual_time(moved_to, times):
    world = World(start="2027-01-12T09:30")
    with world.writing() as scope:
        row = reminders.add(scope, "drops", None, Recurrence(times=[time(9), time(21)]))
        reminders.move(scope, row, world.at(moved_to))
    assert sent(world, "2027-01-13T09:30") == times


def test_a_slow_answer_to_a_message_from_before_nine_does_not_raise_the_deadlines_again():
    world = World()
    with world.writing() as scope:
        todos.add(scope, "pay rent", due_on=scope.clock.today)
    assert sent(world, "09:00", "due") == ["Tue 09:00"]
    world.tell("thanks", sent_at=world.now - timedelta(seconds=20))
    assert sent(world, "10:00", "due") == []


EDITS = {
    "longer notice": lambda scope: users.set_preferences(scope, heads_up_minutes=60),
    "an end": lambda scope: events.update(
        scope, event := scope.get(Event, 1), timing=events.Timing(event.starts_at, event.starts_at + timedelta(hours=1))
    ),
}


@pytest.mark.parametrize(("edit", "minutes_ahead"), [("longer notice", 30), ("an end", 10)])
def test_an_edit_just_before_an_event_keeps_its_heads_up(edit, minutes_ahead):
    world = World()
    with world.writing() as scope:
        events.add(scope, "dentist", events.Timing(world.now + timedelta(minutes=minutes_ahead)))
        EDITS[edit](scope)
    assert len(sent(world, "08:00", "event")) == 1


def test_undoing_a_new_title_does_not_give_the_heads_up_again():
    world = World()
    with world.writing() as scope:
        events.add(scope, "dentist", events.Timing(world.at("08:00")))
    assert sent(world, "07:50", "event") == ["Tue 07:45"]
    with world.writing() as scope:
        events.update(scope, scope.get(Event, 1), title="hygienist")
    assert "Undone" in world.tell("undo")
    assert sent(world, "09:00", "event") == []


def test_a_reminder_that_cannot_be_sent_holds_up_no_other(monkeypatch):
    world, words_for = World(), nudges.reminder
    with world.writing() as scope:
        for text in ("broken", "call Sam"):
            reminders.add(scope, text, world.at("15:00"))
    world.now = world.at("15:00")
    with monkeypatch.context() as broken:
        broken.setattr(nudges, "reminder", lambda c, row, at: 1 / 0 if row.text == "broken" else words_for(c, row, at))
        assert not due_work.queue_due(world.runtime)
    assert "call Sam" in world.last().text
    assert ["broken" in one.text for one in world.wait(minutes=1)] == [True]


def test_the_receipt_for_an_event_owns_up_that_quiet_will_hold_its_heads_up():
    world = World()
    world.tell("shut up till 5pm")
    assert "5:00pm" in world.tell("dentist today at 2pm")
    assert "5:00pm" not in world.tell("haircut tomorrow at 2pm")


@pytest.mark.parametrize(("every", "following"), [(1, "Thu 00:30"), (2, "Fri 00:30")])
def test_a_repeat_after_midnight_that_counts_from_done_waits_its_whole_gap(every, following):
    world = World()
    with world.writing() as scope:
        reminders.add(scope, "drops", None, Recurrence(every=every, times=[time(0, 30)]), from_done=True)
    assert sent(world, "00:35") == ["Wed 00:30"]
    world.tell("done")
    assert sent(world, "2027-01-15T12:00")[0] == following


def test_a_pause_until_the_morning_does_not_bring_back_the_one_just_sent():
    world = World()
    with world.writing() as scope:
        reminders.add(scope, "drops", None, Recurrence(times=[time(0, 30)]))
    world.until("00:35")
    with world.writing() as scope:
        reminders.pause(scope, scope.get(Reminder, 1), scope.clock.today + timedelta(1))
    assert sent(world, "2027-01-14T12:00") == ["Thu 00:30"]


def test_a_new_spell_of_quiet_names_the_one_that_it_ends():
    world = World()
    with world.writing() as scope:
        quiet.start(scope, world.at("16:00"), begin=world.at("15:00"))
    assert "replaces your quiet from 3:00pm to 4:00pm" in world.tell("shut up till 8am")
    assert "replaces" not in world.tell("shut up till 9am")
