"""A household with rows in every table. Run it to keep a database of this format, for later migrations to convert."""

from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa
from sqlmodel import SQLModel

from kade.admin.startup import open_runtime
from kade.domain.events import calendars, events
from kade.domain.meds import doses, effects, meds, stock
from kade.domain.notes import notes
from kade.domain.outbox import inbox
from kade.domain.people import users
from kade.domain.reminders import habits, reminders
from kade.domain.todos import todos
from kade.domain.views import bookmarks
from kade.models import snapshots
from kade.models.bookmarks import Listing
from kade.models.choices import ChannelName, Progress
from kade.models.columns import ValueType
from kade.models.migrate import revisions
from kade.models.recurrence import Recurrence
from kade.models.schedule import DoseTime, MedSpec, Schedule
from kade.models.users import OWNER, Address
from kade.settings import checked
from kade.steps import due_work

FORMATS = Path(__file__).with_name("formats")
START = datetime(2027, 1, 12, 13, tzinfo=UTC)
NOTE = "Zoë's locker code is 4711 🔑"
ADDRESS = "U0SECRETADDRESS"
_SAMPLES = {int: 1, float: 0.5, str: "sample", bytes: b"sample", bool: False, date: START.date(), datetime: START}


def populate(runtime):
    """Leaves the runtime's clock just after the first dose, which the owner has taken and Sam has not."""
    runtime.now = lambda: START
    with runtime.database.write() as session:
        users.create(session, "sam", "America/Chicago", START)
    for user_id in (OWNER, "sam"):
        with runtime.writing(user_id) as scope:
            scope.user.token, scope.user.planned_until = f"token-of-{user_id}", START
            scope.user.timezone = scope.user.med_timezone = "America/Chicago"
            where = {"channel": ChannelName.SLACK, "address": ADDRESS + user_id.upper()}
            scope.add(Address(user_id=user_id, added_at=START, read_until=START, **where))
            inbox.receive(scope, ChannelName.LOCAL, "1", "hello").done_at = START
            todos.set_steps(scope, todos.add(scope, f"Stamps for {user_id}", project="Post"), ["Find purse", "Walk"])
            spec = MedSpec(name="Lexapro", amount="10 mg", schedule=Schedule(times=[DoseTime(at=time(8))]))
            stock.count(scope, meds.add(scope, spec), 90)
            effects.add(scope, "dry mouth")
            reminders.add(scope, "Water the plants", None, Recurrence(times=[time(18)]))
            habits.log(scope, habits.add(scope, "Stretch", Recurrence(times=[time(19)])), Progress.DONE)
            notes.add(scope, NOTE, {"place": "gym"})
            events.add(scope, "Dentist", events.Timing(START + timedelta(days=2)), travel_minutes=25)
            calendars.keep_copy(
                scope, calendars.subscribe(scope, f"https://example.com/{ADDRESS}.ics", "Work"), b"x\x9c"
            )
            bookmarks.place(scope, Listing())
    runtime.now = lambda: START + timedelta(hours=1)
    due_work.queue_due(runtime)
    with runtime.writing(OWNER) as scope:
        doses.take(scope, doses.awaiting(scope)[0])
    with runtime.database.engine.begin() as connection:
        for table in SQLModel.metadata.sorted_tables:
            if not connection.execute(sa.select(table)).first():
                required = [c for c in table.c if not (c.nullable or c.default or c is table.autoincrement_column)]
                connection.execute(table.insert().values({c.name: _sample(connection, c) for c in required}))


def _sample(connection, column):
    """For the tables that only a model or a long history fills."""
    for key in column.foreign_keys:
        return connection.scalar(sa.select(sa.func.min(key.column)))
    if isinstance(column.type, sa.Enum):
        return column.type.enums[0]
    if isinstance(column.type, ValueType):
        return column.type.shape()
    return _SAMPLES[getattr(column.type, "impl_instance", column.type).python_type]


def rows(database):
    """Every row of every table, read through the types that Kade uses."""
    with database.engine.connect() as connection:
        return {
            table.name: connection.execute(sa.select(table).order_by(*table.primary_key)).all()
            for table in SQLModel.metadata.sorted_tables
        }


if __name__ == "__main__":
    target = FORMATS / f"{revisions()[-1]}.db"
    FORMATS.mkdir(exist_ok=True)
    with TemporaryDirectory() as home:
        # The address is given, so that one in the environment is never filled with samples.
        runtime = open_runtime(checked(Path(home), {"kade_database_url": f"sqlite:///{home}/kade.db"}))
        with closing(runtime.database):
            populate(runtime)
            snapshots.save(runtime.database, target)
    print(target)
