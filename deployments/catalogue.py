"""The deployments and their schedules. `prefect.yaml` says the same, for `prefect deploy`."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from kade.models.choices import InboundKind
from kade.models.messages import Inbound
from kade.settings import Settings

DEPLOYMENT = "kade"
"""Each flow has one deployment, of this name."""
ANCHOR = datetime(2020, 1, 1, 0, 17, tzinfo=UTC)
"""Intervals count from here, so that a restart does not put off the next review."""


class Name(StrEnum):
    INBOUND_DM = "inbound-dm"
    VOICE_MEMO = "voice-memo"
    DELIVER_DUE = "deliver-due"
    WAKE_SNOOZED = "wake-snoozed"
    BUILD_MED_SCHEDULE = "build-med-schedule"
    IMPORT_FILES = "import-files"
    HOURLY_REVIEW = "hourly-review"
    SYNC_CALENDARS = "sync-calendars"


CHAT = (Name.INBOUND_DM, Name.VOICE_MEMO)
"""The host runs these itself even when there is a work pool, because a worker takes seconds to start a run."""


def answering(inbound: Inbound) -> Name:
    return Name.VOICE_MEMO if inbound.kind is InboundKind.VOICE else Name.INBOUND_DM


@dataclass(frozen=True)
class Job:
    name: Name
    cron: str | None = None
    """In UTC."""
    interval: int | None = None
    """Seconds."""

    @property
    def entrypoint(self) -> str:
        function = self.name.replace("-", "_")
        return f"kade.flows.{function}.{function}"


def jobs(settings: Settings) -> list[Job]:
    """The reconciler schedules deliver-due and wake-snoozed, one run for each due instant."""
    return [
        *map(Job, CHAT),
        Job(Name.IMPORT_FILES),
        Job(Name.DELIVER_DUE),
        Job(Name.WAKE_SNOOZED),
        Job(Name.BUILD_MED_SCHEDULE, cron="5 0 * * *"),
        Job(Name.HOURLY_REVIEW, interval=settings.agentic_interval_seconds),
        Job(Name.SYNC_CALENDARS, interval=15 * 60),
    ]
