"""Turning the heads-ups that have come due into one message."""

from datetime import datetime, timedelta
from itertools import takewhile

from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import heads_ups, occurrences, wording
from kade.domain.events.occurrences import Occurrence
from kade.domain.outbox import outbox
from kade.models.choices import MessageKind
from kade.models.events import Event
from kade.models.messages import Message

CROWDED_DAY = 6
"""From this many meetings in a day, those that run back to back share a heads-up."""
_BACK_TO_BACK = timedelta(minutes=5)
_LONGEST_RUN = timedelta(minutes=90)
_TOO_LATE = timedelta(minutes=30)
_SHOWN = 10


def run(scope: Scope, events: list[Event]) -> None:
    due = []
    for event in events:
        due += _owed(scope, event)
        event.heads_up_at = heads_ups.following(scope, event)
    if not (due := occurrences.in_order(due)):
        return
    clock = scope.clock
    lines = [f"📅 {wording.heads_up(clock, one)}" for one in due]
    lines = describe.first_few(lines, _SHOWN, "…and {} more. Say “what's on today” for them all.")
    if straight_after := _fold_in_next(scope, due[-1]):
        named = (f"{wording.title(one)} at {describe.hour(clock, one.start)}" for one in straight_after)
        lines.append(f"Straight after: {', then '.join(named)}")
    outbox.post(scope, MessageKind.EVENT, "\n".join(lines), why=f"It is on {wording.when(clock, due[0])}.")


def just_announced(scope: Scope, since: datetime | None = None) -> Event | None:
    """The event of the heads-up that Kade sent a moment ago, if it has raised nothing since."""
    unasked = scope.select(Message, Message.kind != MessageKind.REPLY).order_by(col(Message.id).desc())
    message = scope.first(unasked)
    if message is None or message.kind is not MessageKind.EVENT or scope.now - message.at > _TOO_LATE:
        return None
    if since and message.at < since:
        return None
    first_line = message.text.partition("\n")[0]
    named = [one.event for one in occurrences.each_next(scope, 50) if wording.title(one) in first_line]
    return max(named, key=lambda event: len(event.title), default=None)  # "Lunch" is also in "Lunch with Sam".


def _owed(scope: Scope, event: Event) -> list[Occurrence]:
    """Return the occurrence that the heads-up is for, or nothing if it passed during downtime or quiet."""
    clock, since = scope.clock, event.heads_up_at or scope.now
    announced, reach = heads_ups.is_announced(scope, event), heads_ups.reach(event)
    near = takewhile(lambda one: one.start - reach <= scope.now, occurrences.of(clock, event, scope.now - _TOO_LATE))
    planned = [(one, [*heads_ups.moments(clock, one, announced=announced)]) for one in near if not _is_past(scope, one)]
    on_time = [one for one, moments in planned if any(since <= at <= scope.now for at in moments)]
    # A snoozed heads-up, or that of an event added late, comes after its planned moment.
    put_off = [one for one, moments in planned if any(at <= since for at in moments)]
    return (on_time or put_off)[:1]


def _is_past(scope: Scope, one: Occurrence) -> bool:
    has_length = one.end is not None and one.end > one.start
    return scope.now >= (one.over_at if has_length else one.start + _TOO_LATE)


def _fold_in_next(scope: Scope, one: Occurrence) -> list[Occurrence]:
    """On a crowded day, return the calendar meetings straight after this one, and drop their own heads-ups."""
    clock = scope.clock
    if not one.takes_time or one.end is None or scope.now < heads_ups.usual(clock, one):
        return []
    day = occurrences.meetings_on(scope, clock.day_of(one.start))
    if len(day) < CROWDED_DAY:
        return []
    folded, end = [], one.end
    for other in day:
        event = other.event
        plain = event.calendar_id and event.heads_up_at and not (event.travel_minutes or event.leads)
        if plain and end <= other.start <= min(end + _BACK_TO_BACK, one.start + _LONGEST_RUN):
            event.heads_up_at, end = None, other.over_at
            folded.append(other)
    return folded
