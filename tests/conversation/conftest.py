import pytest

from tests.world import World


@pytest.fixture
def kade():
    return World()


@pytest.fixture
def prompted(kade):
    """It is 8:31, and the Lexapro prompt went out a minute ago."""
    kade.tell("add med Lexapro at 8:30am daily")
    kade.until("08:31")
    return kade
