"""Forgetting takes the note and what came from it, and nothing else."""

from kade.domain.core import journal
from kade.domain.notes import notes
from kade.models.messages import Inbound, Message
from kade.models.notes import Note


def forget(world):
    with world.writing() as scope:
        notes.forget(scope, scope.first(scope.select(Note)))
        return journal.of_turn(scope)[0].receipt


def said(world, table):
    return "\n".join(row.text for row in world.rows(table))


def test_a_reminder_with_like_words_keeps_its_chat_and_its_undo_and_is_named(world):
    world.tell("remind me at 3pm to call the pharmacy")
    reminder_set = world.last()
    world.tell("note that Call the pharmacy about the refill")
    noted = world.last()
    world.tell("show my reminders")
    world.tell("show my notes")
    assert "the reminder “call the pharmacy”" in forget(world)
    assert "remind me at 3pm to call the pharmacy" in said(world, Inbound)
    assert said(world, Message).count("call the pharmacy") == 2
    assert "refill" not in said(world, Message) + said(world, Inbound)
    assert world.card(noted).items == ()
    assert "Undone" in world.press(reminder_set, "Undo")


def test_a_todo_that_holds_the_same_code_is_named_and_left_alone(world):
    world.tell("note that the gate code is 4471")
    world.tell("todo text Sam the gate code 4471")
    assert "the todo “text Sam the gate code 4471”" in forget(world)
    assert (said(world, Inbound).count("4471"), said(world, Message).count("4471")) == (1, 1)


def test_a_note_that_differs_by_a_word_stays_in_the_chat(world):
    world.tell("note that the green bins go out on Monday")
    world.tell("note that the green bins go out on Friday")
    world.tell("show my notes")
    forget(world)
    assert ("Monday" in said(world, Message), said(world, Message).count("Friday")) == (False, 2)
    assert said(world, Inbound).count("Friday") == 1
