"""The last 24 hours in numbers, for the daily artifact in Prefect. It covers every user, and names none."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from statistics import median

from sqlmodel import Session, and_, col, func, select

from kade.domain.core import describe
from kade.domain.people import spend
from kade.models.choices import Kind, MessageKind
from kade.models.meds import Dose
from kade.models.messages import Inbound, Message, Subject
from kade.models.usage import ModelCall
from kade.models.users import OWNER
from kade.runtime import Runtime

SPAN = timedelta(hours=24)


def markdown(runtime: Runtime, failed_runs: Mapping[str, int]) -> str:
    """`failed_runs` counts them by the name of their state."""
    since = runtime.now() - SPAN
    with runtime.reading(OWNER) as scope:
        session, lately = scope.session, Message.at >= since
        received = select(Inbound.kind, func.count()).where(Inbound.received_at >= since).group_by(Inbound.kind)
        by_kind = select(Message.kind, func.count()).where(lately).group_by(Message.kind)
        bill = select(func.count(), func.sum(ModelCall.cost)).where(ModelCall.at >= since)
        calls, cost = session.exec(bill).one()
        rows = {
            "Received": _counts(session.exec(received)),
            "Sent": _counts(session.exec(by_kind.where(col(Message.sent_at).is_not(None)))),
            "Not delivered": _counts(session.exec(by_kind.where(col(Message.sent_at).is_(None)))),
            "Lateness of doses and reminders": _spread(_lateness(session, since)),
            "Failed runs": _counts(failed_runs.items()),
            "Model": f"{spend.dollars(cost or 0)} for {describe.count(calls, 'call')}",
        }
        title = f"## The 24 hours to {describe.moment(scope.clock, scope.now)}"
    return "\n".join([title, "", "| What | How it went |", "|---|---|", *(f"| {k} | {v} |" for k, v in rows.items())])


def _lateness(session: Session, since: datetime) -> list[float]:
    """Seconds from when each was due until a channel took its first prompt. Time held by quiet counts."""
    due_at = func.coalesce(Dose.due_at, Subject.occurrence)
    first_prompts = (
        select(due_at, func.min(Message.sent_at))
        .select_from(Subject)
        .join(Message)
        .outerjoin(Dose, and_(Subject.kind == Kind.DOSE, Subject.row_id == Dose.id))
        .where(col(Message.kind).in_((MessageKind.DOSE, MessageKind.REMINDER)), Message.at >= since, due_at >= since)
        .group_by(Subject.kind, col(Subject.row_id), due_at)
    )
    return [(sent_at - due).total_seconds() for due, sent_at in session.exec(first_prompts) if sent_at and due]


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{kind.replace('_', ' ')}: {number}" for kind, number in sorted(counts)) or "None"


def _spread(seconds: list[float]) -> str:
    return f"Median {median(seconds):,.1f} s, worst {max(seconds):,.1f} s" if seconds else "None was sent"
