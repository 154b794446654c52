"""A loose word about one dose or occurrence must never change its schedule from then on."""

import pytest

from kade.models.meds import Med
from kade.models.todos import Todo
from tests.doses.reading import times


@pytest.fixture
def world(world):
    world.tell("add med Lexapro 10 mg at 8:30am daily")
    world.until("08:35")
    return world


def logged(world):
    return [dose["status"] for dose in world.outcome()["doses"] if dose["status"] in ("taken", "skipped")]


@pytest.mark.parametrize("before", ["hello", "took it", "skip", "snooze"])
@pytest.mark.parametrize(
    "text",
    [
        "cancel that",
        "stop it",
        "delete that dose",
        "cancel my lexapro dose",
        "hold it",
        "make it 10am",
        "push this dose to 10am",
        "change it to 20mg",
    ],
)
def test_it_asks_and_leaves_the_med_alone(world, before, text):
    world.tell(before)
    [was] = world.rows(Med)
    assert "?" in world.tell(text)
    assert world.rows(Med)[0].spec == was.spec


def test_the_answer_can_undo_the_dose(world):
    for text in ("took it", "cancel that", "undo"):
        world.tell(text)
    assert logged(world) == [] and world.rows(Med)[0].active


@pytest.mark.parametrize(("answer", "tomorrow"), [("just this dose", "Wed 08:30"), ("from now on", "Wed 10:00")])
def test_the_answer_moves_one_dose_or_all(world, answer, tomorrow):
    world.tell("push it to 10am")
    world.tell(answer)
    assert times(world, world.until("2027-01-13T12:00"))[-1] == tomorrow


@pytest.mark.parametrize("text", ["I stopped taking it", "deactivate it", "cancel that med", "stop lexapro"])
def test_plain_words_stop_the_med_at_once(world, text):
    world.tell(text)
    assert not world.rows(Med)[0].active


@pytest.mark.parametrize("text", ["don't remind me about lexapro", "forget the lexapro", "push lexapro to 10am"])
def test_words_that_fit_an_open_dose_ask_first(world, text):
    [was] = world.rows(Med)
    assert "just this once" in world.tell(text)
    assert world.rows(Med)[0].spec == was.spec


def test_pausing_something_else_does_not_pause_the_only_med(world):
    world.tell("add habit stretch at 9am daily")
    world.tell("pause it")
    assert not world.rows(Med)[0].paused


def test_a_todo_about_a_med_leaves_the_list_and_the_med_stays(world):
    world.tell("todo order more Lexapro")
    world.tell("remove lexapro from my list")
    assert world.rows(Todo) == [] and world.rows(Med)[0].active


def test_a_corrected_count_is_not_a_new_time(world):
    world.tell("I have 14 Lexapro left")
    world.tell("make it 12")
    assert f"{world.rows(Med)[0].schedule.times[0].at:%H:%M}" == "08:30"


def test_a_corrected_time_does_not_log_another_open_dose(world):
    world.tell("add med Ritalin at 9am daily")
    world.until("09:05")
    world.tell("took ritalin")
    assert "?" in world.tell("actually took it at 8:50")
    assert "Ritalin" in world.tell("ritalin") and logged(world) == ["taken"]


def test_a_reminder_about_a_new_todo_does_not_snooze_the_open_dose(world):
    world.tell("todo wash the car")
    assert "Reminder set: wash the car" in world.tell("remind me tomorrow")
    assert "Reminder moved: wash the car" in world.tell("sorry I meant Friday")


def test_my_meds_are_all_of_them_and_not_the_last_one_touched(world):
    for text in ("add med Ritalin at 9am daily", "pause my meds", "both"):
        world.tell(text)
    assert [med.paused for med in world.rows(Med)] == [True, True]


@pytest.mark.parametrize("request_", ["remind me daily at 9:10am to stretch", "add habit stretch at 9:10am daily"])
def test_something_that_repeats_can_be_put_off_once_and_survives_a_retraction(world, request_):
    world.tell("took it")
    world.tell(request_)
    world.until("09:11")
    assert "just this once" in world.tell("move it to 11am")
    assert "Snoozed" in world.tell("once")
    assert "undo" in world.tell("cancel it")
    sent = [message for message in world.until("2027-01-13T09:11") if "stretch" in message.text]
    assert [times(world, [one], one.kind) for one in (sent[0], sent[-1])] == [["Tue 11:00"], ["Wed 09:10"]]


def test_cancelling_a_med_edit_offers_to_undo_it(world):
    for text in ("move lexapro to 9am", "cancel that", "undo"):
        world.tell(text)
    [med] = world.rows(Med)
    assert med.active and f"{med.schedule.times[0].at:%H:%M}" == "08:30"


def test_cancelling_a_finished_todo_offers_to_reopen_it(world):
    for text in ("todo buy cat food", "cat food done", "cancel that", "undo"):
        world.tell(text)
    assert [todo.status for todo in world.rows(Todo)] == ["open"]


def test_a_timer_does_not_snooze_the_open_dose(world):
    world.tell("set a timer for 12 minutes")
    assert [message.kind for message in world.until("08:48")] == ["follow_up", "reminder"]


def test_both_answers_two_open_doses_of_different_meds(world):
    world.tell("add med Ritalin at 9am daily")
    world.until("09:05")
    world.tell("took both")
    assert logged(world) == ["taken", "taken"]


def test_the_next_dose_is_named_after_the_one_still_open(world):
    still_open, coming = world.tell("when's my next lexapro?").splitlines()
    assert "not logged yet" in still_open and "Wed Jan 13, 8:30am" in coming
