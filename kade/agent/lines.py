"""Rows as the model reads them: one line each, starting with the id that the tools take."""

import json
from collections.abc import Iterable
from datetime import time
from typing import Any

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import wording
from kade.domain.events.occurrences import Occurrence
from kade.domain.meds import doses, meds, stock
from kade.domain.reminders import habit_progress, habits
from kade.domain.todos import routines
from kade.models.choices import Clarity
from kade.models.columns import Row
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Project, Routine, Shelf, Todo

_MEANINGS = {
    "default_time": "for a day given no time",
    "question_minutes": "until Kade's question lapses",
    "missed_after_minutes": "until a dose counts as not logged",
    "late_limit_minutes": "latest a dose is prompted",
    "early_minutes": "earliest a dose counts",
    "heads_up_minutes": "before events",
    "refill_days": "of warning",
    "quiet_hours_start": "holds only nudges and intervals",
}
"""Of the preferences whose names do not say it all."""


def size(text: str) -> int:
    """What it adds to a request, in bytes."""
    return len(json.dumps(text, ensure_ascii=False).encode())


def clipped(text: str, limit: int) -> str:
    """On one line, in `limit` bytes. Counting bytes keeps a request small in any script."""
    data = " ".join(text.split()).encode()
    return data.decode() if len(data) <= limit else data[: limit - 3].decode(errors="ignore") + "…"


def abridged(text: str, limit: int) -> str:
    """As `clipped`, but it loses its middle: a question stands at the end."""
    data = " ".join(text.split()).encode()
    if len(data) <= limit:
        return data.decode()
    return "…".join(part.decode(errors="ignore") for part in (data[: limit // 2], data[3 - limit // 2 :]))


def fitted(lines: Iterable[str], limit: int, more: str) -> list[str]:
    """As many as fit in `limit` bytes. A cut is marked, so that the model never takes part of a list for all of it."""
    kept: list[str] = []
    for line in lines:
        limit -= size(line)
        if limit < 0:
            return [*kept, more]
        kept.append(line)
    return kept


def todo(scope: Scope, row: Todo, *, whole: bool = False) -> str:
    clock, project = scope.clock, scope.find(Project, row.project_id)
    place = row.bucket if row.shelf is Shelf.ACTIVE else row.shelf
    facts = [
        describe.done(clock, row.done_at) if row.done_at else place,
        f"{row.estimate_minutes} min" if row.estimate_minutes else "",
        "vague" if row.clarity is Clarity.VAGUE else "",
        f"due {row.due_on}" if row.due_on else "",
        f"snoozed until {describe.moment(clock, row.snoozed_until)}" if row.snoozed_until else "",
        f"project {clipped(project.name, 30)}" if project else "",
        _all_steps(row) if whole else _next_step(row),
        f"details {clipped(row.details, 400)}" if whole and row.details else "",
    ]
    return f"#{row.id} {clipped(row.title, 300 if whole else 60)} [{', '.join(filter(None, facts))}]"


def _all_steps(row: Todo) -> str:
    steps = [f"{number}. {step.text}{' (done)' * step.done}" for number, step in enumerate(row.steps, 1)]
    return " ".join(["steps", *steps]) if steps else ""


def _next_step(row: Todo) -> str:
    left = (f"{number}. {step.text}" for number, step in enumerate(row.steps, 1) if not step.done)
    return next((f"next step {clipped(step, 40)}" for step in left), "")


def project(row: Project) -> str:
    return f"#{row.id} {clipped(row.name, 40)}{' [list]' * row.is_list}"


def routine(scope: Scope, row: Routine, limit: int = 600) -> str:
    return f"#{row.id} {clipped(routines.current_step(row) if row.open_for else routines.summary(scope, row), limit)}"


def med(scope: Scope, row: Med) -> str:
    left, last = stock.left(scope, row), doses.last_taken(scope, row.id)
    facts = [
        clipped(meds.summary(scope, row.spec), 600),
        f"last taken {describe.near(scope.clock, last)}" if last else "",
        "" if left is None else f"{left:g} left",
    ]
    return f"#{row.id} {'; '.join(filter(None, facts))}"


def dose(scope: Scope, row: Dose) -> str:
    return f"#{row.id} {doses.with_standing(scope, row)}"


def reminder(scope: Scope, row: Reminder, limit: int = 70) -> str:
    shorter = describe.reminder(scope.clock, row).replace(row.text, clipped(row.text, limit), 1)
    return f"#{row.id} {shorter}{' [sent, unanswered]' if row.open_for else ''}"


def habit(scope: Scope, row: Habit, *, whole: bool = False) -> str:
    entries = habits.history(scope, row, 7 if whole else 1)
    latest = "".join(f", {one.status} {one.day} {clipped(one.note, 60) * whole}".rstrip() for one in entries)
    latest += f"; {clipped(row.details, 200)}" if whole and row.details else ""
    pattern = habits.rhythm(scope, row)
    return f"#{row.id} {clipped(row.title, 60)}: {pattern}, strength {habit_progress.strength(scope, row):.0%}{latest}"


def event(scope: Scope, one: Occurrence) -> str:
    row = one.event
    text = wording.whole(scope.clock, one).replace(wording.title(one), clipped(row.title, 50), 1)
    return f"#{row.id} {clipped(text, 170)}" + (f" leads {list(row.leads)}" if row.leads else "")


def note(scope: Scope, row: Note, limit: int) -> str:
    return f"#{row.id} {scope.clock.local(row.created_at).date()} “{clipped(row.text, limit)}”"


def preferences(scope: Scope) -> str:
    def one(name: str, value: object) -> str:
        shown = ",".join(map(str, value)) if isinstance(value, tuple) else value
        shown = f"{shown:%H:%M}" if isinstance(shown, time) else shown
        meaning = f" ({_MEANINGS[name]})" if name in _MEANINGS else ""
        return f"{name}={'unset' if shown in (None, '') else shown}{meaning}"

    return " ".join(one(name, value) for name, value in scope.preferences)


def of(scope: Scope, row: Row) -> str:
    line = _BY_TABLE.get(type(row))
    return line(scope, row) if line else f"#{row.id}"


_BY_TABLE: dict[type, Any] = {Todo: todo, Med: med, Dose: dose, Reminder: reminder, Routine: routine, Habit: habit}
