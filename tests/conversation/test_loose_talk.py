"""Everyday talk with no model and no sentence encoder, unless a test asks for one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kade.domain.todos import todos
from kade.language import fitting
from kade.language.classifier import fitted
from kade.language.distress import distress_in
from kade.language.loose import parts
from kade.language.loose.clauses import clauses_of
from kade.language.loose.kinds import Kind
from kade.meaning import weights
from kade.meaning.encoder import Encoder
from kade.models.choices import Clarity, InboundKind
from tests.conversation.playing import stored
from tests.language.phrasebook import clock_at
from tests.world import World

EXAMPLES = fitting.example_sets()
WORDS = sorted({word for text, _ in EXAMPLES["kinds"] for word in text.split()})
JOINS = [",", ".", ":", "\n", "- ", "and", "no wait", "at 3", "tomorrow", "to", "my list", '"', "?", "remind me"]


@pytest.fixture
def world():
    return World(start="2027-01-12T10:00")


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_classifiers_were_fitted_to_todays_examples(name):
    assert fitted(name).examples == fitting.digest(EXAMPLES[name]), "Run python -m kade.language.fitting"
    assert name != "kinds" or set(fitted(name).labels) == {*Kind}


def test_each_kind_of_thing_is_stored_as_what_it_is_and_one_undo_takes_it_back(world):
    for said, wanted in {
        "ugh i really need to descale the kettle": ["clear descale the kettle"],
        "pay the vet $60 by 1/20": ["clear pay the vet $60 2027-01-20"],
        "call bob at 3, no wait, 4": ["reminder call bob 01-12T16:00"],
        "call the vet, actually no, email them": ["clear email the vet"],
        "book a table for saturday at 7": ["clear book a table for saturday at 7"],
        "call the office at 9am tokyo time": ["clear call the office at 9am tokyo time"],
        "lunch with Ana friday at 1": ["event lunch with Ana 01-15T13:00"],
        "Tulip42! is the wifi password": ["note Tulip42! is the wifi password"],
        "buy milk, eggs and bread": ["clear buy milk, eggs and bread"],
        "find the form and sign it": ["clear find the form and sign it"],
        "i need alarms for 6am and 6:20am": ["reminder Alarm 01-13T06:00", "reminder Alarm 01-13T06:20"],
        "tomorrow: wash the car, groceries, call nan at 5": [
            "clear wash the car 2027-01-13",
            "clear groceries 2027-01-13",
            "reminder call nan 01-13T17:00",
        ],
        "I need to get stamps I need to call the bank and, um, I gotta book a haircut": [
            "clear get stamps",
            "clear call the bank",
            "clear book a haircut",
        ],
        "things i need to do\n1. laundry\n- [x] bins\n- [ ] taxes by friday": [
            "clear laundry",
            "clear taxes 2027-01-15",
        ],
    }.items():
        world.tell(said)
        assert stored(world) == wanted
        world.tell("undo")
        assert stored(world) == []


def test_questions_feelings_and_chat_store_nothing_and_blame_no_model(world):
    for said in [
        "what have i got going on friday",
        "who invented the telescope",
        "i feel completely useless today",
        "cant focus at all",
        "off to bed now",
        "buy stamps, no, scratch that",
        "hmm",
    ]:
        assert "model" not in world.tell(said)
        assert stored(world) == []


def test_a_reminder_with_no_readable_time_is_kept_and_asks_for_one(world):
    assert "no reminder" in world.tell("remind me when i get to work to print the forms")
    world.tell("at 2pm")
    assert ["print the forms" in message.text for message in world.until("14:00")] == [True]


def test_a_guess_completes_or_deletes_only_after_a_yes(world):
    for said in ["dealt with the expense stuff", "dont need to do the expense report anymore"]:
        world.tell("todo submit expense report")
        assert "?" in world.tell(said)
        assert stored(world) == ["clear submit expense report"]
        world.tell("yes")
        assert stored(world) == []


def test_a_guess_logs_a_dose_or_edits_a_med_only_after_a_yes(world):
    world.tell("add med Vyvanse 40mg at 11am daily")
    world.until("11:05")
    before = world.outcome()
    for said in ["took it. not really", "im on 50 now", "my son took his ritalin", "took vyvanse, jk"]:
        reply = world.tell(said)
        assert "Not saved yet" in reply or "No dose was logged" in reply
        assert [world.outcome()[name] for name in ("doses", "meds")] == [before["doses"], before["meds"]]
    assert [button.label for button in world.card(world.last()).items[0].buttons][:1] == ["Taken"]
    assert "pharmacist" in world.tell("is it ok to take another vyvanse?")
    world.tell("taking it now")
    world.tell("yes")
    assert [dose["status"] for dose in world.outcome()["doses"]] == ["taken"]


def test_what_is_unclear_can_become_a_todo_a_note_a_reminder_or_nothing():
    for answers, wanted in [
        (["todo"], ["clear zzkx wibble"]),
        (["a note"], ["note zzkx wibble"]),
        (["reminder", "at 3pm"], ["reminder zzkx wibble 01-12T15:00"]),
        (["nothing"], []),
    ]:
        world = World(start="2027-01-12T10:00")
        assert "a todo, a note, a reminder or nothing?" in world.tell("zzkx wibble")
        for answer in answers:
            world.tell(answer)
        assert stored(world) == wanted


@pytest.fixture
def old_queue(world):
    with world.writing() as scope:
        for title in ["need to ring the vet tomorrow", "what do i have friday", "i wish i was dead", "zzkx wibble"]:
            todos.add(scope, title, clarity=Clarity.VAGUE)
    world.wait(days=3)
    return world


def test_the_vague_queue_is_read_anew_as_of_when_it_was_said(old_queue):
    replies = old_queue.tell("sort my vague todos") + old_queue.tell("yes")
    assert stored(old_queue) == ["clear ring the vet 2027-01-13", "vague zzkx wibble"]
    assert "dead" not in replies


def test_the_vague_queue_is_sorted_with_buttons_each_of_which_works_once(old_queue):
    old_queue.tell("sort my vague todos")
    listing = old_queue.last()
    first = old_queue.card(listing).items[0].buttons[0]
    for item, label in enumerate(["Note", "Drop", "Todo"]):
        old_queue.press(listing, label, item)
    assert "already" in old_queue.tell(first.action, kind=InboundKind.BUTTON)
    assert stored(old_queue) == ["clear ring the vet 2027-01-13", "vague i wish i was dead", "note zzkx wibble"]


def test_notes_are_found_by_meaning_and_indirect_distress_is_heard(world, with_encoder):
    for fact in ["the passport is in the blue folder", "Ava is allergic to cashews"]:
        world.tell(f"note that {fact}")
    reply = world.tell("where are my travel documents?")
    assert "blue folder" in reply and "cashews" not in reply
    assert "blue folder" not in world.tell("what is the capital of Peru?")
    assert "988" in world.tell("they would all be so much happier if i had never existed")


def test_the_encoder_gives_its_memory_back_when_it_has_rested(with_encoder):
    encoder = Encoder(rest_seconds=0)
    encoder.enable()
    assert len(encoder.vector("hello \ud800")) == 384
    encoder._rest.join()
    assert not encoder.running


def test_an_encoder_that_fails_is_left_alone_for_a_while(with_encoder, monkeypatch, tmp_path):
    monkeypatch.setattr(weights, "present", lambda: True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    encoder = Encoder()
    encoder.enable()
    assert encoder.vector("hello") is None
    assert not encoder.ready


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(WORDS) | st.sampled_from(JOINS), max_size=14).map(" ".join))
def test_any_text_is_guessed_at_and_every_reading_can_be_stored(text):
    clock = clock_at()
    distress_in(text, clock)
    guesses = parts.guesses(text, clock, ["Vyvanse"])
    for intent in (one for guess in guesses for reading in parts.readings(guess, guesses) for one in reading):
        assert type(intent).model_validate_json(intent.model_dump_json()).dump() == intent.dump()


def test_a_long_paste_or_a_forward_is_kept_whole():
    assert len(clauses_of("call Jo\n" * parts.MOST_PARTS)) == parts.MOST_PARTS
    for text in ["call Jo\n" * (parts.MOST_PARTS + 1), "word " * 2000, "> call Jo\n> pay Al"]:
        assert parts.guesses(text, clock_at()) == []


def test_everything_for_today_moves_after_a_yes(world):
    world.tell("today: wash the car, pay the vet")
    assert "?" in world.tell("push it all to friday")
    world.tell("yes")
    assert stored(world) == ["clear wash the car 2027-01-15", "clear pay the vet 2027-01-15"]


def test_a_repeat_said_afterwards_keeps_the_events_own_day(world):
    world.tell("yoga class thursday at 6pm")
    world.tell("its every week")
    assert stored(world)[:2] == ["event yoga class 01-14T18:00", "event yoga class 01-21T18:00"]


@pytest.mark.parametrize(
    "said", ["ugh, could you maybe poke me in a bit about {}?", "could you nudge me later about {}?"]
)
@pytest.mark.parametrize("thing", ["the laundry", "qmukebuzax"])
def test_a_hesitant_request_for_a_nudge_keeps_the_thing_itself(world, said, thing):
    world.tell(said.format(thing))
    ending = world.outcome()
    assert [row["title"] for row in ending["tasks"]] + [row["text"] for row in ending["reminders"]] == [thing]
