"""The buttons of a push notification. The signature in the link stands in for the token."""

from hashlib import sha256

from fastapi import APIRouter

from kade.channels import links
from kade.domain.outbox import inbox
from kade.models.choices import ChannelName, InboundKind
from kade.web.access import ThisSite
from kade.web.api.responses import Done

router = APIRouter(tags=["Chat"])


@router.post("/b/{token}")
def press_signed_button(token: str, site: ThisSite) -> Done:
    """Store the press; the receipt follows as a push. A repeat changes nothing. 404 if forged, 409 if expired."""
    with site.runtime.database.read() as session:
        user_id, actions = links.read(session, token, site.runtime.now())
    payload = token.rpartition(".")[0]  # A signature has several spellings.
    with site.runtime.writing(user_id) as scope:
        inbox.receive(scope, ChannelName.NTFY, sha256(payload.encode()).hexdigest(), actions, kind=InboundKind.BUTTON)
    return Done()
