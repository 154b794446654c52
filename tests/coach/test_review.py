"""The hourly review with no model. Its pacing is the same with one."""

from itertools import pairwise

from typer.testing import CliRunner

from kade.cli.main import app
from kade.domain.todos import todos
from kade.models.choices import MessageKind
from kade.models.journal import Change
from kade.models.messages import Message
from kade.models.todos import Todo
from kade.steps.review import Verdict, review


def nudges(world):
    return world.rows(Message, Message.kind == MessageKind.REVIEW)


def late_tomorrow(world, *titles):
    with world.writing() as scope:
        for title in titles:
            todos.add(scope, title, due_on=scope.clock.today)


def drop_by_daily(world, days):
    for _ in range(days):
        world.until("09:30")
        world.tell("hi")
        world.until("23:00")


def test_an_idle_week_sends_no_nudge(world):
    for text in ["add habit stretch at 9am daily", "add med Lexapro at 8:30am daily", "add taxes to top 3"]:
        world.tell(text)
    world.wait(days=7)
    assert nudges(world) == []


def test_a_slipping_habit_gets_one_nudge_a_lapse_and_nothing_changes(stored):
    stored.tell("add habit stretch at 8am daily")
    drop_by_daily(stored, 9)
    (nudge,) = nudges(stored)
    assert "stretch" in nudge.text and nudge.at == stored.at("2027-01-15T10:00")
    assert len(stored.rows(Change)) == 1
    stored.tell("stretch done")
    drop_by_daily(stored, 3)
    assert len(nudges(stored)) == 2


def test_an_overdue_todo_is_raised_the_next_day_once_quiet_hours_end(world):
    late_tomorrow(world, "file the taxes")
    with world.writing() as scope:
        todos.set_steps(scope, scope.get(Todo, 1), ["find the W-2", "log in"])
    world.wait(days=5)
    (nudge,) = nudges(world)
    assert nudge.at == world.at("2027-01-13T08:00")
    assert "file the taxes" in nudge.text and "find the W-2" in nudge.text


def test_three_nudges_a_day_is_the_most_even_for_someone_who_acts_on_each(world):
    titles = ["rent", "dentist", "library", "parcel", "boiler"]
    late_tomorrow(world, *titles)
    world.until("2027-01-13T07:00")
    for _ in range(15):
        for nudge in world.wait(hours=1):
            world.tell(f"{next(title for title in titles if title in nudge.text)} done")
    assert [nudge.at for nudge in nudges(world)] == [world.at(f"2027-01-13T{hour}:00") for hour in ("08", "11", "14")]


def test_each_ignored_nudge_lengthens_the_wait_for_the_next(world):
    late_tomorrow(world, "rent", "dentist", "library", "parcel", "boiler")
    drop_by_daily(world, 18)
    assert [(later.at - one.at).days for one, later in pairwise(nudges(world))] == [1, 2, 4, 7]
    assert len({nudge.text for nudge in nudges(world)}) == 5


def test_do_not_disturb_and_a_focus_session_hold_a_nudge(world):
    late_tomorrow(world, "rent")
    world.until("2027-01-13T07:30")
    world.tell("shut up till 10:30am")
    world.until("10:45")
    world.tell("focus on email for 25 minutes")
    world.until("13:00")
    assert [nudge.at for nudge in nudges(world)] == [world.at("2027-01-13T12:00")]


def test_a_pile_of_overdue_todos_is_one_nudge_that_waits_for_the_meeting_to_end(world):
    late_tomorrow(world, *(f"bill {number}" for number in range(9)))
    world.tell("meeting tomorrow 9am-12:30pm")
    world.until("23:00")
    drop_by_daily(world, 4)
    (nudge,) = nudges(world)
    assert nudge.at == world.at("2027-01-13T13:00") and "9 todos" in nudge.text


def test_nudges_can_be_switched_off(world):
    late_tomorrow(world, "rent")
    world.tell("stop nudging me")
    drop_by_daily(world, 3)
    assert nudges(world) == []


def test_piled_up_runs_make_one_review(world):
    late_tomorrow(world, "rent", "dentist")
    world.down_until("2027-01-13T15:00")
    assert [review(world.runtime, "me").verdict for _ in range(3)] == [Verdict.NUDGED, *[Verdict.BACKING_OFF] * 2]


def test_a_hint_picks_the_subject(world):
    late_tomorrow(world, "rent", "call the dentist", "library")
    world.down_until("2027-01-13T15:00")
    review(world.runtime, "me", "what about the dentist?")
    assert ["dentist" in nudge.text for nudge in nudges(world)] == [True]


def test_a_nudge_that_names_a_med_is_kept_off_public_channels(world):
    world.tell("add med Lexapro as needed")
    late_tomorrow(world, "collect the Lexapro")
    world.wait(days=2)
    assert [nudge.medical for nudge in nudges(world)] == [True]


def test_the_command_says_why_there_is_no_nudge():
    ran = CliRunner().invoke(app, ["review", "--hint", "anything?"])
    assert (ran.exit_code, ran.output[:9]) == (0, "No nudge.")
    assert "no such user" in CliRunner().invoke(app, ["review", "--user", "nobody"]).output
