"""The record of a message's tool loop, from which a retry carries on without writing or paying twice."""

from enum import StrEnum

from sqlalchemy import bindparam
from sqlmodel import select

from kade.agent.wire import Json, Response, blocks_of
from kade.domain.core.scope import USER, Scope
from kade.models.usage import Exchange

_OF_MESSAGE = select(Exchange).where(Exchange.user_id == USER, Exchange.inbound_id == bindparam("inbound"))


class Next(StrEnum):
    """What the latest response leaves to be done."""

    ASK = "ask"
    TOOLS = "tools"
    REPLY = "reply"
    CHANGED = "changed"
    """Its reply stood beside its tool calls, and they all made their changes."""
    CUT_OFF = "cut_off"
    DECLINED = "declined"


def find(scope: Scope, inbound_id: int) -> Exchange | None:
    return scope.one(_OF_MESSAGE, inbound=inbound_id)


def begin(scope: Scope, inbound_id: int, system: str, opening: Json) -> Exchange:
    return scope.add(
        Exchange(user_id=scope.user.id, inbound_id=inbound_id, system=system, messages=(opening,), stop_reason=Next.ASK)
    )


def keep(inbound_id: int, calls_before: int, scope: Scope, response: Response) -> None:
    """Record a response, unless another worker has already recorded one for this step."""
    exchange = find(scope, inbound_id)
    if exchange is None or exchange.calls != calls_before:
        return
    exchange.calls += 1
    exchange.stop_reason, usable = _next(response)
    if usable and response.content:
        exchange.messages = (*exchange.messages, {"role": "assistant", "content": response.content})


def _next(response: Response) -> tuple[Next, bool]:
    """What to do, and whether the content may be used."""
    match response.stop_reason:
        case "tool_use" | "end_turn" | "stop_sequence" | "pause_turn" | None:
            # Compatible servers sometimes say end_turn over a tool call, so the content decides.
            if blocks_of(response.content, "tool_use"):
                return Next.TOOLS, True
            return Next.ASK if response.stop_reason == "pause_turn" else Next.REPLY, True
        case "schema_enforcement_failed":
            return Next.ASK, False
        case "refusal":
            return Next.DECLINED, False
    return Next.CUT_OFF, False


def drop(scope: Scope, inbound_id: int) -> None:
    """Delete the record once the message is answered, since it quotes notes that the user may later forget."""
    if exchange := find(scope, inbound_id):
        scope.session.delete(exchange)
