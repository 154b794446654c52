"""Ordinary replies to what Kade has raised: which open thing they are about, and what that comes to for its kind."""

from datetime import datetime, time, timedelta
from typing import NamedTuple

from kade.actions.turn import Turn
from kade.chat import finding, lately
from kade.chat.handlers import Reply, handles
from kade.chat.lately import Named
from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.outbox import buttons
from kade.domain.outbox.buttons import Answerable
from kade.domain.reminders import reminders
from kade.domain.todos import todo_lists
from kade.language import prompt_replies
from kade.language.intents.common import About, Done, Move, Nag, Pause, Skip, Snooze
from kade.language.intents.repeats import AskForATime, SkipDays
from kade.language.loose.said import Reading
from kade.language.prompt_replies import Replied, Wish
from kade.language.times.moments import When
from kade.models.meds import Dose
from kade.models.recurrence import Unit
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Routine, Todo

_STILL_IN_MIND = timedelta(hours=14)
_UNTIL_ARRIVING = timedelta(hours=1)
_AFTER = {"morning": time(14), "afternoon": time(18)}
_TELL_ME_WHEN = "I can't tell when that will be. If another time is better, just say it."
_MOST_TRIED = 12
_MOST_HELD = 100


class _Fit(NamedTuple):
    raised_at: datetime
    row: Answerable
    reply: Replied


def readings(turn: Turn, text: str) -> list[Reading]:
    """Return the reading of the message, or of this part of it, if it replies to something that is open."""
    if not (replies := _replies(turn, text)):
        return []
    reply = replies[0][1]
    intents = [one for row, _ in replies if (one := _meaning(turn, row, reply))]
    if len(intents) < len(replies) or (replies[1:] and reply.wish is Wish.DONE):
        return []
    return [(*intents, AskForATime()) if reply.wish is Wish.ON_ARRIVING else tuple(intents)]


def _replies(turn: Turn, text: str) -> list[tuple[Answerable, Replied]]:
    """The one open thing that it names; else what was just raised; else the latest, if nothing has happened since."""
    scope, is_whole = turn.scope, text == turn.inbound.text
    raised = buttons.still_open(scope)[:_MOST_TRIED]
    read = ((at, row, prompt_replies.read(text, scope.clock, finding.name_of(row))) for at, row in raised)
    fitting = [_Fit(at, row, reply) for at, row, reply in read if reply]
    pointed = lately.pointed_at(turn) if fitting else []
    if named := _named(scope, fitting, pointed) or _named_but_not_raised(turn, text):
        return [] if named[1:] else named
    if pointed:
        return [(row, reply) for _, row, reply in fitting if row in pointed and (is_whole or _stands_alone(reply))]
    latest = (fit for fit in fitting if fit.raised_at == raised[0][0] > scope.now - _STILL_IN_MIND)
    return [(row, reply) for _, row, reply in latest if is_whole and reply.is_plain]


def _named(scope: Scope, fitting: list[_Fit], pointed: list[Named]) -> list[tuple[Answerable, Replied]]:
    """A word of something raised days ago counts for nothing, where it all fits what has just been raised."""
    if any(fit.row in pointed for fit in fitting):
        fitting = [fit for fit in fitting if scope.now - fit.raised_at < _STILL_IN_MIND]
    return [(row, reply) for _, row, reply in fitting if reply.names_it]


def _named_but_not_raised(turn: Turn, text: str) -> list[tuple[Answerable, Replied]]:
    """As in "rang the bank, no answer, try again at 3", whatever Kade last spoke of."""
    scope = turn.scope
    if text != turn.inbound.text or not prompt_replies.may_ask_again(text):
        return []
    held: list[Answerable] = [*todo_lists.top(scope, _MOST_HELD), *reminders.upcoming(scope, _MOST_HELD)]
    said = set(names.terms(text))
    sharing = (row for row in held if not said.isdisjoint(names.terms(finding.name_of(row))))
    read = ((row, prompt_replies.read(text, scope.clock, finding.name_of(row))) for row in sharing)
    return [(row, reply) for row, reply in read if reply and reply.names_it and reply.is_a_request]


def _stands_alone(reply: Replied) -> bool:
    """In a longer message, a time or a reason may belong to another of its parts."""
    return reply.wish in (Wish.DONE, Wish.NOT_TODAY)


def _meaning(turn: Turn, row: Answerable, reply: Replied) -> About | None:
    """A dose is only ever put off here, and only to an hour. Logging one takes plainer words."""
    scope, when = turn.scope, reply.when
    if reply.wish is Wish.ON_ARRIVING:
        intent: About | None = Snooze(until=scope.now + _UNTIL_ARRIVING)
    elif isinstance(row, Dose):
        is_for_today = not (_is_another_day(scope, when) or (when and when.repeat))
        intent = _later(scope, row, when) if reply.wish is Wish.LATER and is_for_today else None
    elif when and (when.repeat or reply.wish is Wish.MOVE):
        intent = Move(when=when) if isinstance(row, Reminder | Habit) else None
    else:
        intent = _later(scope, row, when) if reply.wish is Wish.LATER else _settling(scope, row, reply)
    return intent and finding.aimed(intent, row)


def _settling(scope: Scope, row: Answerable, reply: Replied) -> About | None:
    if reply.wish is Wish.DONE:
        return Done()
    if reply.wish is Wish.ENOUGH and isinstance(row, Reminder) and (row.nag or not row.repeat):
        return Nag(on=False) if row.nag else None  # To skip a one-off would be to lose it.
    if reply.wish in (Wish.ENOUGH, Wish.SKIP):
        return Skip()
    if isinstance(row, Routine):
        return None
    return _not_this_week(scope, row) if reply.wish is Wish.NOT_THIS_WEEK else _not_today(scope, row, reply.daypart)


def _is_another_day(scope: Scope, when: When | None) -> bool:
    return bool(when and scope.clock.day_of(when.at) > scope.clock.today)


def _later(scope: Scope, row: Answerable, when: When | None) -> About:
    """ "Tomorrow" keeps a reminder's hour. What comes again by then anyway is skipped."""
    if when is None:
        return Snooze()
    if _is_another_day(scope, when) and not when.times and _comes_by(scope, row, when.at):
        return _not_today(scope, row, "")
    if (isinstance(row, Todo) and when.day and not when.times) or (isinstance(row, Reminder) and not row.open_for):
        return Move(when=when)
    if isinstance(row, Reminder) and row.open_for and when.day and not (when.times or when.daypart):
        return Snooze(until=max(scope.clock.at(when.day, scope.clock.local(row.open_for).time()), scope.now))
    return Snooze(until=when.at)


def _comes_by(scope: Scope, row: Answerable, then: datetime) -> bool:
    next_at = row.due_at if isinstance(row, Reminder | Habit) else None
    return next_at is not None and scope.clock.day_of(next_at) <= scope.clock.day_of(then)


def _not_today(scope: Scope, row: Answerable, daypart: str) -> About:
    """What comes several times a week is skipped. Anything rarer, such as the rent, must come back."""
    clock = scope.clock
    if isinstance(row, Habit) or (isinstance(row, Reminder) and _is_frequent(row)):
        more_today = isinstance(row, Reminder) and _comes_by(scope, row, scope.now) and not daypart
        return SkipDays(first=clock.today, last=clock.today) if more_today else Skip()
    if daypart in _AFTER and (later := clock.at(clock.today, _AFTER[daypart])) > scope.now:
        return Snooze(until=later)
    return Snooze(until=clock.at(clock.today + timedelta(1), scope.preferences.default_time))


def _not_this_week(scope: Scope, row: Answerable) -> About | None:
    today = scope.clock.today
    monday = today + timedelta(7 - today.weekday())
    if isinstance(row, Reminder) and row.repeat and row.due_at and row.due_at - scope.now <= timedelta(7):
        return SkipDays(first=today, last=monday - timedelta(1))
    if isinstance(row, Habit):
        return Pause(resumes_on=monday)
    return Snooze(until=scope.clock.at(monday, scope.preferences.default_time))


def _is_frequent(reminder: Reminder) -> bool:
    repeat = reminder.repeat
    if repeat is None or reminder.from_done or not reminder.due_at:
        return False
    several_days = repeat.unit is Unit.DAY and repeat.every == 1 and repeat.weekdays_mask.bit_count() > 1
    return several_days or repeat.unit is Unit.MINUTE


@handles
def ask_for_a_time(turn: Turn, intent: AskForATime) -> Reply:
    return Reply(_TELL_ME_WHEN)
