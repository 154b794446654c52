"""Adding and removing the people whom one Kade serves."""

import re

from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError
from sqlmodel import col

from kade.admin import revocations
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.walltime import zone_named
from kade.domain.people import travel, users
from kade.models.users import OWNER, User
from kade.runtime import Runtime

_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,23}")
"""An id stands as it is in API paths and in ntfy topics."""


def add(runtime: Runtime, user_id: str, timezone: str | None) -> User:
    if not _ID.fullmatch(user_id):
        raise Refusal(Reason.INVALID, "An id is up to 24 letters from a to z, digits, - and _, such as mary-ann.", "id")
    with runtime.reading(OWNER) as scope:
        zone = scope.user.timezone if timezone is None else zone_named(timezone)
    if zone is None:
        raise Refusal(Reason.INVALID, "That is not a time zone name such as Europe/Berlin.", "timezone")
    try:
        with runtime.database.write() as session:
            return users.create(session, user_id, zone, runtime.now())
    except IntegrityError:
        raise Refusal(Reason.DUPLICATE, f"There is a user {user_id} already.", "id") from None


def set_zone(runtime: Runtime, user_id: str, timezone: str) -> str:
    """Set their zone, and return what to tell them. Meds move only in chat, which shows how the gaps would change."""
    with runtime.writing(user_id) as scope:
        travel.set_zone(scope, timezone)
    zone, med_zone = scope.user.timezone, scope.user.med_timezone
    staying = f" Meds stay on {med_zone} time: to move them, tell Kade “I'm in {zone}”." if med_zone != zone else ""
    return f"The time zone is {zone}, where it is {scope.clock.local():%H:%M}.{staying}"


def set_budget(runtime: Runtime, user_id: str, dollars: float) -> None:
    """Set the most that a member may spend in a month. Any lower figure of their own is cleared."""
    if user_id == OWNER:
        raise Refusal(Reason.INVALID, "The owner has no ceiling. Tell Kade “set my budget to $20”.", "budget")
    with runtime.writing(user_id) as scope:
        scope.user.budget_ceiling = scope.preferences.but(monthly_budget=dollars).monthly_budget
        scope.user.preferences = scope.preferences.but(monthly_budget=None)


def rotate(runtime: Runtime, user_id: str) -> str:
    """Give the user a new token, and return it."""
    with revocations.recorded(runtime), runtime.writing(user_id) as scope:
        scope.user.token = users.new_token()
    return scope.user.token


def check_removable(runtime: Runtime, user_id: str) -> None:
    with runtime.reading(user_id):
        if user_id == OWNER:
            raise Refusal(Reason.INVALID, "The owner cannot be removed.", "id")


def remove(runtime: Runtime, user_id: str) -> None:
    """Delete a member and every row of theirs."""
    check_removable(runtime, user_id)
    with revocations.recorded(runtime), runtime.database.write() as session:
        session.exec(delete(User).where(col(User.id) == user_id))
