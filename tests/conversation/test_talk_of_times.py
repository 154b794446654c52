"""Putting things off, and changing reminders and events, in ordinary words. The World starts on Tuesday at 07:00."""

import pytest

from tests.conversation.playing import given, misread


def test_a_reply_puts_off_or_settles_what_was_just_raised():
    back = "Snoozed: call the pharmacy — back "
    world = given("remind me at 8am to call the pharmacy", "@08:02")
    assert not misread(
        world,
        {
            "at work, remind me on my lunch at 12:30": back + "Tue Jan 12, 12:30pm",
            "theyre not open till 10": back + "Tue Jan 12, 10:00am",
            "im driving, remind me at 5": back + "Tue Jan 12, 5:00pm",
            "rang them no answer try again after lunch": back + "Tue Jan 12, 1:00pm",
            "gimme like 20 more mins": back + "Tue Jan 12, 8:22am",
            "It is pouring down, I will go tomorrow morning": back + "Wed Jan 13, 9:00am",
            "tomorrow": back + "Wed Jan 13, 8:00am",
            "not this morning": back + "Tue Jan 12, 2:00pm",
            "hang on, dropping kids off": back + "Tue Jan 12, 8:12am",
            "remind me when I get home": "I can't tell when that will be",
            "called, they are out of stock AGAIN": "Done: call the pharmacy",
            "payday is friday, remind me then": back + "Fri Jan 15, 8:00am",
            "Sorry, I was in the shower. Can you remind me at 9?": back + "Tue Jan 12, 9:00am",
            "20": back + "Tue Jan 12, 8:22am",
            "9": back + "Tue Jan 12, 9:00am",
            "my husband did it": "Done: call the pharmacy",
            "Done, felt good": "Done: call the pharmacy",
        },
    )


@pytest.mark.parametrize(
    "text",
    [
        "call mom at 4",
        "lunch with sam, 1pm",
        "im out of milk, remind me at 5",
        "working from home tomorrow",
        "pharmacy closes at 6",
        "did i call the pharmacy",
        "registration opens friday at 9am",
        "im covering for dan on friday",
        "renew my parking pass",
        "party is saturday, remind me then",
    ],
)
def test_other_talk_leaves_what_was_just_raised_alone(text):
    reply = given("remind me at 8am to call the pharmacy", "@08:02").tell(text)
    assert "Snoozed" not in reply
    assert "Done" not in reply


def test_a_dose_is_put_off_to_the_hour_said():
    world = given("add med sertraline at 8am daily", "@08:02")
    expected = {"it's saturday, let me sleep. 10am": "10:00am", "push this one to 3:30": "back Tue Jan 12, 3:30pm"}
    assert not misread(world, expected)


def test_not_today_skips_a_frequent_repeat_and_brings_back_a_rare_one():
    world = given(
        "remind me daily at 8am and 4pm to do my knee exercises", "remind me monthly on the 12th to pay rent", "@08:01"
    )
    assert "next Tue Jan 12, 4:00pm" in world.tell("Not this morning, too sore")
    world.until("09:01")
    assert "Snoozed: pay rent — back Wed Jan 13" in world.tell("nah not today")
    world.until("16:01")
    assert "next Wed Jan 13, 8:00am" in world.tell("Leave the exercises for today")


def test_a_reply_leaves_out_days_of_a_repeat():
    assert not misread(
        given("remind me every weekday at 8am to pack lunch", "@08:01"),
        {
            "not this week, im on holiday": "next Mon Jan 18",
            "skip today and tomorrow": "next Thu Jan 14",
            "not on fridays": "repeats on Mon, Tue, Wed and Thu at 8:00am",
        },
    )


def test_a_repeat_that_is_too_early_moves_for_good():
    world = given("remind me every day at 8am to meditate", "@08:02")
    assert "repeats daily at 8:45am" in world.tell("Stop this reminder, 8 is too early. Make it 8:45")


def test_stop_ends_the_nagging_and_keeps_the_reminder():
    world = given("remind me at 8am to call the pharmacy, keep nagging", "@08:20")
    assert "No more nagging" in world.tell("stop")
    assert world.until("10:00") == []
    assert "call the pharmacy" in world.tell("overdue")


def test_nagging_can_be_asked_for_before_there_is_a_reminder():
    world = given("todo renew passport")
    assert "renew passport — Tue Jan 12, 7:15am, until you answer" in world.tell("keep bugging me about it")
    assert "tax form — Tue Jan 12, 9:00am" in world.tell("nag me about the tax form every day until i do it")
    assert len([sent for sent in world.until("2027-01-13T09:30") if "tax form" in sent.text]) == 2


def test_a_weekly_reminder_is_changed_for_good():
    assert not misread(
        given("remind me every monday at 7pm to take the bins out"),
        {
            "bin day is now thursday": "repeats on Thu at 7:00pm",
            "the bins reminder is too late, make it an hour earlier": "repeats on Mon at 6:00pm",
            "no bins next week": "next Mon Jan 25",
        },
    )


def test_the_answer_to_what_time_makes_the_reminder():
    world = given("remind me to call the vet when I get home")
    assert "Reminder set: call the vet when I get home — Tue Jan 12, 6:00pm" in world.tell("6")


def test_a_due_date_is_not_raised_in_quiet_hours():
    world = given("quiet hours 2am to 10am", "todo buy a gift by thursday")
    assert world.until("2027-01-13T09:59") == []
    assert "buy a gift" in world.until("10:00")[0].text


def test_a_move_takes_no_distant_heads_up_into_the_night():
    table = {
        "remind me the morning of >> move dentist to Friday 10am": "Heads-up 8:00am and 9:45am",
        "remind me the morning of >> move dentist to Monday 7:30am": "Heads-up 6:30am and 7:15am",
        "remind me the night before >> move dentist to Monday 9pm": "Heads-up Sun Jan 17, 7:00pm and",
        "remind me 3 hours before >> move dentist to Friday 6am": "Heads-up 3:00am and 5:45am",
    }
    assert misread(given("dentist Friday at 2pm"), table) == {}


def test_details_said_after_an_event_go_to_it():
    world = given("dentist thursday at 2pm")
    for text, part in {
        "its on main st": "2:00pm, main st",
        "remind me the night before": "Wed Jan 13, 7:00pm",
        "I need to leave by 1:15": "leave by 1:15pm",
        "it ends at 3:30": "2:00pm–3:30pm",
        "remind me at noon": "12:00pm",
        "does that clash with anything?": "nothing else is on then",
        "need to find my insurance card": "Todo added",
        "remind me an hour and a half before": "12:30pm",
        "haircut thursday at 3": "overlaps",
        "does that clash?": "Also on then\n• 2:00pm–3:30pm dentist",
        "when should I leave for the dentist?": "leave by 1:15pm",
    }.items():
        assert part in world.tell(text), text


def test_what_was_just_set_is_corrected_or_given_another_time():
    assert not misread(
        given("remind me tomorrow at 7:30 to call the bank"),
        {
            "not 7:30, 8": "moved: call the bank — Wed Jan 13, 8:00am",
            "I meant pm": "moved: call the bank — Wed Jan 13, 7:30pm",
            "make it today": "moved: call the bank — Tue Jan 12, 7:30am",
            "half an hour earlier": "moved: call the bank — Wed Jan 13, 7:00am",
            "and friday": "set: call the bank — Fri Jan 15, 7:30am",
        },
    )


def test_it_is_the_event_whose_heads_up_just_came():
    world = given("dentist today at 9am", "todo buy stamps", "@08:46")
    assert "Event moved: dentist — Tue Jan 12, 10:00am" in world.tell("they moved it to 10")


@pytest.mark.parametrize(
    ("before", "text", "part"),
    [
        ((), "kids rugby sat 9am kerikeri 45 min away", "leave by 8:15am"),
        ((), "surgery feb 3, need to arrive by 6:30am", "surgery — Wed Feb 3, 6:30am"),
        ((), "flight friday 6pm, need to be there by 4", "leave by 4:00pm"),
        ((), "Dog groomer on the 20th, drop off at 9 pick up at noon", "Wed Jan 20, 9:00am–12:00pm"),
        ((), "The clocks go forward on Sunday, remind me Saturday at bedtime", "Sat Jan 16, 9:30pm"),
        (["flight to rome thurs night"], "rome is 9.30pm, takes me 40 min to get to changi", "leave by 8:50pm"),
        (["physio tomorrow at 11"], "The physio can't do tomorrow so it's Friday now", "Fri Jan 15, 11:00am"),
        (["physio today at 8", "@11:00"], "She wants to see me again on feb 25 at ten", "physio — Thu Feb 25, 10:00am"),
        (["wedding friday at 2"], "need to get my suit pressed the day before the wedding", "due Thu Jan 14"),
        (["remind me Sunday at 8 to phone Mo"], "the Mo one is eight at night", "Sun Jan 17, 8:00pm"),
        (["todo ring the bank", "todo file receipts"], "rang the bank, no answer. try again at 3", "ring the bank"),
        (["remind me at 8 to order felt", "@08:02"], "Ordered it this morning.", "Done: order felt"),
        (["remind me at 8 to iron", "@08:02"], "im away so dont ping me after 9pm tonight", "Quiet from Tue Jan 12, 9"),
    ],
)
def test_a_time_told_in_a_story_reaches_the_right_thing(before, text, part):
    assert part in given(*before).tell(text)


def test_news_of_one_week_changes_only_that_week():
    once = "this once: therapy — "
    assert not misread(
        given("therapy every tuesday at 4pm"),
        {
            "therapy got moved to 5 this week": once + "Tue Jan 12, 5:00pm",
            "therapy is at 5 today": once + "Tue Jan 12, 5:00pm",
            "next week therapy is at 3": once + "Tue Jan 19, 3:00pm",
            "move next weeks therapy to thursday": once + "Thu Jan 21, 4:00pm",
            "therapy is cancelled next week": once + "Tue Jan 19, 4:00pm",
            "therapy ends on march 2": "through Tue Mar 2",
        },
    )


def test_a_repeat_is_changed_for_some_days_only():
    assert not misread(
        given("remind me every day at 8pm to stretch", "remind me at 9pm to lock up"),
        {
            "no stretch reminder tonight": "next Wed Jan 13, 8:00pm",
            "move stretch to 9 just for today": "Tue Jan 12, 9:00pm, repeats daily at 8:00pm",
            "dont remind me to stretch on weekends": "repeats on weekdays at 8:00pm",
            "stop the stretch reminders for a week": "paused until Tue Jan 19",
            "cancel all reminders for tonight": "next Wed Jan 13, 8:00pm\n🗑️ Reminder cancelled: lock up",
        },
    )
