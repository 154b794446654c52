"""A Kade on a virtual clock whose channels are the real clients, talking to local servers."""

from datetime import timedelta
from io import BytesIO

from fastapi.testclient import TestClient

from kade.domain.outbox import inbox, outbox, routing
from kade.domain.people import users
from kade.models.choices import ChannelName, MessageKind
from kade.models.meds import Dose
from kade.models.messages import Inbound
from kade.steps import inbound, sending
from tests.apps import web_app
from tests.servers.loopback import wait_until
from tests.world import World


class Rig(World):
    def __init__(self, database, env):
        super().__init__(database=database, **env)
        self.channels = self.runtime.channels
        self.channels.sync_addresses()

    def send(self):
        return sending.send_due(self.runtime)

    def live(self, when=None, **span):
        """Let time pass, sending whatever comes due when it does. A failing channel is retried once a minute."""
        end = self.at(when) if when else self.now + timedelta(**span)
        self.send()
        while self.now < end:
            at = sending.next_send_at(self.runtime)
            self.run_until(min(end, self._first_wake(), max(at, self.now + timedelta(minutes=1)) if at else end))
            self.send()

    def answer(self):
        """As the host does for whatever the listeners have stored."""
        with self.runtime.database.read() as session:
            waiting = inbox.waiting(session)
        for row in waiting:
            inbound.answer(self.runtime, row.id)
        self.send()

    def heard(self):
        return [row for row in self.rows(Inbound) if row.channel is not ChannelName.LOCAL]

    def hear(self, count):
        """Wait until that many messages have come in all, and answer them."""
        wait_until(lambda: len(self.heard()) >= count)
        self.answer()

    def tap(self, push, label):
        """Make the request that the phone would, to Kade's real web app."""
        (action,) = [action for action in push["actions"] if action["label"] == label]
        phone = TestClient(web_app(self.runtime))
        phone.request(action["method"], action["url"]).raise_for_status()
        self.answer()

    def post(self, text, kind=MessageKind.BRIEFING, user_id="me"):
        with self.runtime.writing(user_id) as scope:
            return outbox.post(scope, kind, text)

    def fetch(self, channel, url, limit=2**20):
        self.channels.download(channel, url, target := BytesIO(), limit)
        return target.getvalue()

    def add_member(self, user_id):
        with self.runtime.database.write() as session:
            users.create(session, user_id, "America/Chicago", self.now)

    def address(self, channel):
        with self.reading() as scope:
            return routing.address_on(scope, channel)

    @property
    def topic(self):
        return self.address(ChannelName.NTFY).address

    def doses(self):
        """The statuses of those due so far."""
        return [dose.status for dose in self.rows(Dose, Dose.due_at <= self.now)]

    def dose_due(self, *names):
        """It is 08:30, and their doses have just been handed to the channels."""
        for name in names or ["Lexapro"]:
            self.tell(f"add med {name} at 8:30am daily")
        self.live("08:30")
