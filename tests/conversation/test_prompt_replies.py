"""What is said just after a prompt is about that prompt, or else leaves it alone."""

import pytest

from tests.conversation.playing import after


@pytest.mark.parametrize(
    ("reply", "receipt"),
    [
        ("Just talked to her.", "Done: call Linda"),
        ("All right that's done.", "Done: call Linda"),
        ("office is closed for lunch try again at 1", "Snoozed: call Linda — back Thu Jan 14, 1:00pm"),
        ("cant, admit coming. 45 min", "Snoozed: call Linda"),
        ("100.8. Remind me again at 2", "Snoozed: call Linda"),
        ("Dan did it", "“call Linda” is still open. Shall I tick it off?"),
        ("he's in the bathroom give me 15 minutes", "Snoozed: call Linda"),
    ],
)
def test_a_reply_is_about_what_was_just_raised_and_not_an_old_or_later_thing(reply, receipt):
    others = ("remind me at 11 to pack lunch", "remind me in six months to call her about his drain")
    assert receipt in after(*others, "remind me thursday at 11am to call Linda", "@2027-01-14T11:05", reply)[1]


@pytest.mark.parametrize("said", ["remind me to make dinner at 6", "I need to leave at 6, remind me at 5:30"])
def test_a_new_reminder_is_no_snooze_of_the_one_that_is_open(said):
    assert after("remind me at 10:30 to call the bank", "@10:31", said)[1].startswith("⏰ Reminder set")


@pytest.mark.parametrize(
    "said",
    [
        "my mom called",
        "its friday!!",
        "btw im out on friday",
        "rent is 1450 now",
        "one more, fix the bell",
        "not okay today",
    ],
)
def test_a_remark_just_after_a_prompt_changes_nothing_that_is_open(said):
    reply = after("add todo pay the rent", "remind me at 10:30 to call the bank", "@10:31", said)[1]
    assert not any(receipt in reply for receipt in ("😴", "✅", "⏰ Reminder moved"))


def test_the_answer_to_what_time_sets_that_reminder_and_snoozes_no_other():
    prompt = ("remind me at 10:30 to write the essay", "@10:31")
    _, reply = after(*prompt, "remind me to call gran when i get a chance", "the 19th at like 4")
    assert "Reminder set: call gran" in reply and "Snoozed" not in reply


def test_only_the_thing_that_was_done_is_ticked_off():
    held = (
        "add todo message my dr",
        "add todo order a P trap and email Bob",
        "remind me at 10:30 to eat lunch",
        "@10:32",
    )
    assert "eat lunch" not in after(*held, "i already messaged the dr, check that off")[1]
    assert after(*held, "Ordered the P trap.")[1].startswith("Do you mean")


@pytest.mark.parametrize(
    ("messages", "wanted"),
    [
        (("in the library, meds are in my car. gimme 20 min",), "back Tue Jan 12, 10:51am"),
        (("skipping the adderall today, trying to stretch them",), "Skipped"),
        (("busy day",), "back Tue Jan 12, 10:41am"),
        (("not today",), "Not saved yet: “Skipped"),
        (("not on weekends",), "Not saved yet: “Med updated"),
        (("oh shoot yeah I took it about 20 minutes ago",), "Taken: adderall 10mg, Tue Jan 12, 10:11am"),
        (("Yep, with my coffee",), "Not saved yet: “Taken"),
        (("took it", "picked up my adderall, 30 of each"), "Refilled"),
        (("took it", "she wants me to go up to 20 milligrams on the adderall", "Yes on the 20."), "💊 Med updated"),
        (("took it", "Note that Ben had Tylenol at 9am", "When did Ben last have Tylenol?"), "Ben had Tylenol"),
    ],
)
def test_talk_around_a_dose_does_what_it_says(messages, wanted):
    _, reply = after("add med adderall 10mg at 10:30am daily", "@10:31", *messages)
    assert wanted in reply
