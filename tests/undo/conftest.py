from tests.coach.conftest import world

__all__ = ["world"]
