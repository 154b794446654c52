"""Reports of a habit, questions about its record, and making a habit of something just added."""

from kade.actions.habits import AddHabit, LogHabit
from kade.actions.perform import perform
from kade.actions.reminders import EditReminder
from kade.actions.repeats import arguments_for
from kade.actions.todos import EditTodo
from kade.actions.turn import Turn
from kade.chat import finding
from kade.chat.handlers import Reply, Unread, handles
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.reminders import habit_progress, habits
from kade.domain.views import views
from kade.language.intents.memory import HabitRecord, HabitReport, MakeHabit
from kade.models.choices import Progress
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_TODAY = {Progress.DONE: "Done today", Progress.PARTIAL: "Partly done today", Progress.SKIPPED: "Skipped today"}


@handles
def habit_report(turn: Turn, intent: HabitReport) -> None:
    entry = LogHabit(id=finding.find(turn, intent, Habit)[0].id, status=intent.status, note=intent.note)
    perform(turn, *([entry.but(day=day) for day in intent.days] or [entry]))


@handles
def habit_record(turn: Turn, intent: HabitRecord) -> Reply:
    scope = turn.scope
    if intent.name and not finding.fitting(scope, intent.name, [Habit]):
        raise Unread
    asked = finding.fitting(scope, intent.name, [Habit]) if intent.name else habits.active(scope)
    return Reply("\n".join(_record(scope, habit) for habit in asked) or views.habit_list(scope))


def _record(scope: Scope, habit: Habit) -> str:
    """As in "read: 3 days so far this week, a streak of 5. Done today"."""
    today, days = scope.clock.today, habit_progress.outcomes(scope, habit)
    week = describe.count(habit_progress.done_in_week(scope, habit, today), "day")
    text = f"🌱 {habit.title}: {week} so far this week" + (f" (aim: {habit.weekly_aim})" if habit.weekly_aim else "")
    if streak := habit_progress.streak(scope, habit):
        text += f", a streak of {describe.count(streak, 'week') if habit.weekly_aim else streak}"
    text += f". {_TODAY[days[today]] if today in days else 'Not logged today'}."
    last = max((day for day, status in days.items() if status is not Progress.SKIPPED), default=today)
    return text if last == today else f"{text} Last done {describe.day(scope.clock, last)}."


@handles
def make_habit(turn: Turn, intent: MakeHabit) -> None:
    rows: list[Todo | Reminder] = finding.find(turn, intent, Todo, Reminder)
    match rows:
        case [Todo() as todo]:
            habit = AddHabit(title=todo.title, **arguments_for(intent.repeat))
            perform(turn, EditTodo(id=todo.id, status="deleted"), habit)
        case [Reminder() as reminder]:
            repeat = intent.repeat if intent.repeat and intent.repeat.times else reminder.repeat or intent.repeat
            habit = AddHabit(title=reminder.text, **arguments_for(repeat))
            perform(turn, EditReminder(id=reminder.id, status="cancelled"), habit)
        case _:
            raise Unread
