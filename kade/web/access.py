"""Who is calling. A route reaches data only through its Caller, and so only that user's."""

import hmac
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from kade.actions.base import Action
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.domain.core import journal
from kade.domain.core.scope import Scope
from kade.domain.people import users
from kade.runtime import Runtime
from kade.web import sessions
from kade.web.hostview import HostView
from kade.web.pulse import Pulse

_bearer = HTTPBearer(auto_error=False, description="`kade token` prints the owner's.")
_NO_TOKEN = "Send Authorization: Bearer TOKEN, or sign in. `kade token` prints the owner's token."


class AlreadyDone(Exception):
    """This write went through before, and only its answer was lost."""

    def __init__(self, receipts: list[str]) -> None:
        super().__init__()
        self.receipts = receipts


@dataclass(frozen=True)
class Site:
    runtime: Runtime
    host: HostView
    pulse: Pulse


@dataclass(frozen=True)
class Caller:
    site: Site
    user_id: str
    confirmed: bool = False
    """`?confirm=true` says yes in advance to whatever needs a yes."""
    attempt: str | None = None
    """The console sends the same one again when a write got no answer."""

    def reading(self) -> AbstractContextManager[Scope]:
        return self.site.runtime.reading(self.user_id)

    @contextmanager
    def writing(self) -> Iterator[Scope]:
        with self.site.runtime.writing(self.user_id) as scope:
            scope.user.last_seen_at = scope.now
            if self.attempt:
                scope.turn = f"attempt-{self.attempt}"
                if changes := journal.of_turn(scope):
                    raise AlreadyDone([change.receipt for change in changes])
            yield scope

    def perform(self, scope: Scope, *actions: Action) -> Any:
        budget = self.site.runtime.settings.kade_monthly_budget
        return perform(Turn(scope, budget, confirmed=self.confirmed), *actions)

    def require(self, user_id: str) -> None:
        if user_id != self.user_id:
            raise HTTPException(403, f"This token reaches only the user {self.user_id}.")


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]


def _caller(
    request: Request, site: ThisSite, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Caller:
    if bearer:
        with site.runtime.database.read() as session:
            user = users.with_token(session, bearer.credentials)
    else:
        user = sessions.holder(site.runtime, request.cookies.get(sessions.COOKIE, ""), sessions.Pass.COOKIE)
    if user is None:
        raise HTTPException(401, _NO_TOKEN, {"WWW-Authenticate": "Bearer"})
    proof = request.headers.get("x-csrf-token", "").encode()
    if not (bearer or request.method == "GET" or hmac.compare_digest(proof, sessions.csrf_token(user).encode())):
        raise HTTPException(403, "That did not come from this page. Reload it and try again.")
    confirmed = request.query_params.get("confirm", "").lower() in ("true", "1")
    return Caller(site, user.id, confirmed, request.headers.get("x-attempt", "")[:40] or None)


SignedIn = Annotated[Caller, Depends(_caller)]


async def _named_caller(user_id: Annotated[str, Path(description="The owner is `me`")], caller: SignedIn) -> Caller:
    caller.require(user_id)
    return caller


Me = Annotated[Caller, Depends(_named_caller)]
"""For a route under /users/{user_id}."""
