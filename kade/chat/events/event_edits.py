"""Adding, moving and calling off events."""

from datetime import UTC, date, datetime, timedelta

from kade.actions import events as actions
from kade.actions.asking import Ask, option
from kade.actions.base import Action
from kade.actions.events import EditEvent
from kade.actions.perform import perform
from kade.actions.reminders import EditReminder
from kade.actions.repeats import Repeat
from kade.actions.todos import EditTodo
from kade.actions.turn import Turn
from kade.chat import finding
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.reminders import said_times
from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.events import announcing, events, occurrences, wording
from kade.domain.events.occurrences import Occurrence
from kade.domain.meds import doses
from kade.language.cues import means_everything, says_how_it_is
from kade.language.intents.common import Cue, Move, Skip
from kade.language.intents.events import AddEvent, CallOff, Shift
from kade.language.times.moments import When
from kade.models.events import Event
from kade.models.meds import Med
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_DROP_THE_OLD = "You also have {old}. Does the new one replace it?"
_NO_EVENTS_THEN = "I hold no events of yours then, so nothing changed."


@handles
def add_event(turn: Turn, intent: AddEvent) -> None:
    for one in (intent, *intent.also):
        _add(turn, one)


def _add(turn: Turn, intent: AddEvent) -> None:
    details = intent.model_dump(include={"all_day", "place", "travel_minutes", "leads"}, exclude_defaults=True)
    if twin := _same_event(turn.scope, intent) if {"place", "travel_minutes", "leads"} & details.keys() else None:
        # Said again with more to it, it is the same event.
        details.pop("all_day", None)
        perform(turn, EditEvent(id=twin.id, **details))
        return
    old = _namesake(turn.scope, intent) if says_how_it_is(turn.inbound.text) else None
    if old and (move := _in_place_of(turn.scope, old, intent)):
        perform(turn, move)
        return
    repeat = Repeat.like(intent.repeat) if intent.repeat else None
    perform(
        turn, actions.AddEvent(title=intent.title, at=intent.starts_at, until=intent.ends_at, repeat=repeat, **details)
    )
    if old:
        turn.questions.append(_offer_to_drop(turn.scope, old))


def _same_event(scope: Scope, intent: AddEvent) -> Event | None:
    then = occurrences.between(scope, intent.starts_at, intent.starts_at + timedelta(seconds=1))
    same = (one.event for one in then if one.start == intent.starts_at)
    return next((event for event in same if names.key(event.title) == names.key(intent.title)), None)


def _namesake(scope: Scope, intent: AddEvent) -> Event | None:
    """The one event of the user's own that has this title already."""
    match names.best(intent.title, events.candidates(scope), finding.name_of):
        case [event] if not intent.repeat:
            return event
    return None


def _in_place_of(scope: Scope, event: Event, intent: AddEvent) -> EditEvent | None:
    """ "Therapy is at 5 today" is news of today's session, and no second one."""
    day = scope.clock.local(intent.starts_at).date()
    if intent.all_day or not occurrences_in(scope, event, day, day):
        return None
    edit = EditEvent(id=event.id, at=intent.starts_at, day=day, all_day=False)
    return edit.but(until=intent.ends_at) if intent.ends_at else edit


def _offer_to_drop(scope: Scope, old: Event) -> Ask:
    one = events.shown(scope, old)
    drop = EditEvent(id=old.id, cancel=True, day=one.days(scope.clock)[0])
    return Ask(_DROP_THE_OLD.format(old=wording.whole(scope.clock, one)), option("yes", drop), option("no"))


def occurrences_in(scope: Scope, event: Event, first: date, last: date) -> list[Occurrence]:
    return [one for one in occurrences.on_days(scope, first, last) if one.event is event]


@handles
def call_off(turn: Turn, intent: CallOff) -> None:
    if means_everything(intent.name) and intent.during:
        perform(turn, *_calling_off_all(turn.scope, *intent.during))
        return
    for event in finding.find(turn, intent, Event):
        if intent.during:
            skip_between(turn, event, *intent.during)
        else:
            perform(turn, EditEvent(id=event.id, cancel=True, day=intent.day))


def _calling_off_all(scope: Scope, first: date, last: date) -> list[EditEvent]:
    own = [one for one in occurrences.on_days(scope, first, last) if one.event.calendar_id is None]
    if not own:
        raise Unread(Reply(_NO_EVENTS_THEN))
    return [EditEvent(id=one.event.id, cancel=True, day=one.days(scope.clock)[0]) for one in own]


def skipped(turn: Turn, intent: Skip) -> bool:
    """Skip a repeating event's next occurrence, if the name fits that better than anything that can be answered."""
    scope = turn.scope
    is_of_another_day = intent.past and scope.clock.day_of(intent.past.start) != scope.clock.today
    if is_of_another_day or not intent.name or intent.kind:
        return False
    if not names.best(intent.name, events.candidates(scope), finding.name_of):
        return False
    match finding.fitting(scope, intent.name, (Todo, Reminder, Habit, Med, Event)):
        case [Event() as event] if event.repeat:
            perform(turn, EditEvent(id=event.id, cancel=True, day=events.shown(scope, event).days(scope.clock)[0]))
            return True
    return False


def skip_between(turn: Turn, event: Event, first: date, last: date) -> None:
    clock = turn.scope.clock
    days = [one.days(clock)[0] for one in occurrences_in(turn.scope, event, first, last)]
    perform(turn, *(EditEvent(id=event.id, cancel=True, day=day) for day in days or [first]))


def snoozed(turn: Turn, until: datetime | None) -> bool:
    """Snooze the heads-up that has just gone out, unless a dose is open, which a bare "snooze" may as well mean."""
    event = None if turn.inbound.reply_to or doses.awaiting(turn.scope) else announcing.just_announced(turn.scope)
    if event:
        perform(turn, actions.SnoozeHeadsUp(id=event.id, until=until))
    return event is not None


@handles
def shift(turn: Turn, intent: Shift) -> None:
    rows: list[Event | Reminder | Todo] = finding.find(turn, intent, Event, Reminder, Todo)
    by, every_time = timedelta(minutes=intent.minutes), Cue.OF_THE_SCHEDULE in intent.cues
    perform(
        turn, *((every_time and _shifting_all(turn.scope, row, by)) or _shifting(turn.scope, row, by) for row in rows)
    )


def _shifting_all(scope: Scope, row: Event | Reminder | Todo, by: timedelta) -> Action | None:
    """None unless it repeats, and stays on its days."""
    if isinstance(row, Todo) or not row.repeat or by.days not in (0, -1):
        return None
    if isinstance(row, Event):
        return EditEvent(id=row.id, at=events.shown(scope, row).start + by, every_one=True)
    times = tuple((datetime.combine(scope.clock.today, at) + by).time() for at in row.repeat.times)
    return EditReminder(id=row.id, times=times) if times else None


def _shifting(scope: Scope, row: Event | Reminder | Todo, by: timedelta) -> Action:
    """Only the next occurrence of a repeat moves, by the wall clock."""
    clock = scope.clock
    if isinstance(row, Todo):
        if row.due_on is None or by.seconds:
            raise Unread
        return EditTodo(id=row.id, due_on=row.due_on + by)
    if isinstance(row, Reminder):
        was = row.snoozed_until or (None if row.open_for else row.due_at)
        return EditReminder(id=row.id, at=(clock.local(was) + by).astimezone(UTC))
    one = events.shown(scope, row)
    return EditEvent(id=row.id, at=(clock.local(one.start) + by).astimezone(UTC), day=one.days(clock)[0])


def moving(scope: Scope, event: Event, intent: Move) -> EditEvent:
    """ "To Friday" keeps the time of day, and "to 3" the day. A day that is named means that one occurrence."""
    clock, when, one = scope.clock, intent.when, _occurrence_meant(scope, event, intent)
    day = one.days(clock)[0]
    if intent.during and when.day and intent.during[0] > when.day > intent.during[0] - timedelta(7):
        when = when.but(day=when.day + timedelta(7))  # "Next week's to Thursday".
    was = clock.local(one.start)
    if event.all_day and when.times:
        was = datetime.combine(day, clock.local(when.at).time())
    start = said_times.kept_where_unsaid(scope, when, was)
    edit = EditEvent(id=event.id, at=start)
    if when.times or when.daypart:
        edit = edit.but(all_day=False)
    if when.until:
        edit = edit.but(until=start + (when.until - when.at))
    if when.repeat:
        return edit.but(repeat=Repeat.like(when.repeat))
    if Cue.FOR_GOOD in intent.cues:
        return edit.but(every_one=True)
    just_one = when.day or intent.during or Cue.ONCE in intent.cues
    return edit.but(day=day) if just_one and event.repeat else edit


def copied(scope: Scope, event: Event, when: When) -> actions.AddEvent:
    """Return what adds the same event again, at its own hour or on its own day if the other is all that was said."""
    start = said_times.kept_where_unsaid(scope, when, scope.clock.local(event.starts_at))
    end = start + (event.ends_at - event.starts_at) if event.ends_at else None
    alike = event.model_dump(include={"title", "all_day", "place", "travel_minutes"})
    return actions.AddEvent(at=start, until=end, **alike)


def _occurrence_meant(scope: Scope, event: Event, intent: Move) -> Occurrence:
    """The one in the days that were named, or else the one on the day that it is moved to, or else the next."""
    if intent.during and (named := occurrences_in(scope, event, *intent.during)):
        return named[0]
    if intent.during and event.repeat:
        raise Unread
    day = intent.when.day
    same_day = occurrences_in(scope, event, day, day) if day and event.repeat and intent.when.times else []
    return same_day[0] if same_day else events.shown(scope, event)
