from tests.agent.conftest import chat, server, short_pauses
from tests.coach.conftest import world

__all__ = ["chat", "server", "short_pauses", "world"]
