"""Adding details to an event after it was told, and answering questions about one."""

from datetime import datetime, time, timedelta
from itertools import combinations

from sqlmodel import col

from kade.actions.base import Action
from kade.actions.events import EditEvent
from kade.actions.perform import perform
from kade.actions.reminders import AddReminder
from kade.actions.todos import AddTodo
from kade.actions.turn import Turn
from kade.chat import finding, lately
from kade.chat.events import event_edits
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.lately import Named
from kade.chat.reminders import said_times
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import events, occurrences, wording
from kade.domain.events.occurrences import Occurrence
from kade.domain.views import what_now
from kade.domain.views.sections import section
from kade.language.intents.common import About
from kade.language.intents.events import BookAgain, DoBefore, Prepare, ShowClashes, ShowEvent
from kade.language.times.moments import SaidTime, When
from kade.language.times.phrase import readings
from kade.models.events import Event
from kade.models.journal import Change
from kade.models.reminders import Reminder
from kade.models.todos import Todo

_BEFORE_WHAT = "Before what? Say it like “remind me a day before the dentist”."
_MINUTE = timedelta(minutes=1)
_LONGEST_JOURNEY = timedelta(hours=6)
_LONGEST_EVENT = timedelta(hours=12)
_EARLIEST_ARRIVAL = timedelta(hours=3, minutes=1)
_WEEK = timedelta(days=6)


def _event_meant(turn: Turn, intent: About) -> Event:
    """The event that is named, or else the one just spoken of or announced."""
    is_a_place = isinstance(intent, Prepare) and intent.travel_minutes  # "40 minutes to get to the airport".
    if intent.ids or (intent.name and (not is_a_place or finding.fitting(turn.scope, intent.name, [Event]))):
        return finding.find(turn, intent, Event)[0]
    if spoken_of := [row for row in lately.pointed_at(turn) if isinstance(row, Event)]:
        return spoken_of[-1]
    raise Unread


@handles
def prepare(turn: Turn, intent: Prepare) -> None:
    if intent.leads:
        rows: list[Event | Todo | Reminder] = _warned_of(turn, intent)
        perform(turn, *(action for row in rows for action in _warnings(turn.scope, row, intent)))
    else:
        perform(turn, _detailed(turn.scope, _event_meant(turn, intent), intent))


def _warned_of(turn: Turn, intent: Prepare) -> list[Event | Todo | Reminder]:
    """ "Remind me the day before" looks past a note or an undated todo that was said after the event."""
    if intent.name or intent.ids:
        return finding.find(turn, intent, Event, Todo, Reminder)
    for rows in (lately.pointed_at(turn), *_changed_lately(turn.scope)):
        dated = [row for row in rows if isinstance(row, Event | Reminder) or (isinstance(row, Todo) and row.due_on)]
        if dated:
            return [dated[-1]]
    raise Unread(Reply(_BEFORE_WHAT))


def _changed_lately(scope: Scope) -> list[list[Named]]:
    latest = scope.all(scope.select(Change, col(Change.undone_at).is_(None)).order_by(col(Change.id).desc()).limit(3))
    return [lately.changed(scope, change) for change in latest if scope.is_recent(change.at)]


def _warnings(scope: Scope, row: Event | Todo | Reminder, intent: Prepare) -> list[Action]:
    """An event holds its own heads-ups. Anything else is another reminder."""
    clock, start = scope.clock, _start_of(scope, row, intent)
    minutes = [lead.minutes_before(start, clock) for lead in intent.leads]
    if isinstance(row, Event) and not intent.text:
        return [EditEvent(id=row.id, leads=(*row.leads, *minutes))]
    when = f"due {describe.day(clock, clock.day_of(start))}" if isinstance(row, Todo) else describe.moment(clock, start)
    text = intent.text or f"{describe.shortened(finding.name_of(row), 200)} ({when})"
    return [AddReminder(text=text, at=start - each * _MINUTE) for each in minutes]


def _start_of(scope: Scope, row: Event | Todo | Reminder, intent: Prepare) -> datetime:
    """For a reminder, what has only a day starts at the usual time."""
    if isinstance(row, Event) and not (row.all_day and intent.text):
        return events.shown(scope, row).start
    if isinstance(row, Event):
        return scope.clock.at(events.shown(scope, row).days(scope.clock)[0], scope.preferences.default_time)
    if isinstance(row, Todo) and row.due_on and not any(lead.minutes % (24 * 60) for lead in intent.leads):
        return scope.clock.at(row.due_on, scope.preferences.default_time)
    if isinstance(row, Reminder) and row.due_at and not row.repeat:
        return row.due_at
    raise Unread


@handles
def do_before(turn: Turn, intent: DoBefore) -> None:
    clock = turn.scope.clock
    day = events.shown(turn.scope, _event_meant(turn, intent)).days(clock)[0]
    perform(turn, AddTodo(title=intent.title, due_on=max(clock.today, day - timedelta(intent.days))))


@handles
def book_again(turn: Turn, intent: BookAgain) -> None:
    perform(turn, event_edits.copied(turn.scope, _event_meant(turn, intent), intent.when))


def heads_up_at(scope: Scope, event: Event, when: When) -> EditEvent | None:
    """Return the edit that gives a heads-up then, if that is before the event. An hour alone is on its day."""
    start = events.shown(scope, event).start
    at = _before(scope, start, when.times[0], timedelta(days=1)) if when.times and not when.day else when.at
    if when.repeat or at is None or not scope.now < at < start:
        return None
    return EditEvent(id=event.id, leads=(*event.leads, (start - at) // _MINUTE))


def _detailed(scope: Scope, event: Event, intent: Prepare) -> EditEvent:
    edit, start = EditEvent(id=event.id), events.shown(scope, event).start
    if intent.place:
        return edit.but(place=intent.place)
    if intent.person:
        return edit.but(title=f"{event.title} with {intent.person}")
    if intent.travel_minutes:
        return edit.but(travel_minutes=intent.travel_minutes)
    if intent.arrive_at:
        return _arriving(scope, event, intent.arrive_at, intent.ends_at)
    if event.all_day:
        raise Unread
    return _with_its_hours(scope, edit, start, intent)


def _arriving(scope: Scope, event: Event, said: SaidTime, end: SaidTime | None) -> EditEvent:
    """To be there shortly before it starts is to leave earlier. Any other hour is when it starts."""
    one, clock = events.shown(scope, event), scope.clock
    early = None if event.all_day or end else _before(scope, one.start, said, _EARLIEST_ARRIVAL)
    if early:
        return EditEvent(id=event.id, travel_minutes=event.travel_minutes + (one.start - early) // _MINUTE)
    near = time(13) if event.all_day else clock.local(one.start).time()
    start = clock.at(one.days(clock)[0], said_times.nearest(said, near))
    until = _before(scope, start + _LONGEST_EVENT, end, _LONGEST_EVENT) if end else None
    return EditEvent(id=event.id, at=start, until=until, all_day=False, every_one=True)


def _with_its_hours(scope: Scope, edit: EditEvent, start: datetime, intent: Prepare) -> EditEvent:
    if intent.leave_at and (leave := _before(scope, start, intent.leave_at, _LONGEST_JOURNEY)):
        return edit.but(travel_minutes=(start - leave) // _MINUTE)
    if intent.ends_at and (end := _before(scope, start + _LONGEST_EVENT, intent.ends_at, _LONGEST_EVENT)):
        return edit.but(until=end)
    if intent.lasts_minutes:
        return edit.but(until=start + intent.lasts_minutes * _MINUTE)
    raise Unread


def _before(scope: Scope, moment: datetime, said: SaidTime, within: timedelta) -> datetime | None:
    """Return the last time before the moment that the clock shows this, if that is near enough."""
    day = scope.clock.local(moment).date()
    instants = (scope.clock.at(each, at) for each in (day, day - timedelta(1)) for at in readings(said))
    return max((at for at in instants if moment - within < at < moment), default=None)


@handles
def show_event(turn: Turn, intent: ShowEvent) -> Reply:
    """With none named or just spoken of, it is the next."""
    if not intent.name and not any(isinstance(row, Event) for row in lately.pointed_at(turn)):
        return Reply(what_now.next_event(turn.scope))
    return Reply(f"📅 {events.summary(turn.scope, _event_meant(turn, intent))}")


@handles
def show_clashes(turn: Turn, intent: ShowClashes) -> Reply:
    scope, clock = turn.scope, turn.scope.clock
    if not intent.name and not any(isinstance(row, Event) for row in lately.pointed_at(turn)):
        week = occurrences.on_days(scope, clock.today, clock.today + _WEEK)
        pairs = [pair for pair in combinations([one for one in week if one.takes_time], 2) if _overlap(*pair)]
        lines = (f"{wording.whole(clock, first)} and {wording.in_its_day(clock, second)}" for first, second in pairs)
        return Reply(section("These overlap", lines) or "Nothing overlaps in the next seven days.")
    mine = events.shown(scope, _event_meant(turn, intent))
    others = [one for one in occurrences.on_days(scope, *mine.days(clock)) if one.event is not mine.event]
    clashing = [one for one in others if not (mine.takes_time and one.takes_time) or _overlap(mine, one)]
    lines = (wording.in_its_day(clock, one) for one in clashing)
    return Reply(section("Also on then", lines) or f"No, nothing else is on then: {wording.whole(clock, mine)}.")


def _overlap(one: Occurrence, other: Occurrence) -> bool:
    return one.leave_at < other.over_at and other.leave_at < one.over_at
