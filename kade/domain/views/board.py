"""The day as one page with buttons, for a channel that can keep such a page, as Slack's Home tab does."""

from collections.abc import Iterable
from dataclasses import dataclass

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import occurrences
from kade.domain.meds import doses
from kade.domain.outbox import buttons, cards
from kade.domain.outbox.cards import Item
from kade.domain.views import days, today
from kade.domain.views.sections import todo_line
from kade.models.meds import Dose
from kade.models.reminders import Reminder
from kade.models.todos import Todo

_MOST_ITEMS = 10
_MOST_LINES = 20
"""For each section. Together these keep a page within Slack's 100 blocks."""
_EMPTY = "Nothing on today. Send me whatever is rattling around and I'll hold it."


@dataclass(frozen=True)
class Section:
    heading: str
    items: tuple[Item, ...] = ()
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Board:
    """All of it is plain text, never markup."""

    title: str
    sections: tuple[Section, ...]


def of(scope: Scope) -> Board:
    day = today.rollup(scope)
    # A dose that is hours away gets no buttons: a slip of the thumb would silence its reminder.
    open_doses = [dose for dose in day.doses_left if dose.due_at <= scope.now]
    open_doses.sort(key=lambda dose: not doses.is_open(scope, dose, scope.now))
    other_doses = [doses.with_standing(scope, dose) for dose in day.doses if dose not in open_doses]
    late = [todo for todo in day.overdue_todos if todo not in day.top3 + day.today]
    sections = (
        _section(scope, "Doses", open_doses, other_doses),
        _section(scope, "Top 3", day.top3),
        _section(scope, "Your day", lines=_timetable(scope, day)),
        _section(scope, "Today", [*day.today, *day.due_today]),
        _section(scope, "Overdue", [*day.overdue_reminders, *late]),
    )
    filled = tuple(section for section in sections if section.items or section.lines)
    return Board(describe.day(scope.clock, scope.clock.today), filled or (Section("Today", lines=(_EMPTY,)),))


def _section(
    scope: Scope, heading: str, rows: Iterable[Dose | Reminder | Todo] = (), lines: Iterable[str] = ()
) -> Section:
    rows, lines = list(rows), list(lines)
    left_out = len(rows[_MOST_ITEMS:]) + len(lines[_MOST_LINES:])
    lines = lines[:_MOST_LINES] + ([f"and {left_out} more"] if left_out else [])
    return Section(heading, tuple(_item(scope, row) for row in rows[:_MOST_ITEMS]), tuple(lines))


def _item(scope: Scope, row: Dose | Reminder | Todo) -> Item:
    subject = buttons.subject_for(scope, row)
    standing = buttons.standing(scope, subject)
    pressable = tuple(cards.button(subject, verb) for verb in standing.verbs)
    if isinstance(row, Todo):
        return Item(todo_line(scope, row), "", pressable)
    is_unlogged = isinstance(row, Dose) and not standing.outcome
    return Item(subject.label, "not logged" if is_unlogged else standing.outcome, pressable)


def _timetable(scope: Scope, day: today.Today) -> list[str]:
    """The day's events, and the reminders still to come."""
    clock = scope.clock
    coming = [(at, row) for row in day.reminders if (at := row.comes_at)]
    return days.timetable(clock, days.Agenda(clock.today, occurrences.on_days(scope, clock.today, clock.today), coming))
