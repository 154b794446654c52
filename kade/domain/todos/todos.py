"""Changing todos and projects."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, TypedDict, Unpack

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import refills
from kade.domain.todos import todo_lists
from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.reminders import PROMPT_STATE, Reminder
from kade.models.todos import Project, Shelf, Step, Todo

MAX_TITLE = 60_000
"""As long as the longest message, since one that cannot be read is kept whole."""
MAX_DETAILS = 20_000
MAX_ESTIMATE = 100 * 60
MAX_STEPS = 100
MAX_STEP = 500
MAX_PROJECT_NAME = 100


class TodoChanges(TypedDict, total=False):
    title: str
    bucket: Bucket
    clarity: Clarity
    shelf: Shelf
    details: str
    estimate_minutes: int | None
    due_on: date | None
    project: str | None


def _title(todo: Todo) -> str:
    return describe.shortened(todo.title, 200)


def _place(todo: Todo, project: Project | None) -> str:
    if todo.shelf is Shelf.ITEM and project:
        return f"{project.name} list"
    return describe.BUCKETS[todo.bucket] if todo.shelf is Shelf.ACTIVE else todo.shelf


def _whereabouts(scope: Scope, todo: Todo) -> str:
    project = scope.find(Project, todo.project_id)
    parts = [
        _place(todo, project),
        "vague" if todo.clarity is Clarity.VAGUE else "",
        f"due {describe.day(scope.clock, todo.due_on)}" if todo.due_on else "",
        f"about {describe.minutes(todo.estimate_minutes)}" if todo.estimate_minutes else "",
        f"snoozed until {describe.moment(scope.clock, todo.snoozed_until)}" if todo.snoozed_until else "",
        f"project {project.name}" if project and not project.is_list else "",
    ]
    return f"{_title(todo)} ({', '.join(filter(None, parts))})"


def in_full(scope: Scope, todo: Todo) -> str:
    steps = [f"{'✅' if step.done else '▫️'} {step.text}" for step in todo.steps]
    return "\n".join(filter(None, [f"📝 {_whereabouts(scope, todo)}", todo.details[:3000], *steps]))


def _details_line(details: str) -> str:
    return f"\n  {describe.shortened(details, 200)}" if details else ""


def check_room(scope: Scope, bucket: Bucket, clarity: Clarity, todo: Todo | None = None) -> None:
    if bucket is Bucket.LIST:
        return
    if clarity is Clarity.VAGUE:
        raise Refusal(Reason.VAGUE, "That one is still vague, so it stays on your list until it's clear.", "bucket")
    cap = scope.preferences.top3_cap if bucket is Bucket.TOP3 else scope.preferences.today_cap
    others = [other for other in todo_lists.in_bucket(scope, bucket) if other is not todo]
    if len(others) >= cap:
        raise Refusal(Reason.BUCKET_FULL, f"{describe.BUCKETS[bucket]} is full at {cap}.", "bucket", others)


def _list_id(shelf: Shelf, project_id: int | None) -> int | None:
    return project_id if shelf is Shelf.ITEM else None


def twin_of(scope: Scope, title: str, list_id: int | None = None, but: Todo | None = None) -> Todo | None:
    """The unfinished todo with this title or, given a named list, the item on that list."""
    for other in scope.all(scope.select(Todo, Todo.key == names.key(title))):
        if other is not but and other.done_at is None and _list_id(other.shelf, other.project_id) == list_id:
            return other
    return None


def _check_new(scope: Scope, title: str, list_id: int | None, todo: Todo | None = None) -> None:
    if twin := twin_of(scope, title, list_id, todo):
        raise Refusal(Reason.DUPLICATE, f"You already have that: {_whereabouts(scope, twin)}.", "title", [twin])


def _checked_estimate(minutes: int | None) -> int | None:
    if minutes is not None and not 1 <= minutes <= MAX_ESTIMATE:
        raise Refusal(Reason.INVALID, "An estimate is from 1 minute to 100 hours.", "estimate_minutes")
    return minutes


def _project(scope: Scope, draft: Draft, name: str) -> Project:
    name = checked(name, "project", MAX_PROJECT_NAME)
    project = todo_lists.project_named(scope, name)
    if project is None:
        draft.add(project := Project(user_id=scope.user.id, name=name))
    return project


def _shelf(wanted: Shelf, bucket: Bucket, project: Project | None) -> Shelf:
    """Whatever is in Top 3 or Today is active. Otherwise, whatever is on a named list is an item."""
    if bucket is not Bucket.LIST:
        return Shelf.ACTIVE
    if project and project.is_list:
        return Shelf.ITEM if wanted is Shelf.ACTIVE else wanted
    return Shelf.ACTIVE if wanted is Shelf.ITEM else wanted


def add_project(scope: Scope, name: str) -> Project:
    """A project of that name already there is returned as it is."""
    draft = Draft(scope)
    project = _project(scope, draft, name)
    draft.record(f"📁 Project added: {project.name}")
    return project


def add(
    scope: Scope,
    title: str,
    *,
    bucket: Bucket = Bucket.LIST,
    clarity: Clarity = Clarity.CLEAR,
    shelf: Shelf = Shelf.ACTIVE,
    details: str = "",
    estimate_minutes: int | None = None,
    due_on: date | None = None,
    project: str | None = None,
) -> Todo:
    title = checked(title, "title", MAX_TITLE)
    known = todo_lists.project_named(scope, project) if project else None
    todo = Todo(
        user_id=scope.user.id,
        title=title,
        key=names.key(title),
        bucket=bucket,
        clarity=clarity,
        shelf=_shelf(shelf, bucket, known),
        details=checked(details, "details", MAX_DETAILS, required=False),
        estimate_minutes=_checked_estimate(estimate_minutes),
        due_on=due_on,
        created_at=scope.now,
    )
    _check_new(scope, title, _list_id(todo.shelf, known.id if known else None))
    check_room(scope, bucket, clarity)
    draft = Draft(scope)
    todo.project_id = _project(scope, draft, project).id if project else None
    draft.add(todo).record(f"📝 Todo added: {_whereabouts(scope, todo)}{_details_line(todo.details)}")
    return todo


def update(scope: Scope, todo: Todo, **changes: Unpack[TodoChanges]) -> None:
    """A new title clarifies a vague todo, unless `clarity` says otherwise. Shelving one frees its bucket's place."""
    values: dict[str, Any] = {name: value for name, value in changes.items() if name not in ("title", "project")}
    if "title" in changes and (title := checked(changes["title"], "title", MAX_TITLE)) != todo.title:
        _check_new(scope, title, _list_id(todo.shelf, todo.project_id), todo)
        values = {"clarity": Clarity.CLEAR, **values, "title": title, "key": names.key(title)}
    if "details" in changes:
        values["details"] = checked(changes["details"], "details", MAX_DETAILS, required=False)
    _checked_estimate(changes.get("estimate_minutes"))
    if changes.get("shelf") in (Shelf.WAITING, Shelf.SOMEDAY):
        values["bucket"] = Bucket.LIST
    if (bucket := values.get("bucket", todo.bucket)) is not todo.bucket:
        check_room(scope, bucket, values.get("clarity", todo.clarity), todo)

    draft = Draft(scope)
    project = scope.find(Project, todo.project_id)
    if "project" in changes:
        project = _project(scope, draft, changes["project"]) if changes["project"] else None
        values["project_id"] = project.id if project else None
    values["shelf"] = _shelf(changes.get("shelf", todo.shelf), bucket, project)
    new_details = values.get("details", "") if values.get("details") != todo.details else ""
    draft.set(todo, **values).record(f"📝 Todo updated: {_whereabouts(scope, todo)}{_details_line(new_details)}")


def _drop_alarms(scope: Scope, draft: Draft, todo: Todo) -> None:
    """End the reminder that an imported todo has for its time of day."""
    if todo.origin is None:
        return
    for row in scope.all(scope.select(Reminder, Reminder.todo_id == todo.id)):
        if not (row.focus or row.repeat) and (row.due_at or row.open_for):
            draft.set(row, outcome="done", due_at=None, **dict.fromkeys(PROMPT_STATE))


def complete(scope: Scope, todo: Todo) -> None:
    if todo.status is not TodoStatus.DONE:
        draft = Draft(scope).set(todo, status=TodoStatus.DONE, done_at=scope.now, snoozed_until=None, woke_at=None)
        _drop_alarms(scope, draft, todo)
        draft.record(f"✅ Done: {_title(todo)}")
        refills.ticked(scope, todo)


def reopen(scope: Scope, todo: Todo) -> None:
    """Bring back a todo that is done or snoozed."""
    if todo.status is TodoStatus.DONE:
        _check_new(scope, todo.title, _list_id(todo.shelf, todo.project_id), todo)
        check_room(scope, todo.bucket, Clarity.CLEAR, todo)
    draft = Draft(scope).set(todo, status=TodoStatus.OPEN, done_at=None, snoozed_until=None)
    draft.record(f"📝 Open again: {_whereabouts(scope, todo)}")


def snooze(scope: Scope, todo: Todo, until: datetime) -> None:
    if todo.status is TodoStatus.DONE:
        raise Refusal(Reason.CONFLICT, f"{_title(todo)} is already done.", "status")
    scope.require_future(until, "until")
    draft = Draft(scope).set(todo, status=TodoStatus.SNOOZED, snoozed_until=until, woke_at=None)
    draft.record(describe.snoozed(scope.clock, _title(todo), until))


def leave(scope: Scope, todo: Todo) -> None:
    """Leave a todo that is back from a snooze open, but no longer what a bare "done" means."""
    Draft(scope).set(todo, woke_at=None).record(f"⏭️ Left open for now: {_title(todo)}")


def delete(scope: Scope, todo: Todo) -> None:
    draft = Draft(scope).delete(todo)
    _drop_alarms(scope, draft, todo)
    draft.record(f"🗑️ Todo deleted: {_title(todo)}")


def set_steps(scope: Scope, todo: Todo, texts: Sequence[str]) -> None:
    if len(texts) > MAX_STEPS:
        raise Refusal(Reason.INVALID, f"A todo takes {MAX_STEPS} steps at most.", "steps")
    done = {step.text for step in todo.steps if step.done}
    steps = tuple(Step(text=checked(text, "step", MAX_STEP), done=text.strip() in done) for text in texts)
    lines = "".join(f"\n  {number}. {step.text}" for number, step in enumerate(steps, 1))
    draft = Draft(scope).set(todo, steps=steps, clarity=Clarity.CLEAR if steps else todo.clarity)
    draft.record(f"🪜 Steps for {_title(todo)}:{lines or ' none'}")


def tick_step(scope: Scope, todo: Todo, index: int, done: bool = True) -> None:
    if not 0 <= index < len(todo.steps):
        raise Refusal(Reason.NOT_FOUND, "That todo has no such step.", "step")
    steps = tuple(step.but(done=done) if at == index else step for at, step in enumerate(todo.steps))
    Draft(scope).set(todo, steps=steps).record(f"{'✅ Step done' if done else '🪜 Step open'}: {steps[index].text}")


def fresh_start(scope: Scope) -> None:
    draft = Draft(scope)
    cleared = todo_lists.in_bucket(scope, Bucket.TOP3) + todo_lists.in_bucket(scope, Bucket.TODAY)
    for todo in cleared:
        draft.set(todo, bucket=Bucket.LIST)
    draft.record(f"🌱 Fresh start: {describe.count(len(cleared), 'todo')} moved from Top 3 and Today to your list")
