"""Random changes and undos in any order. The checks compare whole tables, and know nothing of how undo decides."""

from contextlib import suppress
from datetime import date, time, timedelta

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule
from sqlmodel import SQLModel, select

from kade.domain.changes import undo
from kade.domain.core import journal
from kade.domain.core.errors import Refusal
from kade.domain.events import events
from kade.domain.meds import meds, stock
from kade.domain.notes import notes
from kade.domain.people import users
from kade.domain.reminders import habits, reminders
from kade.domain.todos import named_lists, projects, routines, todos
from kade.models.choices import Progress
from kade.models.events import Event
from kade.models.journal import Change
from kade.models.meds import Med
from kade.models.notes import Note
from kade.models.recurrence import Recurrence
from kade.models.reminders import Habit, Reminder
from kade.models.schedule import MedSpec
from kade.models.todos import Project, Routine, Todo
from tests.world import World

WATCHED = {
    name: select(*SQLModel.metadata.tables[name].c)
    for name in ("project", "todo", "note", "reminder", "habit", "habitentry", "event", "routine", "stockentry")
}
ADDS = [
    lambda s, n: todos.add(s, f"todo {n}"),
    lambda s, n: todos.add(s, f"item {n}", project=f"list {n % 2}"),
    lambda s, n: [todos.add(s, f"item {n}{letter}", project="list 0") for letter in "ab"],
    lambda s, n: todos.add_project(s, f"list {n % 2}"),
    lambda s, n: notes.add(s, f"note {n}"),
    lambda s, n: reminders.add(s, f"reminder {n}", s.now + timedelta(hours=n)),
    lambda s, n: habits.add(s, f"habit {n}", Recurrence(times=[time(18)])),
    lambda s, n: named_lists.add_items(s, f"list {n % 2}", [f"apples {n}", f"bread {n}"]),
    lambda s, n: events.add(s, f"event {n}", events.Timing(s.now + timedelta(days=n))),
    lambda s, n: routines.add(s, f"routine {n}", ["wash", "dress"]),
    lambda s, n: stock.count(s, s.get(Med, 1), 100 + n),
    lambda s, n: stock.refill(s, s.get(Med, 1), 100 + n),
    lambda s, n: users.set_preferences(s, snooze_minutes=100 + n),
    lambda s, n: users.set_preferences(s, early_minutes=200 + n),
]
EDITS = {
    Todo: [
        lambda s, row, n: todos.update(s, row, title=f"title {n}"),
        lambda s, row, n: todos.update(s, row, due_on=date(2028, 1, 1) + timedelta(n)),
        lambda s, row, n: todos.update(s, row, project=f"list {n % 3}"),
        lambda s, row, n: todos.set_steps(s, row, [f"step {n}"]),
        lambda s, row, n: todos.complete(s, row),
        lambda s, row, n: todos.delete(s, row),
    ],
    Project: [
        lambda s, row, n: projects.rename(s, row, f"name {n}"),
        lambda s, row, n: projects.delete(s, row),
        lambda s, row, n: named_lists.clear(s, row),
    ],
    Event: [lambda s, row, n: events.update(s, row, title=f"event {n}"), lambda s, row, n: events.cancel(s, row)],
    Routine: [lambda s, row, n: routines.start(s, row), lambda s, row, n: routines.delete(s, row)],
    Note: [lambda s, row, n: notes.correct(s, row, f"wording {n}")],
    Reminder: [
        lambda s, row, n: reminders.move(s, row, s.now + timedelta(hours=n, minutes=30)),
        lambda s, row, n: reminders.answer(s, row, done=True),
        lambda s, row, n: reminders.cancel(s, row),
    ],
    Habit: [
        lambda s, row, n: habits.log(s, row, Progress.DONE, day=s.clock.today - timedelta(n)),
        lambda s, row, n: habits.update(s, row, title=f"habit {n}", weekly_aim=None),
        lambda s, row, n: habits.delete(s, row),
    ],
}
choices = st.sampled_from(range(84))


def cells(scope):
    """Every value that the user could lose, by table, row and column."""
    found = {("user", "me", name): value for name, value in scope.preferences}
    for name, query in WATCHED.items():
        for row in scope.execute(query).mappings():
            found |= {(name, row["id"], column): value for column, value in row.items()}
    return found


def differences(before, after):
    gone = object()
    return {cell for cell in {*before, *after} if before.get(cell, gone) != after.get(cell, gone)}


class Undoing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world, self.number = World(), 0
        with self.world.writing() as scope:
            meds.add(scope, MedSpec(name="Ibuprofen"))
        self.read = []
        """The cells, until something is written."""
        self.world.runtime.database.on_commit.append(self.read.clear)
        self.start = self.cells()
        self.turns = []
        """Oldest first: the ids of its changes still in force, and the cells before and after it."""
        self.in_order = True

    def cells(self):
        if not self.read:
            with self.world.reading() as scope:
                self.read.append(cells(scope))
        return self.read[0]

    def act(self, change):
        self.number, before = self.number + 1, self.cells()
        with suppress(Refusal):
            with self.world.writing() as scope:
                change(scope)
                ids = [one.id for one in journal.of_turn(scope)]
            self.turns += [(ids, before, self.cells())] if ids else []

    @rule(choice=choices)
    def add(self, choice):
        self.act(lambda scope: ADDS[choice % len(ADDS)](scope, self.number))

    @precondition(lambda self: self.turns)
    @rule(which=choices, hows=st.lists(choices, min_size=1, max_size=2))
    def edit(self, which, hows):
        def change(scope, how):
            if rows := [row for table in EDITS for row in scope.all(scope.select(table))]:
                row = rows[which % len(rows)]
                EDITS[type(row)][how % len(EDITS[type(row)])](scope, row, self.number)

        for how in hows:
            self.act(lambda scope, how=how: change(scope, how))

    @precondition(lambda self: self.turns)
    @rule(which=choices, first=st.booleans())
    def press_undo(self, which, first):
        index, now = which % len(self.turns), self.cells()
        ids, before, after = self.turns[index]
        change_id, is_newest = ids[0 if first else -1], index == len(self.turns) - 1
        try:
            with self.world.writing() as scope:
                undo.one(scope, scope.get(Change, change_id))
        except Refusal as refusal:
            assert not (is_newest and change_id == ids[-1]), refusal.message
            self.read.clear()
            assert self.cells() == now
            return
        self.in_order &= is_newest and change_id == ids[-1]
        touched = differences(now, self.cells())
        assert touched <= differences(before, after), "it changed what its own turn had not"
        for _, was, became in self.turns[index + 1 :]:
            assert not touched & differences(was, became), "a newer change was lost"
        ids.remove(change_id)
        self.turns = [turn for turn in self.turns if turn[0]]

    @precondition(lambda self: self.number > 8)
    @rule()
    def type_undo_until_nothing_is_left(self):
        for _ in self.turns:
            with self.world.writing() as scope:
                undo.last_turn(scope)
        left = differences(self.start, self.cells())
        assert not {cell for cell in left if self.in_order or cell[0] != "project"}
        self.turns, self.number, self.start = [], 0, self.cells()


TestUndoing = Undoing.TestCase
TestUndoing.settings = settings(max_examples=12, stateful_step_count=30, derandomize=True, deadline=None, database=None)
