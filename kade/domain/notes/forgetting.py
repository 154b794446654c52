"""Erasing a note, and what came from it, from the chat and the journal. Other things with like words are left alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Text, cast
from sqlmodel import col, delete, select

from kade.domain.core import describe, journal, tables
from kade.domain.core.scope import Scope
from kade.domain.notes import memory, quoting
from kade.domain.notes.quoting import Wording
from kade.domain.outbox.inbox import FORGOTTEN
from kade.models.choices import Kind, MessageKind
from kade.models.journal import Change, Edit
from kade.models.messages import Delivery, Inbound, Message, Subject
from kade.models.notes import Note

NOTE_MARK = "📝"
BACKUPS = "Backups keep it until they rotate."
_CAN_QUOTE = (MessageKind.REPLY, MessageKind.REVIEW, MessageKind.DIGEST)
_WORDED = ("title", "text", "name", "details", "notes", "note", "place", "steps")
"""The columns that hold the user's words, in any table."""
_NOT_THINGS = ("user", "inbound", "message", "dose", "summary")
_MOST_NAMED = 5


@dataclass(frozen=True)
class Copy:
    """Something else of the user's that says much the same."""

    kind: str
    title: str
    text: str


@dataclass(frozen=True)
class _Traces:
    wording: Wording
    written_at: datetime
    copies: list[Copy]
    own_turns: set[str]
    other_receipts: dict[str, set[str]]
    """By turn, the lines of the receipts that stay."""

    def came_from_the_note(self, line: str, turn: str, at: datetime) -> bool:
        if not self.wording.shows_in(line) or line.strip() in self.other_receipts.get(turn, ()):
            return False
        quoted = self.wording.is_quoted_in(line)
        if turn in self.own_turns:
            return True
        return (quoted or at >= self.written_at) and not self._is_about_a_copy(line, quoted)

    def _is_about_a_copy(self, line: str, quoted: bool) -> bool:
        words = quoting.flat(line)
        mentioned = [copy for copy in self.copies if quoting.opening(copy.text) in words]
        return any(self.wording.is_quoted_in(copy.text) or not quoted for copy in mentioned)


def erase_traces(scope: Scope, note: Note) -> list[Copy]:
    """Erase the note from the chat, the summaries and the journal. Return the things with like words that stay."""
    own = _changes_to(scope, note)
    images = [image for edit in _edits_to(note, own) for image in (edit.before, edit.after) if image]
    wording = Wording([note.text, *(image["text"] for image in images if "text" in image)])
    erased, other_receipts = _sort_journal(scope, wording, {change.id for change in own})
    copies = list(_copies(scope, note, wording))
    traces = _Traces(wording, note.created_at, copies, {change.turn for change in erased}, other_receipts)
    answered = _erase_outbound(scope, traces)
    memory.drop_excerpts(scope, _erase_inbound(scope, traces, answered))
    _erase_journal(scope, erased)
    if scope.user.question and wording.shows_in(scope.user.question.model_dump_json()):
        scope.user.question = None
    return copies


def still_kept(copies: list[Copy]) -> str:
    """Name the copies that stay, for the receipt."""
    names = [*dict.fromkeys(f"the {copy.kind} “{describe.shortened(copy.title, 60)}”" for copy in copies)]
    return f"\n  Much the same is still in {describe.listed(describe.first_few(names, _MOST_NAMED))}." if names else ""


def _changes_to(scope: Scope, note: Note) -> list[Change]:
    likely = scope.all(scope.select(Change, cast(col(Change.edits), Text).contains(f'"row_id": {note.id},')))
    return [change for change in likely if _edits_to(note, [change])]


def _edits_to(note: Note, changes: list[Change]) -> list[Edit]:
    return [edit for edit in journal.edits_of(changes) if (edit.table, edit.row_id) == (Kind.NOTE, note.id)]


def _sort_journal(scope: Scope, wording: Wording, own: set[int]) -> tuple[list[Change], dict[str, set[str]]]:
    """The changes to erase, and the receipts of all the others.

    Besides the note's own, any change goes that quotes it and is about nothing that still exists: the undo of a
    correction, or the todo that it was first kept as.
    """
    erased, others = [], dict[str, set[str]]()
    columns = select(col(Change.id), col(Change.turn), col(Change.receipt)).where(Change.user_id == scope.user.id)
    for row_id, turn, receipt in scope.session.exec(columns).all():
        if row_id in own or (wording.is_quoted_in(receipt) and _is_about_nothing(scope, scope.get(Change, row_id))):
            erased.append(scope.get(Change, row_id))
        else:
            others.setdefault(turn, set()).update(line.strip() for line in receipt.split("\n"))
    return erased, others


def _is_about_nothing(scope: Scope, change: Change) -> bool:
    known = [edit for edit in change.edits if edit.table in tables.by_name()]
    return all(scope.session.get(tables.by_name()[edit.table], edit.row_id) is None for edit in known)


def _copies(scope: Scope, note: Note, wording: Wording) -> Iterator[Copy]:
    for name, table in sorted(tables.by_name().items()):
        worded = [getattr(table, column) for column in _WORDED if column in table.model_fields]
        if name in _NOT_THINGS or not worded:
            continue
        columns = table.__table__.c  # type: ignore[attr-defined]
        query = select(columns.id, *worded).where(columns.user_id == note.user_id)
        for row_id, *values in scope.session.execute(query):
            texts = [text for value in values for text in _texts(value)]
            if (name, row_id) != (Kind.NOTE, note.id):
                yield from (Copy(name, texts[0], text) for text in texts if wording.shows_in(text))


def _texts(value: object) -> list[str]:
    """A column's text or, for steps, that of each."""
    parts = value if isinstance(value, tuple) else [value]
    return [text for part in parts if isinstance(text := getattr(part, "text", part), str) and text]


def _erase_outbound(scope: Scope, traces: _Traces) -> set[int | None]:
    """Erase the note's lines from Kade's messages. Return the ids of the messages that those replied to."""
    answered = set()
    columns = select(col(Message.id), col(Message.text), col(Message.at), col(Message.inbound_id))
    query = columns.where(Message.user_id == scope.user.id, col(Message.kind).in_(_CAN_QUOTE))
    for row_id, text, at, inbound_id in scope.session.exec(query).all():
        if (erased := _erased(traces, text, Inbound.turn_of(inbound_id or 0), at)) != text:
            scope.get(Message, row_id).text = erased
            journal.redraw(scope, scope.all(select(Delivery.id).where(Delivery.message_id == row_id)))
            answered.add(inbound_id)
    return answered


def _erased(traces: _Traces, text: str, turn: str, at: datetime) -> str:
    for version in traces.wording.versions:
        text = text.replace(version, FORGOTTEN) if "\n" in version else text
    return "\n".join(FORGOTTEN if traces.came_from_the_note(line, turn, at) else line for line in text.split("\n"))


def _erase_inbound(scope: Scope, traces: _Traces, answered: set[int | None]) -> set[int]:
    changed, wording = set(), traces.wording
    columns = select(col(Inbound.id), col(Inbound.text), col(Inbound.steering), col(Inbound.done_at))
    for row_id, text, steering, done_at in scope.session.exec(columns.where(Inbound.user_id == scope.user.id)).all():
        turn = Inbound.turn_of(row_id)
        if done_at is None and turn != scope.turn:
            continue  # It has not been read yet, and may ask for something new.
        about_it = row_id in answered or turn == scope.turn
        if (left := _left_of(traces, text, turn, about_it=about_it)) != text:
            scope.get(Inbound, row_id).text = left
            changed.add(row_id)
        if steering and any(wording.shows_in(said.content) for said in steering.history):
            scope.get(Inbound, row_id).steering = steering.but(history=())
    return changed


def _left_of(traces: _Traces, text: str, turn: str, *, about_it: bool) -> str:
    """What stays of one of the user's messages. One that made something else stays, but for the note's own lines."""
    made_other_things, wording = turn in traces.other_receipts, traces.wording
    if turn in traces.own_turns:
        # A model words a note its own way, so where no line can be picked out, the whole message goes.
        rest = _erased(traces, text, turn, traces.written_at)
        return rest if made_other_things and rest != text else FORGOTTEN
    gives_it_away = wording.shows_in(text) if about_it else wording.is_quoted_in(text)
    return FORGOTTEN if gives_it_away and not made_other_things else text


def _erase_journal(scope: Scope, changes: list[Change]) -> None:
    """Blank these changes, and remove their Undo buttons."""
    for change in changes:
        journal.refresh_copies(scope, Kind.CHANGE, change.id)
        change.receipt, change.edits, change.passed_over_at = f"{NOTE_MARK} {FORGOTTEN}", (), scope.now
        scope.session.exec(delete(Subject).where(col(Subject.kind) == Kind.CHANGE, col(Subject.row_id) == change.id))
