"""How a run ended, worked out alike for flows and for the lifeline. Names and messages hold nothing private."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from sqlmodel import col, select

from kade.domain.core import describe, journal, trail
from kade.domain.review.coaching import Verdict
from kade.models.choices import ChannelName, DeliveryStatus, InboundKind
from kade.models.messages import Delivery, Inbound, Message
from kade.models.runs import Ending
from kade.runtime import Runtime

_VERDICTS = {
    Verdict.NUDGED: "It sent a nudge.",
    Verdict.SILENT: "Nothing was worth a nudge.",
    Verdict.UNCHANGED: "Nothing has changed since the last look.",
    Verdict.QUIET: "It is quiet time.",
    Verdict.CAPPED: "The day's nudges are used up.",
    Verdict.BACKING_OFF: "It is too soon after the last nudge.",
}


def done(name: str, message: str = "") -> Ending:
    return Ending(name=name, message=message)


def failed(name: str, message: str) -> Ending:
    return Ending(name=name, message=message, failed=True)


def answered(runtime: Runtime, inbound_id: int, user_id: str, *, by_rules: bool) -> Ending:
    with runtime.reading(user_id) as scope:
        inbound = scope.get(Inbound, inbound_id)
        tables = Counter(edit.table for edit in journal.edits_of(journal.of_turn(scope, inbound.turn)))
    changed = f"Rows changed: {_counted(tables)}." if tables else "Nothing changed."
    if inbound.kind is InboundKind.VOICE and inbound.audio:
        return done("Declined", "It held no speech, or was not audio that Kade can read. The reply says which.")
    if inbound.kind is InboundKind.VOICE:
        return done("Answered", f"Transcribed, then read by {'rules' if by_rules else 'the model'}. {changed}")
    return done("AnsweredByRules" if by_rules else "AnsweredByModel", changed)


def queued(runtime: Runtime, name: str, due_at: datetime | None, *, sound: bool) -> Ending:
    """For the current run. `name` is its state if it had something to send."""
    if not sound:
        return failed("PartlyDone", "Some due work failed, and is still due.")
    messages = messages_of(runtime, trail.run() or "")
    if not messages:
        return done("NothingDue", "It was already answered or sent, or is held by quiet.")
    late = f", {(messages[0].at - due_at).total_seconds():.1f} s after its time" if due_at else ""
    return done(name, f"Queued {_counted(Counter(message.kind for message in messages))}{late}.")


def reviewed(verdicts: Collection[Verdict], failures: Collection[str]) -> Ending:
    if failures:
        return failed("PartlyDone", f"{describe.count(len(failures), 'review')} failed: {min(failures)}")
    verdict = next(one for one in Verdict if one in verdicts)
    return done(verdict.title().replace("_", ""), _VERDICTS[verdict])


def despite(ending: Ending, trouble: Ending | None) -> Ending:
    """A run that got round a failure, as by answering without the model, still ends as that failure."""
    return ending if ending.failed or trouble is None else trouble.but(message=f"{trouble.message} {ending.message}")


class Copy(NamedTuple):
    """How one message stands on one channel. The names are those of Delivery's columns."""

    id: int
    message_id: int
    channel: ChannelName
    status: DeliveryStatus
    mirror: bool
    error: str | None
    refused: bool

    @property
    def failure(self) -> str | None:
        return None if self.status is DeliveryStatus.SENT else self.error

    @property
    def untried(self) -> bool:
        return self.status is DeliveryStatus.PENDING and self.error is None

    @property
    def step(self) -> str:
        return f"send-on-{self.channel}"


def messages_of(runtime: Runtime, run: str) -> list[Message]:
    with runtime.database.read() as session:
        return list(session.exec(select(Message).where(Message.run == run).order_by(col(Message.id))))


def copies_of(runtime: Runtime, run: str) -> list[Copy]:
    """As plain values, since a run reads them over and over while it waits, and can have thousands."""
    columns = [getattr(Delivery, name) for name in Copy._fields]
    query = select(*columns).join(Message).where(Message.run == run).order_by(col(Delivery.id))
    with runtime.database.read() as session:
        return [Copy(*row) for row in session.exec(query)]


def undelivered(copies: Collection[Copy]) -> list[Copy]:
    """The copies of messages that no channel has taken. One withdrawn before any try was simply not needed."""
    arrived = {copy.message_id for copy in copies if copy.status is DeliveryStatus.SENT and not copy.mirror}
    missing = (copy for copy in copies if not copy.mirror and copy.message_id not in arrived)
    return [copy for copy in missing if copy.error or copy.status is not DeliveryStatus.WITHDRAWN]


def still_trying(copies: Collection[Copy]) -> bool:
    return any(copy.status is DeliveryStatus.PENDING for copy in undelivered(copies))


def with_delivery(ending: Ending, copies: Collection[Copy], *, after_failing: bool = False) -> Ending:
    """`after_failing` is whether the run has already been shown as undelivered."""
    if missing := undelivered(copies):
        outlook = "Kade keeps trying." if still_trying(copies) else "Kade has stopped trying."
        causes = _causes(missing) or "No channel has taken it yet."
        return failed("Undelivered", f"{causes} {outlook} {ending.message}")
    if ending.failed:
        return ending
    if after_failing:
        return done("DeliveredLate", f"A later try got through. {ending.message}")
    if causes := _causes(copies):
        return done("PartlyDelivered", f"{causes} It arrived on another channel. {ending.message}")
    return ending


def _causes(copies: Iterable[Copy]) -> str:
    return " ".join(dict.fromkeys(copy.failure for copy in copies if copy.failure))


def _counted(counts: Counter[str]) -> str:
    return describe.listed(f"{number} {kind.replace('_', '-')}" for kind, number in sorted(counts.items()))
