"""The first conversation."""

import pytest

from kade.models.meds import Med
from kade.models.reminders import Reminder
from kade.models.todos import Todo
from tests.conversation.playing import after
from tests.world import World


def hours(world):
    with world.reading() as scope:
        names = ("quiet_hours_end", "quiet_hours_start", "briefing_time")
        return [(at := getattr(scope.preferences, name)) and f"{at:%H:%M}" for name in names]


def test_a_first_hello_leads_through_meds_and_the_day_to_a_real_reminder():
    world = World()
    assert "Do you take any meds?" in world.tell("hi")
    assert "am or" in world.tell("yes, I take Vyvanse 30mg at 8")
    assert "Any other med?" in world.tell("am")
    assert "When do you take" in world.tell("lexapro")
    world.tell("9pm")
    assert "your day" in world.tell("that's all")
    assert "at 7:00am?" in world.tell("up at 7, bed at 11:30")
    assert "calendar" in world.tell("yes")
    assert "old todo list" in world.tell("skip")
    assert "model key" in world.tell("ok")
    (reminder,) = world.wait(minutes=1)
    world.press(reminder, "Done")
    assert [med.name.lower() for med in world.rows(Med)] == ["vyvanse", "lexapro"]
    assert (hours(world), world.rows(Reminder)[0].outcome, world.rows(Todo)) == (
        ["07:00", "23:30", "07:00"],
        "done",
        [],
    )


@pytest.mark.parametrize(
    ("day", "briefing", "stored"),
    [("6:30am-10pm", "7:15", ["06:30", "22:00", "07:15"]), ("10 to 2", "no", ["10:00", "02:00", None])],
)
def test_each_question_can_be_skipped_or_answered_loosely(day, briefing, stored):
    world = World()
    for text in ("get started", "no", day, briefing, "stop"):
        world.tell(text)
    assert (hours(world), world.rows(Med), world.rows(Reminder)) == (stored, [], [])


def test_an_ordinary_request_in_the_middle_is_done_and_the_question_is_asked_once_more():
    world = World()
    world.tell("hello")
    reply = world.tell("remind me at 3pm to call Sam")
    assert "Reminder set" in reply and "Do you take any meds?" in reply
    assert "meds" not in world.tell("remind me at 4pm to call Jo") + world.tell("hello")


def test_wondering_at_a_question_or_naming_several_meds_does_not_end_the_conversation():
    world = World()
    world.tell("hi")
    for aside in ("I'm Sam, a friend said to try this", "why do you need that?", "what is this"):
        assert "Do you take any meds?" in world.tell(aside)
    assert "take Jordan?" in world.tell("Jordan")
    assert "take ritalin 10mg?" in world.tell("ritalin 10mg twice a day, melatonin at night and lexapro at 9pm")
    assert "am or" in world.tell("8 and noon")
    assert "take melatonin?" in world.tell("am")
    assert "Any other med?" in world.tell("10pm")
    assert "your day" in world.tell("no more meds")
    assert ([med.name for med in world.rows(Med)], world.rows(Todo)) == (["ritalin", "melatonin", "lexapro"], [])


def test_asking_to_add_something_without_saying_what_is_asked_about():
    world = World()
    for text in ("add a medication", "concerta", "36mg at 7am", "make a note", "call box 4471", "add a task"):
        world.tell(text)
    assert ([med.name for med in world.rows(Med)], world.rows(Todo)) == (["concerta"], [])
    assert world.outcome()["notes"] == [{"text": "call box 4471"}]


def test_a_bare_yes_is_asked_which_med():
    world = World()
    world.tell("hi")
    assert world.tell("yes").startswith("Which med")


def test_questions_about_kade_get_their_own_answers():
    world = World()
    answers = {
        "are you an AI?": "a program",
        "who can see my data": "stored on the computer",
        "can you connect to my google calendar": "iCal",
        "how do I delete something": "undo",
        "how do I turn you off": "shut up",
        "will you remind me if my laptop is closed?": "send nothing",
        "what's a top 3": "matter most",
    }
    assert [question for question, answer in answers.items() if answer not in world.tell(question)] == []


def test_an_answer_that_is_not_understood_is_asked_for_again_and_never_stored():
    world = World()
    world.tell("hi there, I'm Priya")
    assert "Which med" in world.tell("blood pressure tablets")
    world.tell("ramipril")
    assert "in the morning" in world.tell("with breakfast")
    assert "8:30am" in world.tell("half eight")
    assert "your day" in world.tell("no that's the lot thank you")
    assert "at 6:30am?" in world.tell("I'm in bed by ten and up at half six")
    assert "calendar" in world.tell("make it 8:30")
    assert "old todo list" in world.tell("i dont have one")
    assert "no more questions" in world.tell("can we do this later")
    assert (hours(world), world.rows(Todo), world.rows(Reminder)) == (["06:30", "22:00", "08:30"], [], [])


def test_the_first_conversation_loses_no_request():
    said = ("hi", "no", "7am to 10pm", "make it 6:45 I'm at the gym before that", "it's on paper, so skip that one")
    kept, _ = after(*said, "No thank you. I have an appointment with Dr. Okafor on Thursday at 10:15.")
    assert kept == ["event appointment with Dr. Okafor 01-14T10:15"]
