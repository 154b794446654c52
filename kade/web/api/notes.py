"""Notes, and all that Kade remembers."""

from datetime import date, datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query, Request, Response
from pydantic import AliasChoices, BaseModel, Field
from sqlmodel import col

from kade.actions.notes import AddNote, EditNote, ForgetNote
from kade.domain.core.scope import Scope
from kade.domain.notes import memory, notes
from kade.domain.reminders import habits
from kade.models.notes import Note
from kade.web.access import Me
from kade.web.api.bodies import LooseBody
from kade.web.api.habits import HabitView
from kade.web.api.responses import Done, Limit, Offset, Paging, View, do

router = APIRouter(prefix="/users/{user_id}", tags=["Notes"])
_REMEMBERED = 100


class NoteView(View):
    id: int
    note: str
    metadata: dict[str, Any]
    created_at: datetime

    @classmethod
    def of(cls, scope: Scope, row: Note) -> Self:
        return cls.showing(scope, row, note=row.text, metadata=row.details)


class NoteEdit(LooseBody):
    shown_as = NoteView

    note: str = Field(validation_alias=AliasChoices("note", "text", "content"))


class NewNote(NoteEdit):
    metadata: dict[str, Any] | None = None


class SummaryView(BaseModel):
    id: int
    first_day: date
    last_day: date
    text: str


class Memory(BaseModel):
    summaries: list[SummaryView]
    notes: list[NoteView] = Field(description=f"The latest {_REMEMBERED}")
    action_items: list[HabitView]


@router.get("/notes")
def list_notes(
    me: Me,
    request: Request,
    response: Response,
    limit: Limit = 10,
    offset: Offset = 0,
    q: Annotated[str, Query(max_length=500, description="Words to search for")] = "",
) -> list[NoteView]:
    """Newest first."""
    page = Paging(request, response, limit, offset)
    with me.reading() as scope:
        if q.strip():
            rows = page.slice(notes.search(scope, q, offset + page.limit + 1))
        else:
            rows = page.rows(scope, scope.select(Note).order_by(col(Note.id).desc()))
        return [NoteView.of(scope, row) for row in rows]


@router.post("/notes", status_code=201)
def add_note(me: Me, body: NewNote) -> NoteView:
    with me.writing() as scope:
        note = me.perform(scope, AddNote(text=body.note, metadata=body.metadata))
        return NoteView.of(scope, note).saved(scope, body)


@router.get("/notes/{note_id}")
def get_note(me: Me, note_id: int) -> NoteView:
    with me.reading() as scope:
        return NoteView.of(scope, scope.get(Note, note_id))


@router.put("/notes/{note_id}")
@router.patch("/notes/{note_id}")
def correct_note(me: Me, note_id: int, body: NoteEdit) -> NoteView:
    """Its metadata stays as it is."""
    with me.writing() as scope:
        row = me.perform(scope, EditNote(id=note_id, text=body.note))
        return NoteView.of(scope, row).saved(scope, body)


@router.delete("/notes/{note_id}")
def forget_note(me: Me, note_id: int) -> Done:
    """It leaves search, the summaries and the chat history too. This cannot be undone, so it needs `?confirm=true`."""
    return do(me, ForgetNote(id=note_id))


@router.get("/memory")
def get_memory(me: Me) -> Memory:
    with me.reading() as scope:
        return Memory(
            summaries=[SummaryView.model_validate(row, from_attributes=True) for row in memory.summaries(scope)],
            notes=[NoteView.of(scope, row) for row in notes.recent(scope, _REMEMBERED)],
            action_items=[HabitView.of(scope, habit) for habit in habits.active(scope)],
        )
