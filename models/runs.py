"""Runs that Prefect has yet to be told about. They hold nothing private."""

from datetime import datetime

from sqlmodel import Field

from kade.models.columns import Row, stored, table_args
from kade.models.recurrence import Value


class Ending(Value):
    """A run's end state."""

    name: str = "Completed"
    message: str = ""
    failed: bool = False


class PastStep(Value):
    name: str
    failure: str | None = None


class PendingRun(Row, table=True):
    """Work that the lifeline did, or a run whose message is still to be delivered. It goes once Prefect has it all."""

    __table_args__ = table_args()

    run: str = Field(index=True)
    """As in `Message.run`."""
    job: str
    kind: str
    """What ran, for the run's name: "dose", "Slack message"."""
    at: datetime
    inbound_id: int | None = None
    ending: Ending = stored(Ending, Ending())
    """Leaving delivery aside."""
    steps: tuple[PastStep, ...] = stored(tuple[PastStep, ...], ())
    shown: bool = False
    """Prefect has the run, as undelivered."""
