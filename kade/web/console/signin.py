"""Signing in and out, and the API's own page."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from kade.runtime import Runtime
from kade.web import sessions
from kade.web.access import SignedIn, ThisSite
from kade.web.console.rendering import bare_page, page
from kade.web.sessions import COOKIE, Pass

router = APIRouter()


def _with_cookie(response: Response, request: Request, runtime: Runtime, user_id: str) -> Response:
    behind_tls = (runtime.settings.kade_public_url or "").startswith(f"https://{request.url.netloc}")
    response.set_cookie(
        COOKIE,
        sessions.issue(runtime, user_id, Pass.COOKIE),
        max_age=int(Pass.COOKIE.value.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=behind_tls or request.url.scheme == "https",
    )
    return response


@router.get("/signin")
def follow_link(request: Request, site: ThisSite, key: str = "") -> Response:
    if user := sessions.holder(site.runtime, key, Pass.LINK):
        return _with_cookie(RedirectResponse("/", 303), request, site.runtime, user.id)
    if sessions.holder(site.runtime, request.cookies.get(COOKIE, ""), Pass.COOKIE):
        return RedirectResponse("/", 303)
    return bare_page("signin", 401, expired=bool(key))


@router.post("/signin")
def trade_token(request: Request, caller: SignedIn) -> Response:
    return _with_cookie(JSONResponse({"ok": True}), request, caller.site.runtime, caller.user_id)


@router.post("/signout")
def sign_out(caller: SignedIn) -> Response:
    response = JSONResponse({"ok": True})
    response.delete_cookie(COOKIE)
    return response


@router.get("/openapi.json")
def schema(request: Request, caller: SignedIn) -> dict[str, Any]:
    return dict(request.app.openapi())


@router.get("/docs")
def api_docs(caller: SignedIn) -> HTMLResponse:
    with caller.reading() as scope:
        return page(scope, "docs")
