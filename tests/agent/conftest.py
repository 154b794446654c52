import ssl
from functools import cache

import pytest

from kade.agent import transport
from kade.domain.outbox import inbox
from kade.models.choices import ChannelName
from kade.models.messages import Inbound
from kade.steps import inbound
from tests.servers.anthropic import AnthropicServer, call, results, say
from tests.world import World


class Chat(World):
    """A World with a scripted model."""

    def __init__(self, server, **options):
        super().__init__(**{**server.settings, **options})
        self.server = server

    def until(self, when):
        """Without the model, so that the hourly review takes no step of the script."""
        agent, self.runtime.agent = self.runtime.agent, None
        sent = super().until(when)
        self.runtime.agent = agent
        return sent

    def store(self, text, **details):
        with self.writing() as scope:
            return inbox.receive(scope, ChannelName.LOCAL, str(next(self._ids)), text, **details).id

    def reply_to(self, inbound_id):
        with self.reading() as scope:
            return inbox.reply_to(scope, scope.get(Inbound, inbound_id)).text

    def ask(self, text, *steps, **details):
        """Straight to the model, however much the rules come to understand."""
        self.server.script(*steps)
        inbound.answer_by_model(self.runtime, inbound_id := self.store(text, **details))
        assert not self.server.unused
        return self.reply_to(inbound_id)

    def use(self, tool, /, said="do as I said", **arguments):
        """One tool call, and its result as the model gets it."""
        self.ask(said, call(tool, **arguments), say("Okay."))
        return self.results[0]

    @property
    def results(self):
        return results(self.server.requests[-1].body)

    @property
    def blocks(self):
        """The texts in the latest request's first message."""
        return [block["text"] for block in self.server.requests[-1].body["messages"][0]["content"]]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(transport, "_PAUSES", (0.01, 0.01))


_tls_context = cache(ssl.create_default_context)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(ssl, "create_default_context", _tls_context)  # Each new client would load every certificate.
    with AnthropicServer() as running:
        yield running
    assert not running.violations


@pytest.fixture
def chat(server):
    return Chat(server)
