"""The private Prefect server's process. It lives exactly as long as its standard input, which the host holds."""

import gc
import os
import sys
import threading
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi import FastAPI

_CHORE_DELAY = timedelta(seconds=5)


def _exit_with_host() -> None:
    # The system closes the pipe however the host ends, even by SIGKILL.
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _poll_less() -> None:
    """Prefect looks for its own background chores four times a second, and has no setting for that."""
    from docket import Worker
    from prefect.server.api import background_workers

    slower = partial(Worker, minimum_check_interval=_CHORE_DELAY, scheduling_resolution=_CHORE_DELAY)
    background_workers.Worker = slower  # type: ignore[attr-defined,assignment]


def _add_entrance(app: "FastAPI", auth: str) -> None:
    from starlette.requests import Request
    from starlette.responses import HTMLResponse, RedirectResponse, Response
    from starlette.routing import Route

    from kade.deployments import entrance

    async def enter(request: Request) -> Response:
        page = entrance.page_for(auth, request.query_params.get("ticket", ""))
        return HTMLResponse(page, headers={"Cache-Control": "no-store"}) if page else RedirectResponse("/v2/login")

    app.router.routes.insert(0, Route(entrance.PATH, enter))


def main() -> None:
    threading.Thread(target=_exit_with_host, daemon=True).start()
    gc.disable()  # What is imported lives to the end, and a tenth of the start would go on looking through it.

    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    api = get_current_settings().server.api
    assert api.auth_string
    _poll_less()
    app = create_app(final=True)
    _add_entrance(app, api.auth_string.get_secret_value())
    # Prefect's client keeps a connection for 25 s. Closing one sooner would race with its next request.
    uvicorn.run(app, host=api.host, port=api.port, log_level="warning", timeout_keep_alive=60)


if __name__ == "__main__":
    main()
