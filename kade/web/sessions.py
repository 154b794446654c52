"""Sign-in links, cookies and CSRF tokens. All are signed with the user's API token, so rotating it ends them."""

import hmac
import re
from datetime import timedelta
from enum import Enum
from urllib.parse import quote

from kade.models.users import OWNER, User
from kade.runtime import Runtime

COOKIE = "kade_session"
_PASS = re.compile(r"(?P<user>.{1,100})\.(?P<expires>[0-9]{1,12})\.(?P<signature>[0-9a-f]{40})")


class Pass(Enum):
    """Each kind's value is how long it lasts."""

    LINK = timedelta(days=1)
    COOKIE = timedelta(days=90)


def _signature(user: User, purpose: str) -> str:
    return hmac.new(user.token.encode(), purpose.encode(), "sha256").hexdigest()[:40]


def issue(runtime: Runtime, user_id: str, kind: Pass) -> str:
    with runtime.reading(user_id) as scope:
        expires = int((scope.now + kind.value).timestamp())
        return f"{user_id}.{expires}.{_signature(scope.user, f'{kind.name} {expires}')}"


def holder(runtime: Runtime, signed: str, kind: Pass) -> User | None:
    """The user named in a pass, if it is genuine and still good."""
    parts = _PASS.fullmatch(signed) if signed.isprintable() else None
    if parts is None or int(parts["expires"]) <= runtime.now().timestamp():
        return None
    with runtime.database.read() as session:
        user = session.get(User, parts["user"])
    genuine = user and hmac.compare_digest(parts["signature"], _signature(user, f"{kind.name} {parts['expires']}"))
    return user if genuine else None


def csrf_token(user: User) -> str:
    return _signature(user, "csrf")


def sign_in_link(runtime: Runtime, base_url: str, user_id: str = OWNER) -> str:
    """Good for a day. It is not the API token, so an old log that holds one gives nothing away."""
    return f"{base_url.rstrip('/')}/signin?key={quote(issue(runtime, user_id, Pass.LINK))}"
