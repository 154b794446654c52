"""Opening an installation's database, ready for use."""

from contextlib import suppress

from sqlalchemy.exc import IntegrityError
from tzlocal import get_localzone_name

from kade.admin import backups
from kade.admin.backups import Occasion
from kade.domain.people import users
from kade.models.database import Database
from kade.models.migrate import migrate
from kade.models.users import OWNER, User
from kade.runtime import Runtime
from kade.settings import Settings, SettingsError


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
