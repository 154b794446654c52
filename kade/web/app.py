"""The web app: the JSON API and the console."""

from importlib.metadata import version
from typing import Literal

from fastapi import FastAPI
from pydantic import BaseModel
from sqlalchemy.exc import SQLAlchemyError

from kade.domain.outbox import trouble
from kade.runtime import Runtime
from kade.web import errors
from kade.web.access import Site, ThisSite
from kade.web.api import (
    calendars,
    chat,
    doses,
    events,
    habits,
    imports,
    lists,
    med_report,
    meds,
    messages,
    notes,
    overview,
    preferences,
    prompts,
    push_buttons,
    reminders,
    todos,
    tools,
)
from kade.web.console import routes
from kade.web.guard import Guard
from kade.web.hostview import HostView
from kade.web.pulse import Pulse

API = (
    *(chat, tools, push_buttons, messages),
    *(todos, lists, reminders, habits, notes),
    *(meds, doses, med_report),
    *(events, calendars, overview),
    *(imports, prompts, preferences),
)


class Health(BaseModel):
    ok: bool = True
    delivery: Literal["ok", "failing"]
    prefect: str
    prefect_trouble: str | None = None


def health(site: ThisSite) -> Health:
    """Needs no token. `prefect` is `up` once deployments are being run; reminders go on without it.

    `delivery` is `failing` once a message has waited two minutes for every channel, or every channel has refused Kade.
    """
    try:
        with site.runtime.database.read() as session:
            failing = trouble.anyone_unreached(session, site.runtime.now())
    except SQLAlchemyError:
        failing = True  # Nothing is sent that cannot be recorded.
    return Health(
        delivery="failing" if failing else "ok",
        prefect=site.host.prefect_state(),
        prefect_trouble=site.host.prefect_trouble(),
    )


def create_app(runtime: Runtime, host: HostView) -> FastAPI:
    app = FastAPI(
        title="Kade",
        version=version("kade"),
        openapi_url=None,  # The console serves the schema and its page, behind the sign-in.
        strict_content_type=False,  # The CSRF token does that job.
        responses={"4XX": {"model": errors.Failure, "description": "Nothing was changed"}},
    )
    app.state.site = Site(runtime, host, Pulse(runtime.database, host))
    app.add_middleware(Guard, settings=runtime.settings)
    errors.install(app)
    app.get("/health", tags=["Service"], response_model_exclude_none=True)(health)
    app.head("/health", include_in_schema=False)(health)
    for subject in API:
        app.include_router(subject.router)
    routes.install(app)
    return app
