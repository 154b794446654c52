"""Names for runs, such as "dose, Tue 8:30am": the kind of thing, and the time in the owner's zone."""

import re
from datetime import datetime

from kade.domain.core import describe
from kade.domain.due import agenda
from kade.models.choices import ChannelName, InboundKind, MessageKind
from kade.models.messages import Inbound
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.steps import endings

WAKE_UP = "wake-up"
"""The tag of a run that Kade scheduled for a due instant."""
_PREFECTS_OWN = re.compile(r"[a-z]+-[a-z]+")
_JOBS = {
    "build-med-schedule": "daily upkeep",
    "deliver-due": "due check",
    "hourly-review": "review",
    "import-files": "import",
    "inbound-dm": "message",
    "sync-calendars": "calendar sync",
    "voice-memo": "voice memo",
    "wake-snoozed": "snoozed todo",
}
_INBOUND = {InboundKind.TEXT: "message", InboundKind.VOICE: "voice memo", InboundKind.CHECK_MARK: "check mark"}
_MESSAGES = {MessageKind.MISSED: "dose not logged", MessageKind.SNOOZE_WAKE: "snoozed todo"}


def name(runtime: Runtime, kind: str, at: datetime) -> str:
    with runtime.reading(OWNER) as scope:
        return f"{kind}, {scope.clock.local(at):%a} {describe.hour(scope.clock, at)}"


def is_made_up(run_name: str) -> bool:
    """Prefect calls a run that nobody named something like "primitive-trout"."""
    return bool(_PREFECTS_OWN.fullmatch(run_name))


def tags(kind: str) -> list[str]:
    return kind.lower().split(" + ")


def of_job(job: str) -> str:
    return _JOBS.get(job, job)


def of_inbound(inbound: Inbound) -> str:
    where = "" if inbound.channel is ChannelName.LOCAL else f"{inbound.channel.title()} "
    return where + _INBOUND.get(inbound.kind, inbound.kind.replace("_", " "))


def of_instant(runtime: Runtime, at: datetime, *, wakes: bool) -> str:
    """What is to come due then."""
    with runtime.database.read() as session:
        sources = agenda.sources_at(session, at, wakes=wakes)
    return " + ".join(source.removesuffix("s").replace("_", " ") for source in sources) or "end of quiet"


def of_messages(runtime: Runtime, run: str) -> str:
    """What a run turned out to send. Empty if it sent nothing."""
    kinds = dict.fromkeys(message.kind for message in endings.messages_of(runtime, run))
    return " + ".join(_MESSAGES.get(kind, kind.replace("_", "-")) for kind in kinds)
