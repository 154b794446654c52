"""With no model, only what was meant to be kept is stored, and a slip takes one message to mend."""

import pytest

from kade.language.dictation import punctuated
from tests.conversation.test_loose_talk import stored
from tests.world import World


def after(*messages):
    """What is stored after these messages, and the last reply. "@10:31" lets time pass."""
    world, reply = World(start="2027-01-12T10:00"), ""
    for text in messages:
        reply = world.until(text[1:]) if text.startswith("@") else world.tell(text)
    return stored(world), reply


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
