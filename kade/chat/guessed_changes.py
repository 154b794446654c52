"""Changes that rest on a guess: finding the thing that was loosely named, and asking before it is changed."""

from collections.abc import Sequence
from datetime import datetime

from kade.actions.asking import Ask, numbered, option, preview
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases
from kade.chat.handlers import Reply, Unread, handle_each, handles, load
from kade.chat.todos.todo_edits import FinishStep
from kade.domain.core import journal, names
from kade.domain.core.scope import Scope
from kade.domain.core.tables import distinct
from kade.domain.core.transaction import attempt
from kade.domain.events import events
from kade.domain.reminders import habits, reminders
from kade.domain.todos import todo_lists
from kade.domain.views import days
from kade.language.intents.common import About, Cancel, Done, Intent, Move, Skip, Snooze
from kade.language.intents.lists import Shelve
from kade.language.loose.intents import OfSomethingKnown, Perhaps
from kade.models.choices import Bucket
from kade.models.events import Event
from kade.models.meds import Dose
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Shelf, Todo

Known = Todo | Reminder | Habit | Event
_IS_THAT_IT = "Is that what you meant?"
_MOST_TERMS = 8
_MOST_OFFERED = 5
_MOST_AT_ONCE = 100


@handles
def perhaps(turn: Turn, intent: Perhaps) -> Reply:
    request = load(intent.request)
    assert isinstance(request, Intent)
    return after_a_yes(turn, [request])


def after_a_yes(turn: Turn, requests: Sequence[Intent]) -> Reply:
    """Raises the question, with the real receipts as its preview. Returns only if the requests change nothing."""
    earlier = len(journal.of_turn(turn.scope))
    with attempt(turn.scope):
        reply = handle_each(turn, requests)
        changes = journal.of_turn(turn.scope)[earlier:]
        if not changes:
            return reply
        question = preview([change.receipt for change in changes], _IS_THAT_IT)
        raise Ask(question, option("yes", *requests), option("no"), medical=lately.are_medical(changes))


@handles
def of_something_known(turn: Turn, intent: OfSomethingKnown) -> Reply:
    request = load(intent.request)
    assert isinstance(request, About)
    rows, is_sure = _meant(turn, intent, request)
    if not rows:
        return after_a_yes(turn, [_part_of_a_todo(turn.scope, intent, request)])
    if rows[1:] and not (intent.everything or _each_is_named(intent.terms, rows)):
        raise _which(turn.scope, request, rows)
    only_puts_off = isinstance(request, Move | Snooze) and not isinstance(rows[0], Dose)
    if isinstance(request, Snooze) and _comes_again_by(turn.scope, rows[0], request.until):
        request = Skip()
    aimed = [finding.aimed(request, row) for row in rows]
    return handle_each(turn, aimed) if is_sure and only_puts_off else after_a_yes(turn, aimed)


def _which(scope: Scope, request: About, rows: Sequence[Known | Dose]) -> Ask:
    offered = rows[:_MOST_OFFERED]
    options = [option(finding.label(scope, row), Perhaps.of(finding.aimed(request, row))) for row in offered]
    return Ask(numbered(phrases.WHICH, options), *options, option(("none", "no")))


def _part_of_a_todo(scope: Scope, intent: OfSomethingKnown, request: About) -> Intent:
    """What has happened may be one step of a todo, or what a todo was waiting for."""
    if not (isinstance(request, Done) and intent.terms):
        raise Unread
    said = " ".join(intent.terms)
    found: list[Intent] = [
        finding.aimed(FinishStep(index=index), todo)
        for todo in todo_lists.top(scope, _MOST_AT_ONCE)
        for index, step in enumerate(todo.steps)
        if not step.done and names.best(said, [step.text], str)
    ]
    waiting = todo_lists.shelved(scope, Shelf.WAITING)
    freed = names.best(said, waiting, lambda todo: todo.details)
    found += [finding.aimed(Shelve(shelf=Shelf.ACTIVE), todo) for todo in freed]
    if len(found) != 1:
        raise Unread
    return found[0]


def _comes_again_by(scope: Scope, row: Known | Dose, until: datetime | None) -> bool:
    """Whether a snooze would run into the next occurrence or dose, so that "not today" must be a skip."""
    if isinstance(row, Dose):
        return until is not None and scope.clock.day_of(until) > scope.clock.today
    return isinstance(row, Reminder) and bool(row.open_for and row.due_at and until and row.due_at <= until)


def _meant(turn: Turn, intent: OfSomethingKnown, request: About) -> tuple[Sequence[Known | Dose], bool]:
    """The rows that it fits equally well, and whether it surely means them."""
    scope = turn.scope
    if intent.everything:
        return (todo_lists.top(scope, _MOST_AT_ONCE) if isinstance(request, Cancel) else _todays(scope)), False
    if intent.terms:
        return _by_terms(scope, intent, request)
    kinds = (Todo, Reminder, Habit, Dose) if isinstance(request, Snooze) else (Todo, Reminder, Habit, Event)
    rows = [row for row in lately.pointed_at(turn) if isinstance(row, kinds) and not getattr(row, "done_at", None)]
    # "It's Friday" corrects what was just set. Just after a prompt, it may only be a remark.
    is_sure = not (isinstance(request, Move) and any(getattr(row, "open_for", None) for row in rows))
    return [row for row in rows if not (isinstance(request, Done) and isinstance(row, Event))], is_sure


def _todays(scope: Scope) -> list[Todo]:
    chosen = [todo for bucket in (Bucket.TOP3, Bucket.TODAY) for todo in todo_lists.open_in(scope, bucket)]
    due = days.due_between(scope, scope.clock.today, scope.clock.today, _MOST_AT_ONCE)
    return distinct([*chosen, *due])


def _by_terms(scope: Scope, intent: OfSomethingKnown, request: About) -> tuple[list[Known], bool]:
    terms = intent.terms[:_MOST_TERMS]
    pool: list[Known] = distinct(todo for term in terms for todo in todo_lists.candidates(scope, term))
    pool += [*reminders.live(scope), *habits.active(scope)]
    pool += [] if isinstance(request, Done) else events.candidates(scope)

    def score(row: Known) -> float:
        """A verb in common breaks a tie, and is too little by itself unless the thing is called nothing else."""
        shared, same_verb = len(_shared(terms, row)), bool(intent.verb and _shared([intent.verb], row))
        return shared + same_verb / 2 if shared or len(names.terms(finding.name_of(row))) == 1 else 0

    scored = [(score(row), row) for row in pool]
    best = max((each for each, _ in scored), default=0)
    rows = [row for each, row in scored if each == best > 0]
    return rows, len(rows) == 1 and best >= len(terms)


def _shared(terms: Sequence[str], row: Known | Dose) -> frozenset[str]:
    return frozenset(term for term in terms if names.best(term, [row], finding.name_of))


def _each_is_named(terms: Sequence[str], rows: Sequence[Known | Dose]) -> bool:
    """As "milk and eggs" names two things, where "dentist" could be either of two."""
    shared = [_shared(terms, row) for row in rows]
    return bool(terms) and sum(map(len, shared)) == len(frozenset().union(*shared))
