"""Adding, promoting and breaking down todos."""

import re
from functools import partial

from kade.chat import finding, phrases
from kade.chat.turn import Reply, Turn, Unread, handles, numbered, option
from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.reminders import reminders
from kade.domain.todos import todo_lists, todos
from kade.domain.views import views
from kade.language.intents import About, AddTodo, BreakDown, Done, Focus, FreshStart, Promote, Rename, Reopen
from kade.models.choices import Bucket, Clarity
from kade.models.todos import Todo

_NAMES_NOTHING = re.compile(r"(\w+ ){0,3}((that|this|the|those) (thing|things|stuff)|it|that|this|something|stuff)")


class FinishStep(About):
    index: int


@handles
def add_todo(turn: Turn, intent: AddTodo) -> Reply | None:
    vague = _NAMES_NOTHING.fullmatch(" ".join(names.words(intent.title)))
    clarity = Clarity.VAGUE if vague else Clarity.CLEAR
    add = partial(todos.add, turn.scope, intent.title, clarity=clarity, due_on=intent.due_on, project=intent.project)
    try:
        todo = add(bucket=Bucket.LIST if vague else intent.bucket)
    except Refusal as refusal:
        if refusal.reason is Reason.BUCKET_FULL:
            return _make_room(refusal, add(), intent.bucket)
        if refusal.reason is Reason.DUPLICATE and isinstance(twin := refusal.rows[0], Todo):
            return _added_again(turn, intent, twin, refusal.message)
        raise
    return Reply(phrases.CLARIFY, incomplete=clarifying(todo)) if todo.clarity is Clarity.VAGUE else None


def clarifying(todo: Todo) -> Rename:
    """For "I meant ..." to complete."""
    return finding.aimed(Rename(title=""), todo)


def _added_again(turn: Turn, intent: AddTodo, twin: Todo, message: str) -> Reply | None:
    if intent.due_on:
        todos.update(turn.scope, twin, due_on=intent.due_on)
    if intent.project:
        todos.update(turn.scope, twin, project=intent.project)
    if intent.bucket is not Bucket.LIST:
        return promote(turn, finding.aimed(Promote(bucket=intent.bucket), twin))
    if twin.bucket is Bucket.TOP3 or twin.clarity is Clarity.VAGUE:
        return Reply(message)
    higher = Bucket.TODAY if twin.bucket is Bucket.LIST else Bucket.TOP3
    options = [
        option([name, *(("yes", "promote it") if to is higher else ())], finding.aimed(Promote(bucket=to), twin))
        for to, name in ((Bucket.TODAY, "today"), (Bucket.TOP3, "top 3"))
    ]
    return Reply(f"{message} {phrases.PROMOTE_IT.format(bucket=describe.BUCKETS[higher])}", [*options, option("no")])


def _make_room(full: Refusal, todo: Todo, bucket: Bucket) -> Reply:
    up = finding.aimed(Promote(bucket=bucket), todo)
    options = [
        option(describe.shortened(other.title), finding.aimed(Promote(bucket=Bucket.LIST), other), up)
        for other in full.rows
        if isinstance(other, Todo)
    ]
    return Reply(numbered(phrases.MAKE_ROOM.format(full=full.message), options), [*options, option(("no", "none"))])


@handles
def promote(turn: Turn, intent: Promote) -> Reply | None:
    for todo in finding.find(turn, intent, Todo):
        try:
            todos.update(turn.scope, todo, bucket=intent.bucket)
        except Refusal as refusal:
            if refusal.reason is Reason.BUCKET_FULL:
                return _make_room(refusal, todo, intent.bucket)
            if refusal.reason is Reason.VAGUE:
                question = phrases.CLARIFY_NAMED.format(title=describe.shortened(todo.title))
                return Reply(f"{refusal.message} {question}", incomplete=clarifying(todo))
            raise
    return None


@handles
def break_down(turn: Turn, intent: BreakDown) -> Reply | None:
    scope = turn.scope
    if not intent.steps and turn.has_model:
        raise Unread
    known = not intent.name or todo_lists.search(scope, intent.name)
    todo = finding.find(turn, intent, Todo)[0] if known else todos.add(scope, intent.name)
    title = describe.shortened(todo.title)
    if intent.steps or not todo.steps:
        todos.set_steps(scope, todo, intent.steps or phrases.STARTER_STEPS)
        return None if intent.steps else Reply(phrases.OWN_STEPS.format(title=title))
    return Reply(views.section(f"Steps for {title}", (step.text for step in todo.steps if not step.done)))


@handles
def finish_step(turn: Turn, intent: FinishStep) -> Reply:
    (todo,) = finding.find(turn, intent, Todo)
    todos.tick_step(turn.scope, todo, intent.index)
    return next_step(todo)


def open_step(todo: Todo) -> FinishStep | None:
    return next((finding.aimed(FinishStep(index=i), todo) for i, step in enumerate(todo.steps) if not step.done), None)


def next_step(todo: Todo) -> Reply:
    title = describe.shortened(todo.title, 200)
    if finish := open_step(todo):
        text = phrases.NEXT_STEP.format(step=todo.steps[finish.index].text, title=title)
        return Reply(text, [option(("done", "did it", "finished"), finish)])
    whole = option(("yes", "done"), finding.aimed(Done(), todo))
    return Reply(phrases.ALL_STEPS.format(title=title), [whole, option("no")])


@handles
def reopen(turn: Turn, intent: Reopen) -> None:
    scope = turn.scope
    finished = todo_lists.search(scope, intent.name, finished=True) if intent.name else []
    if finished and not todo_lists.search(scope, intent.name):
        finished = [*{todo.key: todo for todo in reversed(finished)}.values()]
        if len(finished) > 1:
            raise finding.which(turn, intent.but(name=""), finished)
        intent = finding.aimed(intent, *finished)
    for todo in finding.find(turn, intent, Todo):
        todos.reopen(scope, todo)


@handles
def focus(turn: Turn, intent: Focus) -> None:
    fitting = todo_lists.search(turn.scope, intent.name) if intent.name else []
    todo = finding.find(turn, intent, Todo)[0] if fitting or intent.ids else None
    reminders.focus(turn.scope, intent.name or phrases.BARE_FOCUS, intent.minutes, todo)


@handles
def fresh_start(turn: Turn, intent: FreshStart) -> None:
    todos.fresh_start(turn.scope)
