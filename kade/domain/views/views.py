"""The day, the todos, the meds and the other lists, as chat text."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import wording
from kade.domain.meds import doses, meds, stock
from kade.domain.people import users
from kade.domain.reminders import habit_progress, habits, reminders
from kade.domain.todos import todo_lists
from kade.domain.views import days, today
from kade.domain.views import overdue as late_things
from kade.domain.views.sections import SHOWN, joined, needed, section, todo_line
from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.meds import Med
from kade.models.preferences import Preferences
from kade.models.reminders import Reminder
from kade.models.todos import Todo

_OVERDUE_SHOWN = 5
_DUE_SHOWN = 8
_NEXT_SHOWN = 5
_EVENTS_SHOWN = 15
_A_DAY_AT_MOST = 500


def _todos(scope: Scope, heading: str, rows: Iterable[Todo], page: int, total: int | None = None) -> str:
    return section(heading, (todo_line(scope, todo) for todo in rows), page=page, total=total)


def _or_else(text: str, page: int, empty: str) -> str:
    return text or ("" if page else empty)


def day(scope: Scope, *, overdue: bool = True, page: int = 0) -> str:
    """Show today. Each todo is in one section only."""
    rollup, clock = today.rollup(scope, _A_DAY_AT_MOST), scope.clock
    tomorrow = clock.today + timedelta(1)
    due_tomorrow = [todo for todo in days.due_between(scope, tomorrow, tomorrow) if todo.bucket is Bucket.LIST]
    events = (wording.in_its_day(clock, one, clock.today) for one in rollup.events)
    text = joined(
        _todos(scope, "Top 3", rollup.top3, page),
        _todos(scope, "Today", rollup.today + rollup.due_today, page),
        section("Events", events, _EVENTS_SHOWN, page=page),
        section("Due tomorrow", (todo_line(scope, todo, dated=False) for todo in due_tomorrow), _DUE_SHOWN, page=page),
        _overdue(scope, page, _OVERDUE_SHOWN, but=rollup.top3 + rollup.today) if overdue else "",
        section("Doses", (doses.with_standing(scope, dose) for dose in rollup.doses_left), page=page),
        section("Reminders", (_with_its_hour(scope, row) for row in rollup.reminders), page=page),
    )
    if text or page:
        return text
    unpicked = _todos(scope, "Nothing is picked for today. Next on your list", todo_lists.top(scope, _NEXT_SHOWN), 0)
    return unpicked or "Nothing on today. Tell me whatever is rattling around and I'll hold it."


def _with_its_hour(scope: Scope, row: Reminder) -> str:
    return f"{describe.shortened(row.text)} ({describe.hour(scope.clock, row.comes_at or scope.now)})"


def _overdue(scope: Scope, page: int, limit: int, but: Sequence[Todo] = ()) -> str:
    """Todos come first, so that a missed deadline is never pushed out by old reminders."""
    elsewhere = {todo.id for todo in but if todo.due_on and todo.due_on < scope.clock.today}
    late = [todo for todo in late_things.todos(scope, needed(page, limit) + len(elsewhere)) if todo.id not in elsewhere]
    waiting = late_things.unanswered(scope)
    total = (late_things.count_todos(scope) - len(elsewhere) if late else 0) + len(waiting)
    lines = [*(todo_line(scope, todo) for todo in late), *(describe.shortened(row.text) for row in waiting)]
    return section("Overdue" if total <= limit else f"Overdue ({total:,})", lines, limit, page=page, total=total)


def overdue_list(scope: Scope, page: int = 0) -> str:
    text = _overdue(scope, page, SHOWN)
    return joined(text, late_things.WAYS_OUT) if text else _or_else("", page, "Nothing is overdue. Look at you.")


def due_todos(scope: Scope) -> list[Todo]:
    first = scope.clock.today
    return [todo for todo in days.due_between(scope, first, first + timedelta(1)) if not _wakes_in_time(scope, todo)]


def due(scope: Scope, page: int = 0) -> str:
    """What is due today and tomorrow, or "" if nothing is. What is overdue is only counted."""
    first = scope.clock.today
    rows = due_todos(scope)
    text = joined(
        *(
            section(heading, (todo_line(scope, t, dated=False) for t in rows if t.due_on == on), _DUE_SHOWN, page=page)
            for heading, on in (("Due today", first), ("Due tomorrow", first + timedelta(1)))
        )
    )
    late = late_things.count_todos(scope) if text and not page else 0
    return joined(text, f"And {late:,} from earlier: say “overdue” when you're ready." if late else "")


def _wakes_in_time(scope: Scope, todo: Todo) -> bool:
    """Whether it is snoozed until its due day or before, and so comes back by itself."""
    return bool(todo.snoozed_until and todo.due_on and scope.clock.day_of(todo.snoozed_until) <= todo.due_on)


def todos(scope: Scope, page: int = 0) -> str:
    top3, picked = todo_lists.open_in(scope, Bucket.TOP3), todo_lists.open_in(scope, Bucket.TODAY)
    rest = todo_lists.open_in(scope, Bucket.LIST, needed(page) + 1)[::-1]
    total = todo_lists.count_open(scope) - len(top3) - len(picked) if len(rest) > needed(page) else None
    text = joined(
        _todos(scope, "Top 3", top3, page),
        _todos(scope, "Today", picked, page),
        _todos(scope, "Your list", rest, page, total),
        snoozed(scope, page) if todo_lists.snoozed(scope, 1) else "",
    )
    return _or_else(text, page, "Your list is empty. Try “remind me to call the dentist”.")


def vague(scope: Scope, page: int = 0) -> str:
    total = scope.count(Todo, Todo.status == TodoStatus.OPEN, Todo.clarity == Clarity.VAGUE)
    text = _todos(scope, "Still vague", todo_lists.vague(scope, needed(page)), page, total)
    return _or_else(text, page, "Nothing vague. Crystal clear, you.")


def snoozed(scope: Scope, page: int = 0) -> str:
    total = scope.count(Todo, col(Todo.snoozed_until).is_not(None))
    text = _todos(scope, "Snoozed", todo_lists.snoozed(scope, needed(page)), page, total)
    return _or_else(text, page, "Nothing is snoozed.")


def projects(scope: Scope) -> str:
    return section("Projects", (project.name for project in todo_lists.projects(scope))) or "No projects yet."


def med_list(scope: Scope) -> str:
    def line(med: Med) -> str:
        counted = stock.left(scope, med) is not None
        return meds.summary(scope, med.spec) + (f" — {stock.standing(scope, med)}" if counted else "")

    text = section("Your meds", map(line, meds.active(scope)), meds.MAX_MEDS)
    return text or "No meds yet. Try “add med NAME at 8:30am daily”."


def reminder_list(scope: Scope, page: int = 0) -> str:
    coming = (describe.reminder(scope.clock, row) for row in reminders.upcoming(scope, 2000))
    waiting = (describe.shortened(row.text) for row in late_things.unanswered(scope))
    text = joined(
        section("Coming up", coming, page=page),
        section("Overdue", waiting, _OVERDUE_SHOWN, page=page),
        section("Paused", (describe.shortened(row.text) for row in reminders.paused(scope)), page=page),
    )
    return _or_else(text, page, "No reminders are set.")


def habit_list(scope: Scope) -> str:
    lines = (
        f"{row.title} — {habits.rhythm(scope, row)}, strength {habit_progress.strength(scope, row):.0%}"
        for row in habits.active(scope)
    )
    return section("Habits", lines, habits.MAX_HABITS) or "No habits yet. Try “add habit stretch at 9am daily”."


def preferences(scope: Scope) -> str:
    lines = (users.preference_text(scope.preferences, name) for name in Preferences.model_fields)
    return section("Settings", [f"Time zone: {scope.user.timezone}", *dict.fromkeys(lines)])
