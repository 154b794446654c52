from kade.models.todos import Routine, Todo
from tests.world import World

MORNING = "add morning routine at 7:30am on weekdays: water, shower, get dressed"


def open_titles(world):
    return [todo.title for todo in world.rows(Todo) if todo.done_at is None]


def test_a_list_holds_single_items_and_stays_out_of_the_day():
    world = World()
    assert "milk, eggs and bread" in world.tell("add milk, eggs and bread to the grocery list")
    assert "Already on it: eggs" in world.tell("add Eggs and jam to groceries")
    world.tell("got milk")
    assert world.tell("what's on the grocery list?") == "On the grocery list\n• eggs\n• bread\n• jam"
    assert "eggs" not in world.tell("what now?") + world.tell("show my todos")
    world.tell("add milk to the grocery list")
    world.tell("add milk to the costco list")
    world.tell("remove milk from the grocery list")
    assert open_titles(world) == ["eggs", "bread", "jam", "milk"]
    assert "no hardware list" in world.tell("what's on the hardware list")


def test_clearing_a_long_list_asks_first_and_can_be_undone():
    world = World()
    world.tell("packing list: socks, hat, map, torch, rope, tent")
    assert "6 things" in world.tell("clear the packing list")
    assert len(open_titles(world)) == 6
    world.tell("yes")
    assert open_titles(world) == []
    world.tell("undo")
    assert len(open_titles(world)) == 6
    assert "Go ahead?" in world.tell("delete the packing list")


def test_what_is_waiting_or_for_someday_is_kept_but_never_offered():
    world = World()
    world.tell("add chase refund to top 3")
    assert "(waiting)" in world.tell("mark chase refund as waiting")
    world.tell("someday: learn piano")
    assert not {"refund", "piano"} & set(world.tell("what now?").replace(".", "").split())
    assert "chase refund" in world.tell("what am I waiting on?")
    world.tell("move chase refund to today")
    assert "chase refund" in world.tell("what now?")


def test_a_todo_keeps_its_details_and_estimate():
    world = World()
    world.tell("add file taxes to my list")
    assert "about 1 h 30 min" in world.tell("taxes will take 90 minutes")
    world.tell("add details to taxes: W-2 is in the blue folder")
    world.tell("add details to taxes: PIN 4471#")
    assert world.tell("details for taxes").endswith("W-2 is in the blue folder\nPIN 4471#")


def test_a_routine_starts_at_its_time_and_gives_one_step_at_a_time():
    world = World()
    world.tell(MORNING)
    [first] = world.until("07:30")
    assert "step 1 of 3: water" in first.text and "shower" not in first.text
    assert "step 2 of 3: shower" in world.press(first, "Done")
    second = world.last()
    assert "already" in world.tell("done", replying_to=first)
    assert "Snoozed" in world.press(second, "Snooze", item=-1)
    [again] = world.wait(minutes=10)
    assert "step 2 of 3" in again.text
    assert "step 2 of 3" in world.tell("what now?")
    assert "step 3 of 3" in world.tell("skip")
    assert "whole morning routine" in world.tell("done")
    world.tell("undo")
    assert world.rows(Routine)[0].position == 2
    starts = [message for message in world.until("2027-01-18T08:00") if "step 1 of 3" in message.text]
    assert [f"{message.at:%a}" for message in starts] == ["Wed", "Thu", "Fri", "Mon"]


def test_a_routine_started_early_does_not_come_again_and_can_be_edited_as_it_runs():
    world = World()
    world.tell(MORNING)
    assert "step 1 of 3" in world.tell("start my morning routine")
    assert world.until("07:45") == []
    world.tell("water done")
    world.tell("remove water from my morning routine")
    assert "step 2 of 2: get dressed" in world.tell("done")
    assert "on weekdays at 6:30am" in world.tell("move my morning routine to 6:30")


def test_a_bare_done_asks_whether_it_is_the_dose_or_the_step():
    world = World()
    world.tell("add med Lexapro at 7:30am daily")
    world.tell(MORNING)
    world.until("07:31")
    assert "Lexapro" in (question := world.tell("done")) and "water (routine)" in question
    assert world.rows(Routine)[0].position == 0
