"""Intents that cut across subjects: cancel, rename, notes, quiet, travel, lists and small talk."""

from collections.abc import Callable

from kade.actions.answers import Press, Undo
from kade.actions.asking import Ask, option
from kade.actions.base import Action
from kade.actions.events import EditEvent
from kade.actions.habits import EditHabit
from kade.actions.meds import EditMed
from kade.actions.notes import AddNote, EditNote, ForgetNote
from kade.actions.perform import SEEN, perform
from kade.actions.reminders import EditReminder
from kade.actions.settings import MoveMeds, SetPreferences, SetQuiet, SetTimezone
from kade.actions.todos import EditTodo
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases, welcome
from kade.chat.events import looking
from kade.chat.handlers import Reply, Unread, handle, handles
from kade.chat.meds import health_talk
from kade.chat.reminders import once_or_always
from kade.domain.core import describe, journal
from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.domain.notes import notes
from kade.domain.outbox import buttons, inbox
from kade.domain.people import spend
from kade.domain.reminders import reminders
from kade.domain.views import views
from kade.domain.views.sections import section
from kade.language.answers import says_yes
from kade.language.cues import means_everything
from kade.language.intents import common as intents
from kade.language.intents.common import View
from kade.language.rules.welcome import Welcome
from kade.models.bookmarks import Listing, Topic
from kade.models.choices import Kind, Verb
from kade.models.events import Event
from kade.models.meds import Med
from kade.models.notes import Note
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

Editable = Todo | Reminder | Habit | Med | Note | Event
_MESSAGES_IN_MIND = 8
_NOTES_SHOWN = 10
_NOTES_RECALLED = 3
_VIEWS: dict[View, Callable[[Scope], str]] = {
    View.PROJECTS: views.projects,
    View.MEDS: views.med_list,
    View.HABITS: views.habit_list,
    View.NOTES: lambda scope: _notes(scope, "Latest notes", notes.recent(scope, _NOTES_SHOWN)) or phrases.NO_NOTES,
    View.PREFERENCES: views.preferences,
    View.HELP: lambda _: phrases.HELP,
}


def _editable(turn: Turn, intent: intents.About) -> list[Editable]:
    """A note is only ever meant when the user says "note"."""
    if intent.kind is Kind.NOTE:
        return [*finding.find(turn, intent, Note)]
    if isinstance(intent, intents.Cancel):
        return once_or_always.find(turn, intent, Todo, Reminder, Habit, Med, Event)
    return finding.find(turn, intent, Todo, Reminder, Habit, Med, Event)


@handles
def cancel(turn: Turn, intent: intents.Cancel) -> None:
    if intent.kind is Kind.REMINDER and means_everything(intent.name) and not intent.ids:
        if not (live := reminders.live(turn.scope)):
            raise Ask(views.reminder_list(turn.scope))
        question = phrases.CANCEL_ALL.format(count=describe.count(len(live), "reminder"))
        raise Ask(question, option("yes", *(removal(row).agreeing(SEEN) for row in live)), option("no"))
    perform(turn, *map(removal, _editable(turn, intent)))


def removal(row: Editable) -> Action:
    match row:
        case Med():
            return EditMed(id=row.id, status="stopped")
        case Reminder():
            return EditReminder(id=row.id, status="cancelled")
        case Habit():
            return EditHabit(id=row.id, delete=True)
        case Todo():
            return EditTodo(id=row.id, status="deleted")
        case Event():
            return EditEvent(id=row.id, cancel=True)
        case Note():
            return ForgetNote(id=row.id)


@handles
def rename(turn: Turn, intent: intents.Rename) -> None:
    match _editable(turn, intent):
        case [Med() as med]:
            perform(turn, EditMed(id=med.id, name=intent.title))
        case [Reminder() as reminder]:
            perform(turn, EditReminder(id=reminder.id, text=intent.title))
        case [Habit() as habit]:
            perform(turn, EditHabit(id=habit.id, title=intent.title))
        case [Todo() as todo]:
            perform(turn, EditTodo(id=todo.id, title=intent.title))
        case [Event() as event]:
            perform(turn, EditEvent(id=event.id, title=intent.title))
        case [Note() as note]:
            perform(turn, EditNote(id=note.id, text=intent.title))
        case _:
            raise Unread


@handles
def add_note(turn: Turn, intent: intents.AddNote) -> None:
    perform(turn, AddNote(text=intent.text))


def _notes(scope: Scope, heading: str, rows: list[Note]) -> str:
    return section(heading, (notes.line(scope, note) for note in rows))


@handles
def recall(turn: Turn, intent: intents.Recall) -> Reply:
    if found := notes.search(turn.scope, intent.query, _NOTES_RECALLED):
        return Reply(_notes(turn.scope, "From your notes", found))
    raise Unread(Reply(phrases.NO_NOTE))


@handles
def go_quiet(turn: Turn, intent: intents.Quiet) -> None:
    action = SetQuiet(starts=intent.start, meds_too=intent.meds_too)
    perform(turn, action.but(until=intent.until) if intent.until else action)


@handles
def back(turn: Turn, intent: intents.Back) -> Reply | None:
    perform(turn, SetQuiet(until=None))
    return None if journal.of_turn(turn.scope) else Reply(phrases.NOT_QUIET)


@handles
def arrive(turn: Turn, intent: intents.Travel) -> None:
    perform(turn, SetTimezone(zone=intent.zone))


@handles
def move_meds(turn: Turn, intent: intents.MoveMeds) -> None:
    perform(turn, MoveMeds())


@handles
def set_preferences(turn: Turn, intent: intents.SetPreferences) -> None:
    perform(turn, SetPreferences(values=intent.values))


@handles
def undo_last(turn: Turn, intent: intents.Undo) -> None:
    replied = buttons.of_message(turn.scope, turn.inbound.reply_to) if turn.inbound.reply_to else []
    presses: list[Action] = [
        Press(subject_id=one.id, verb=Verb.UNDO) for one in reversed(replied) if one.kind is Kind.CHANGE
    ]
    perform(turn, *presses or [Undo()])


@handles
def show(turn: Turn, intent: intents.Show) -> Reply:
    if intent.view is View.COST:
        return Reply(spend.report(turn.scope, turn.default_budget))
    if intent.view not in _VIEWS:
        return looking.listed(turn.scope, Listing(topic=Topic(intent.view)))
    return Reply(_VIEWS[intent.view](turn.scope), medical=intent.view is View.MEDS)


@handles
def small_talk(turn: Turn, intent: intents.SmallTalk) -> Reply:
    scope = turn.scope
    if intent.remark is intents.Remark.HELLO and welcome.is_new(scope):
        return welcome.ask(turn, Welcome())
    if intent.remark is intents.Remark.NEVER_MIND and (change := lately.last_messages_change(scope)) and change.edits:
        perform(turn, Undo())
        return Reply()
    may_be_of_a_dose = intent.remark in (intents.Remark.NOT_YET, intents.Remark.OK)
    if may_be_of_a_dose and (told := health_talk.readings(turn, turn.inbound.text)):
        return handle(turn, told[0][0])  # "No, I didn't" takes back what was just logged, and "yep" may be "took it".
    # A thumbs-up for "ok" or "yes" would pass for a logged dose.
    prompted = [dose for dose in doses.awaiting(scope) if dose.prompt_at <= scope.now]
    if intent.remark is intents.Remark.OK and prompted:
        return Reply(phrases.STILL_OPEN.format(doses=doses.listed(scope, prompted)), about=prompted, medical=True)
    return Reply(phrases.LAPSED if _is_a_late_yes(turn) else phrases.REMARKS[intent.remark])


def _is_a_late_yes(turn: Turn) -> bool:
    """A thumbs-up for it would pass for the change being made."""
    replies = [inbox.reply_to(turn.scope, row) for row in inbox.recent(turn.scope, _MESSAGES_IN_MIND)]
    was_asked = any(reply and phrases.NOT_SAVED_YET in reply.text for reply in replies)
    return was_asked and says_yes(turn.inbound.text)
