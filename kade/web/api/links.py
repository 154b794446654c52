"""The buttons of a push notification. The signature in the link stands in for the token."""

from fastapi import APIRouter

from kade.web import push_buttons
from kade.web.access import ThisSite
from kade.web.api.shapes import Done

router = APIRouter(tags=["Chat"])


@router.post("/b/{token}")
def press_signed_button(token: str, site: ThisSite) -> Done:
    """Store the press; the receipt follows as a push. A repeat changes nothing. 404 if forged, 409 if expired."""
    push_buttons.press(site.runtime, token)
    return Done()
