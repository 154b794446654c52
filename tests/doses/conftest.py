from tests.coach.conftest import stored, world

__all__ = ["stored", "world"]
