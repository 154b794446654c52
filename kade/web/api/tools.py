"""The model's tools, as `kade mcp` calls them."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from kade.actions.turn import Turn
from kade.chat import outside_model
from kade.domain.outbox import inbox, trouble
from kade.models.users import Question
from kade.web.access import Me
from kade.web.api.bodies import Body
from kade.web.api.chat import reply_to, store

router = APIRouter(prefix="/users/{user_id}/tools", tags=["Chat"])
_REPLY_SECONDS = 120


class Answer(Body):
    question_id: str = Field(max_length=40)
    answer: str = Field(max_length=inbox.MAX_TEXT)


@router.post(f"/{outside_model.ANSWER}")
async def answer_question(me: Me, body: Answer, response: Response) -> dict[str, Any]:
    """Answer the `question` of a tool's result. It is read as an answer in chat is. 409 if it is no longer open."""

    def check() -> None:
        with me.reading() as scope:
            outside_model.check_still_asked(scope, body.question_id)

    def open_question() -> Question | None:
        with me.reading() as scope:
            return scope.user.question

    await run_in_threadpool(check)
    reply = await reply_to(me, await run_in_threadpool(store, me, None, body.answer), _REPLY_SECONDS, response)
    question = await run_in_threadpool(open_question)
    outcome = {"ok": True, "reply": reply.reply}
    return outcome | {"question_id": outside_model.question_id(question)} if question else outcome


@router.post("/{name}")
def call_tool(me: Me, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Run one of the model's tools. A refusal or a question is a result too, with `ok: false`."""
    with me.writing() as scope:
        turn = Turn(scope, me.site.runtime.settings.kade_monthly_budget, has_model=True)
        outcome = outside_model.call(turn, name, arguments)
        warning = trouble.warning(scope)
    return outcome | {"warning": warning} if warning else outcome
