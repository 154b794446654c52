"""Intents that cut across subjects: cancel, rename, notes, quiet, travel, lists and small talk."""

from collections.abc import Callable
from datetime import timedelta

from kade.chat import finding, once_or_always, phrases, todo_edits
from kade.chat.turn import Ask, Reply, Turn, Unread, handles, option
from kade.domain.changes import undo
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.meds import doses, meds
from kade.domain.notes import notes
from kade.domain.outbox import buttons
from kade.domain.people import quiet, spend, travel, users
from kade.domain.reminders import habits, reminders
from kade.domain.todos import todos
from kade.domain.views import today, views
from kade.language import intents
from kade.language.intents import View
from kade.models.choices import Kind, Verb
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_USUAL_QUIET = timedelta(hours=1)
_NOTES_SHOWN = 10
_NOTES_RECALLED = 3
_VIEWS: dict[View, Callable[[Scope], str]] = {
    View.TODAY: lambda scope: views.day(scope, overdue=not today.been_away(scope)),
    View.TODOS: views.todos,
    View.VAGUE: views.vague,
    View.SNOOZED: views.snoozed,
    View.PROJECTS: views.projects,
    View.MEDS: views.med_list,
    View.REMINDERS: views.reminder_list,
    View.HABITS: views.habit_list,
    View.NOTES: lambda scope: _notes(scope, "Latest notes", notes.recent(scope, _NOTES_SHOWN)) or phrases.NO_NOTES,
    View.PREFERENCES: views.preferences,
    View.HELP: lambda _: phrases.HELP,
}


def _editable(turn: Turn, intent: intents.About) -> list[Todo | Reminder | Habit | Med | Note]:
    """A note is only ever meant when the user says "note"."""
    if intent.kind is Kind.NOTE:
        return [*finding.find(turn, intent, Note)]
    if isinstance(intent, intents.Cancel):
        return once_or_always.find(turn, intent, Todo, Reminder, Habit, Med)
    return finding.find(turn, intent, Todo, Reminder, Habit, Med)


@handles
def cancel(turn: Turn, intent: intents.Cancel) -> None:
    if intent.kind is Kind.REMINDER and intent.name.lower() in ("all", "everything") and not intent.ids:
        if not (live := reminders.live(turn.scope)):
            raise Ask(views.reminder_list(turn.scope))
        question = phrases.CANCEL_ALL.format(count=describe.count(len(live), "reminder"))
        raise Ask(question, option("yes", finding.aimed(intent, *live)), option("no"))
    for row in _editable(turn, intent):
        match row:
            case Med():
                meds.edit(turn.scope, row, active=False)
            case Reminder():
                reminders.cancel(turn.scope, row)
            case Habit():
                habits.delete(turn.scope, row)
            case Todo():
                todos.delete(turn.scope, row)
            case Note():
                notes.forget(turn.scope, row)


@handles
def rename(turn: Turn, intent: intents.Rename) -> None:
    match _editable(turn, intent):
        case [Med() as med]:
            meds.edit(turn.scope, med, name=intent.title)
        case [Reminder() as reminder]:
            reminders.update(turn.scope, reminder, text=intent.title)
        case [Habit() as habit]:
            habits.update(turn.scope, habit, title=intent.title)
        case [Todo() as todo]:
            todos.update(turn.scope, todo, title=intent.title)
        case [Note() as note]:
            notes.correct(turn.scope, note, intent.title)
        case _:
            raise Unread


@handles
def add_note(turn: Turn, intent: intents.AddNote) -> None:
    notes.add(turn.scope, intent.text, {"channel": turn.inbound.channel, "by": turn.inbound.kind})


def _notes(scope: Scope, heading: str, rows: list[Note]) -> str:
    return views.section(heading, (notes.line(scope, note) for note in rows))


@handles
def recall(turn: Turn, intent: intents.Recall) -> Reply:
    if found := notes.search(turn.scope, intent.query, _NOTES_RECALLED):
        return Reply(_notes(turn.scope, "From your notes", found))
    raise Unread(Reply(phrases.NO_NOTE))


@handles
def go_quiet(turn: Turn, intent: intents.Quiet) -> None:
    scope = turn.scope
    running = scope.user.quiet_until if intent.meds_too and (scope.user.quiet_until or scope.now) > scope.now else None
    begin = scope.user.quiet_from if running and not intent.until else intent.start
    end = intent.until or running or (begin or scope.now) + _USUAL_QUIET
    quiet.start(scope, end, meds_too=intent.meds_too, begin=begin)


@handles
def back(turn: Turn, intent: intents.Back) -> Reply | None:
    return None if quiet.stop(turn.scope) else Reply(phrases.NOT_QUIET)


@handles
def arrive(turn: Turn, intent: intents.Travel) -> Reply | None:
    travel.set_zone(turn.scope, intent.zone)
    return ask_about_meds(turn.scope)


def ask_about_meds(scope: Scope) -> Reply | None:
    if scope.user.med_timezone == scope.user.timezone:
        return None
    clock, lines = scope.clock, []
    for shift in travel.preview(scope):
        stays, moves = (
            describe.moment(clock, at)
            + (f" ({describe.duration(at - shift.previous)} after the last)" if shift.previous else "")
            for at in (shift.staying, shift.moving)
        )
        change = describe.duration(abs(shift.moving - shift.staying))
        way = "sooner" if shift.moving < shift.staying else "later"
        effect = "the same time" if shift.moving == shift.staying else f"{change} {way}"
        then = f", then another {describe.duration(shift.then - shift.moving)} after that" if shift.then else ""
        lines.append(f"• {shift.med.name}: on home time {stays}; moved {moves}, {effect}{then}")
    options = [
        option(("move them", "move", "move the meds", "local time", "local", "switch"), intents.MoveMeds()),
        option(("keep them", "keep", "home time", "keep them on home time", "home", "stay", "no")),
    ]
    return Reply("\n".join([*lines, phrases.MOVE_MEDS.format(home=scope.user.med_timezone)]), options, medical=True)


@handles
def move_meds(turn: Turn, intent: intents.MoveMeds) -> None:
    travel.move_meds(turn.scope)


@handles
def set_preferences(turn: Turn, intent: intents.SetPreferences) -> None:
    users.set_preferences(turn.scope, **intent.values)


@handles
def undo_last(turn: Turn, intent: intents.Undo) -> None:
    replied = buttons.of_message(turn.scope, turn.inbound.reply_to) if turn.inbound.reply_to else []
    changes = [subject for subject in replied if subject.kind is Kind.CHANGE]
    for subject in reversed(changes):
        buttons.press(turn.scope, subject, Verb.UNDO)
    if not changes:
        undo.last_turn(turn.scope)


@handles
def show(turn: Turn, intent: intents.Show) -> Reply:
    if intent.view is View.COST:
        return Reply(spend.report(turn.scope, turn.default_budget))
    if intent.view is View.NEXT:
        return _one_thing(turn.scope)
    return Reply(_VIEWS[intent.view](turn.scope), medical=intent.view is View.MEDS)


def _one_thing(scope: Scope) -> Reply:
    thing = today.next_thing(scope, today.rollup(scope))
    if isinstance(thing, Todo) and any(not step.done for step in thing.steps):
        return todo_edits.next_step(thing)
    if isinstance(thing, Todo):
        thing.woke_at = scope.now  # It is now what a bare "done" means.
    elif isinstance(thing, Reminder):
        thing.prompted_at = scope.now
    return Reply(views.one_thing(scope), about=[thing] if thing else [], medical=isinstance(thing, Dose))


@handles
def small_talk(turn: Turn, intent: intents.SmallTalk) -> Reply:
    scope = turn.scope
    change = finding.last_change(scope) if intent.remark is intents.Remark.NOT_YET else None
    # "I didn't take it", just after saying that they did.
    if change and any((edit.after or {}).get("taken_at") for edit in change.edits) and not doses.awaiting(scope):
        text = phrases.UNDO_THAT.format(receipt=change.receipt.partition("\n")[0])
        return Reply(text, [option("yes", intents.Undo()), option("no")], medical=True)
    # A thumbs-up for "ok" or "yes" would pass for a logged dose.
    prompted = [dose for dose in doses.awaiting(scope) if dose.prompt_at <= scope.now]
    if intent.remark is intents.Remark.OK and prompted:
        names = describe.listed(describe.dose(scope.clock, dose) for dose in prompted)
        return Reply(phrases.STILL_OPEN.format(doses=names), about=prompted, medical=True)
    return Reply(phrases.REMARKS[intent.remark])
