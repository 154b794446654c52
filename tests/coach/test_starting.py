"""Tiny steps, "what now?", focus, the briefing and the fresh start."""

from kade.models.todos import Todo


def buckets(world):
    return [todo.bucket for todo in world.rows(Todo)]


def test_a_breakdown_starts_with_two_minutes_and_is_walked_one_step_at_a_time(world):
    world.tell("break down the taxes")
    first, second, *_ = (step.text for step in world.rows(Todo)[0].steps)
    reply = world.tell("what now?")
    assert "two minutes" in first and first in reply and second not in reply
    assert second in world.tell("done")
    assert world.rows(Todo)[0].status == "open"


def test_what_now_gives_one_thing_and_an_open_dose_comes_first(world):
    for text in ["add laundry to my list", "add taxes to top 3", "add med Lexapro at 8:30am daily"]:
        world.tell(text)
    world.until("08:31")
    for expected in ["Lexapro", "taxes", "laundry"]:
        reply = world.tell("what now?")
        assert [name for name in ("Lexapro", "taxes", "laundry") if name in reply] == [expected]
        world.tell("done")


def test_focus_checks_in_at_the_end_and_done_finishes_the_todo(world):
    world.tell("add taxes to my list")
    world.tell("focus on taxes for 25 minutes")
    (check_in,) = world.wait(minutes=30)
    assert check_in.at == world.at("2027-01-12T07:25") and "taxes" in check_in.text
    world.tell("done")
    assert world.rows(Todo)[0].status == "done"


def test_the_briefing_is_off_until_the_user_picks_a_time(world):
    world.tell("add taxes to top 3")
    assert world.wait(days=1) == []
    world.tell("send me a briefing at 8:30am")
    (briefing,) = world.until("09:00")
    assert (briefing.kind, briefing.at) == ("briefing", world.at("2027-01-13T08:30")) and "taxes" in briefing.text
    world.tell("turn off the briefing")
    assert world.wait(days=1) == []


def test_after_days_away_briefings_give_way_to_one_kind_message(world):
    world.tell("add taxes to top 3")
    world.tell("send me a briefing at 8:30am")
    world.wait(days=3)
    (message,) = world.wait(days=10)
    assert "fresh start" in message.text and "taxes" not in message.text


def test_on_return_one_answer_clears_the_day_and_can_be_undone(world):
    for text in ["add taxes to top 3", "add laundry to today", "remind me at noon to call the bank"]:
        world.tell(text)
    world.wait(days=5)
    reply = world.tell("what's on today")
    assert "fresh start" in reply and "bank" not in reply
    world.tell("yes")
    assert buckets(world) == ["list", "list"]
    world.tell("undo")
    assert buckets(world) == ["top3", "today"]
