"""Amending what was just stored, and storing a thing as another kind than Kade took it for."""

from datetime import datetime, time

from kade.actions.answers import Undo
from kade.actions.asking import Ask
from kade.actions.events import EditEvent
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import finding, general, guessed_changes, lately, phrases
from kade.chat.handlers import Reply, Unread, handle, handle_each, handles, load
from kade.domain.core.scope import Scope
from kade.domain.core.transaction import attempt
from kade.domain.events import events
from kade.language.intents import common as intents
from kade.language.intents.common import About, AddNote, AddTodo, Intent, Remind, Rename
from kade.language.intents.events import AddEvent
from kade.language.intents.lists import AddDetails
from kade.language.loose import afterthoughts, parts
from kade.language.loose.intents import AddToTheLast, Instead, MakeItA, OfSomethingKnown, ReadAs
from kade.language.loose.said import Reading
from kade.language.times.moments import When
from kade.models.choices import Clarity, Kind
from kade.models.events import Event
from kade.models.notes import Note
from kade.models.reminders import Reminder
from kade.models.todos import Todo

Kept = Todo | Note | Event | Reminder
_WHEN = {Kind.REMINDER: "When shall I remind you?", Kind.EVENT: "When is it?"}
_AS_IT_IS = "That is what it is already. No changes."


def readings(turn: Turn, text: str) -> list[Reading]:
    row = just_stored(turn.scope)
    intent = afterthoughts.read(text, finding.name_of(row) if row else "")
    if row and isinstance(intent, Rename):
        return [(finding.aimed(intent, row),)]
    return [(one,) for one in (intent, afterthoughts.what_was_meant(text, turn.scope.clock)) if one]


@handles
def instead(turn: Turn, intent: Instead) -> Reply:
    offered, request = _offered(turn.scope), load(intent.request) if intent.request else None
    if offered and not isinstance(request, Intent):
        return handle(turn, OfSomethingKnown.of(offered.but(ids=(), kind=None, name=""), intent.terms))
    if not isinstance(request, Intent):
        return _another_one_was_done(turn, intent.terms)
    if offered and isinstance(request, About) and not request.name:
        request = request.but(name=offered.name, kind=offered.kind, ids=offered.ids)
    if lately.last_messages_change(turn.scope) and not (isinstance(request, About) and not request.name):
        return guessed_changes.after_a_yes(turn, [intents.Undo(), request])
    return handle(turn, request)


def _another_one_was_done(turn: Turn, terms: tuple[str, ...]) -> Reply:
    change = lately.last_messages_change(turn.scope)
    rows = lately.changed(turn.scope, change) if change else []
    if not (rows and all(isinstance(row, Todo) and row.done_at for row in rows)):
        raise Unread
    return guessed_changes.after_a_yes(turn, [intents.Undo(), intents.Done(name=" ".join(terms), guessed=True)])


def _offered(scope: Scope) -> About | None:
    """The change that Kade's open question would make, on a yes."""
    question = scope.user.question
    if not (question and scope.is_recent(question.asked_at) and phrases.NOT_SAVED_YET in question.text):
        return None
    return next((one for one in map(load, question.options[0].requests) if isinstance(one, About)), None)


def just_stored(scope: Scope) -> Kept | None:
    """What the user's last message stored or edited, if that was minutes ago and was a single thing."""
    change = lately.last_messages_change(scope)
    match lately.changed(scope, change) if change else []:
        case [Todo(done_at=None) | Note() | Event() | Reminder(open_for=None, due_at=datetime()) as row]:
            return row
    return None


@handles
def add_to_the_last(turn: Turn, intent: AddToTheLast) -> Reply:
    match just_stored(turn.scope):
        case Event() as event if intent.place:
            perform(turn, EditEvent(id=event.id, place=intent.place))
            return Reply()
        case Todo() as todo:
            return handle(turn, finding.aimed(AddDetails(text=intent.text), todo))
        case Event() | Reminder() as row if not intent.is_a_need:
            return handle(turn, AddNote(text=f"{finding.name_of(row)}: {intent.text}"))
    raise Unread


@handles
def read_as(turn: Turn, intent: ReadAs) -> Reply:
    for reading in parts.readings_as(intent.kind, intent.text, turn.scope.clock):
        try:
            with attempt(turn.scope):
                return handle_each(turn, reading)
        except Unread:
            continue
    raise Unread


@handles
def make_it_a(turn: Turn, intent: MakeItA) -> Reply:
    rows: list[Kept] = finding.find(turn, intent, Todo, Note, Event, Reminder)
    row = rows[0]
    is_vague = isinstance(row, Todo) and row.clarity is Clarity.VAGUE
    if type(row).__name__.lower() == intent.into and not is_vague:
        return Reply(_AS_IT_IS)
    replacement = _as_another_kind(turn.scope, row, intent)
    if not isinstance(row, Note):
        removal = general.removal(row)
        perform(turn, removal.but(every_one=True) if isinstance(row, Event) and row.repeat else removal)
    elif row is just_stored(turn.scope):
        perform(turn, Undo())  # An older note stays, since forgetting one cannot be undone.
    return handle(turn, replacement)


def _as_another_kind(scope: Scope, row: Kept, intent: MakeItA) -> Intent:
    title, clock = finding.name_of(row), scope.clock
    at, has_an_hour = (intent.when.at, bool(intent.when.times)) if intent.when else _time_of(scope, row)
    repeat = intent.when.repeat if intent.when else row.repeat if isinstance(row, Reminder | Event) else None
    if intent.into is Kind.NOTE:
        return AddNote(text=title)
    if intent.into is Kind.TODO:
        return AddTodo(title=title, due_on=clock.day_of(at)) if at else ReadAs(kind=Kind.TODO, text=title)
    if at is None:
        timed = (one for one, *_ in parts.readings_as(intent.into, title, clock) if isinstance(one, Remind | AddEvent))
        if found := next(timed, None):
            return found
        raise Ask(_WHEN[intent.into], incomplete=finding.aimed(intent, row))
    if intent.into is Kind.REMINDER:
        repeat = repeat and repeat.but(times=repeat.times or (clock.local(at).time(),))
        return Remind(text=title, when=intent.when or When(at=at, repeat=repeat))
    start = at if has_an_hour else clock.at(clock.day_of(at), time())
    return AddEvent(title=title, starts_at=start, all_day=not has_an_hour, repeat=repeat)


def _time_of(scope: Scope, row: Kept) -> tuple[datetime | None, bool]:
    """When it is, and whether it has an hour of its own. What has only a day is at the usual time for a reminder."""
    if isinstance(row, Reminder):
        return row.due_at, True
    if isinstance(row, Event) and not row.all_day:
        return events.shown(scope, row).start, True
    day = events.shown(scope, row).days(scope.clock)[0] if isinstance(row, Event) else getattr(row, "due_on", None)
    return scope.clock.at(day, scope.preferences.default_time) if day else None, False
