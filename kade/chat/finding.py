"""From a name, or "it", to the rows meant. Where that is not certain, it asks."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import TypeVar

from sqlmodel import col

from kade.actions.asking import Ask, all_of, numbered, option
from kade.actions.turn import Turn
from kade.chat import at_hand, lately, phrases
from kade.chat.handlers import Reply, Unread
from kade.chat.lately import Named
from kade.chat.meds import med_names
from kade.domain.core import describe, names
from kade.domain.core.medicines import is_a_medicine
from kade.domain.core.scope import Scope
from kade.domain.core.tables import distinct
from kade.domain.events import events, wording
from kade.domain.meds import meds
from kade.domain.notes import notes
from kade.domain.outbox import buttons
from kade.domain.reminders import habits, reminders
from kade.domain.todos import named_lists, routines, todo_lists
from kade.language.cues import listed_names
from kade.language.fetching import thing_fetched
from kade.language.held.verbs import tells_of_a_part, tells_of_something_else
from kade.language.intents.common import About, AddMed, AddTodo, Cue, Done, Rename
from kade.language.names import times_named
from kade.language.positions import EVERY, picked, positions_named, speaks_of_several
from kade.models.choices import Kind
from kade.models.events import Event
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Project, Routine, Shelf, Todo

N = TypeVar("N", bound=Named)
A = TypeVar("A", bound=About)
_MOST_OFFERED = 8
_MOST_NAMES = 20
_BEYOND_THE_LIST = "That list has only {count}. Which one do you mean?"
_NOT_OPEN = "I can't do that to “{line}”: it may be done or gone already. No changes."


def name_of(row: Named) -> str:
    match row:
        case Med() | Dose():
            return row.name
        case Reminder() | Note():
            return row.text
        case Routine() if row.open_for:
            return row.steps[row.position]
        case _:
            return row.title


def aimed(intent: A, *rows: Named) -> A:
    """The same intent, pinned to rows of one kind."""
    return intent.but(kind=buttons.kind_of(rows[0]), ids=[row.id for row in rows])


def label(scope: Scope, row: Named) -> str:
    if isinstance(row, Dose):
        return describe.dose(scope.clock, row)
    if isinstance(row, Event):
        return f"{describe.shortened(row.title)} (event, {wording.when(scope.clock, events.shown(scope, row))})"
    if isinstance(row, Todo) and (project := scope.find(Project, row.project_id)):
        return f"{describe.shortened(row.title)} ({named_lists.title(project) if project.is_list else project.name})"
    when = row.snoozed_until or row.open_for or row.due_at if isinstance(row, Reminder) else None
    detail = f", {describe.near(scope.clock, when)}" if when else ""
    return f"{describe.shortened(name_of(row))} ({buttons.kind_of(row)}{detail})"


def find(turn: Turn, intent: About, *tables: type[N]) -> list[N]:
    """At least one row, of these tables."""
    wanted = [table for table in tables if intent.kind in (None, Kind(table.__name__.lower()))]
    if intent.kind is Kind.DOSE and not wanted:
        wanted = [table for table in tables if table is Med]
    if intent.ids:
        return [turn.scope.get(wanted[0], row_id) for row_id in intent.ids]
    if positions := positions_named(intent.name):
        return _by_position(turn, intent, wanted, positions)
    return _by_name(turn, intent, wanted) if intent.name else _it(turn, intent, wanted)


def names_a_todo(scope: Scope, intent: About) -> bool:
    """Whether it speaks of a todo that exists, where the name could also be the title of a new one."""
    points = intent.ids or not intent.name or positions_named(intent.name)
    return bool(points or todo_lists.search(scope, intent.name))


def _by_position(turn: Turn, intent: About, wanted: Sequence[type[N]], positions: tuple[slice, ...]) -> list[N]:
    """The rows at these places in the list that Kade last showed. If that was a while ago, it asks."""
    shown = at_hand.shown(turn, positions, read_out=intent.name.lower().endswith(" list"))
    if shown is None or "step" in intent.name.lower():
        raise Unread(None if intent.guessed else Reply(phrases.WHICH_IS_IT))
    if not (indexes := picked(positions, len(shown.lines))):
        raise Ask(_BEYOND_THE_LIST.format(count=describe.count(len(shown.lines), "thing")))
    rows: list[N] = []
    for line in (shown.lines[index] for index in indexes):
        if not (fit := _on_the_line(turn.scope, line, wanted)):
            raise Ask(_NOT_OPEN.format(line=describe.shortened(line))) if Todo in wanted else Unread
        rows += fit
    if len(rows) > len(indexes) or not shown.is_fresh:
        raise which(turn, intent, rows)
    return rows


def _on_the_line(scope: Scope, line: str, tables: Sequence[type[N]]) -> list[N]:
    title = line.partition(" (")[0].partition(" — ")[0]
    pool = _only(_in_use(scope, title, tables), tables) if line else []
    return _without_echoes([row for row in pool if at_hand.is_line_for(line, name_of(row))])


def _each_name(scope: Scope, name: str, tables: Sequence[type[N]]) -> tuple[list[str], list[list[N]]]:
    """The name whole or, if nothing is called that, the names that it lists; and the rows that fit each."""
    if whole := fitting(scope, name, tables):
        return [name], [whole]
    parts = listed_names(name)
    if len(parts) > _MOST_NAMES:
        raise Unread
    return parts, [fitting(scope, part, tables) if part != name else [] for part in parts]


def _by_name(turn: Turn, intent: About, wanted: Sequence[type[N]]) -> list[N]:
    parts, fits = _each_name(turn.scope, intent.name, wanted)
    if isinstance(intent, Done):
        if fits == [[]] and Todo in wanted:
            _refuse_if_done(turn.scope, intent.name)
        fits = [_finished_by(intent, part, fit) for part, fit in zip(parts, fits, strict=True)]
    if intent.guessed and (not all(fits) or any(_is_its_title(turn, row) for fit in fits for row in fit)):
        raise Unread
    if not all(fits):
        raise _not_found(turn, parts[fits.index([])], about_meds=[*wanted[:1]] == [Med])
    if unclear := next((fit for fit in fits if _is_unclear(turn, intent, fit)), None):
        rest = [intent.but(name=part) for part, fit in zip(parts, fits, strict=True) if fit is not unclear]
        raise which(turn, intent, unclear, rest)
    return distinct(row for fit in fits for row in fit)


def _is_unclear(turn: Turn, intent: About, rows: list[N]) -> bool:
    """A todo and a reminder of the same words are finished together. Half of "call Bo and pay Al" is not."""
    if not (isinstance(intent, Done) and all(isinstance(row, Todo | Reminder) for row in rows)):
        return len(rows) > 1
    are_one = len({type(row) for row in rows}) == len(rows) and len({(*names.terms(name_of(r)),) for r in rows}) == 1
    return not are_one or tells_of_a_part(turn.inbound.text, name_of(rows[0]))


def _finished_by(intent: Done, report: str, rows: list[N]) -> list[N]:
    if intent.guessed:
        rows = [row for row in rows if not (isinstance(row, Todo) and tells_of_something_else(report, row.title))]
    return _without_echoes(rows)


def _without_echoes(rows: list[N]) -> list[N]:
    """A todo and the reminder for it are one thing to finish: the reminder if it is waiting, else the todo."""
    todo_ids = {row.id for row in rows if isinstance(row, Todo)}
    linked = [row for row in rows if isinstance(row, Reminder) and row.todo_id in todo_ids]
    waiting = {row.todo_id for row in linked if row.open_for}
    spare = [row for row in linked if not row.open_for]
    return [row for row in rows if row not in spare and not (isinstance(row, Todo) and row.id in waiting)]


def _refuse_if_done(scope: Scope, name: str) -> None:
    latest = scope.select(Todo, col(Todo.done_at) > scope.now - timedelta(days=1)).limit(200)
    for todo in names.best(name, scope.all(latest), name_of)[:1]:
        when = describe.moment(scope.clock, todo.done_at or scope.now)
        raise Ask(phrases.ALREADY_DONE.format(title=describe.shortened(todo.title), day=when))


def _is_its_title(turn: Turn, row: Named) -> bool:
    """ "cancel netflix" is a todo being named, when that is the todo."""
    return names.key(name_of(row)) == names.key(turn.inbound.text)


def which(turn: Turn, intent: About, rows: Sequence[Named], also: Sequence[About] = ()) -> Ask:
    options = [option(label(turn.scope, row), aimed(intent, row), *also) for row in rows[:_MOST_OFFERED]]
    medical = any(isinstance(row, Med | Dose) for row in rows)
    if len(options) == 1:
        yes = options[0].but(phrases=("yes", *options[0].phrases))
        return Ask(phrases.DO_YOU_MEAN.format(name=options[0].phrases[0]), yes, option("no"), medical=medical)
    text = numbered(phrases.WHICH, options)
    if len(rows) <= _MOST_OFFERED and not isinstance(intent, Rename):
        options.append(option(all_of(len(rows)), *(aimed(intent, row) for row in rows), *also))
    return Ask(text, *options, medical=medical)


def _not_found(turn: Turn, name: str, *, about_meds: bool) -> Unread:
    if about_meds and is_a_medicine(name):
        text = phrases.NEW_MED.format(name=name)
        return Unread(Reply(text, [option("no")], incomplete=AddMed(name=name), medical=True))
    text = (phrases.NO_SUCH_MED if about_meds else phrases.NOT_FOUND).format(name=describe.shortened(name))
    keep = option(("yes", "keep it"), AddTodo(title=turn.inbound.text))
    return Unread(Reply(text, (keep, option("no")), medical=about_meds))


def fitting(scope: Scope, name: str, tables: Sequence[type[N]]) -> list[N]:
    if list(tables) == [Reminder] and (times := times_named(name)):
        due = ((row, row.comes_at or row.open_for) for row in reminders.live(scope))
        return _only([row for row, at in due if scope.clock.local(at).time() in times], tables)
    found = names.best(name, _in_use(scope, name, tables), name_of)
    return _only(found or next(filter(None, _looser_fits(scope, name, tables)), []), tables)


def _looser_fits(scope: Scope, name: str, tables: Sequence[type[N]]) -> Iterator[Sequence[Named]]:
    """Where nothing in use has the name, the places to look next, in order."""
    if Todo in tables and (thing := thing_fetched(name)):
        yield [todo for todo in todo_lists.search(scope, thing) if todo.shelf is Shelf.ITEM]
    if Med in tables:
        yield med_names.also_called(scope, name) or names.best(name, meds.every(scope), name_of)
    if Event in tables:
        yield events.loosely_named(scope, name)
    if Note in tables:
        yield notes.matching(scope, name, _MOST_OFFERED)


def _in_use(scope: Scope, name: str, tables: Sequence[type[N]]) -> list[Named]:
    pool: list[Named] = []
    pool += todo_lists.candidates(scope, name) if Todo in tables else []
    pool += reminders.live(scope) if Reminder in tables else []
    pool += habits.active(scope) if Habit in tables else []
    pool += meds.active(scope) if Med in tables else []
    pool += events.candidates(scope) if Event in tables else []
    pool += routines.running(scope) if Routine in tables else []
    return pool


def _only(rows: Sequence[Named], tables: Sequence[type[N]]) -> list[N]:
    return [row for row in rows for table in tables if isinstance(row, table)]


def whole(scope: Scope, rows: Sequence[Named]) -> list[Named]:
    """With each dose's med in its place, once."""
    wholes = (scope.get(Med, row.med_id) if isinstance(row, Dose) else row for row in rows)
    return distinct(wholes)


def _several_todos(turn: Turn) -> list[Todo]:
    """The todos that Kade's last message changed or listed, if it was of todos alone and nothing is waiting."""
    scope = turn.scope
    if buttons.still_open(scope):
        return []
    if ids := at_hand.edited(turn, Todo):
        return [todo for row_id in dict.fromkeys(ids) if (todo := scope.find(Todo, row_id))]
    shown = at_hand.shown(turn, (EVERY,))
    lines = shown.lines if shown and shown.is_fresh else []
    fits = [_on_the_line(scope, line, [Todo]) for line in lines]
    return [fit[0] for fit in fits] if all(len(fit) == 1 for fit in fits) else []


def _called_by_its_kind(turn: Turn) -> list[Reminder]:
    """In "delete the alarm", the word for the kind is also what a reminder is called."""
    said = names.words(turn.inbound.text)
    return [row for row in reminders.live(turn.scope) if row.text.partition(":")[0].lower() in said]


def _it(turn: Turn, intent: About, tables: Sequence[type[N]]) -> list[N]:
    scope = turn.scope
    every_med = intent.kind is Kind.MED and Cue.ALL_MEDS in intent.cues
    if Todo in tables and speaks_of_several(turn.inbound.text) and (them := _several_todos(turn)):
        return _only(them, tables)
    rows = [] if every_med else _only(whole(scope, lately.pointed_at(turn)), tables)
    if intent.kind is Kind.REMINDER and (called := _only(_called_by_its_kind(turn), tables)):
        rows = [row for row in rows if row in called] or called
    if not rows and len(tables) == 1:
        every: dict[type, Sequence[Named]] = {Med: meds.active(scope), Reminder: reminders.live(scope)}
        rows = _only(every.get(tables[0], []), tables)
    if len(rows) > 1:
        raise which(turn, intent, rows)
    if not rows:
        raise Unread(Reply(phrases.WHICH_IS_IT))
    return rows
