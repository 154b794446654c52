"""Sign-in links, cookies and CSRF tokens. All are signed with the user's API token, so rotating it ends them."""

import hmac
from datetime import timedelta
from enum import Enum

from itsdangerous import BadData, URLSafeSerializer

from kade.models.users import OWNER, User
from kade.steps.runtime import Runtime

COOKIE = "kade_session"


class Pass(Enum):
    """Each kind's value is how long it lasts."""

    LINK = timedelta(days=1)
    COOKIE = timedelta(days=90)


def issue(runtime: Runtime, user_id: str, kind: Pass) -> str:
    with runtime.reading(user_id) as scope:
        expires = int((scope.now + kind.value).timestamp())
        return URLSafeSerializer(scope.user.token, salt=kind.name).dumps([user_id, expires])


def holder(runtime: Runtime, signed: str, kind: Pass) -> User | None:
    """The user named in a pass, if it is genuine and still good."""
    try:
        _, claim = URLSafeSerializer("").loads_unsafe(signed)
        match claim:
            case [str(user_id), int(expires)] if user_id.isprintable() and runtime.now().timestamp() < expires:
                with runtime.database.read() as session:
                    user = session.get(User, user_id)
                return user if user and URLSafeSerializer(user.token, salt=kind.name).loads(signed) else None
    except BadData:
        pass
    return None


def csrf_token(user: User) -> str:
    return hmac.new(user.token.encode(), b"csrf", "sha256").hexdigest()


def sign_in_link(runtime: Runtime, base_url: str, user_id: str = OWNER) -> str:
    """Good for a day. It is not the API token, so an old log that holds one gives nothing away."""
    return f"{base_url.rstrip('/')}/signin?key={issue(runtime, user_id, Pass.LINK)}"
