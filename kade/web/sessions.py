"""Sign-in links, cookies and CSRF tokens. All are signed with the user's API token, so rotating it ends them."""

import hmac
import re
import secrets
from datetime import timedelta
from enum import Enum
from urllib.parse import quote

from kade.models.users import OWNER, User
from kade.runtime import Runtime

COOKIE = "kade_session"
_PASS = re.compile(r"(?P<user>.{1,100})\.(?P<serial>[0-9]{1,12}(-[0-9a-f]{12})?)\.(?P<signature>[0-9a-f]{40})")


class Pass(Enum):
    """Each kind's value is how long it lasts."""

    LINK = timedelta(days=1)
    COOKIE = timedelta(days=90)


def _signature(user: User, purpose: str) -> str:
    return hmac.new(user.token.encode(), purpose.encode(), "sha256").hexdigest()[:40]


def issue(runtime: Runtime, user_id: str, kind: Pass) -> str:
    with runtime.reading(user_id) as scope:
        expires = int((scope.now + kind.value).timestamp())
        serial = f"{expires}-{secrets.token_hex(6)}" if kind is Pass.LINK else str(expires)
        return f"{user_id}.{serial}.{_signature(scope.user, f'{kind.name} {serial}')}"


def holder(runtime: Runtime, signed: str, kind: Pass) -> User | None:
    """The user named in a pass, if it is genuine and still good. Asking about a link uses it up."""
    parts = _PASS.fullmatch(signed) if signed.isprintable() else None
    if parts is None or _has_expired(runtime, parts["serial"]):
        return None
    with runtime.database.read() as session:
        user = session.get(User, parts["user"])
    if not (user and hmac.compare_digest(parts["signature"], _signature(user, f"{kind.name} {parts['serial']}"))):
        return None
    return user if kind is Pass.COOKIE or _use_up(runtime, user.id, parts["serial"]) else None


def _has_expired(runtime: Runtime, serial: str) -> bool:
    return int(serial.partition("-")[0]) <= runtime.now().timestamp()


def _use_up(runtime: Runtime, user_id: str, serial: str) -> bool:
    """Record the link as used. Return False if it was already."""
    with runtime.writing(user_id) as scope:
        used = scope.user.used_links
        scope.user.used_links = (*(one for one in used if one != serial and not _has_expired(runtime, one)), serial)
        return serial not in used


def csrf_token(user: User) -> str:
    return _signature(user, "csrf")


def sign_in_link(runtime: Runtime, base_url: str, user_id: str = OWNER) -> str:
    """Make a link that signs in once, within a day. It holds no API token, so an old log gives nothing away."""
    return f"{base_url.rstrip('/')}/signin?key={quote(issue(runtime, user_id, Pass.LINK))}"
