"""Whether Kade's messages are reaching the user. Pages, receipts, commands and /health all ask here."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.outbox import leases, routing
from kade.models.users import Address

STUCK = timedelta(minutes=2)
"""How long a message may wait for every channel before delivery counts as failing."""
HEADLINE = "Nothing is reaching you"


def warning(scope: Scope) -> str | None:
    """What to tell this user, if their messages are not getting through."""
    direct = routing.direct(routing.addresses(scope))
    since = leases.stuck_since(scope.session, scope.user.id) if direct else None
    if not (_all_refused(direct) or (since and scope.now - since >= STUCK)):
        return None
    when = f" since {describe.near(scope.clock, since)}" if since else ""
    causes = " ".join(dict.fromkeys(address.error for address in direct if address.error))
    return " ".join(filter(None, [f"{HEADLINE}{when}, reminders included.", causes, "“kade doctor” says what to do."]))


def anyone_unreached(session: Session, now: datetime) -> bool:
    if (since := leases.stuck_since(session)) and now - since >= STUCK:
        return True
    troubled = select(Address.user_id).where(Address.active, col(Address.error).is_not(None))
    addresses = session.exec(select(Address).where(Address.active, col(Address.user_id).in_(troubled))).all()
    users = {address.user_id for address in addresses}
    return any(_all_refused(routing.direct([one for one in addresses if one.user_id == user])) for user in users)


def _all_refused(addresses: list[Address]) -> bool:
    """Whether every channel has refused Kade for good, as with a revoked token."""
    return bool(addresses) and all(address.error and address.error_reported for address in addresses)
