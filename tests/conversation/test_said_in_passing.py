"""Words that come with a request, and must neither change it nor be stored. The World starts on Tuesday at 07:00."""

from tests.conversation.playing import after, given, misread


def two_open_doses():
    return given("add med levothyroxine at 7:10am daily", "add med Concerta at 7:15am daily", "@07:35")


def test_a_dose_told_twice_in_one_message_is_logged_once():
    reply = two_open_doses().tell("Took both, the thyroid one at 7:18 and the Concerta just now.")
    assert reply.count("✅") == 2
    assert "Concerta, Tue Jan 12, 7:35am" in reply and "levothyroxine, Tue Jan 12, 7:18am" in reply


def test_a_question_about_one_part_says_that_the_rest_waits():
    world = two_open_doses()
    assert "None of that message is saved" in world.tell("took my concerta at 7:16, took the concerta at 7:30")
    assert world.tell("the same dose").count("Taken: Concerta") == 2


def test_talk_of_meds_is_read_as_that():
    table = {
        "Saturdays and Sundays Concerta at 9": "Med updated: Concerta: 7:15am (weekdays) and 9:00am (weekends)",
        "couldnt sleep last night either think its the concerta": "Logged for your med report",
        "did I take mine": "From the log",
        "I have 9 Concerta left >> how many concerta": "9 left",
    }
    assert misread(two_open_doses(), table) == {}
    assert "Not saved yet: “Taken" in given("add med Vyvanse at 7:05am", "@07:10").tell("just woke up taking it now")


def test_someone_elses_illness_stays_out_of_the_med_report():
    for said in ("Denise is sick, so dinner is off.", "my son has a rash", "Omar is off sick"):
        assert "med report" not in two_open_doses().tell(said)


def test_quiet_ends_when_a_clock_next_shows_the_hour():
    table = {
        "dont text me till 11 im on the line": "Quiet until Tue Jan 12, 11:00pm",
        "shut up till 11am": "Quiet until Wed Jan 13, 11:00am",
        "pls dont ping me until 3, user interviews": "Quiet until Tue Jan 12, 3:00pm",
        "shut up till 3 >> im off work you can talk now": "Quiet is off",
    }
    assert misread(given("@11:04"), table) == {}


def test_a_day_with_no_time_keeps_out_of_new_quiet_hours():
    world = given("quiet hours from 2am to 10am")
    assert "Fri Jan 15, 10:00am" in world.tell("remind me friday to pay Marco")


def test_a_broken_machine_gets_no_helpline():
    for said in ("What a day. A kid threw up and the laminator died again.", "The copier is dead and I'm late"):
        assert "988" not in after(said)[1]
    assert "988" in after("the copier is dead and I wish I was dead too")[1]


def test_a_wish_not_to_forget_takes_nothing_back():
    assert after("the new address is 2140 Kedzie apt 3B, dont let me forget that")[0] == [
        "note the new address is 2140 Kedzie apt 3B"
    ]
    assert after("buy milk, no, forget that")[0] == []


def test_an_aside_is_no_todo():
    said = "I need to write the grant, but I keep putting it off. It's due on January 29th."
    assert after(said)[0] == ["clear write the grant 2027-01-29"]
    for aside in ("what did i get done today? need a win", "show BP notes", "night night 🌙"):
        assert after(aside)[0] == []


def test_a_reply_may_say_how_it_went():
    table = {
        "did it got 28 out of 35": "✅ Done",
        "skipping today i got the lesson": "Skipped",
        "called, left a voicemail. try again at 3": "back Tue Jan 12, 3:00pm",
    }
    assert misread(given("remind me every day at 7:10am to call the test centre", "@07:12"), table) == {}


def test_longer_ways_to_ask():
    table = {
        "The book fair runs from February 8 to February 12.": "Mon Feb 8, through Fri Feb 12",
        "Dr Patel Jan 26 8.40 >> Remind me night before not to eat": "don't eat — Mon Jan 25, 7:00pm",
        "remind me on Friday to chase him >> make the Friday reminder say chase Mr. Patel >> yes": "updated: chase Mr",
        "add milk to groceries >> oh add paper towels too": "list: paper towels",
        "add todo email Bob >> add todo wash the car >> what now >> Not that, something else.": "Just this",
        "Thank you, this has been a real help.": "Any time",
    }
    assert misread(given(), table) == {}
