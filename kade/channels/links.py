"""Tokens for the buttons on a push. Each presses what it names, once, and is good for nothing else."""

from contextlib import suppress
from datetime import datetime, timedelta

from itsdangerous import BadData, URLSafeSerializer
from sqlmodel import Session

from kade.domain.core.errors import Reason, Refusal
from kade.models.users import User

LASTS = timedelta(days=1)
_LONGEST = 2000


def _serializer(user: User) -> URLSafeSerializer:
    """Keyed by the user's API token, so rotating that ends every link."""
    return URLSafeSerializer(user.token, salt="button")


def sign(user: User, actions: list[str], now: datetime) -> str:
    return _serializer(user).dumps([user.id, " ".join(actions), int((now + LASTS).timestamp())])


def read(session: Session, token: str, now: datetime) -> tuple[str, str]:
    """Whose button it is, and its actions."""
    with suppress(BadData, RecursionError):
        match _unchecked(token):
            case [str(user_id), str(actions), int(expires)] if user_id.isprintable():
                if (user := session.get(User, user_id)) and _serializer(user).loads(token):
                    if now.timestamp() >= expires:
                        raise Refusal(Reason.CONFLICT, "That button has expired. Tell Kade what happened instead.")
                    return user_id, actions
    raise Refusal(Reason.NOT_FOUND, "That is not one of Kade's buttons.")


def _unchecked(token: str) -> object:
    """What a token claims, to find whose key must have signed it. It may be compressed, so only a short one is read."""
    return URLSafeSerializer("").loads_unsafe(token)[1] if len(token) <= _LONGEST and token.isascii() else None
