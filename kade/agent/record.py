"""The record of a message's tool loop, from which a retry carries on without writing or paying twice."""

from kade.domain.scope import Scope
from kade.models.usage import Exchange


def find(scope: Scope, inbound_id: int) -> Exchange | None:
    return scope.first(scope.select(Exchange, Exchange.inbound_id == inbound_id))


def drop(scope: Scope, inbound_id: int) -> None:
    """Call as the message is marked done. The record quotes notes and chat, which the user may later have forgotten."""
    if exchange := find(scope, inbound_id):
        scope.session.delete(exchange)
