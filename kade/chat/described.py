"""Finding the thing that is pointed out by its time or some of its words. Only a move by its words needs no yes."""

from datetime import date, datetime

from kade.actions.asking import Ask, all_of, numbered, option
from kade.actions.turn import Turn
from kade.chat import finding, guessed_changes, phrases
from kade.chat.events import event_edits
from kade.chat.handlers import Reply, Unread, handle_each, handles, load
from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.core.tables import distinct
from kade.domain.events import events
from kade.domain.outbox import buttons
from kade.domain.reminders import reminders
from kade.domain.todos import todo_lists
from kade.domain.views import days
from kade.language.held.intents import OfTheOne
from kade.language.intents.common import About, Cancel, Move
from kade.language.intents.repeats import SkipDays
from kade.models.events import Event
from kade.models.reminders import Reminder
from kade.models.todos import Todo

Held = Event | Reminder | Todo

_MOST_OFFERED = 5
_MOST_DUE = 100


@handles
def of_the_one(turn: Turn, intent: OfTheOne) -> Reply:
    scope, request = turn.scope, load(intent.request)
    assert isinstance(request, About)
    rows = [row for row in _candidates(scope, intent) if _is_described(turn, row, intent)]
    rows = [row for row in rows if buttons.kind_of(row) is intent.kind] or ([] if intent.kind else rows)
    if not rows:
        raise Unread
    changes = [finding.aimed(_on_its_day(request, row, intent), row) for row in rows]
    if not rows[1:] and intent.terms and isinstance(request, Move):
        return handle_each(turn, changes)
    if not rows[1:]:
        return guessed_changes.after_a_yes(turn, changes)
    pairs = zip(rows[:_MOST_OFFERED], changes, strict=False)
    options = [option(finding.label(scope, row), change) for row, change in pairs]
    raise Ask(numbered(phrases.WHICH, options), *options, option(all_of(len(rows)), *changes), option(("none", "no")))


def _candidates(scope: Scope, intent: OfTheOne) -> list[Held]:
    todos = todo_lists.candidates(scope, intent.terms[0]) if intent.terms else []
    due = days.due_between(scope, intent.day, intent.day, _MOST_DUE) if intent.day else []
    return distinct([*events.candidates(scope), *reminders.live(scope), *todos, *due])


def _is_described(turn: Turn, row: Held, intent: OfTheOne) -> bool:
    """Every word and time must fit. "Cancel Netflix" does not describe the todo of that name: it is that todo."""
    title = finding.name_of(row)
    if not all(names.best(term, [title], str) for term in intent.terms):
        return False
    if names.words(title)[:1] == names.words(turn.inbound.text)[:1] and isinstance(row, Todo):
        return False
    if isinstance(row, Todo):
        return not intent.hours and intent.day in (None, row.due_on)
    clock = turn.scope.clock
    return any(
        intent.day in (None, clock.local(at).date()) and (not intent.hours or clock.local(at).time() in intent.hours)
        for at in _starts(turn.scope, row, intent.day)
    )


def _starts(scope: Scope, row: Event | Reminder, day: date | None) -> list[datetime]:
    """When it is next and, if it repeats, when on that day."""
    if isinstance(row, Event):
        on_the_day = event_edits.occurrences_in(scope, row, day, day) if day else []
        return [one.start for one in on_the_day or [events.shown(scope, row)]]
    then = scope.clock.next_occurrence(row.repeat, scope.clock.start_of(day)) if row.repeat and day else None
    return [at for at in (row.snoozed_until, row.due_at, row.open_for, then) if at]


def _on_its_day(request: About, row: Held, intent: OfTheOne) -> About:
    """Where a day picks out one occurrence of a repeat, only that one changes."""
    day = intent.day
    if day is None or isinstance(row, Todo) or row.repeat is None:
        return request
    if isinstance(request, Cancel):
        return SkipDays(first=day, last=day)
    return request.but(during=(day, day)) if isinstance(request, Move) else request
