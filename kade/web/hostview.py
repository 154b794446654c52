"""What the web app needs from the process that serves it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True)
class RunLink:
    """One scheduled Prefect run. It holds nothing of any user's."""

    name: str
    at: datetime
    id: str


class HostView(Protocol):
    """Only `answered` may wait. The rest answer from memory, so that a stalled Prefect cannot stall a page."""

    async def answered(self, inbound_id: int, timeout: float) -> bool:
        """Wait until this stored message has its reply. False if `timeout` seconds pass first, or the host stops."""

    def stopping(self) -> bool:
        """True from the start of a shutdown. Requests that are waiting for news then end."""

    def prefect_state(self) -> str:
        """It is "up" once deployments are being run, else "starting", "down" or "stalled"."""

    def prefect_trouble(self) -> str | None:
        """Why it is stalled."""

    def prefect_link(self, page: str) -> str:
        """The address of a page of the Prefect UI, for the owner to open now."""

    def scheduled_runs(self) -> Sequence[RunLink]:
        """Soonest first."""
