"""A dose that is timed from another. The world starts on Tuesday 12 January at 07:00."""

import pytest

from tests.doses.reading import times


@pytest.fixture
def boosted(world):
    world.tell("add med Vyvanse 50mg at 7:30am on weekdays")
    world.tell("add med Adderall 10mg 5 hours after Vyvanse, not after 3pm")
    return world


def about_the_booster(world, until, kind="dose"):
    return times(world, [message for message in world.until(until) if "Adderall" in message.text], kind)


def test_it_follows_the_real_dose_or_else_the_due_time_and_rests_when_that_one_does(boosted):
    boosted.until("09:10")
    assert "Adderall 10mg follows at 2:10pm" in boosted.tell("took my vyvanse")
    expected = ["Tue 14:10", "Wed 12:30", "Thu 12:30", "Fri 12:30", "Mon 12:30"]
    assert about_the_booster(boosted, "2027-01-18T13:00") == expected


def test_past_its_cut_off_it_is_not_prompted_and_an_undo_brings_it_back(boosted):
    boosted.until("10:45")
    assert "after your 3:00pm cut-off" in boosted.tell("took my vyvanse")
    assert about_the_booster(boosted, "13:00") == []
    boosted.tell("undo")
    assert about_the_booster(boosted, "13:01") == ["Tue 13:00"]


def test_nothing_is_sent_about_it_after_its_cut_off(boosted):
    boosted.until("09:40")
    boosted.tell("took my vyvanse")
    assert [message.kind for message in boosted.until("14:56")] == ["dose", "follow_up"]
    assert "after your 3:00pm cut-off" in boosted.tell("snooze 20 min")
    assert boosted.until("23:00") == []


def test_it_is_no_longer_chased_once_the_leading_dose_turns_out_to_be_recent(boosted):
    boosted.until("12:35")
    boosted.tell("took my vyvanse at 9am")
    assert about_the_booster(boosted, "13:59", "follow_up") == []
    assert about_the_booster(boosted, "14:00") == ["Tue 14:00"]


def test_the_booster_is_a_name_for_it(boosted):
    boosted.until("12:35")
    assert "Taken: Adderall" in boosted.tell("took the booster")


def test_a_back_dated_leading_dose_brings_it_forward(boosted):
    boosted.until("12:00")
    boosted.tell("took my vyvanse at 6:30am")
    assert about_the_booster(boosted, "14:00") == ["Tue 12:00"]


def test_edits_of_the_leader_reach_it_and_are_said(boosted):
    assert "1:00pm Adderall 10mg" in boosted.tell("move vyvanse to 8am")
    boosted.tell("rename vyvanse to Elvanse")
    assert "5 h after Elvanse" in boosted.tell("my meds")
    assert "itself timed from" in boosted.tell("move elvanse to 2 hours after adderall")
    assert "Adderall is timed from it" in boosted.tell("pause elvanse")
    assert "Adderall 10mg: 1:00pm (not after 3:00pm) daily" in boosted.tell("move adderall to 1pm")


def test_a_second_dose_can_follow_the_same_meds_first(world):
    world.tell("add med Ritalin 10mg at 8am and again 4 hours later")
    world.until("08:50")
    world.tell("took it")
    assert times(world, world.wait(days=1, hours=4)) == ["Tue 12:50", "Wed 08:00", "Wed 12:00"]


def test_a_leader_that_is_not_a_med_adds_nothing(world):
    assert "Add that one first" in world.tell("add med Adderall 5 hours after Vyvanse")
    assert world.outcome()["meds"] == []
