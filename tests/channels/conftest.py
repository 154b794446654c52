import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from tests import databases
from tests.channels.rig import Rig
from tests.servers import ntfy as ntfy_server
from tests.servers.discord import DiscordServer
from tests.servers.loopback import wait_until
from tests.servers.slack import SlackServer


@pytest.fixture
def clock():
    """The servers keep the virtual time of the test's Kade."""
    return SimpleNamespace(read=time.time)


@pytest.fixture
def slack(clock):
    with SlackServer(lambda: clock.read()) as server:
        yield server


@pytest.fixture
def discord(clock):
    with DiscordServer(lambda: clock.read()) as server:
        yield server


@pytest.fixture(scope="session")
def ntfy():
    with ntfy_server.running() as server:
        yield server


@pytest.fixture(scope="session")
def locked_ntfy():
    with ntfy_server.running(auth=True) as server:
        yield server


@pytest.fixture
def kade(tmp_path, clock, slack, discord):
    """Call it with the servers, or dicts of settings, that it should use. It stops before they do."""
    with ExitStack() as stack:

        def make(*sources, database=None, **settings):
            if database is None:
                database = stack.enter_context(closing(databases.with_tables(f"sqlite:///{tmp_path / 'kade.db'}")))
            env = {name.lower(): value for one in sources for name, value in getattr(one, "env", one).items()}
            rig = Rig(database, {"kade_public_url": "http://127.0.0.1:8000", **env, **settings})
            clock.read = lambda: rig.now.timestamp()
            stack.callback(rig.channels.stop)
            return rig

        yield make


@pytest.fixture
def on_slack(kade, slack):
    rig = kade(slack)
    rig.channels.start()
    wait_until(lambda: "conversations.history" in slack.calls)  # From here on, messages come by the socket.
    return rig
