"""The parts that every step needs, wired in one place."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlalchemy.exc import IntegrityError
from tzlocal import get_localzone_name

from kade.agent.loop import Agent, open_agent
from kade.agent.prompts import Prompts
from kade.channels.hub import Channels
from kade.domain.core import transaction
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import utcnow
from kade.domain.people import users
from kade.models.database import Database
from kade.models.migrate import migrate
from kade.models.users import OWNER, User
from kade.settings import Settings, SettingsError
from kade.speech.transcriber import Transcriber
from kade.steps import backups
from kade.steps.backups import Occasion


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


def open_runtime(settings: Settings) -> Runtime:
    """Migrate the database and, at first start, make the owner. Their zone never follows the machine again."""
    runtime = Runtime(settings, Database(settings.database_url))
    migrate(runtime.database, lambda: backups.take(settings, runtime.database, Occasion.MIGRATION, runtime.now()))
    # Workers that start together may each find no owner.
    with suppress(IntegrityError), runtime.database.write() as session:
        if session.get(User, OWNER) is None:
            users.create(session, OWNER, settings.kade_timezone or _machine_zone(), runtime.now())
    return runtime


def _machine_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except LookupError:
        raise SettingsError("This machine's time zone is unclear. Set KADE_TIMEZONE, such as Europe/London.") from None
