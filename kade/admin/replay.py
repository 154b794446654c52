"""Playing a script through the real steps, on a virtual clock and a throwaway database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, field_validator, model_validator
from sqlmodel import col

from kade.admin.importing import running
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import zone_named
from kade.domain.due import agenda
from kade.domain.outbox import inbox
from kade.domain.people import users
from kade.models.choices import ChannelName
from kade.models.database import Database
from kade.models.messages import Inbound, Message
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.settings import Settings, SettingsError
from kade.steps import calendars, due_work, inbound, review

LONGEST = timedelta(days=366 * 20)
_RENEW_EVERY = timedelta(days=30)


class ImportedFile(BaseModel):
    name: str
    text: str


class Step(BaseModel):
    at: datetime
    say: str | None = Field(default=None, max_length=inbox.MAX_TEXT)
    down_until: datetime | None = None
    file: ImportedFile | None = Field(default=None, alias="import")


class Script(BaseModel):
    """Times without an offset are wall time in `timezone`."""

    timezone: str
    until: datetime
    steps: list[Step] = []

    @field_validator("timezone")
    @classmethod
    def _known(cls, name: str) -> str:
        if zone := zone_named(name):
            return zone
        raise ValueError("not a time zone name such as America/Chicago")

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        moments = [self.until, *(at for step in self.steps for at in (step.at, step.down_until) if at)]
        if not all(1991 <= moment.year <= 2150 for moment in moments):
            raise ValueError("its dates must be between 1991 and 2150")
        if any(self.instant(self.until) - self.instant(step.at) > LONGEST for step in self.steps):
            raise ValueError("a script covers 20 years at most")
        return self

    def instant(self, moment: datetime) -> datetime:
        return (moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(self.timezone))).astimezone(UTC)


class Player:
    """One user's Kade, whose clock moves only when told to. It takes over the runtime's clock."""

    def __init__(self, runtime: Runtime, timezone: str, start: datetime) -> None:
        self.runtime, self.now = runtime, start
        runtime.now = lambda: self.now
        self._ids = count(1)
        self._review_every = timedelta(seconds=runtime.settings.agentic_interval_seconds)
        self._review_at = start + self._review_every
        self._renew_at = start + _RENEW_EVERY
        with runtime.database.write() as session:
            users.create(session, OWNER, timezone, start)

    def run_until(self, end: datetime) -> None:
        """Do everything that comes due up to and at `end`, each at its own time."""
        wake, idle_until = self._first_wake(), self.now
        while (at := min(wake, self._review_at)) <= end:
            self.now = max(self.now, at)
            if wake <= self.now:
                if not due_work.queue_due(self.runtime):
                    raise RuntimeError("Due work failed; the log names the cause.")
                wake = self._first_wake()
            if self._review_at <= self.now:
                # The user does nothing in here, so the last review knows which later ones would find nothing.
                if idle_until <= self.now:
                    idle_until = review.review(self.runtime, OWNER).idle_until
                self._review_at = self.now + self._review_every
            if self._renew_at <= self.now:
                calendars.renew(self.runtime, OWNER)
                wake, self._renew_at = self._first_wake(), self.now + _RENEW_EVERY
        self.now = max(self.now, end)

    def _first_wake(self) -> datetime:
        with self.runtime.database.read() as session:
            return agenda.first_wake(session) or self.now

    def say(self, text: str, sent_at: datetime | None = None) -> None:
        with self.runtime.writing(OWNER) as scope:
            stored = inbox.receive(scope, ChannelName.LOCAL, str(next(self._ids)), text, sent_at=sent_at)
        inbound.answer(self.runtime, stored.id)

    def perform(self, step: Step, sent_at: datetime | None = None) -> None:
        if step.file:
            running.import_now(self.runtime, OWNER, step.file.name, step.file.text.encode(errors="replace"))
        if step.say and step.say.strip():
            self.say(step.say, sent_at)

    def come_back(self, at: datetime) -> None:
        """End a downtime: the clock jumps, and nothing was done meanwhile."""
        self.now = at
        due_work.note_downtime(self.runtime)


@dataclass
class _Downtime:
    ends_at: datetime
    missed: list[tuple[datetime, Step]] = field(default_factory=list)


def play(runtime: Runtime, script: Script) -> None:
    until = script.instant(script.until)
    timed = sorted(((script.instant(step.at), step) for step in script.steps), key=lambda pair: pair[0])
    # An empty last step takes the clock to the end.
    steps = [*((at, step) for at, step in timed if at <= until), (until, Step(at=until))]
    player = Player(runtime, script.timezone, steps[0][0])
    down: _Downtime | None = None
    for at, step in steps:
        if down and down.ends_at <= at:
            player.come_back(down.ends_at)
            for sent_at, missed in down.missed:
                player.perform(missed, sent_at)
            down = None
        down_until = script.instant(step.down_until) if step.down_until else at
        if down:
            down.missed.append((at, step))
            down.ends_at = max(down.ends_at, down_until)
            continue
        player.run_until(at)
        player.perform(step)
        if down_until > at:
            player.run_until(at)
            down = _Downtime(down_until)
    player.now = until


@contextmanager
def played(settings: Settings, script: Script, *, model: bool = False) -> Iterator[Scope]:
    """Play the script, and yield the owner's scope as things stand at its end."""
    with closing(Database.throwaway()) as database:
        runtime = Runtime(settings if model else settings.model_copy(update={"kade_agent_enabled": False}), database)
        if model and runtime.agent is None:
            raise SettingsError("--model needs a model. Run `kade setup`, or set ANTHROPIC_API_KEY.")
        play(runtime, script)
        with runtime.reading(OWNER) as scope:
            yield scope


def timeline(scope: Scope) -> Iterator[str]:
    clock, day = scope.clock, None
    for message in scope.all(scope.select(Message).order_by(col(Message.id))):
        said = scope.find(Inbound, message.inbound_id)
        entries = [(said.sent_at, "you", said.text)] if said else []
        for at, who, text in [*entries, (message.at, message.kind, message.text)]:
            if day != (day := clock.local(at).date()):
                yield f"{day:%A} {day.day} {day:%B %Y}, {scope.user.timezone}"
            yield f"  {describe.hour(clock, at):>7}  {who:<11}  " + text.replace("\n", "\n" + " " * 24)
