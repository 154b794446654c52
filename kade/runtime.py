"""The parts that every step needs, wired in one place."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from kade.agent.loop import Agent, open_agent
from kade.agent.prompts import Prompts
from kade.channels.hub import Channels
from kade.domain.core import transaction
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import utcnow
from kade.models.database import Database
from kade.settings import Settings
from kade.speech.transcriber import Transcriber


@dataclass
class Runtime:
    settings: Settings
    database: Database
    now: Callable[[], datetime] = utcnow

    @cached_property
    def prompts(self) -> Prompts:
        return Prompts(self.settings.kade_home)

    @cached_property
    def agent(self) -> Agent | None:
        """None with no key, or when switched off. Assign None to do without the model."""
        return open_agent(self.settings, self.database, lambda: self.now(), self.prompts)

    @cached_property
    def transcriber(self) -> Transcriber:
        return Transcriber(self.settings)

    @cached_property
    def channels(self) -> Channels:
        return Channels(self.settings, self.database, lambda: self.now())

    def reading(self, user_id: str) -> AbstractContextManager[Scope]:
        return transaction.reading(self.database, user_id, self.now())

    def writing(self, user_id: str) -> AbstractContextManager[Scope]:
        return transaction.writing(self.database, user_id, self.now())
