"""Erasing what a note said from everywhere else that Kade wrote it down."""

import re
from collections.abc import Iterable

from sqlalchemy import Text, cast, update
from sqlmodel import col, select

from kade.domain.core.scope import Scope
from kade.domain.notes import memory, note_index
from kade.models.choices import DeliveryStatus, Kind, MessageKind
from kade.models.journal import Change
from kade.models.messages import Delivery, Inbound, Message, Subject
from kade.models.notes import Note

NOTE_MARK = "📝"
"""In every receipt that quotes a note, that of its undo included."""
FORGOTTEN = "[forgotten]"
BACKUPS = "Backups keep it until they rotate."
_CAN_QUOTE = (MessageKind.REPLY, MessageKind.REVIEW)
_RUN = 4
_STEM = 5
_CODE = re.compile(r"(?!(19|20)\d\d$|\d+(am|pm|mg|mcg|ml|th|st|nd|rd)$)(?=.*\d).{4,}")
"""A PIN or a password gives a note away by itself. A year, a time or an amount does not."""


def _stems(text: str) -> list[str]:
    words = note_index.telling_words(text) or note_index.words(text)
    return [word.removesuffix("s")[:_STEM] if word.isalpha() else word for word in words]


def _runs(stems: list[str]) -> set[tuple[str, ...]]:
    return {tuple(stems[start : start + _RUN]) for start in range(len(stems) - _RUN + 1)}


class Wording:
    """Recognises a note when it is quoted, cut short or reworded."""

    def __init__(self, versions: Iterable[str]) -> None:
        self._versions = sorted(set(versions), key=len, reverse=True)
        stems = [_stems(version) for version in self._versions]
        self._vocabularies = [set(one) for one in stems if one]
        self._runs = {run for one in stems for run in _runs(one)}
        self._codes = {stem for one in stems for stem in one if _CODE.fullmatch(stem)}

    def shows_in(self, text: str) -> bool:
        stems = _stems(text)
        most = any(len(known.intersection(stems)) * 3 >= len(known) * 2 for known in self._vocabularies)
        return most or not self._codes.isdisjoint(stems) or not self._runs.isdisjoint(_runs(stems))

    def erased_from(self, text: str) -> str:
        """Line by line, so that a list of notes loses only this one."""
        for version in self._versions:
            if "\n" in version:
                text = text.replace(version, FORGOTTEN)
        return "\n".join(FORGOTTEN if self.shows_in(line) else line for line in text.split("\n"))


def erase_traces(scope: Scope, note: Note) -> None:
    receipts = scope.all(scope.select(Change, col(Change.receipt).contains(NOTE_MARK), _about(note)))
    own = [change for change in receipts if any((e.table, e.row_id) == (Kind.NOTE, note.id) for e in change.edits)]
    images = [image for change in own for edit in change.edits for image in (edit.before, edit.after) if image]
    wording = Wording([note.text, *(image["text"] for image in images if "text" in image)])
    # The model words a note its own way, so the message that it came from is known by its turn.
    sources = _erase_inbound(scope, wording, {change.turn for change in own})
    memory.drop_excerpts(scope, sources)
    _erase_outbound(scope, wording)
    _erase_journal(scope, wording, own)
    if scope.user.question and wording.shows_in(scope.user.question.model_dump_json()):
        scope.user.question = None


def _about(note: Note) -> object:
    return cast(col(Change.edits), Text).contains(f'"row_id": {note.id},')


def _erase_inbound(scope: Scope, wording: Wording, turns: set[str]) -> set[int]:
    erased = set()
    columns = select(col(Inbound.id), col(Inbound.text), col(Inbound.steering), col(Inbound.done_at))
    for row_id, text, steering, done_at in scope.session.exec(columns.where(Inbound.user_id == scope.user.id)).all():
        turn = Inbound.turn_of(row_id)
        if done_at is None and turn != scope.turn:
            continue  # It has not been read yet, and may ask for something new.
        if turn in turns or wording.shows_in(text):
            scope.get(Inbound, row_id).text = FORGOTTEN
            erased.add(row_id)
        if steering and any(wording.shows_in(said.content) for said in steering.history):
            scope.get(Inbound, row_id).steering = steering.but(history=())
    return erased


def _erase_outbound(scope: Scope, wording: Wording) -> None:
    query = select(Message.id, Message.text).where(Message.user_id == scope.user.id, col(Message.kind).in_(_CAN_QUOTE))
    for row_id, text in scope.session.exec(query).all():
        if (erased := wording.erased_from(text)) != text:
            scope.get(Message, row_id).text = erased
            copies = update(Delivery).where(col(Delivery.message_id) == row_id)
            scope.session.exec(copies.values(revision=Delivery.revision + 1))
            idle = col(Delivery.status) == DeliveryStatus.SENT, col(Delivery.next_at).is_(None)
            scope.session.exec(copies.where(*idle).values(next_at=scope.now))


def _erase_journal(scope: Scope, wording: Wording, own: list[Change]) -> None:
    undone = scope.select(Change, col(Change.receipt).contains(NOTE_MARK), col(Change.undone_at).is_not(None))
    for change in [*own, *(change for change in scope.all(undone) if wording.shows_in(change.receipt))]:
        change.receipt, change.edits = f"{NOTE_MARK} {FORGOTTEN}", ()
        for subject in scope.all(select(Subject).where(Subject.kind == Kind.CHANGE, Subject.row_id == change.id)):
            subject.label = change.receipt
