"""A button on a push was pressed."""

from hashlib import sha256

from kade.channels import links
from kade.domain.outbox import inbox
from kade.models.choices import ChannelName, InboundKind
from kade.runtime import Runtime


def press(runtime: Runtime, token: str) -> list[int]:
    """Store the press, and return the inbox rows to answer. The same link again gives the same rows."""
    with runtime.database.read() as session:
        user_id, actions = links.read(session, token, runtime.now())
    payload = token.rpartition(".")[0]  # A signature has several spellings.
    with runtime.writing(user_id) as scope:
        key = sha256(payload.encode()).hexdigest()
        return [inbox.receive(scope, ChannelName.NTFY, key, actions, kind=InboundKind.BUTTON).id]
