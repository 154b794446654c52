"""Which of the entries found are new, and the todos, projects and reminders that they become."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from hashlib import sha256
from typing import Any

from sqlmodel import col, select

from kade.admin.importing import subtasks
from kade.admin.importing.dates import day_of
from kade.admin.importing.found import Entry, Found
from kade.admin.importing.plan import EXAMPLES, Added, Plan, saved
from kade.domain.core import describe, names
from kade.domain.core.errors import Refusal, storable
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.reminders import reminders
from kade.domain.todos import todo_lists, todos
from kade.models.choices import TodoStatus
from kade.models.reminders import Reminder
from kade.models.todos import LONG_AGO, Project, Shelf, Step, Todo

_SHELVES = {"waiting": Shelf.WAITING, "waitingfor": Shelf.WAITING, "someday": Shelf.SOMEDAY, "maybe": Shelf.SOMEDAY}
_NO_PROJECT = ("inbox", "todo", "todos", "to do", "to-do", "todo list", "to do list", "to-do list", "tasks")
_MOST_ALARMS = 5


@dataclass(eq=False)
class _New:
    """The columns of the rows that one entry becomes."""

    project: str
    todo: dict[str, Any] | None = None
    reminders: list[dict[str, Any]] = field(default_factory=list)


class _Known:
    """What Kade has already, and what this import has met so far."""

    def __init__(self, scope: Scope) -> None:
        projects = {row.id: names.key(row.name) for row in todo_lists.projects(scope)}
        mine = select(Todo.key, Todo.origin, Todo.project_id, Todo.done_at).where(Todo.user_id == scope.user.id)
        rows = scope.session.exec(mine).all()
        repeating = select(Reminder.text).where(Reminder.user_id == scope.user.id, col(Reminder.repeat).is_not(None))
        self.projects = set(projects.values())
        self._origins = {origin for _, origin, _, _ in rows}
        self._typed = {(key, projects.get(project or 0)) for key, origin, project, done in rows if not (origin or done)}
        self._repeats = Counter(map(names.key, scope.all(repeating)))
        self._met: Counter[tuple[str, str]] = Counter()

    def origin_if_new(self, entry: Entry, key: str) -> str | None:
        """Return a new entry's fingerprint, or None. It is made of project and title, which a later export keeps."""
        project = names.key(entry.project)
        self._met[project, key] += 1
        origin = sha256(f"{project} {key} {self._met[project, key]}".encode()).hexdigest()[:24]
        typed_already = not entry.done and {(key, None), (key, project)} & self._typed
        return None if origin in self._origins or typed_already else origin

    def has_repeat(self, key: str) -> bool:
        self._repeats[key] -= 1
        return self._repeats[key] >= 0


def add_to(plan: Plan, scope: Scope, contents: Sequence[Found]) -> None:
    known, clock = _Known(scope), scope.clock
    fresh: list[_New] = []
    for found in contents:
        # Open ones first, so that they keep their numbers among namesakes as more are finished.
        for entry in sorted(_usable(found), key=lambda entry: entry.done):
            if new := _new(found, known, entry):
                fresh.append(new)
                _count(plan, clock, entry, new)
            else:
                plan.known += 1
    wanted = {names.key(new.project): new.project for new in reversed(fresh) if new.todo and new.project}
    projects = [name for key, name in wanted.items() if key not in known.projects]
    plan.new["project"] += len(projects)
    plan.in_batches(projects[::-1], _store_projects)
    plan.in_batches(fresh, _store)


def _usable(found: Found) -> list[Entry]:
    """The entries with a title, less exact repeats of an earlier row."""
    seen: dict[object, Entry] = {}
    for entry in subtasks.fold(found.entries):
        entry.title = storable(entry.title).strip()
        entry.project = storable(entry.project).strip()[: todos.MAX_PROJECT_NAME]
        if entry.project.lower() in _NO_PROJECT:
            entry.project = ""
        whole = entry.title, entry.project, entry.due, entry.done, entry.done_at, entry.repeat
        if not entry.title:
            found.leave_out(entry.row, "it has no title")
        elif seen.setdefault((*whole, *entry.notes, *entry.steps, *entry.labels.values()), entry) is not entry:
            found.leave_out(entry.row, "it repeats an earlier row")
    return [*seen.values()]


def _new(found: Found, known: _Known, entry: Entry) -> _New | None:
    """A repeat is a recurring reminder. It is also a todo if it is overdue, or has details or steps to keep."""
    key, clock = names.key(entry.title), found.clock
    repeating = _repeating(found, entry)
    if repeating and known.has_repeat(key):
        return None
    if repeating and not (any(entry.notes) or entry.steps or _is_overdue(clock, entry)):
        if any([entry.project, *entry.tags, *entry.labels.values()]):
            found.leave_out(entry.row, "it repeats, so it is a reminder, which has no project, tags or details")
        return _New(entry.project, reminders=[repeating])
    if origin := known.origin_if_new(entry, key):
        todo = {"key": key, "origin": origin, **_todo(found, entry)}
        return _New(entry.project, todo, [repeating] if repeating else _alarms(clock, entry))
    return _New(entry.project, reminders=[repeating]) if repeating else None


def _past(clock: Clock, moment: date | None) -> datetime | None:
    """The instant of something that has happened. None if the file gives no day for it, or one still to come."""
    if moment is None or (day_of(moment, clock) or date.max) > clock.local().date():
        return None
    at = moment.astimezone(UTC) if isinstance(moment, datetime) else clock.at(moment, clock.preferences.default_time)
    return min(at, clock.now)


def _is_overdue(clock: Clock, entry: Entry) -> bool:
    return not entry.done and (day_of(entry.due, clock) or clock.today) < clock.today


def _repeating(found: Found, entry: Entry) -> dict[str, Any] | None:
    """Return the columns of its recurring reminder, which starts at the next to come: old dates send nothing."""
    if entry.repeat is None:
        return None
    try:
        repeat, first = reminders.first_occurrence(found.clock, entry.repeat, None)
    except (Refusal, ValueError):
        found.leave_out(entry.row, "its repeat has ended, so it is a plain todo")
        return None
    return {"text": entry.title[: reminders.MAX_TEXT], "repeat": repeat, "due_at": first, "from_done": entry.from_done}


def _alarms(clock: Clock, entry: Entry) -> list[dict[str, Any]]:
    """A todo's due date has no time of day, so a time still to come is a reminder for it."""
    times = {at.astimezone(UTC) for at in (entry.due, *entry.alarms) if isinstance(at, datetime) and at > clock.now}
    text = entry.title[: reminders.MAX_TEXT]
    return [] if entry.done else [{"text": text, "due_at": at} for at in sorted(times)[-_MOST_ALARMS:]]


def _todo(found: Found, entry: Entry) -> dict[str, Any]:
    clock = found.clock
    steps = [step.but(text=storable(step.text)) for step in entry.steps if step.text]
    details = _details(entry, clock, steps)
    if len(details) > todos.MAX_DETAILS or len(entry.title) > todos.MAX_TITLE:
        found.leave_out(entry.row, f"its text is cut to {todos.MAX_DETAILS:,} characters")
    if len(steps) > todos.MAX_STEPS:
        found.leave_out(entry.row, f"its steps after the first {todos.MAX_STEPS} are kept in the details")
    shelves = (_SHELVES.get("".join(names.words(tag)).replace("_", "")) for tag in entry.tags)
    return {
        "title": entry.title[: todos.MAX_TITLE],
        "details": details[: todos.MAX_DETAILS],
        "steps": tuple(step.but(text=step.text[: todos.MAX_STEP]) for step in steps[: todos.MAX_STEPS]),
        "estimate_minutes": min(entry.estimate_minutes or 0, todos.MAX_ESTIMATE) or None,
        "due_on": day_of(entry.due, clock),
        "shelf": next(filter(None, shelves), Shelf.ACTIVE),
        **_standing(clock, entry),
    }


def _standing(clock: Clock, entry: Entry) -> dict[str, Any]:
    """Whether the todo is done, snoozed or open, and since when."""
    created_at = _past(clock, entry.created_at)
    columns = {"status": TodoStatus.OPEN, "snoozed_until": None, "done_at": None, "created_at": created_at or clock.now}
    if entry.done:
        done_at = _past(clock, entry.done_at)
        columns["created_at"] = created_at or done_at or clock.now
        return columns | {"status": TodoStatus.DONE, "done_at": done_at or LONG_AGO}
    if entry.hidden_until and entry.hidden_until > clock.now:
        return columns | {"status": TodoStatus.SNOOZED, "snoozed_until": entry.hidden_until}
    return columns


def _details(entry: Entry, clock: Clock, steps: Sequence[Step]) -> str:
    labels = {**entry.labels, "Tags": ", ".join(filter(None, entry.tags))}
    if isinstance(entry.due, datetime):
        labels["Due at"] = describe.hour(clock, entry.due)
    spilled = [step for at, step in enumerate(steps) if at >= todos.MAX_STEPS or len(step.text) > todos.MAX_STEP]
    lines = [
        *filter(None, entry.notes),
        *(f"{name}: {value}" for name, value in labels.items() if value),
        *(f"[{'x' if step.done else ' '}] {step.text}" for step in spilled),
    ]
    return storable("\n".join(lines)).strip()


def _count(plan: Plan, clock: Clock, entry: Entry, new: _New) -> None:
    plan.new["finished todo" if entry.done else "todo"] += new.todo is not None
    plan.new["reminder"] += len(new.reminders)
    plan.overdue += new.todo is not None and _is_overdue(clock, entry)
    if len(plan.examples) < EXAMPLES and not entry.done:
        plan.examples.append(_example(clock, entry, new))


def _example(clock: Clock, entry: Entry, new: _New) -> str:
    due = describe.day(clock, entry.due) if entry.due else ""
    due = describe.moment(clock, entry.due) if isinstance(entry.due, datetime) else due
    repeat = new.reminders[0].get("repeat") if new.reminders else None
    parts = [
        entry.project if new.todo else "",
        f"repeats {describe.recurrence(clock, repeat)}" if repeat else due and f"due {due}",
        describe.count(len(entry.steps), "step") if entry.steps else "",
    ]
    return describe.shortened(entry.title) + (f" ({', '.join(filter(None, parts))})" if any(parts) else "")


def _store_projects(project_names: Sequence[str], scope: Scope) -> Added:
    return saved(scope, Project, [{"name": name} for name in project_names])


def _store(batch: Sequence[_New], scope: Scope) -> Added:
    projects = {names.key(project.name): project for project in todo_lists.projects(scope)}
    with_todo = [new for new in batch if new.todo]
    added = saved(scope, Todo, [_in_its_project(new, projects) for new in with_todo])
    todo_ids = {new: todo_id for new, (_, todo_id) in zip(with_todo, added, strict=True)}
    alarms = [
        columns | {"todo_id": todo_ids.get(new), "created_at": scope.now} for new in batch for columns in new.reminders
    ]
    return [*added, *saved(scope, Reminder, alarms)]


def _in_its_project(new: _New, projects: dict[str, Project]) -> dict[str, Any]:
    columns = dict(new.todo or {})
    if new.project and (project := projects.get(names.key(new.project))):
        columns["project_id"] = project.id
        columns["shelf"] = Shelf.ITEM if project.is_list else columns["shelf"]
    return columns
