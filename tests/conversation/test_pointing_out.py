"""With no model, a thing is found by its time or some of its words, and an instruction is never kept as a todo."""

import pytest

from tests.conversation.test_as_meant import after

SHIFTS = "i work today 4-9 and friday 12-6"
INSTALL = "add event Kowalski heater install Monday at 9am"
VENDORS = "remind me tomorrow at 9am to send the vendor list"


@pytest.mark.parametrize(
    ("messages", "wanted"),
    [
        ((SHIFTS, "my friday shift got changed to 1-7"), ["event i work 01-12T16:00", "event i work 01-15T13:00"]),
        ((SHIFTS, "cancel work friday at 12"), ["event i work 01-12T16:00"]),
        ((SHIFTS, "delete the 4-9 one"), ["event i work 01-15T12:00"]),
        ((INSTALL, "Take the Kowalski one off Monday."), []),
        ((INSTALL, "Delete the Jan 18 event"), []),
        ((VENDORS, "The 9am reminder should say send Priya the list"), ["reminder send Priya the list 01-13T09:00"]),
        ((VENDORS, "So I don't need the vendor reminder tomorrow, she has it"), []),
    ],
)
def test_a_thing_that_is_pointed_out_is_changed_after_a_yes(messages, wanted):
    assert after(*messages)[0] == after(messages[0])[0]
    assert after(*messages, "yes")[0] == wanted


def test_a_move_that_names_some_of_its_words_is_made_at_once():
    assert after(INSTALL, "Change the Monday install to 2 o'clock.")[0] == ["event Kowalski heater install 01-18T14:00"]
    assert after(VENDORS, "the vendor one was supposed to be friday")[0] == [
        "reminder send the vendor list 01-15T09:00"
    ]


def test_a_day_picks_out_one_occurrence_of_a_repeat():
    _, reply = after("add event soccer Tuesdays and Thursdays at 5:30pm", "Cancel soccer thursday, he's sick", "yes")
    assert "Skipped, this once: soccer — Thu Jan 14" in reply


def test_a_weekday_with_no_apostrophe_is_that_day_and_not_the_next():
    assert "standup — Mon Jan 18" in after("add event standup 9:30am every weekday", "skip mondays standup", "yes")[1]


def test_a_change_of_plan_in_other_words_moves_the_event():
    zoom = "intro zoom with Devon tmrw 11-11:30"
    assert after(zoom, "devon wants to do friday instead, same time")[0] == ["event intro zoom with Devon 01-15T11:00"]
    assert after(zoom, "Devon's zoom has been put back to three o'clock.")[0] == [
        "event intro zoom with Devon 01-13T15:00"
    ]


def test_travel_time_with_a_reason_goes_with_its_event():
    kept, reply = after("vet next tues at 4:20, gotta leave 30 min early bc carrier fight")
    assert kept == ["event vet 01-19T16:20"] and "leave by 3:50pm" in reply


def test_only_the_thing_that_was_done_is_ticked_off():
    held = (
        "add todo message my dr",
        "add todo order a P trap and email Bob",
        "remind me at 10:30 to eat lunch",
        "@10:32",
    )
    assert "eat lunch" not in after(*held, "i already messaged the dr, check that off")[1]
    assert after(*held, "Ordered the P trap.")[1].startswith("Do you mean")


def test_the_first_conversation_loses_no_request():
    said = ("hi", "no", "7am to 10pm", "make it 6:45 I'm at the gym before that", "it's on paper, so skip that one")
    kept, _ = after(*said, "No thank you. I have an appointment with Dr. Okafor on Thursday at 10:15.")
    assert kept == ["event appointment with Dr. Okafor 01-14T10:15"]


def test_a_weekly_med_is_not_doubled_by_a_move():
    assert "💊 Med updated" not in after("add med Humira at 9am on Saturdays", "move Humira to 10am on weekends")[1]


def test_a_second_reminder_with_some_of_the_same_words_moves_no_first():
    assert len(after("remind me at 5pm to buy 🥛", "remind me at 5pm to buy 🍞")[0]) == 2
    assert len(after("remind me at 3pm to call mom", "remind me at 6pm to call mom")[0]) == 2
    assert len(after("remind me at 3pm to check the oven", "remind me at 4pm to check the oven")[0]) == 2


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


def test_an_errand_with_such_a_verb_is_still_a_todo():
    assert after(INSTALL, "cancel the heater warranty friday")[0][0] == "clear cancel the heater warranty 2027-01-15"


def test_an_instruction_that_fits_nothing_or_a_title_that_says_nothing_is_not_stored():
    said = [
        "I still want the pack lunches reminder",
        "The attendance line one was supposed to be tomorrow morning",
        "I don't work weekends so don't send me that morning rundown on Saturday and Sunday.",
        "clear the overdue stuff its all done",
        "friday im on nights 7pm to 7am",
    ]
    assert after(*said)[0] == []


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("I have a one-on-one with Priya at 2:30", ["event one-on-one with Priya 01-12T14:30"]),
        ("today: finish the runbook, 1:1 at 2", ["clear finish the runbook 2027-01-12", "event 1:1 01-12T14:00"]),
        ("I said I'd send her the vendor list tomorrow morning", ["reminder send her the vendor list 01-13T09:00"]),
        ("Every school night at 8:30 remind me to pack lunches", ["reminder pack lunches 01-12T20:30"]),
        ("block 2-4 monday for the proposal", ["event proposal 01-18T14:00"]),
        ("start a 25 min timer for the logo", ["reminder the logo 01-12T10:25"]),
        (
            "need to invoice Jo for the second half, $1200, do it monday",
            ["clear invoice Jo for the second half, $1200 2027-01-18"],
        ),
        (
            "figma renews on the 28th, remind me 2 days before so i can downgrade",
            ["reminder downgrade (figma renews on the 28th) 01-26T09:00"],
        ),
        ("Add an appointment tomorrow at 1 PM, church boiler", ["event church boiler 01-13T13:00"]),
        ("psych essay is due thursday at midnight", ["clear psych essay (by 12:00am) 2027-01-14"]),
        (
            "Picture day is Feb 4, order form is due the week before",
            ["clear order form 2027-01-28", "event Picture day 02-04T00:00"],
        ),
        (
            "moms bday is the 23rd, remind me a few days before to get her something",
            ["reminder get her something 01-20T09:00", "event moms bday 01-23T00:00"],
        ),
        (
            "Tomorrow I've got the Hendersons at 8 and then the church at 1",
            ["event Hendersons 01-13T08:00", "event the church 01-13T13:00"],
        ),
    ],
)
def test_a_time_goes_with_the_right_thing(said, wanted):
    assert sorted(after(said)[0]) == sorted(wanted)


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


def test_the_answer_to_what_time_sets_that_reminder_and_snoozes_no_other():
    prompt = ("remind me at 10:30 to write the essay", "@10:31")
    _, reply = after(*prompt, "remind me to call gran when i get a chance", "the 19th at like 4")
    assert "Reminder set: call gran" in reply and "Snoozed" not in reply


def test_the_half_of_the_day_is_put_right_in_one_word():
    assert after("remind me tomorrow at 5:45 to pack", "am!!")[0] == ["reminder pack 01-13T05:45"]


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
def test_talk_around_a_dose(messages, wanted):
    _, reply = after("add med adderall 10mg at 10:30am daily", "@10:31", *messages)
    assert wanted in reply


def test_a_childs_fever_is_no_side_effect_and_being_dead_tired_no_crisis():
    assert "med report" not in after("add med adderall 10mg at 2pm daily", "School nurse called, Ben has a fever")[1]
    assert "988" not in after("im so dead i did nothing today")[1]
