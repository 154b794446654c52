import pytest

from kade.calendars import reading, worker
from kade.steps import calendars
from tests.servers.calendar import CalendarServer, ics
from tests.world import World


class Planner(World):
    def imports(self, *events, name="work.ics"):
        return calendars.import_file(self.runtime, "me", name, ics(*events))

    def sent(self, kind, until):
        """When each message of this kind came, and its text."""
        messages = [message for message in self.until(until) if message.kind == kind]
        return {f"{message.at.astimezone(self.zone):%a %H:%M}": message.text for message in messages}

    def events(self):
        return [(row["title"], row["starts_at"][5:16]) for row in self.outcome()["events"]]


@pytest.fixture
def read_in_process(monkeypatch):
    """Starting the reader's process takes longer than most tests. test_calendar_files.py starts the real one."""
    monkeypatch.setattr(reading, "_ask_worker", lambda request, data: worker.answer(request, data, lambda: None))


@pytest.fixture
def world(read_in_process):
    return Planner()


@pytest.fixture
def stored(any_database, read_in_process):
    """A world on SQLite and on PostgreSQL in turn."""
    return Planner(database=any_database)


@pytest.fixture
def server():
    with CalendarServer() as running:
        yield running
