"""Showing, following, muting and removing calendars."""

from kade.actions import events as actions
from kade.actions.asking import Ask, numbered, option
from kade.actions.events import EditCalendar
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat.handlers import Reply, Unread, handles
from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.events import calendars, wording
from kade.domain.views.sections import section
from kade.language.intents.events import ChangeCalendar, ShowCalendars, Subscribe
from kade.models.events import Calendar

_HOW_TO_ADD = "To add one, paste its private ICS address on the console's Week page, or run “kade setup calendar”."
_READING_IT = "I'll read it within a minute, and say so if I can't. The address is a secret, so delete your message."
_HIDDEN = "(a calendar's address)"
_WHICH_CALENDAR = "Which calendar?"


def _calendar_list(scope: Scope) -> str:
    lines = (wording.calendar(scope.clock, calendar) for calendar in calendars.every(scope))
    return f"{section('Your calendars', lines) or 'No calendars yet.'}\n{_HOW_TO_ADD}"


@handles
def show_calendars(turn: Turn, intent: ShowCalendars) -> Reply:
    return Reply(_calendar_list(turn.scope))


@handles
def subscribe(turn: Turn, intent: Subscribe) -> Reply:
    """The stored message loses the address, or the model and exports would see it."""
    known = any(calendar.url == intent.url for calendar in calendars.every(turn.scope))
    if not known:
        perform(turn, actions.Subscribe(url=intent.url))
    turn.inbound.text = turn.inbound.text.replace(intent.url, _HIDDEN)
    return Reply("I follow that calendar already." if known else _READING_IT)


@handles
def change_calendar(turn: Turn, intent: ChangeCalendar) -> None:
    def edit(calendar: Calendar) -> EditCalendar:
        return EditCalendar(id=calendar.id, heads_ups=intent.heads_ups, delete=intent.heads_ups is None)

    every = calendars.every(turn.scope)
    if not every:
        raise Unread(Reply(_calendar_list(turn.scope)))
    named = names.best(intent.name, every, lambda calendar: calendar.name) if intent.name else every
    if len(named) != 1:
        options = [option(calendar.name, edit(calendar)) for calendar in named or every]
        raise Ask(numbered(_WHICH_CALENDAR, options), *options)
    perform(turn, edit(named[0]))
