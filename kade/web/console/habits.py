"""The Habits page, and the page of one habit."""

from datetime import date, timedelta

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from kade.domain.core.scope import Scope
from kade.domain.reminders import habit_progress, habits
from kade.models.choices import Progress
from kade.models.reminders import Habit
from kade.web.access import SignedIn
from kade.web.api.habits import HabitView
from kade.web.console.rendering import PAGE_SIZE, PageNumber, page

router = APIRouter()
_DAYS_SHOWN = 14


def _recent_days(scope: Scope, habit: Habit) -> list[tuple[date, Progress | None]]:
    days = [scope.clock.today - timedelta(ago) for ago in reversed(range(_DAYS_SHOWN))]
    outcomes = habit_progress.outcomes(scope, habit, days[0])
    return [(day, outcomes.get(day)) for day in days]


@router.get("/habits")
def habits_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        rows = [
            (
                HabitView.of(scope, habit),
                _recent_days(scope, habit),
                habit_progress.done_in_week(scope, habit, scope.clock.today),
            )
            for habit in habits.active(scope)
        ]
        return page(scope, "habits", habits=rows)


@router.get("/habits/new")
def new_habit_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        return page(scope, "habit", habit=None)


@router.get("/habits/{habit_id}")
def habit_page(me: SignedIn, habit_id: int, number: PageNumber = 1) -> HTMLResponse:
    with me.reading() as scope:
        habit = habits.get(scope, habit_id)
        rest = habits.history(scope, habit, number * PAGE_SIZE + 1)[(number - 1) * PAGE_SIZE :]
        view = HabitView.of(scope, habit)
        return page(scope, "habit", habit=view, history=rest[:PAGE_SIZE], number=number, more=len(rest) > PAGE_SIZE)
