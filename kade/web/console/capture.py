"""The capture boxes of Today and Todos. A plain todo is kept word for word; the rest is read as Chat would."""

from fastapi import APIRouter, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from kade.actions.todos import AddTodo, EditTodo
from kade.domain.core import journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import meds
from kade.domain.outbox import inbox
from kade.language.answers import read_answer
from kade.language.loose.plain_todo import is_plain_todo
from kade.models.choices import Bucket, Clarity
from kade.models.messages import Inbound
from kade.models.todos import Todo
from kade.web.access import Caller, SignedIn
from kade.web.api import chat
from kade.web.api.bodies import Body
from kade.web.api.responses import Done, do, receipts

router = APIRouter()
_WAIT_SECONDS = 20
_NO_ROOM = "There is no room where you picked, so that stays on your list."


class Capture(Body):
    text: str = Field(max_length=inbox.MAX_TEXT)
    bucket: Bucket = Bucket.LIST
    project: str | None = None

    def placing(self) -> dict[str, object]:
        return self.model_dump(include={"bucket", "project"}, exclude_defaults=True)


@router.post("/capture")
async def capture(me: SignedIn, body: Capture, response: Response) -> chat.Reply | Done:
    if kept := await run_in_threadpool(_keep_if_plain, me, body):
        return kept
    inbound = await run_in_threadpool(chat.store, me, None, body.text)
    reply = await chat.reply_to(me, inbound, _WAIT_SECONDS, response)
    return await run_in_threadpool(_placed, me, body, inbound, reply) if body.placing() else reply


def _keep_if_plain(me: Caller, body: Capture) -> Done | None:
    with me.reading() as scope:
        med_names = [med.name for med in meds.every(scope)]
        if _may_answer(scope, body.text) or not is_plain_todo(body.text, scope.clock, med_names):
            return None
    return do(me, AddTodo.model_validate({"title": body.text} | body.placing()))


def _may_answer(scope: Scope, text: str) -> bool:
    question = scope.user.question
    if question is None or not scope.is_recent(question.asked_at):
        return False
    takes_any_words = question.incomplete or not question.options
    return bool(takes_any_words) or read_answer(text, [one.phrases for one in question.options]) is not None


def _placed(me: Caller, body: Capture, inbound: Inbound, reply: chat.Reply) -> chat.Reply:
    """Put the todos that the message made in the bucket and project that were picked beside the box.

    They are saved already, so a full bucket is told in the reply, and is no error.
    """
    with me.site.runtime.writing(me.user_id) as scope:
        scope.turn = inbound.turn
        edits = journal.edits_of(journal.of_turn(scope))
        added = [scope.find(Todo, int(edit.row_id)) for edit in edits if edit.table == "todo" and edit.before is None]
        clear = [todo for todo in added if todo and todo.clarity is Clarity.CLEAR]
        problem = ""
        try:
            me.perform(scope, *(EditTodo.model_validate({"id": todo.id} | body.placing()) for todo in clear))
        except Refusal as refusal:
            problem = _NO_ROOM if refusal.reason is Reason.BUCKET_FULL else refusal.message
        changes = receipts(scope)
    lines = [reply.reply, *(change.receipt for change in changes[len(reply.changes) :]), problem]
    return reply.model_copy(update={"reply": "\n".join(filter(None, lines)), "changes": changes})
