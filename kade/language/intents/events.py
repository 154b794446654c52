"""What a message can ask about events, calendars and the days ahead."""

from datetime import date, datetime

from kade.language.intents.common import About, Intent
from kade.language.times.leads import Lead
from kade.language.times.moments import SaidTime, When
from kade.models.recurrence import Recurrence


class AddEvent(Intent):
    """An all-day one starts at midnight, and ends at the midnight after its last day. `leads` are in minutes."""

    title: str
    starts_at: datetime
    ends_at: datetime | None = None
    all_day: bool = False
    repeat: Recurrence | None = None
    place: str = ""
    travel_minutes: int = 0
    leads: tuple[int, ...] = ()
    also: tuple["AddEvent", ...] = ()
    """The same event on other days."""


class Prepare(About):
    """Add details to an event. A todo or a reminder can take `leads` too."""

    leads: tuple[Lead, ...] = ()
    text: str = ""
    """With it, each lead is a reminder in these words."""
    travel_minutes: int | None = None
    arrive_at: SaidTime | None = None
    leave_at: SaidTime | None = None
    ends_at: SaidTime | None = None
    lasts_minutes: int | None = None
    person: str = ""
    place: str = ""


class ShowClashes(About):
    """What else is on at the time of an event. With nothing named or just spoken of, any overlaps this week."""


class ShowEvent(About):
    """When it is, where, and when to leave."""


class DoBefore(About):
    """A todo that is due by the day of an event, or some `days` before it."""

    title: str
    days: int = 0


class BookAgain(About):
    """Add the same event at another time."""

    when: When


class Shift(About):
    """ "push the dentist an hour". Negative `minutes` bring it forward."""

    minutes: int


class CallOff(About):
    """An event is off: on this `day` only, or `during` these, if it repeats."""

    day: date | None = None
    during: tuple[date, date] | None = None


class ShowDays(Intent):
    """What is on, or with `done` what got done."""

    first: date
    last: date
    done: bool = False


class ShowFree(Intent):
    start: datetime
    end: datetime


class ShowNextEvent(Intent):
    """ "when is my next meeting?"."""


class Search(Intent):
    """Look through todos, events, reminders and notes. A `guessed` one that finds nothing is left unread."""

    query: str
    guessed: bool = False


class ShowMore(Intent):
    """The rest of a list that was cut short."""


class WhatNow(Intent):
    """ "what now?" with only so many `minutes`, or for `another` thing than the one offered."""

    minutes: int | None = None
    another: bool = False


class PlanDay(Intent):
    """Propose a Top 3, and where it fits."""


class ShowOverdue(Intent):
    """Everything that is past its date or unanswered."""


class ClearOverdue(Intent):
    """Move all of it to a `day` or, with none, let it go. A `guessed` one needs it to have just been shown."""

    day: date | None = None
    guessed: bool = False


class ShowCalendars(Intent):
    """The calendars that Kade follows."""


class Subscribe(Intent):
    url: str


class ChangeCalendar(Intent):
    """Turn a calendar's heads-ups on or off or, with `heads_ups` None, remove it."""

    name: str = ""
    heads_ups: bool | None = None
