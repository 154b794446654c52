"""Opening a page of the private Prefect UI from Kade's console, already signed in.

The console makes a link that lasts a minute. The server checks it, and gives the browser the UI's login.
"""

import json
from base64 import b64encode
from urllib.parse import urlencode

from itsdangerous import BadData, URLSafeTimedSerializer

PATH = "/enter"
_SECONDS = 60
# Prefect's UI keeps its login under this name.
_PAGE = '<!doctype html><script>localStorage.setItem("prefect-password", %s); location.replace(%s)</script>'


def link(ui_url: str, auth: str, page: str) -> str:
    return f"{ui_url}{PATH}?{urlencode({'ticket': URLSafeTimedSerializer(auth, PATH).dumps(page)})}"


def page_for(auth: str, ticket: str) -> str | None:
    """None if the ticket is not the console's, or is too old."""
    try:
        page = URLSafeTimedSerializer(auth, PATH).loads(ticket, max_age=_SECONDS)
    except BadData:
        return None
    return _PAGE % (json.dumps(b64encode(auth.encode()).decode()), json.dumps(f"/v2{page}"))
