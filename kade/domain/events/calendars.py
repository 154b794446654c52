"""A user's calendars, and keeping their events in step with what was last read from them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from sqlmodel import col, delete, func, insert, select

from kade.domain.core import describe, journal
from kade.domain.core.errors import Reason, Refusal, checked, storable
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.events import heads_ups, occurrences
from kade.domain.outbox import outbox
from kade.domain.people import quiet
from kade.models.choices import MessageKind
from kade.models.events import Calendar, CalendarCopy, Event

MAX_SUBSCRIPTIONS = 20
MAX_NAME = 100
MAX_ADDRESS = 2000
UNNAMED = "Calendar"
DAYS_BACK = timedelta(days=35)
DAYS_AHEAD = timedelta(days=400)
_RENEW_WITHIN = timedelta(days=370)
_PATIENCE = timedelta(days=1)


class Entry(NamedTuple):
    """One occurrence, as a calendar gives it. The names are those of Event's columns."""

    key: str
    title: str
    place: str
    starts_at: datetime
    ends_at: datetime | None
    all_day: bool
    busy: bool
    zone: str


@dataclass(frozen=True)
class Window:
    """The days to read from a calendar, and the zone of its floating and all-day times."""

    first_day: date
    last_day: date
    zone: str


@dataclass(frozen=True)
class Feed:
    """What a calendar file holds for one window."""

    name: str
    window: Window
    entries: list[Entry]
    unreadable: int
    sole_event: str


def window(scope: Scope) -> Window:
    today = scope.clock.today
    return Window(today - DAYS_BACK, today + DAYS_AHEAD, scope.user.timezone)


def needs_rereading(scope: Scope, calendar: Calendar) -> bool:
    """Whether its stored events are running out, or were read for another time zone."""
    today = scope.clock.today
    return calendar.zone != scope.user.timezone or not covers(calendar, today, today + _RENEW_WITHIN)


def covers(calendar: Calendar, first: date, last: date) -> bool:
    """Whether the calendar's stored events reach over these days. True of one that has never been read."""
    return (calendar.first_day or first) <= first and last <= (calendar.last_day or last)


def every(scope: Scope) -> list[Calendar]:
    return scope.all(scope.select(Calendar).order_by(col(Calendar.id)))


def check_subscription(scope: Scope, url: str) -> None:
    if not url.lower().startswith(("https://", "http://", "webcal://", "webcals://")) or len(url) > MAX_ADDRESS:
        raise Refusal(Reason.INVALID, "A calendar's address starts with https:// or webcal://.", "url")
    subscribed = [calendar for calendar in every(scope) if calendar.url]
    if twin := next((calendar for calendar in subscribed if calendar.url == url), None):
        raise Refusal(Reason.DUPLICATE, f"You already have that calendar: {twin.name}.", "url")
    if len(subscribed) >= MAX_SUBSCRIPTIONS:
        raise Refusal(Reason.INVALID, f"Kade follows {MAX_SUBSCRIPTIONS} calendars at most.", "url")


def subscribe(scope: Scope, url: str, name: str, *, heads_ups: bool = True, events: int | None = None) -> Calendar:
    """`events` is how many it holds, if it has been read."""
    check_subscription(scope, url)
    name = checked(name, "name", MAX_NAME)
    calendar = Calendar(user_id=scope.user.id, name=name, url=storable(url), heads_ups=heads_ups, created_at=scope.now)
    holding = "" if events is None else f", with {events_held(events)}"
    Draft(scope).add(calendar).record(f"📅 Calendar added: {name}{holding}")
    return calendar


def earlier_import(scope: Scope, file_name: str, feed: Feed) -> Calendar | None:
    """The import that a file is a newer version of. Invitations share file names, so each is known by its event."""

    def same(calendar: Calendar) -> bool:
        if calendar.sole_event and feed.sole_event:
            return calendar.sole_event == feed.sole_event
        return calendar.file_name == file_name

    return next((calendar for calendar in every(scope) if calendar.url is None and same(calendar)), None)


def add_file(scope: Scope, file_name: str, name: str, events: int) -> Calendar:
    calendar = Calendar(user_id=scope.user.id, name=name, file_name=file_name, created_at=scope.now)
    Draft(scope).add(calendar).record(f"📅 Calendar imported: {name}, with {events_held(events)}")
    return calendar


def note_replaced(scope: Scope, calendar: Calendar, events: int) -> None:
    journal.note(scope, f"📅 Calendar imported again: {calendar.name}, with {events_held(events)}")


def events_held(events: int) -> str:
    return f"{describe.count(events, 'event')} from last month to a year ahead"


def update(scope: Scope, calendar: Calendar, *, name: str | None = None, announced: bool | None = None) -> None:
    draft = Draft(scope)
    if name is not None:
        draft.set(calendar, name=checked(name, "name", MAX_NAME))
    if announced is not None:
        draft.set(calendar, heads_ups=announced)
        heads_ups.rearm(scope, calendar)
    draft.record(f"📅 Calendar {calendar.name}: heads-ups {'on' if calendar.heads_ups else 'off'}")


def remove(scope: Scope, calendar: Calendar) -> None:
    """This cannot be undone, since the journal would have to keep the secret address."""
    scope.session.delete(calendar)
    journal.note(scope, f"🗑️ Calendar removed, with its events: {calendar.name}")


def count_events(scope: Scope, calendar: Calendar) -> int:
    return scope.session.exec(select(func.count()).where(Event.calendar_id == calendar.id)).one()


def copy_of(scope: Scope, calendar: Calendar) -> bytes | None:
    return scope.first(select(CalendarCopy.data).where(CalendarCopy.calendar_id == calendar.id))


def keep_copy(scope: Scope, calendar: Calendar, data: bytes) -> None:
    scope.session.exec(delete(CalendarCopy).where(col(CalendarCopy.calendar_id) == calendar.id))
    scope.add(CalendarCopy(user_id=scope.user.id, calendar_id=calendar.id, data=data))


def differences(scope: Scope, calendar: Calendar, feed: Feed) -> tuple[list[Entry], list[str]]:
    """The entries that are new or changed, and the keys of the events that have gone."""
    columns = [getattr(Event, name) for name in Entry._fields]
    rows = scope.session.exec(select(*columns).where(Event.calendar_id == calendar.id))
    stored = {row[0]: tuple(row) for row in rows}
    changed = [entry for entry in feed.entries if stored.pop(entry.key, None) != entry]
    return changed, [*stored]


def drop(scope: Scope, calendar: Calendar, keys: Collection[str]) -> None:
    scope.session.exec(delete(Event).where(col(Event.calendar_id) == calendar.id, col(Event.key).in_(keys)))


def store(scope: Scope, calendar: Calendar, entries: Sequence[Entry]) -> None:
    """Add or update events. One that is there already keeps the user's travel time and heads-ups."""
    new = {entry.key: entry for entry in entries}
    for event in scope.all(select(Event).where(Event.calendar_id == calendar.id, col(Event.key).in_(new))):
        entry = new.pop(event.key or "")
        moved = (event.starts_at, event.all_day) != (entry.starts_at, entry.all_day)
        event.sqlmodel_update(_columns(calendar, entry))
        if moved:
            event.heads_up_at = heads_ups.first(scope, event)
    if new:
        scope.session.exec(insert(Event), params=[*_new_rows(scope, calendar, new.values())])


def _columns(calendar: Calendar, entry: Entry) -> dict[str, Any]:
    lasting = occurrences.is_lasting(entry.starts_at, entry.ends_at)
    return {**entry._asdict(), "user_id": calendar.user_id, "calendar_id": calendar.id, "lasting": lasting}


def _new_rows(scope: Scope, calendar: Calendar, entries: Collection[Entry]) -> Iterator[dict[str, Any]]:
    """Yield new events as plain values, since a first sync can bring tens of thousands."""
    notice = timedelta(minutes=scope.preferences.heads_up_minutes)
    for entry in entries:
        announced = calendar.heads_ups and not entry.all_day and entry.starts_at > scope.now
        heads_up_at = max(entry.starts_at - notice, scope.now) if announced else None
        yield {**_columns(calendar, entry), "leads": (), "heads_up_at": heads_up_at}


def unstored(calendar: Calendar, entry: Entry) -> Event:
    """An event from outside the calendar's window, to show. It has no id."""
    return Event(**_columns(calendar, entry))


def note_read(calendar: Calendar, feed: Feed) -> None:
    span = feed.window
    if calendar.name == UNNAMED and feed.name:
        calendar.name = feed.name[:MAX_NAME]
    calendar.first_day, calendar.last_day, calendar.zone = span.first_day, span.last_day, span.zone
    calendar.unreadable, calendar.sole_event = feed.unreadable, feed.sole_event


def note_success(scope: Scope, calendar: Calendar) -> None:
    calendar.checked_at = calendar.synced_at = scope.now
    calendar.failing_since, calendar.error, calendar.error_reported = None, None, False


def note_failure(scope: Scope, calendar: Calendar, cause: str) -> None:
    """Its events stay. The user hears once: after a day of failures, or at once if it has never been read."""
    calendar.checked_at, calendar.error = scope.now, cause
    calendar.failing_since = calendar.failing_since or scope.now
    if calendar.error_reported:
        return
    if calendar.synced_at is None:
        text = f"📅 I couldn't read the calendar {calendar.name}. {cause}"
    elif scope.now - calendar.failing_since < _PATIENCE or quiet.end_of_any(scope):
        return
    else:
        since = describe.moment(scope.clock, calendar.synced_at)
        text = f"📅 I haven't been able to read the calendar {calendar.name} since {since}. {cause} "
        text += "I'm still going by that copy, so newer changes are missing."
    calendar.error_reported = True
    outbox.post(scope, MessageKind.DIGEST, text, why="A calendar could not be read.")
