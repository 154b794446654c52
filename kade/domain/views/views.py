"""Lists, as chat text."""

from collections.abc import Iterable
from datetime import date

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.meds import adherence, doses, meds, stock
from kade.domain.people import users
from kade.domain.reminders import habits, reminders
from kade.domain.todos import todo_lists
from kade.domain.views import today
from kade.models.choices import Bucket, Clarity
from kade.models.meds import Dose, Med
from kade.models.preferences import Preferences
from kade.models.reminders import Reminder
from kade.models.todos import Todo

_OVERDUE_SHOWN = 5
_SHOWN = 25


def section(heading: str, lines: Iterable[str], limit: int = _SHOWN) -> str:
    """Empty when there are no lines."""
    items = list(lines)
    more = ["…and more, which can wait"] if len(items) > limit else []
    return "\n".join([heading, *(f"• {line}" for line in items[:limit]), *more]) if items else ""


def _joined(*sections: str) -> str:
    return "\n".join(filter(None, sections))


def _todo(scope: Scope, todo: Todo) -> str:
    notes = [
        "vague" if todo.clarity is Clarity.VAGUE else "",
        f"due {describe.day(scope.clock, todo.due_on)}" if todo.due_on else "",
        f"back {describe.moment(scope.clock, todo.snoozed_until)}" if todo.snoozed_until else "",
    ]
    return describe.shortened(todo.title, 120) + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")


def _todos(scope: Scope, heading: str, rows: Iterable[Todo]) -> str:
    return section(heading, (_todo(scope, todo) for todo in rows))


def day(scope: Scope, *, overdue: bool = True) -> str:
    rollup, clock = today.rollup(scope), scope.clock
    late = [describe.shortened(row.text) for row in rollup.overdue_reminders]
    late += [_todo(scope, todo) for todo in rollup.overdue_todos]
    coming = (
        f"{describe.shortened(r.text)} ({describe.hour(clock, r.snoozed_until or r.due_at or scope.now)})"
        for r in rollup.reminders
    )
    text = _joined(
        _todos(scope, "Top 3", rollup.top3),
        _todos(scope, "Today", rollup.today + rollup.due_today),
        section("Overdue", late if overdue else [], _OVERDUE_SHOWN),
        section("Doses", (doses.with_standing(scope, dose) for dose in rollup.doses_left)),
        section("Reminders", coming),
    )
    if text:
        return text
    if todo_lists.open_in(scope, Bucket.LIST, 1):
        return "Nothing is picked for today. Say “what now?” and I'll choose one thing from your list."
    return "Nothing on today. Tell me whatever is rattling around and I'll hold it."


def one_thing(scope: Scope) -> str:
    match thing := today.next_thing(scope, today.rollup(scope)):
        case Dose():
            return f"Just this: {describe.dose(scope.clock, thing)} is not logged yet. Tell me taken or skip."
        case Reminder():
            return f"Just this: {thing.text}"
        case Todo():
            title = describe.shortened(thing.title, 200)
            step = next((step.text for step in thing.steps if not step.done), None)
            return f"Just this: {step} (from {title})" if step else f"Just this: {title}. Give it two minutes."
    return "Nothing needs you right now. Enjoy it."


def todos(scope: Scope) -> str:
    return (
        _joined(
            _todos(scope, "Top 3", todo_lists.open_in(scope, Bucket.TOP3)),
            _todos(scope, "Today", todo_lists.open_in(scope, Bucket.TODAY)),
            _todos(scope, "Your list", todo_lists.open_in(scope, Bucket.LIST, _SHOWN + 1)[::-1]),
            snoozed(scope) if todo_lists.snoozed(scope, 1) else "",
        )
        or "Your list is empty. Try “remind me to call the dentist”."
    )


def vague(scope: Scope) -> str:
    return _todos(scope, "Still vague", todo_lists.vague(scope, _SHOWN + 1)) or "Nothing vague. Crystal clear, you."


def snoozed(scope: Scope) -> str:
    return _todos(scope, "Snoozed", todo_lists.snoozed(scope, _SHOWN + 1)) or "Nothing is snoozed."


def projects(scope: Scope) -> str:
    return section("Projects", (project.name for project in todo_lists.projects(scope))) or "No projects yet."


def med_list(scope: Scope) -> str:
    def line(med: Med) -> str:
        counted = stock.left(scope, med) is not None
        return meds.summary(scope, med.spec) + (f" — {stock.standing(scope, med)}" if counted else "")

    text = section("Your meds", map(line, meds.active(scope)), meds.MAX_MEDS)
    return text or "No meds yet. Try “add med NAME at 8:30am daily”."


def reminder_list(scope: Scope) -> str:
    waiting = [row for row in reminders.unanswered(scope, _SHOWN) if not row.snoozed_until]
    return (
        _joined(
            section(
                "Coming up", (describe.reminder(scope.clock, row) for row in reminders.upcoming(scope, _SHOWN + 1))
            ),
            section("Overdue", (describe.shortened(row.text) for row in waiting), _OVERDUE_SHOWN),
        )
        or "No reminders are set."
    )


def habit_list(scope: Scope) -> str:
    lines = (
        f"{row.title} — {describe.recurrence(scope.clock, row.repeat)}, strength {habits.strength(scope, row):.0%}"
        for row in habits.active(scope)
    )
    return section("Habits", lines, habits.MAX_HABITS) or "No habits yet. Try “add habit stretch at 9am daily”."


def preferences(scope: Scope) -> str:
    lines = (users.preference_text(scope.preferences, name) for name in Preferences.model_fields)
    return section("Settings", [f"Time zone: {scope.user.timezone}", *dict.fromkeys(lines)])


def adherence_report(scope: Scope, first: date, last: date, med: Med | None = None) -> str:
    def line(row: adherence.Adherence) -> str:
        parts = [f"{row.taken} of {row.scheduled} taken ({row.rate:.0%})"] if row.rate is not None else []
        counts = {
            "skipped": row.skipped,
            "not logged": row.missed,
            "never reminded": row.not_reminded,
            "taken outside a schedule": row.unscheduled,
        }
        return f"{row.med.name}: " + ", ".join(parts + [f"{n} {what}" for what, n in counts.items() if n])

    heading = f"{describe.day(scope.clock, first)} to {describe.day(scope.clock, last)}"
    rows = adherence.by_med(scope, first, last, med)
    return section(heading, map(line, rows), meds.MAX_MEDS) or f"No doses on record from {heading}."
