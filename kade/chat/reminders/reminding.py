"""Setting reminders and habits, and turning nagging on or off."""

from datetime import datetime, timedelta
from typing import Any

from kade.actions import habits
from kade.actions.perform import perform
from kade.actions.reminders import AddReminder, EditReminder
from kade.actions.repeats import arguments_for
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases, prompt_talk
from kade.chat.answering import JUST_RAISED
from kade.chat.events import event_details
from kade.chat.handlers import Reply, handle, handle_each, handles
from kade.chat.lately import Named
from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.events import announcing
from kade.domain.outbox import buttons
from kade.domain.reminders import reminders
from kade.language import prompt_replies
from kade.language.intents.common import AddHabit, Nag, Pause, Remind, Snooze
from kade.language.loose.said import Reading
from kade.models.choices import Kind
from kade.models.events import Event
from kade.models.meds import Med
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_NO_MORE_NAGGING = "No more nagging. It stays under Overdue until you say done."


@handles
def remind(turn: Turn, intent: Remind) -> Reply | None:
    if not intent.when.repeat and (put_off := _puts_off_what_is_open(turn, intent)):
        return handle_each(turn, put_off)
    if intent.text:
        perform(turn, *map(_setting, (intent, *intent.also)))
    else:
        _remind_of_it(turn, intent)
    return None


def _puts_off_what_is_open(turn: Turn, intent: Remind) -> Reading:
    """ "I'm driving, remind me at 5" reads like a new reminder, and is a snooze."""
    scope = turn.scope
    if intent.text:
        return () if _is_surely_new(turn, intent) else next(iter(prompt_talk.readings(turn, turn.inbound.text)), ())
    raised, change = buttons.still_open(scope), lately.last_change(scope)
    moved_on = raised and change and change.at > raised[0][0] and lately.adds(change, Todo, Reminder, Event)
    just_raised = raised and scope.now - raised[0][0] < JUST_RAISED and not moved_on
    is_a_snooze = turn.inbound.reply_to or just_raised or announcing.just_announced(scope)
    return (Snooze(until=intent.when.at),) if is_a_snooze else ()


def _is_surely_new(turn: Turn, intent: Remind) -> bool:
    if intent.also or prompt_replies.is_a_thing_to_do(intent.text):
        return True
    repeats_a_title = any(names.best(intent.text, [row], finding.name_of) for _, row in buttons.still_open(turn.scope))
    only_gave_the_time = set(names.words(intent.text)).isdisjoint(names.words(turn.inbound.text))
    return repeats_a_title or only_gave_the_time


def _remind_of_it(turn: Turn, intent: Remind) -> None:
    """With no words of its own, a reminder is about what was last spoken of."""
    scope, text = turn.scope, phrases.BARE_REMINDER
    just_now = lately.recent_change(scope) is not None
    match lately.last_touched(scope):
        case [Event() as event] if just_now:
            if heads_up := event_details.heads_up_at(scope, event, intent.when):
                perform(turn, heads_up)
                return
            text = event.title
        case [Todo() as todo] if not todo.done_at:
            text = todo.title[: reminders.MAX_TEXT]
        case [Reminder() as reminder] if just_now and reminder.due_at and intent.when.times:
            text = reminder.text
    perform(turn, *(_setting(one.but(text=one.text or text)) for one in (intent, *intent.also)))


def _setting(intent: Remind) -> AddReminder:
    terms = intent.model_dump(exclude={"when", "also"}, exclude_defaults=True)
    return AddReminder(at=intent.when.at, **terms, **arguments_for(intent.when.repeat))


@handles
def nag(turn: Turn, intent: Nag) -> Reply:
    pace: dict[str, Any] = {"nag_minutes": intent.minutes} if intent.minutes else {}
    if intent.on and not intent.ids and (text := _with_no_reminder_yet(turn, intent)):
        perform(turn, AddReminder(text=text, at=_first_nag(turn.scope, intent.minutes), nag=True, **pace))
        return Reply()
    match finding.fitting(turn.scope, intent.name, (Reminder, Habit)) if intent.name and not intent.on else []:
        case [Habit() as habit]:
            return handle(turn, finding.aimed(Pause(), habit))
    rows = finding.find(turn, intent, Reminder)
    stops = not intent.on and any(row.nag and row.open_for for row in rows)
    perform(turn, *(EditReminder(id=row.id, nag=intent.on, **pace) for row in rows))
    return Reply(_NO_MORE_NAGGING if stops else "")


def _with_no_reminder_yet(turn: Turn, intent: Nag) -> str:
    """Return the words for a new reminder, where the nagging is for a todo or for something that Kade lacks."""
    fitting: list[Named] = [*lately.pointed_at(turn)]
    if intent.name:
        fitting = [*finding.fitting(turn.scope, intent.name, (Reminder, Todo, Med, Habit))]
    if not all(isinstance(row, Todo) for row in fitting) or intent.kind is Kind.REMINDER:
        return ""
    return finding.name_of(fitting[0]) if len(fitting) == 1 else intent.name


def _first_nag(scope: Scope, minutes: int | None) -> datetime:
    """Nagging by the day comes at the usual time for a reminder."""
    gap = timedelta(minutes=minutes or scope.preferences.reminder_follow_up_minutes)
    return scope.clock.next_time(scope.preferences.default_time) if gap.days else scope.now + gap


@handles
def add_habit(turn: Turn, intent: AddHabit) -> None:
    perform(turn, habits.AddHabit(title=intent.title, days_a_week=intent.days_a_week, **arguments_for(intent.repeat)))
