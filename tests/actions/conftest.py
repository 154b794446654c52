from tests.agent.conftest import chat, server, short_pauses

__all__ = ["chat", "server", "short_pauses"]
