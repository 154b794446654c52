"""With no model, a thing is found by its time or some of its words, and an instruction is never kept as a todo."""

import pytest

from tests.conversation.playing import after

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
