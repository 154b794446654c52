"""Every page of the console, and the files that they load."""

import mimetypes

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from kade.web.console import capture, chat, habits, lists, meds, notes, reminders, signin, status, today, todos, week

PAGES = (capture, lists, signin, today, week, chat, todos, meds, habits, notes, reminders, status)


def install(app: FastAPI) -> None:
    for pages in PAGES:
        app.include_router(pages.router, include_in_schema=False)
    # The Windows registry can call scripts text/plain, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(packages=[("kade.web.console", "static"), ("fastapi_offline", "static")]))
