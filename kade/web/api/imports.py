"""Importing files: an upload, its preview, a yes, and then each med."""

from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from kade.actions.imports import AnswerImport, AnswerImportedMed
from kade.admin.importing import running
from kade.domain.changes import imports
from kade.domain.core import journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.models.imports import Import, ImportStatus, LeftOut
from kade.web.access import Me
from kade.web.api.bodies import Body
from kade.web.api.responses import View

router = APIRouter(prefix="/users/{user_id}", tags=["Import"])
_MOST_FILES = 200
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_UPLOAD = {"multipart/form-data": {"schema": {"type": "object", "properties": {"file": _FILES}, "required": ["file"]}}}


class MedQuestion(BaseModel):
    name: str
    question: str


class ImportView(View):
    id: int
    status: ImportStatus = Field(description="Ask again while it is `reading` or `storing`")
    files: tuple[str, ...]
    summary: str = Field(description="The preview, then the receipt, or why it failed")
    left_out: tuple[LeftOut, ...]
    meds: list[MedQuestion] = Field(description="Each waits for its own answer")
    rows_done: int
    rows_total: int
    change_id: int | None = Field(description="Undoing this change takes the import back")
    created_at: datetime

    @classmethod
    def of(cls, scope: Scope, job: Import) -> Self:
        meds = [MedQuestion(name=one.spec.name, question=imports.med_question(scope, one)) for one in job.meds]
        changes = (change for change in journal.of_turn(scope, job.turn) if not change.undone_at)
        own = (change.id for change in changes if any(edit.table == "import" for edit in change.edits))
        return cls.showing(scope, job, meds=meds, change_id=next(own, None))


class Answer(Body):
    accept: bool
    med: str | None = Field(default=None, description="The name of one of `meds`. Without it, the preview is answered")


@router.post("/imports", status_code=202, openapi_extra={"requestBody": {"required": True, "content": _UPLOAD}})
async def upload(
    request: Request, me: Me, accept: Annotated[bool, Query(description="Do not stop at the preview")] = False
) -> ImportView:
    """Upload files. They are read in the background, and nothing is stored until the preview is accepted."""

    def keep(parts: list[UploadFile]) -> ImportView:
        uploads = [(part.filename or "", part.file) for part in parts]
        job = running.receive(me.site.runtime, me.user_id, uploads, accepted=accept)
        with me.reading() as scope:
            return ImportView.of(scope, job)

    async with request.form(max_files=_MOST_FILES, max_fields=10) as form:
        parts = [part for _, part in form.multi_items() if isinstance(part, UploadFile)]
        if not parts:
            raise Refusal(Reason.INVALID, "Send the files as a multipart form.", "file")
        return await run_in_threadpool(keep, parts)


@router.get("/imports")
def list_imports(me: Me) -> list[ImportView]:
    """The latest ten."""
    with me.reading() as scope:
        return [ImportView.of(scope, job) for job in imports.recent(scope)]


@router.get("/imports/{import_id}")
def get_import(me: Me, import_id: int) -> ImportView:
    with me.reading() as scope:
        return ImportView.of(scope, scope.get(Import, import_id))


@router.post("/imports/{import_id}/answer")
def answer_import(me: Me, import_id: int, body: Answer) -> ImportView:
    with me.writing() as scope:
        if body.med is None:
            job = me.perform(scope, AnswerImport(id=import_id, accept=body.accept))
        else:
            job = me.perform(scope, AnswerImportedMed(id=import_id, name=body.med, accept=body.accept))
        return ImportView.of(scope, job).saved(scope)
