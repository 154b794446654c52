"""With no model, only what was meant to be kept is stored, and a slip takes one message to mend."""

import pytest

from kade.language.dictation import punctuated
from tests.conversation.playing import after


def test_a_remark_or_a_command_that_fits_nothing_is_never_stored():
    remarks = [
        "the kids are finally asleep",
        "that meeting could have been an email",
        "Feeling very low today. Manager pointed out my mistakes in front of whole team",
        "today is a write off, I cant get off the couch and the house is a disaster",
        "cancel the friday essay reminder",
        "delete running 10 late",
        "I meant skip the walk",
        "nah ill be home by 1",
        "false alarm lol",
        "smoko",
    ]
    assert after(*remarks)[0] == []


def test_what_is_said_just_after_a_prompt_is_stored_only_if_it_is_plainly_new():
    prompt = ("remind me at 10:30 to call the pharmacy", "@10:31")
    kept, reply = after(*prompt, "hang on, dropping kids off")
    assert not [line for line in kept if "kids" in line] and "call the pharmacy" in reply
    assert "clear book the vet" in after(*prompt, "i need to book the vet")[0]


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("we need milk, bananas and soap", ["clear milk", "clear bananas", "clear soap"]),
        ("call the bank period email Sarah period", ["clear call the bank", "clear email Sarah"]),
        ("first I need to shave then go to the bank", ["clear shave", "clear go to the bank"]),
        ("essay due fri 12pm", ["clear essay (by 12:00pm) 2027-01-15"]),
        ("the rent is due friday, need to pay it", ["clear pay it (the rent is due friday) 2027-01-15"]),
        ("no i have a dentist appointment feb 18 at 10:15am", ["event dentist appointment 02-18T10:15"]),
        ("meeting with Tom moved to thursday 11am", ["event meeting with Tom 01-14T11:00"]),
        ("yell at me at 3 to drink water", ["reminder drink water 01-12T15:00"]),
    ],
)
def test_a_title_holds_the_thing_itself(said, wanted):
    assert after(said)[0] == wanted


def test_a_period_that_is_a_word_stays():
    for text in ("ask about the grace period", "buy period pads", "my period is late", 'note "it ends, period"'):
        assert punctuated(text) == text


@pytest.mark.parametrize(
    ("messages", "wanted"),
    [
        (("call the vet", "no I meant the dentist"), ["clear call the dentist"]),
        (("call Sam about rent", "no, Pam not Sam"), ["clear call Pam about rent"]),
        (("gate code is 4471", "oops 4417"), ["note gate code is 4417"]),
        (("remind me at 3 to call Jo", "about the lease"), ["reminder call Jo about the lease 01-12T15:00"]),
        (("pay Sam", "no wait, Pam"), ["clear pay Pam"]),
        (("pay rent", "by friday"), ["clear pay rent 2027-01-15"]),
        (("call the bank", "thats a note not a todo"), ["note call the bank"]),
        (("note that the van is making a noise", "make it a todo"), ["clear the van is making a noise"]),
        (("dentist friday at 2", "dentist isnt an event its a todo"), ["clear dentist 2027-01-15"]),
        (("call Jo", "make that an event", "friday at 3"), ["event call Jo 01-15T15:00"]),
        (("add a task", "the gate is broken"), ["clear the gate is broken"]),
        (("call the vet", "@12:00", "no I meant the dentist"), ["clear call the vet"]),
    ],
)
def test_an_afterthought_amends_what_was_just_stored(messages, wanted):
    assert after(*messages)[0] == wanted


def test_a_change_that_waits_for_a_yes_outlives_one_other_message_and_then_says_it_is_not_saved():
    asked = ("todo file the expense report", "dont need to do the expense report anymore", "what time is it")
    assert after(*asked, "yeah do that")[0] == []
    kept, reply = after(*asked, "whats on today")
    assert kept == ["clear file the expense report"] and "not saved" in reply


def test_reassurance_after_distress_is_believed_and_an_overdose_is_not_taken_for_despair():
    assert "I'm glad" in after("i want to die", "nah im safe just sick of uni")[1]
    assert "relief" in after("I double dosed", "no wait I counted, I only took one")[1]
    assert "please call" in after("I double dosed", "im fine")[1]
    for worrying in ("im not ok", "ill be fine once im gone", "im fine, ive made my peace with it"):
        assert "I'm glad" not in after("i want to die", worrying)[1]
    assert "1-800-222-1222" in after("I double dosed", "what do you think")[1]


def test_kade_says_what_it_last_sent():
    assert "10:30am" in after("remind me at 10:30 to stretch", "@11:00", "why did you message me?")[1]


def test_a_day_that_is_said_once_reaches_each_thing_that_it_is_for():
    assert after("call the VA and reserve the plot, both by Friday")[0] == [
        "clear call the VA 2027-01-15",
        "clear reserve the plot 2027-01-15",
    ]
    assert after("sat jobs: mow lawns, tip run")[0] == ["clear mow lawns 2027-01-16", "clear tip run 2027-01-16"]
    assert "optician 01-18T14:00" in str(after("physio at 9 on Monday and the optician at 2")[0])


def test_a_correction_of_an_offer_or_of_a_wrong_tick_goes_to_the_thing_meant():
    both = ("order urns", "return the pan")
    assert after(*both, "dont need to do the pan anymore", "No, I meant the urns", "yes")[0] == ["clear return the pan"]
    assert after(*both, "pan done", "No, I meant the urns", "yes")[0] == ["clear return the pan"]


def test_an_errand_or_a_usual_dose_with_dark_words_in_it_gets_no_helpline():
    assert after("File the death certificate for Mr. Archuleta")[0]
    assert "Taken" in after("add med letrozole at 10:10am", "@10:20", "I had my pills at the usual times.")[1]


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


def test_travel_time_with_a_reason_goes_with_its_event():
    kept, reply = after("vet next tues at 4:20, gotta leave 30 min early bc carrier fight")
    assert kept == ["event vet 01-19T16:20"] and "leave by 3:50pm" in reply


def test_the_half_of_the_day_is_put_right_in_one_word():
    assert after("remind me tomorrow at 5:45 to pack", "am!!")[0] == ["reminder pack 01-13T05:45"]


def test_a_childs_fever_is_no_side_effect_and_being_dead_tired_no_crisis():
    assert "med report" not in after("add med adderall 10mg at 2pm daily", "School nurse called, Ben has a fever")[1]
    assert "988" not in after("im so dead i did nothing today")[1]


def test_a_weekly_med_is_not_doubled_by_a_move():
    assert "💊 Med updated" not in after("add med Humira at 9am on Saturdays", "move Humira to 10am on weekends")[1]
