"""Whether an edit means this once or from now on. A loose word must not end or move a standing schedule."""

from collections.abc import Sequence

from kade.actions.asking import Ask, option
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases
from kade.chat.finding import N, aimed
from kade.chat.handlers import Reply, Unread
from kade.chat.lately import Named
from kade.chat.meds import med_names
from kade.domain.core import describe
from kade.domain.meds import doses, meds
from kade.language.intents.common import About, Cancel, Cue, EditMed, Move, Pause, Skip, Snooze, Undo
from kade.models.choices import Kind
from kade.models.journal import Change
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, Reminder

Edit = Cancel | EditMed | Move | Pause


def find(turn: Turn, intent: Edit, *tables: type[N]) -> list[N]:
    """The rows to edit for good. Where the words could as well mean one occurrence, or an undo, it asks."""
    if not (intent.name or intent.ids) and (group := _group_of_meds(turn, intent)):
        intent = aimed(intent, *group)
    if intent.ids or Cue.FOR_GOOD in intent.cues or (isinstance(intent, Move) and intent.when.repeat):
        return finding.find(turn, intent, *tables)
    means_a_dose = intent.kind is Kind.MED and Cue.OF_A_DOSE in intent.cues
    if not intent.name and (intent.kind is None or means_a_dose):
        _check_it(turn, intent, tables)
    if isinstance(intent, Cancel) and Cue.OF_THE_TODO_LIST in intent.cues:
        tables = tuple(table for table in tables if table is not Med)
    rows = finding.find(turn, intent, *tables)
    if intent.name and isinstance(intent, Cancel | Move) and len(rows) == 1 and isinstance(med := rows[0], Med):
        _check_named_med(turn, intent, med)
    return rows


def _group_of_meds(turn: Turn, intent: Edit) -> list[Med]:
    """Those of "move my morning meds" and "pause all my meds"."""
    if isinstance(intent, EditMed | Move) and intent.label:
        return med_names.due_in(turn.scope, intent.label)
    is_of_all = isinstance(intent, Pause) and {Cue.ALL_MEDS, Cue.EVERY_ONE} <= intent.cues
    return meds.active(turn.scope) if is_of_all else []


def _check_named_med(turn: Turn, intent: Cancel | Move, med: Med) -> None:
    """ "Stop reminding me about Lexapro" and "cancel my Lexapro dose" may both mean only today's."""
    waiting: Sequence[Named] = [dose for dose in doses.awaiting(turn.scope) if dose.med_id == med.id]
    of_the_prompt = waiting and Cue.OF_THE_PROMPT in intent.cues
    if of_the_prompt or (isinstance(intent, Cancel) and Cue.OF_A_DOSE in intent.cues):
        raise _once_or_always(intent, [med], waiting or [med])


def _check_it(turn: Turn, intent: Edit, tables: Sequence[type[N]]) -> None:
    """Ask, or leave it unread, where "it" could be the last change, or one dose or occurrence."""
    scope, touched = turn.scope, lately.pointed_at(turn)
    editable = tuple(table for table in tables if table is not Note)
    rows = [row for row in finding.whole(scope, touched) if isinstance(row, editable)]
    change = None if turn.inbound.reply_to else lately.last_change(scope)
    touched_doses = [row for row in touched if isinstance(row, Dose)]
    if isinstance(intent, Cancel) and change and change.edits and touched == lately.changed(scope, change):
        _check_cancel_or_undo(intent, change, rows)
    elif rows and touched_doses:
        raise _dose_or_med(intent, rows, touched_doses)
    elif isinstance(intent, Move):
        _check_move(turn, intent, change, rows)
    elif isinstance(intent, Pause) and not (rows or intent.kind):
        raise Unread(Reply(phrases.WHICH_IS_IT))


def _check_cancel_or_undo(intent: Cancel, change: Change, rows: Sequence[Named]) -> None:
    if not rows:
        text = phrases.UNDO_THAT.format(receipt=change.receipt.partition("\n")[0])
        raise Unread(Reply(text, (option("yes", Undo()), option("no")), medical=True))
    # Where the change made the row, to cancel it and to undo come to the same.
    if not lately.adds(change, type(rows[0])) and (Cue.THAT in intent.cues or any(map(_stands, rows))):
        cancel = option(("cancel", "cancel it", "stop", "stop it", "delete", "delete it"), *_each(intent, rows))
        undo = option(("undo", "undo it"), Undo())
        raise Ask(phrases.UNDO_OR_CANCEL.format(name=_names(rows)), undo, cancel, medical=True)


def _dose_or_med(intent: Edit, rows: Sequence[Named], touched: Sequence[Dose]) -> Ask:
    if isinstance(intent, EditMed) or any(dose.taken_at for dose in touched):
        yes = option("yes", *_each(intent, rows))
        return Ask(phrases.FROM_NOW_ON.format(name=_names(rows)), yes, option("no"), medical=True)
    return _once_or_always(intent, rows, touched)


def _check_move(turn: Turn, intent: Move, change: Change | None, rows: Sequence[Named]) -> None:
    if change and rows == lately.changed(turn.scope, change) and lately.touch([change], "stockentry"):
        raise Unread  # The 12 of "make it 12" is as likely pills.
    if not intent.when.day and (raised := [*filter(_is_raised, rows)]):
        raise _once_or_always(intent, raised, raised)


def _stands(row: Named) -> bool:
    return isinstance(row, Med | Habit) or (isinstance(row, Reminder) and row.repeat is not None)


def _is_raised(row: Named) -> bool:
    return isinstance(row, Reminder | Habit) and bool(row.repeat and row.open_for)


def _names(rows: Sequence[Named]) -> str:
    return describe.listed(describe.shortened(finding.name_of(row)) for row in rows)


def _each(intent: About, rows: Sequence[Named]) -> list[About]:
    return [aimed(intent, row) for row in rows]


def _once_or_always(intent: Edit, rows: Sequence[Named], occurrences: Sequence[Named]) -> Ask:
    once = Snooze(until=intent.when.at) if isinstance(intent, Move) else Skip()
    ways = ("just this once", "once", "this dose", "just this dose", "just this one", "just today", "today")
    return Ask(
        phrases.ONCE_OR_ALWAYS.format(name=_names(rows)),
        option(ways, *_each(once, occurrences)),
        option(("from now on", "for good", "always", "every day"), *_each(intent, rows)),
        medical=isinstance(rows[0], Med),
    )
