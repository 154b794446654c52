from zoneinfo import ZoneInfo

import pytest

from tests.doses.reading import times


@pytest.fixture
def world(world):
    """15:00 on Tuesday at home is 06:00 on Wednesday in Tokyo."""
    world.tell("add med Lexapro at 8:30am and 9pm daily")
    world.until("08:30")
    world.tell("took it")
    world.until("15:00")
    world.zone = ZoneInfo("Asia/Tokyo")
    return world


@pytest.mark.parametrize("answer", ["thanks", "keep them on home time"])
def test_no_dose_moves_until_the_user_says_so(world, answer):
    reply = world.tell("I'm in Tokyo")
    assert "12 h 30 min after the last" in reply and "9 h after the last" in reply and "?" in reply
    world.tell(answer)
    assert times(world, world.wait(days=1)) == ["Wed 12:00", "Wed 23:30"]


def test_moving_never_stacks_a_home_time_dose_among_the_local_ones(world):
    world.tell("I'm in Tokyo")
    assert "no reminder for the home-time dose of Wed Jan 13, 12:00pm" in world.tell("move them")
    assert times(world, world.wait(days=2)) == ["Wed 08:30", "Wed 21:00", "Thu 08:30", "Thu 21:00"]


def test_undo_puts_every_dose_back_on_home_time(world):
    for text in ["I'm in Tokyo", "move them", "undo"]:
        world.tell(text)
    assert times(world, world.wait(days=1)) == ["Wed 12:00", "Wed 23:30"]


def test_a_short_hop_keeps_a_dose_whose_local_time_has_passed_and_shows_the_gap_after_it(world):
    world.until("2027-01-13T11:30")
    world.zone = ZoneInfo("America/New_York")
    assert "the same time, then another 10 h 30 min after that" in world.tell("I'm in New York")
    world.tell("move them")
    assert times(world, world.wait(days=1)) == ["Tue 22:00", "Wed 08:30", "Wed 21:00"]


def test_meds_can_be_moved_after_the_question_has_lapsed(world):
    world.tell("add med Buspar at 8am daily")
    world.tell("I'm in New York")
    world.wait(minutes=20)
    assert "Meds now follow America/New_York" in world.tell("move my meds to local time")


def test_on_the_way_back_the_place_just_left_is_not_called_home(world):
    for said in ("add med Lexapro at 9pm daily", "I'm in London", "move them"):
        world.tell(said)
    assert "to Chicago time, or keep them on London time?" in world.tell("im back home in chicago")
    assert "follow America/Chicago" in world.tell("chicago time")
