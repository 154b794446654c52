"""Whether an edit means this once or from now on. A loose word must not end or move a standing schedule."""

import re
from collections.abc import Sequence

from kade.chat import finding, phrases
from kade.chat.finding import N, Named, aimed
from kade.chat.turn import Ask, Reply, Turn, Unread, option
from kade.domain.core import describe, names
from kade.domain.meds import doses
from kade.language.intents import About, Cancel, EditMed, Move, Pause, Skip, Snooze, Undo
from kade.models.choices import Kind
from kade.models.journal import Change
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, Reminder

Edit = Cancel | EditMed | Move | Pause
_FOR_GOOD = re.compile(r"\b(from now on|going forward|taking|tracking|any ?more|longer|deactivate|discontinue)\b")
_OF_THE_PROMPT = re.compile(r"\b(remind|reminding|forget|push)\b")
_OF_THE_TODO_LIST = re.compile(r"\b(my|the|todo|to do) (list|todos)\b")


def find(turn: Turn, intent: Edit, *tables: type[N]) -> list[N]:
    """The rows to edit for good. Where the words could as well mean one occurrence, or an undo, it asks."""
    said = " ".join(names.words(turn.inbound.text))
    if intent.ids or _FOR_GOOD.search(said) or (isinstance(intent, Move) and intent.when.repeat):
        return finding.find(turn, intent, *tables)
    of_a_dose = "dose" in said.split()
    if not intent.name and (intent.kind is None or (intent.kind is Kind.MED and of_a_dose)):
        _check_it(turn, intent, tables, says_that="that" in said.split())
    if isinstance(intent, Cancel) and _OF_THE_TODO_LIST.search(said):
        tables = tuple(table for table in tables if table is not Med)
    rows = finding.find(turn, intent, *tables)
    if intent.name and isinstance(intent, Cancel | Move) and len(rows) == 1 and isinstance(med := rows[0], Med):
        waiting = [dose for dose in doses.awaiting(turn.scope) if dose.med_id == med.id]
        if (waiting and _OF_THE_PROMPT.search(said)) or (of_a_dose and isinstance(intent, Cancel)):
            raise _once_or_always(intent, rows, waiting or rows)
    return rows


def _check_it(turn: Turn, intent: Edit, tables: Sequence[type[N]], *, says_that: bool) -> None:
    scope, touched = turn.scope, finding.pointed_at(turn)
    rows = [
        row for row in finding.whole(scope, touched) if isinstance(row, tuple(tables)) and not isinstance(row, Note)
    ]
    change = None if turn.inbound.reply_to else finding.last_change(scope)
    if isinstance(intent, Cancel) and change and change.edits and touched == finding.changed(scope, change):
        if not rows:
            text = phrases.UNDO_THAT.format(receipt=change.receipt.partition("\n")[0])
            raise Unread(Reply(text, (option("yes", Undo()), option("no")), medical=True))
        # Where the change made the row, to cancel it and to undo come to the same.
        if not finding.adds(change, type(rows[0])) and (says_that or any(map(_stands, rows))):
            cancel = option(("cancel", "cancel it", "stop", "stop it", "delete", "delete it"), *_each(intent, rows))
            undo = option(("undo", "undo it"), Undo())
            raise Ask(phrases.UNDO_OR_CANCEL.format(name=_names(rows)), undo, cancel, medical=True)
    elif rows and (these := [row for row in touched if isinstance(row, Dose)]):
        if isinstance(intent, EditMed) or any(dose.taken_at for dose in these):
            yes = option("yes", *_each(intent, rows))
            raise Ask(phrases.FROM_NOW_ON.format(name=_names(rows)), yes, option("no"), medical=True)
        raise _once_or_always(intent, rows, these)
    elif isinstance(intent, Move) and change and rows == finding.changed(scope, change) and _only_counts(change):
        raise Unread  # The 12 of "make it 12" is as likely pills.
    elif isinstance(intent, Pause) and not (rows or intent.kind):
        raise Unread(Reply(phrases.WHICH_IS_IT))  # Only a med can be paused, but that does not make "it" one.
    elif isinstance(intent, Move) and not intent.when.day and (raised := [*filter(_is_raised, rows)]):
        raise _once_or_always(intent, raised, raised)


def _only_counts(change: Change) -> bool:
    return any(not {"stock_counted", "stock_counted_at"}.isdisjoint(edit.before or ()) for edit in change.edits)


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
