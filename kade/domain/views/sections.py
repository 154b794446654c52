"""Lists as chat text. One that is cut short says how much is left out."""

from collections.abc import Iterable

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.models.choices import Clarity
from kade.models.todos import Todo

SHOWN = 25
SAY_MORE = "Say “more” to see them."


def needed(page: int, limit: int = SHOWN) -> int:
    """How many of a list's first rows it takes to show this page."""
    return limit + page * SHOWN


def section(
    heading: str, lines: Iterable[str], limit: int = SHOWN, *, page: int | None = None, total: int | None = None
) -> str:
    """One page of a list, or "" if it has none. Page 0 is the first `limit` lines, and each later one is 25 more.

    Give `page` only if "more" can continue the list, and `total` if `lines` are not all of it.
    """
    items, end = list(lines), needed(page or 0, limit)
    shown = items[end - SHOWN if page else 0 : end]
    if not shown:
        return ""
    left_out = max(total or 0, len(items)) - end
    more = [f"…and {left_out:,} more." + ("" if page is None else f" {SAY_MORE}")] if left_out > 0 else []
    return "\n".join([heading, *(f"• {line}" for line in shown), *more])


def joined(*sections: str) -> str:
    return "\n".join(filter(None, sections))


def todo_line(scope: Scope, todo: Todo, *, dated: bool = True) -> str:
    clock = scope.clock
    due = f"due {describe.day(clock, todo.due_on)}" if todo.due_on and dated else ""
    notes = [
        "vague" if todo.clarity is Clarity.VAGUE else "",
        f"was {due}" if due and todo.due_on and todo.due_on < clock.today else due,
        f"back {describe.moment(clock, todo.snoozed_until)}" if todo.snoozed_until else "",
    ]
    return describe.shortened(todo.title, 120) + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")
