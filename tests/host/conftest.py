import pytest

from kade.domain.outbox import inbox
from kade.models.choices import ChannelName
from kade.settings import load_settings
from tests import databases
from tests.world import World


@pytest.fixture
def world():
    """On a file, because the host reads from several threads."""
    database = databases.with_tables(load_settings().database_url)
    yield World(database=database)
    database.close()


@pytest.fixture
def store(world):
    """Put a message in the inbox, as a channel's listener does, and return its id."""

    def store(text, user_id="me", channel=ChannelName.LOCAL, **details):
        with world.runtime.writing(user_id) as scope:
            return inbox.receive(scope, channel, f"{text} {len(inbox.waiting(scope.session))}", text, **details).id

    return store
