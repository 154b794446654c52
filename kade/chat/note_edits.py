"""Adding to a note, updating its value, and forgetting one that is only loosely named."""

from kade.actions.notes import EditNote, ForgetNote
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import finding, lately
from kade.chat.handlers import Unread, handles
from kade.domain.notes import note_index, notes
from kade.language import note_talk
from kade.language.intents.memory import AddToNote, ForgetThat, UpdateNote
from kade.language.loose.said import Reading
from kade.models.notes import Note


def readings(turn: Turn, text: str) -> list[Reading]:
    told = note_talk.read(text, turn.scope.clock)
    return [(told,)] if told else []


@handles
def update_note(turn: Turn, intent: UpdateNote) -> None:
    scope = turn.scope
    rows = notes.matching(scope, intent.subject) if intent.subject else lately.last_changed(scope)
    updated = ((row, note_talk.with_new_value(row.text, intent)) for row in rows if isinstance(row, Note))
    match [EditNote(id=note.id, text=text) for note, text in updated if text]:
        case [edit]:
            perform(turn, edit)
        case _:
            raise Unread


@handles
def add_to_note(turn: Turn, intent: AddToNote) -> None:
    rows = finding.find(turn, intent, Note)
    perform(turn, *(EditNote(id=note.id, text=f"{note.text}; {intent.text}") for note in rows))


@handles
def forget_that(turn: Turn, intent: ForgetThat) -> None:
    """Forgetting shows the note and asks first, so the closest one is worth offering."""
    scope = turn.scope
    if intent.words:
        closest = note_index.with_most(scope, note_index.terms(intent.words), 1)
    else:
        closest = [note.id for note in notes.recent(scope, 1)]
    if not closest:
        raise Unread
    perform(turn, ForgetNote(id=closest[0]))
