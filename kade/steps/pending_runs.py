"""Keeping what Prefect has yet to be told, in Kade's own database, so that it outlasts an outage and a restart."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col, delete, exists, or_, select, update

from kade.domain.core.trail import Trail
from kade.models.choices import DeliveryStatus
from kade.models.messages import Delivery, Inbound, Message
from kade.models.runs import PastStep, PendingRun
from kade.runtime import Runtime
from kade.steps.faults import sanitised

KEPT = timedelta(days=14)
"""As long as Prefect keeps a finished run."""
_KEY = "kade-"
_BEING_TRIED = exists().where(
    col(Message.run) == PendingRun.run,
    col(Message.sent_at).is_(None),
    col(Delivery.message_id) == Message.id,
    col(Delivery.status) == DeliveryStatus.PENDING,
    ~col(Delivery.mirror),
)
_WITH_NEWS = select(PendingRun).where(or_(~col(PendingRun.shown), ~_BEING_TRIED)).order_by(col(PendingRun.id))


def key_for_inbound(inbound: Inbound) -> str:
    """A flow's run has this as its idempotency key, so a message has one run whoever ends up answering it."""
    return f"{_KEY}inbound-{inbound.id}-{inbound.received_at.timestamp()}"


def key_for(job: str, at: datetime) -> str:
    return f"{_KEY}{job}-{at.timestamp()}"


def is_in_prefect(run: str) -> bool:
    return not run.startswith(_KEY)


def noting(run: str, steps: list[PastStep]) -> Trail:
    """A trail that adds each step to `steps`."""

    def perform(name: str, work: Callable[[], Any]) -> Any:
        place = len(steps)
        steps.append(PastStep(name=name))
        try:
            return work()
        except Exception as error:
            steps[place] = PastStep(name=name, failure=str(sanitised(error)))
            raise

    return Trail(run, perform)


def keep(runtime: Runtime, pending: PendingRun) -> None:
    with runtime.database.write() as session:
        session.exec(delete(PendingRun).where(col(PendingRun.run) == pending.run))
        session.add(pending)


def with_news(runtime: Runtime, limit: int) -> list[PendingRun]:
    """Those that Prefect has never seen, and those whose messages are no longer being tried. Oldest first."""
    with runtime.database.read() as session:
        return list(session.exec(_WITH_NEWS.limit(limit)))


def told(runtime: Runtime, pending: PendingRun, prefect_id: str, *, still_trying: bool) -> None:
    this = col(PendingRun.id) == pending.id
    with runtime.database.write() as session:
        session.exec(update(Message).where(col(Message.run) == pending.run).values(run=prefect_id))
        if still_trying:
            session.exec(update(PendingRun).where(this).values(run=prefect_id, shown=True, steps=()))
        else:
            session.exec(delete(PendingRun).where(this))


def forget_old(runtime: Runtime) -> None:
    with runtime.database.write() as session:
        session.exec(delete(PendingRun).where(col(PendingRun.at) < runtime.now() - KEPT))
