"""The prompt catalogue, and a trial of its welcome prompt."""

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from kade.agent.transport import ModelTrouble
from kade.agent.wire import Request
from kade.domain.core.errors import storable
from kade.domain.outbox import inbox
from kade.models.usage import Purpose
from kade.web.access import Me, SignedIn
from kade.web.api.responses import ChangeView

router = APIRouter(tags=["Prompts"])
_WELCOME = "Hi, I'm Kade. I keep your todos, meds, reminders, habits and notes. What's one thing on your mind?"
_NO_TOOLS = "You have no tools in this conversation, so do not say that you have saved or changed anything."


class PromptView(BaseModel):
    id: str
    category: str
    name: str
    text: str
    overridden: bool
    problem: str | None = Field(description="Why its file cannot be used. `text` is then the last good one")


class Trial(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)

    context: str | None = Field(default=None, max_length=inbox.MAX_TEXT)
    mode_hint: str | None = Field(default=None, max_length=200)


class Welcome(BaseModel):
    ok: bool = True
    reply: str
    changes: list[ChangeView] = Field(default=[], description="Always empty")
    model: str | None = Field(description="Null when there is none, and the reply is Kade's built-in welcome")


@router.get("/prompts")
@router.post("/prompts/reload")
def read_prompts(caller: SignedIn) -> list[PromptView]:
    """The catalogue as it now stands, with the overrides in the data folder read afresh."""
    catalogue = caller.site.runtime.prompts.for_user(caller.user_id).reload()
    return [PromptView(id=f"{prompt.category}/{prompt.name}", **vars(prompt)) for prompt in catalogue]


@router.post("/users/{user_id}/notes/test", responses={502: {"description": "The model failed"}})
def try_welcome(me: Me, body: Trial | None = None) -> Welcome:
    """Run the welcome prompt on `context`. Nothing is stored but the call's cost."""
    runtime, body = me.site.runtime, body or Trial()
    if runtime.agent is None:
        return Welcome(reply=_WELCOME, model=None)
    prompts = runtime.prompts.for_user(me.user_id)
    system = f"{prompts.system(mode_hint=body.mode_hint, job='welcome')}\n\n{_NO_TOOLS}"
    said = storable(body.context or "").strip() or "Hello"
    request = Request(runtime.settings.kade_model, storable(system), [{"role": "user", "content": said}])
    try:
        text = runtime.agent.client.ask(me.user_id, Purpose.CHAT, request).text
    except ModelTrouble as trouble:
        raise HTTPException(502, f"The model gave no answer: {trouble.cause}.") from None
    return Welcome(reply=f"{text}\nNo changes.".strip(), model=request.model)
