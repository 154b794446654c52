"""Do-not-disturb, the user's own durations and caps, and their time zone."""

from datetime import datetime, timedelta
from typing import Any, Self

from fastapi import APIRouter
from pydantic import Field

from kade.actions.settings import MoveMeds, SetPreferences, SetQuiet, SetTimezone
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.people import quiet
from kade.models.preferences import Preferences
from kade.models.recurrence import WallTime
from kade.web.access import Me
from kade.web.api.bodies import Body, also
from kade.web.api.responses import View
from kade.web.api.times import Moment, moment

router = APIRouter(prefix="/users/{user_id}", tags=["Quiet and preferences"])


class QuietView(View):
    active: bool
    starts_at: datetime | None
    until: datetime | None
    meds_too: bool

    @classmethod
    def of(cls, scope: Scope) -> Self:
        user = scope.user
        ahead = bool(user.quiet_until and user.quiet_until > scope.now)
        start, end = (user.quiet_from, user.quiet_until) if ahead else (None, None)
        active = quiet.until(scope) is not None
        return cls.showing(scope, user, active=active, starts_at=start, until=end, meds_too=ahead and user.quiet_meds)


class NewQuiet(Body):
    """Give `until` or `minutes`. An `until` of null ends it."""

    shown_as = QuietView

    until: Moment | None = None
    minutes: int | None = also("minutes", "duration_minutes", ge=1, le=quiet.LONGEST // timedelta(minutes=1))
    starts_at: Moment | None = also("starts_at", "from")
    meds_too: bool | None = also("meds_too", "include_meds", "meds")


class ZoneView(View):
    timezone: str
    med_timezone: str


class NewZone(Body):
    shown_as = ZoneView

    timezone: str = Field(max_length=100, examples=["Asia/Tokyo"])
    move_meds: bool = Field(default=False, description="Else the meds stay on the zone that they are on")


class PreferencesView(View, Preferences):
    pass


class PreferencesEdit(Preferences):
    """Null for either end of the quiet hours turns them off."""

    quiet_hours_start: WallTime | None = None  # type: ignore[assignment]
    quiet_hours_end: WallTime | None = None  # type: ignore[assignment]


@router.get("/quiet")
def get_quiet(me: Me) -> QuietView:
    with me.reading() as scope:
        return QuietView.of(scope)


@router.put("/quiet")
@router.post("/quiet")
def start_quiet(me: Me, body: NewQuiet) -> QuietView:
    """The receipt names each dose and reminder in the window, and says which will wait."""
    with me.writing() as scope:
        begin = moment(scope, body.starts_at, "starts_at") if body.starts_at else scope.now
        if body.until or body.minutes:
            end = moment(scope, body.until, "until") if body.until else begin + timedelta(minutes=body.minutes or 0)
            me.perform(scope, SetQuiet(until=end, starts=begin, meds_too=bool(body.meds_too)))
        elif body.sent("until"):
            me.perform(scope, SetQuiet(until=None))
        else:
            raise Refusal(Reason.INVALID, "Say when it ends, with until or minutes.", "until")
        return QuietView.of(scope).saved(scope)


@router.delete("/quiet")
def end_quiet(me: Me) -> QuietView:
    with me.writing() as scope:
        me.perform(scope, SetQuiet(until=None))
        return QuietView.of(scope).saved(scope)


@router.get("/preferences")
def get_preferences(me: Me) -> PreferencesView:
    with me.reading() as scope:
        return PreferencesView(**dict(scope.preferences))


@router.put("/preferences")
@router.patch("/preferences")
def set_preferences(me: Me, body: PreferencesEdit) -> PreferencesView:
    """Only what is sent changes. Raising the budget needs `?confirm=true`."""
    with me.writing() as scope:
        sent: dict[str, Any] = {name: value for name, value in body if name in body.model_fields_set}
        me.perform(scope, SetPreferences(values=sent))
        return PreferencesView(**dict(scope.preferences)).saved(scope)


@router.get("/timezone")
def get_timezone(me: Me) -> ZoneView:
    with me.reading() as scope:
        return ZoneView.showing(scope, scope.user)


@router.put("/timezone")
def set_timezone(me: Me, body: NewZone) -> ZoneView:
    """Reminders and habits follow at once. Meds move only with `move_meds`."""
    with me.writing() as scope:
        me.perform(scope, SetTimezone(zone=body.timezone))
        if body.move_meds:
            me.perform(scope, MoveMeds())
        return ZoneView.showing(scope, scope.user).saved(scope)
