"""Subscribing to, importing and syncing calendars. No transaction is open while one is fetched or read."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from hashlib import sha256
from itertools import zip_longest
from pathlib import PurePath
from time import sleep
from urllib.parse import unquote

from sqlmodel import col, select

from kade.calendars import fetching, reading
from kade.calendars.errors import BadCalendar
from kade.calendars.fetching import Download, Version
from kade.domain.core import describe, tables
from kade.domain.core.errors import Reason, Refusal, storable
from kade.domain.core.scope import Scope
from kade.domain.core.trail import Trouble
from kade.domain.events import calendars, occurrences
from kade.domain.events.calendars import Feed, Window
from kade.domain.events.occurrences import DAY, Occurrence
from kade.models.events import Calendar
from kade.models.runs import Ending
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.steps import endings

_STAMP = re.compile(rb"\nDTSTAMP[^\n]*")


@dataclass(frozen=True)
class Imported:
    name: str
    events: int
    """Occurrences from five weeks back to thirteen months ahead."""
    unreadable: int
    replaced: bool
    calendar_id: int | None
    turn: str
    """That of its receipt."""

    @property
    def summary(self) -> str:
        text = f"{self.name}: {calendars.events_held(self.events)}"
        text += ", in place of the earlier import" if self.replaced else ""
        return text + (f". {describe.count(self.unreadable, 'damaged event')} left out" if self.unreadable else "")


def import_file(
    runtime: Runtime, user_id: str, file_name: str, data: bytes, *, dry_run: bool = False, turn: str | None = None
) -> Imported:
    """Store the events of an ICS file, in place of an earlier version of it. A bad file raises a Refusal."""
    file_name = PurePath(storable(file_name)).name[:200]
    with runtime.reading(user_id) as scope:
        window = calendars.window(scope)
    with _refusing("file"):
        feed = reading.read(data, window, file_name)
    name = (feed.name or PurePath(file_name).stem or calendars.UNNAMED)[: calendars.MAX_NAME]
    with runtime.writing(user_id) as scope:
        scope.turn = turn or scope.turn
        calendar = earlier = calendars.earlier_import(scope, file_name, feed)
        if earlier and not dry_run:
            calendars.note_replaced(scope, earlier, len(feed.entries))
        elif not dry_run:
            calendar = calendars.add_file(scope, file_name, name, len(feed.entries))
    if calendar and not dry_run:
        _apply(runtime, calendar, feed, Download(data, Version()))
    calendar_id = calendar.id if calendar else None
    return Imported(name, len(feed.entries), feed.unreadable, earlier is not None, calendar_id, scope.turn)


def subscribe(runtime: Runtime, user_id: str, url: str, name: str = "", *, heads_ups: bool = True) -> Imported:
    """Fetch a calendar and, only if it can be read, follow it from now on."""
    url = url.strip().strip("<>\"'")
    with _refusing("url"):
        with runtime.reading(user_id) as scope:
            calendars.check_subscription(scope, url)
            window = calendars.window(scope)
        download = fetching.fetch(url, Version(), private_allowed=user_id == OWNER)
        assert download, "Only a conditional request finds a calendar unchanged."
        feed = reading.read(download.data, window, unquote(url))
    name = name.strip() or feed.name[: calendars.MAX_NAME] or calendars.UNNAMED
    with runtime.writing(user_id) as scope:
        calendar = calendars.subscribe(scope, url, name, heads_ups=heads_ups, events=len(feed.entries))
        calendar.checked_at = scope.now
    _apply(runtime, calendar, feed, download)
    return Imported(calendar.name, len(feed.entries), feed.unreadable, False, calendar.id, scope.turn)


def waiting(runtime: Runtime, unchecked_for: timedelta = timedelta(0)) -> list[tuple[str, int]]:
    """The user and id of each calendar that has gone so long without a sync."""
    checked = col(Calendar.checked_at)
    now, unread = runtime.now(), checked.is_(None) & col(Calendar.url).is_not(None)
    stale = (checked <= now - unchecked_for) | (checked > now) | unread  # A clock that was wrong leaves it ahead.
    with runtime.database.read() as session:
        return list(session.exec(select(Calendar.user_id, Calendar.id).where(stale).order_by(col(Calendar.id))))


def sync(runtime: Runtime, user_id: str, calendar_id: int) -> bool:
    """Bring one calendar up to date, and say whether it had changed. If that fails, its events stay as they were."""
    with runtime.reading(user_id) as scope:
        if (calendar := scope.find(Calendar, calendar_id)) is None:
            return False
        window = calendars.window(scope)
    updated, cause = False, ""
    try:
        updated = _take_news(runtime, calendar, window)
    except BadCalendar as error:
        cause = str(error)
    renew(runtime, user_id)
    if not cause:
        return updated
    with _editing(runtime, calendar) as (scope, row):
        if row:
            calendars.note_failure(scope, row, cause)
    raise Trouble(cause, lasting=True)


def renew(runtime: Runtime, user_id: str) -> None:
    """Read the stored copies again where time has moved on, or the user has changed zone."""
    with runtime.reading(user_id) as scope:
        window = calendars.window(scope)
        outdated = [calendar for calendar in calendars.every(scope) if calendars.needs_rereading(scope, calendar)]
    for calendar in outdated:
        if feed := _reread(runtime, calendar, window):
            _apply(runtime, calendar, feed)


def ending(updated: Sequence[bool], failures: Sequence[str]) -> Ending:
    """How a run that synced some calendars ends."""
    if failures:
        return endings.failed("SyncFailed", " ".join(failures))
    if not updated:
        return endings.done("NoCalendars")
    message = f"{sum(updated)} of {describe.count(len(updated), 'calendar')} had changed."
    return endings.done("Updated" if any(updated) else "Unchanged", message)


def on_days(scope: Scope, first: date, last: date) -> list[Occurrence]:
    """As `occurrences.on_days`, for any days at all: beyond a calendar's stored window, its last copy is read."""
    clock = scope.clock
    start, end = occurrences.midnight(clock, first), occurrences.midnight(clock, last + DAY)
    found = occurrences.between(scope, start, end)
    for calendar in calendars.every(scope):
        if calendars.covers(calendar, first, last) or (copy := calendars.copy_of(scope, calendar)) is None:
            continue
        with _refusing("to"):
            feed = reading.read(zlib.decompress(copy), Window(first, last, scope.user.timezone), _hint(calendar))
        found += [occurrences.first_of(clock, calendars.unstored(calendar, entry)) for entry in feed.entries]
    return occurrences.in_order(found)


def _take_news(runtime: Runtime, calendar: Calendar, window: Window) -> bool:
    """Whether the server had a different calendar to give."""
    known = Version(calendar.etag, calendar.last_modified)
    download = fetching.fetch(calendar.url, known, private_allowed=calendar.user_id == OWNER) if calendar.url else None
    if download and _digest(download.data) != calendar.digest:
        _apply(runtime, calendar, reading.read(download.data, window, _hint(calendar)), download)
        return True
    with _editing(runtime, calendar) as (scope, row):
        if row:
            version = download.version if download else known
            row.etag, row.last_modified = version.etag, version.last_modified
            calendars.note_success(scope, row)
    return False


def _reread(runtime: Runtime, calendar: Calendar, window: Window) -> Feed | None:
    with runtime.reading(calendar.user_id) as scope:
        copy = calendars.copy_of(scope, calendar)
    try:
        return reading.read(zlib.decompress(copy), window, _hint(calendar)) if copy else None
    except BadCalendar:
        return None


def _apply(runtime: Runtime, calendar: Calendar, feed: Feed, download: Download | None = None) -> None:
    """Store a feed's events. The calendar is marked as read last, so an interrupted sync is done again."""
    with runtime.reading(calendar.user_id) as scope:
        changed, gone = calendars.differences(scope, calendar, feed)
    # Each batch has its own transaction, so a dose that comes due meanwhile waits for one at most.
    for keys, entries in zip_longest(tables.batches(gone), tables.batches(changed), fillvalue=()):
        with _editing(runtime, calendar) as (scope, row):
            if row is None:
                return
            row.digest = row.etag = row.last_modified = ""
            calendars.drop(scope, row, keys)
            calendars.store(scope, row, entries)
        sleep(0.01)  # Lets a waiting writer take its turn.
    copy, digest = (zlib.compress(download.data), _digest(download.data)) if download else (None, calendar.digest)
    version = download.version if download else Version(calendar.etag, calendar.last_modified)
    with _editing(runtime, calendar) as (scope, row):
        if row is None:
            return
        calendars.note_read(row, feed)
        row.digest, row.etag, row.last_modified = digest, version.etag, version.last_modified
        if copy:
            calendars.keep_copy(scope, row, copy)
            calendars.note_success(scope, row)


@contextmanager
def _editing(runtime: Runtime, calendar: Calendar) -> Iterator[tuple[Scope, Calendar | None]]:
    """The calendar afresh, or None if the user has removed it meanwhile."""
    with runtime.writing(calendar.user_id) as scope:
        yield scope, scope.find(Calendar, calendar.id)


@contextmanager
def _refusing(field: str) -> Iterator[None]:
    try:
        yield
    except BadCalendar as error:
        raise Refusal(Reason.INVALID, str(error), field) from None


def _hint(calendar: Calendar) -> str:
    return unquote(calendar.url or "") or calendar.file_name


def _digest(data: bytes) -> str:
    """Hash the file without its DTSTAMP lines, which Google sets to the time of each download."""
    return sha256(_STAMP.sub(b"", data)).hexdigest()
