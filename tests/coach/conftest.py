import pytest

from tests.world import World


@pytest.fixture
def world():
    return World()


@pytest.fixture
def stored(any_database):
    """A world on SQLite and on PostgreSQL in turn."""
    return World(database=any_database)
