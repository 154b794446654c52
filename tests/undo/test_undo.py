"""An undo reverts its own change and nothing newer."""

from datetime import time

import pytest
from sqlalchemy import event

from kade.domain.changes import undo
from kade.domain.core import journal
from kade.domain.core.errors import Refusal
from kade.domain.core.journal import Draft
from kade.domain.notes import notes
from kade.domain.people import users
from kade.domain.reminders import habits, reminders
from kade.domain.todos import todos
from kade.models.choices import Progress
from kade.models.journal import Change
from kade.models.meds import Med
from kade.models.notes import Note
from kade.models.recurrence import Recurrence
from kade.models.reminders import Habit, HabitEntry, Reminder
from kade.models.todos import Project, Todo
from tests.world import World


def made(world, change):
    """Make a change in a turn of its own, and return the id of its journal entry."""
    with world.writing() as scope:
        change(scope)
        return journal.of_turn(scope)[0].id


def undone(world, change_id):
    """None, or the reason for a refusal."""
    try:
        with world.writing() as scope:
            undo.one(scope, scope.get(Change, change_id))
    except Refusal as refusal:
        return refusal.message
    return None


def test_undoing_the_first_item_of_a_list_leaves_the_list_under_the_others(any_database):
    world = World(database=any_database)
    apples, *_ = [made(world, lambda s, t=t: todos.add(s, t, project="Shop")) for t in ("apples", "bread", "eggs")]
    assert undone(world, apples) is None
    (shop,) = world.rows(Project)
    assert [(todo.title, todo.project_id) for todo in world.rows(Todo)] == [("bread", shop.id), ("eggs", shop.id)]


def test_a_list_made_for_one_item_goes_with_it(world):
    assert undone(world, made(world, lambda scope: todos.add(scope, "apples", project="Shop"))) is None
    assert world.rows(Project) == []


LATER_WORK = {
    "steps": (Todo, lambda s: todos.add(s, "taxes"), lambda s, row: todos.set_steps(s, row, ["find the forms"])),
    "a log": (Habit, lambda s: habits.add(s, "walk", Recurrence()), lambda s, row: habits.log(s, row, Progress.DONE)),
    "an edit": (Note, lambda s: notes.add(s, "gate 4"), lambda s, row: notes.correct(s, row, "gate 5")),
    "a todo in it": (Project, lambda s: todos.add_project(s, "Shop"), lambda s, _: todos.add(s, "jam", project="Shop")),
}


@pytest.mark.parametrize("work", LATER_WORK)
def test_what_was_added_stays_once_there_is_newer_work_on_it_and_the_refusal_names_that(work):
    world, (table, add, work_on) = World(), LATER_WORK[work]
    added = made(world, add)
    later = made(world, lambda scope: work_on(scope, scope.first(scope.select(table))))
    assert world.rows(Change, Change.id == later)[0].receipt.partition("\n")[0] in undone(world, added)
    assert len(world.rows(table)) == 1
    assert (undone(world, later), undone(world, added), world.rows(table)) == (None, None, [])


def test_a_med_with_a_dose_logged_is_not_stopped_by_its_old_undo_button(world):
    world.tell("add med Lexapro at 8:30am daily")
    added = world.last()
    world.until("08:30")
    world.tell("took it")
    assert "Taken" in world.press(added, "Undo")
    assert world.rows(Med)[0].active


def test_undoing_the_first_of_two_moves_leaves_the_second(world):
    made(world, lambda scope: reminders.add(scope, "call Sam", world.at("15:00")))
    first, _ = [
        made(world, lambda s, at=at: reminders.move(s, s.get(Reminder, 1), world.at(at))) for at in ("16:00", "17:00")
    ]
    assert "5:00pm" in undone(world, first)
    assert world.rows(Reminder)[0].due_at == world.at("17:00")


def test_one_days_habit_entry_and_one_setting_are_undone_alone(world):
    made(world, lambda scope: habits.add(scope, "walk", Recurrence(times=[time(9)])))
    logged = []
    for day in ("12", "13"):
        world.until(f"2027-01-{day}T09:00")
        logged.append(made(world, lambda scope: habits.log(scope, scope.get(Habit, 1), Progress.DONE)))
    cap = made(world, lambda scope: users.set_preferences(scope, top3_cap=5))
    made(world, lambda scope: users.set_preferences(scope, snooze_minutes=25))
    assert (undone(world, logged[0]), undone(world, cap)) == (None, None)
    assert ([entry.day.day for entry in world.rows(HabitEntry)], world.rows(Habit)[0].open_for) == ([13], None)
    with world.reading() as scope:
        assert (scope.preferences.top3_cap, scope.preferences.snooze_minutes) == (3, 25)


def test_a_deleted_row_comes_back_with_the_rows_that_went_with_it(any_database):
    world = World(database=any_database)
    made(world, lambda scope: habits.log(scope, habits.add(scope, "walk", Recurrence()), Progress.DONE))
    before = world.rows(Habit), world.rows(HabitEntry)
    deleted = made(world, lambda scope: Draft(scope).delete(scope.get(Habit, 1)).record("Deleted"))
    assert world.rows(HabitEntry) == []
    assert undone(world, deleted) is None
    assert (world.rows(Habit), world.rows(HabitEntry)) == before


def test_a_typed_undo_says_once_that_it_cannot_and_then_goes_further_back(world):
    made(world, lambda scope: todos.add(scope, "buy milk"))
    made(world, lambda scope: journal.note(scope, "Something final"))
    refusal = world.tell("undo")
    assert "can't be undone: Something final" in refusal and "buy milk" in refusal
    assert len(world.rows(Todo)) == 1
    assert "Undone" in world.tell("undo")
    assert world.rows(Todo) == []
    assert "nothing to undo" in world.tell("undo")


@pytest.mark.parametrize("shape", ["a change each", "one change"])
def test_a_large_turn_is_undone_with_one_receipt_and_few_queries(shape):
    world, statements = World(), []
    made(world, lambda scope: todos.add(scope, "older"))
    with world.writing() as scope:
        draft = Draft(scope)
        for number in range(300):
            draft.add(Todo(user_id="me", title=f"row {number}", key=str(number), created_at=scope.now))
            if shape == "a change each":
                draft.record(f"Added {number}")
                draft = Draft(scope)
        draft.record("Imported")
    event.listen(world.runtime.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    with world.writing() as scope:
        undo.last_turn(scope)
        assert len(journal.of_turn(scope)) == 1
    assert len(statements) < 30
    assert "older" in world.tell("undo")
    assert world.rows(Todo) == []
