"""Which form of a drug is meant, taking an answer back, and doses that were forgotten or are in doubt."""

from tests.doses.reading import statuses, taken


def test_of_two_forms_of_a_drug_the_open_one_is_meant_and_otherwise_kade_asks(world):
    world.tell("add med Ritalin LA at 7:10am daily")
    world.tell("add med Ritalin at 8:30am daily")
    assert "1. Ritalin" in world.tell("took my ritalin")
    world.until("07:15")
    world.tell("took my ritalin")
    assert taken(world) == [("Tue 07:10", "Tue 07:15")]


def test_a_meds_own_name_beats_the_general_word(world):
    world.tell("add med Pill at 8am daily")
    world.tell("add med Concerta at 8am daily")
    world.until("08:05")
    world.tell("took my Pill")
    assert statuses(world) == ["taken", "pending"]


def test_a_retraction_reopens_the_dose_just_logged_and_asks_about_an_older_one(world):
    world.tell("add med Vyvanse at 7:30am daily")
    world.until("07:31")
    assert "changed nothing" in world.tell("I haven't taken it")
    world.tell("took it")
    world.tell("wait no i didnt actually take it")
    assert [message.kind for message in world.until("07:50")] == ["follow_up"]
    world.tell("took it")
    world.until("15:00")
    assert "Take that back?" in world.tell("I never took my vyvanse")
    world.tell("yes")
    assert (statuses(world), world.outcome()["tasks"]) == (["missed"], [])


def test_forgotten_and_unsure_doses_and_side_effects_are_reported_as_what_they_are(world):
    world.tell("add med Lexapro at 9pm daily, 20 left")
    world.until("2027-01-13T16:00")
    world.tell("forgot my lexapro last night")
    world.tell("crashed at 3")
    world.until("21:05")
    assert "Still open" in world.tell("forgot to take it")
    world.tell("mark it unsure")
    assert world.until("23:59") == []
    world.tell("log headache")
    report = world.tell("show my med report")
    assert "Lexapro: 2 due: 1 forgotten, 1 unsure" in report and "%" not in report
    assert "3:00pm: crashed\n• Wed Jan 13, 11:59pm: headache" in report
    assert "20 left by the log, or 19" in world.tell("how many lexapro are left?")


def test_taken_pressed_hours_later_asks_when_if_the_next_dose_counts_from_it(world):
    world.tell("add med Zed every 12 hours starting at 10am")
    missed = world.until("21:00")[-1]
    assert "When did you take" in world.press(missed, "Taken")
    assert "Next reminder Tue Jan 12, 10:30pm" in world.tell("10:30am")


def test_today_shows_a_dose_whose_time_ran_out(world):
    world.tell("add med Vyvanse at 7:30am daily")
    world.until("10:00")
    assert "Vyvanse (7:30am): not logged" in world.tell("whats on today")
