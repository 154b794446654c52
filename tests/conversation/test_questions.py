import pytest

from kade.models.choices import InboundKind
from kade.models.meds import Med
from kade.models.todos import Todo


def doses(kade):
    return [(dose["med"], dose["due_at"][11:16], dose["status"]) for dose in kade.outcome()["doses"]]


def times(kade):
    return [f"{one.at:%H:%M}" for med in kade.rows(Med) for one in med.schedule.times]


def test_a_dose_time_without_am_or_pm_is_asked_about(kade):
    assert "?" in kade.tell("add med Trazodone at 11 daily")
    assert times(kade) == []
    kade.tell("pm")
    assert times(kade) == ["23:00"]


def test_a_late_answer_is_told_that_the_question_lapsed(kade):
    kade.tell("add med Trazodone at 11 daily")
    kade.wait(minutes=11)
    assert "lapsed" in kade.tell("pm")
    assert (times(kade), kade.rows(Todo)) == ([], [])


def test_a_question_about_a_new_med_is_asked_once_more_and_then_lapses_when_the_user_moves_on(kade):
    kade.tell("add Vitamin D at 9am daily")
    assert "a medication?" in kade.tell("what's on today")
    assert "not saved" in kade.tell("what's on tomorrow")
    kade.tell("yes")
    assert times(kade) == []


@pytest.mark.parametrize(("answer", "expected"), [("replace", ["21:00"]), ("add a time", ["08:30", "21:00"])])
def test_adding_a_med_again_asks_whether_to_replace_or_add(kade, answer, expected):
    kade.tell("add med Lexapro at 8:30am daily")
    kade.tell("add med lexapro at 9pm daily")
    kade.tell(answer)
    assert times(kade) == expected


def test_an_added_time_keeps_its_own_weekdays(kade):
    kade.tell("add med Adderall at 8am daily")
    kade.tell("add med Adderall at 1pm weekdays")
    kade.tell("add a time")
    assert [one.weekdays_mask for one in kade.rows(Med)[0].schedule.times] == [127, 62]


def test_a_spoken_med_edit_waits_for_a_yes(kade):
    assert "?" in kade.tell("Add med Lexapro at 8:30 a.m. daily.", kind=InboundKind.VOICE)
    assert times(kade) == []
    kade.tell("yes")
    assert times(kade) == ["08:30"]


@pytest.mark.parametrize(("answer", "taken"), [("yes", 1), ("same", 1), ("another", 2)])
def test_only_another_logs_a_second_dose(prompted, answer, taken):
    prompted.tell("took it")
    prompted.until("11:00")
    assert "8:31am" in prompted.tell("took my lexapro")
    prompted.tell(answer)
    assert [status for *_, status in doses(prompted)] == ["taken"] * taken


def test_done_with_a_dose_and_a_reminder_open_changes_nothing_until_it_is_clear(prompted):
    prompted.tell("remind me in 2 minutes to call mom")
    prompted.until("08:35")
    assert "?" in prompted.tell("done")
    assert doses(prompted) == [("Lexapro", "08:30", "pending")]
    assert "Taken" in prompted.tell("took it")
    assert "call mom" in prompted.tell("done")


def test_took_it_with_doses_from_two_times_open_asks_which(prompted):
    prompted.tell("add med Buspar at 9am daily")
    prompted.until("09:01")
    assert "?" in prompted.tell("took it")
    prompted.tell("buspar")
    assert doses(prompted) == [("Lexapro", "08:30", "pending"), ("Buspar", "09:00", "taken")]


def test_done_answers_a_prompt_that_came_after_the_question(kade):
    kade.tell("add med Lexapro at 7:05am daily")
    kade.tell("break down taxes into find the forms, then fill them in")
    kade.tell("what now?")
    kade.until("07:06")
    kade.tell("done")
    assert doses(kade) == [("Lexapro", "07:05", "taken")]


def test_saying_it_was_not_taken_after_all_reopens_the_dose(prompted):
    prompted.tell("took it")
    prompted.tell("I haven't taken it")
    assert doses(prompted) == [("Lexapro", "08:30", "pending")]


def test_a_taken_dose_becomes_skipped_only_after_a_yes(prompted):
    prompted.tell("took it")
    prompted.until("12:00")
    assert "?" in prompted.tell("I skipped lexapro this morning")
    prompted.tell("yes")
    assert doses(prompted) == [("Lexapro", "08:30", "skipped")]


def test_what_cannot_be_read_while_a_dose_is_open_says_that_none_was_logged(prompted):
    assert "No dose was logged" in prompted.tell("sorted the whatsit, I reckon")
    prompted.press(prompted.last(), "Taken", item=-1)
    assert doses(prompted) == [("Lexapro", "08:30", "taken")]


def test_a_refill_with_no_count_asks_for_one_and_adds_what_was_left(kade):
    kade.tell("add med Lexapro at 8:30am daily")
    kade.tell("I have 5 Lexapro left")
    assert "?" in kade.tell("refilled lexapro")
    assert "35 left" in kade.tell("30")


@pytest.mark.parametrize("answer", ["8am", "at 8 in the morning"])
def test_a_med_with_no_time_takes_it_from_the_next_message(kade, answer):
    assert "?" in kade.tell("add med Lexapro 10mg")
    assert "Lexapro 10mg" in kade.tell(answer)
    assert times(kade) == ["08:00"]


def test_a_new_amount_for_a_med_with_two_asks_which(kade):
    kade.tell("add med Adderall 20mg at 8am and 10mg at 1pm daily")
    assert "?" in kade.tell("change adderall to 15mg")
    kade.tell("the afternoon one")
    (med,) = kade.rows(Med)
    assert [one.amount or med.amount for one in med.schedule.times] == ["20mg", "15mg"]


def test_another_dose_has_the_amount_of_the_one_before_it(kade):
    kade.tell("add med Adderall 20mg at 8am and 10mg at 1pm daily")
    kade.until("13:01")
    kade.tell("took it")
    assert "Adderall 10mg" in kade.tell("I took another")


def test_finishing_a_med_with_no_dose_open_logs_none(kade):
    kade.tell("add med Amoxicillin at 8am daily")
    assert "?" in kade.tell("finished my amoxicillin")
    kade.tell("I stopped it")
    assert (doses(kade), kade.rows(Med)[0].active) == ([], False)


def test_both_answers_which_one(kade):
    kade.tell("remind me at 9am to call mom")
    kade.tell("remind me at 9am to pay rent")
    kade.until("09:01")
    assert "Which one" in kade.tell("done")
    assert kade.tell("both").count("Done") == 2


def test_done_asks_when_this_mornings_reminder_is_open_beside_a_dose(kade):
    kade.tell("add med Metformin at 9pm daily")
    kade.tell("remind me at 9am to call mom")
    kade.until("21:05")
    assert "Which one" in kade.tell("done")
    assert doses(kade) == [("Metformin", "21:00", "pending")]


def test_a_message_sent_before_a_question_was_seen_leaves_it_open(kade):
    sent = kade.now
    kade.down_until("10:00")
    kade.tell("add med Lexapro at 8 daily", sent_at=sent)
    kade.tell("remind me to buy milk", sent_at=sent)
    assert "Med added" in kade.tell("pm")


def test_i_meant_clarifies_a_vague_todo(kade):
    kade.tell("look at that thing")
    assert "still vague" in kade.tell("put it on today")
    kade.tell("I meant read the insurance letter")
    assert [(todo.title, todo.clarity) for todo in kade.rows(Todo)] == [("read the insurance letter", "clear")]
