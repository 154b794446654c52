"""Turning a template and a user's rows into a page."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated, Any

from fastapi import Query
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from sqlalchemy import bindparam
from sqlmodel import func, select

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.outbox import small_print, trouble
from kade.models.journal import Change
from kade.models.meds import Dose
from kade.models.messages import Inbound, Message
from kade.web import sessions

PAGE_SIZE = 40
PageNumber = Annotated[int, Query(alias="page", ge=1, le=1_000_000)]

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "apart": small_print.split,
    "wall": describe.wall,
    "short": describe.shortened,
    "counted": describe.count,
    "sentence": lambda text: text[:1].upper() + text[1:],
    "plain": lambda value: "" if value is None else f"{value:g}" if isinstance(value, float) else value,
}
_LATEST = select(
    *(
        select(func.max(table.id)).where(table.user_id == bindparam("user")).scalar_subquery()
        for table in (Message, Change, Inbound)
    )
)


@dataclass(frozen=True)
class Times:
    """Instants and days as a page says them."""

    clock: Clock

    def hour(self, at: datetime) -> str:
        return describe.hour(self.clock, at)

    def day(self, on: date) -> str:
        today = self.clock.local().date()
        named = {today: "today", today + timedelta(1): "tomorrow", today - timedelta(1): "yesterday"}
        # After midnight the calendar and the user's day disagree about those words.
        return (today == self.clock.today and named.get(on)) or describe.day(self.clock, on)

    def moment(self, at: datetime) -> str:
        return f"{self.day(self.clock.local(at).date())}, {self.hour(at)}"

    def near(self, at: datetime) -> str:
        return self.hour(at) if self.clock.day_of(at) == self.clock.today else self.moment(at)

    def field(self, at: datetime | None) -> str:
        return f"{self.clock.local(at):%Y-%m-%dT%H:%M}" if at else ""

    def can_take(self, dose: Dose) -> bool:
        return dose.due_at <= self.clock.now + timedelta(minutes=self.clock.preferences.early_minutes)


def stamp(scope: Scope) -> str:
    """Return a text that changes whenever a page could. It starts with the id of the latest message."""
    latest = scope.session.exec(_LATEST, params={"user": scope.user.id}).one()
    return "-".join(str(n or 0) for n in latest) + ("-0" if trouble.warning(scope) else "")


def bare_page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{template}.html").render(values), status)


def page(scope: Scope, template: str, **values: Any) -> HTMLResponse:
    session = {"user": scope.user.id, "csrf": sessions.csrf_token(scope.user), "stamp": stamp(scope)}
    values["unreached"] = trouble.warning(scope)
    return bare_page(template, session=session, scope=scope, times=Times(scope.clock), **values)
