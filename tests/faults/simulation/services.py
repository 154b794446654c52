"""The four channels and the speech engine, in memory. Each keeps only the promises that the real one makes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from kade.channels.base import ChannelError, Chat, Part
from kade.models.choices import ChannelName
from kade.speech.errors import SpeechFailed

SETTINGS = {
    ChannelName.SLACK: {"slack_bot_token": "xoxb-simulated", "slack_user_id": "U1"},
    ChannelName.DISCORD: {"discord_bot_token": "simulated", "target_user_id": "1"},
    ChannelName.NTFY: {"ntfy_base_url": "http://127.0.0.1", "ntfy_topic_template": "simulated"},
    ChannelName.WEBHOOK: {"discord_webhook_url": "http://127.0.0.1/simulated"},
}
"""They only switch each channel on: no client is ever built from them."""
_ON_SENDING = {
    "crash before a send": 0.04,
    "crash after a send": 0.06,
    "send fails": 0.06,
    "send succeeds and gets no answer": 0.08,
    "rate limit": 0.04,
    "send stalls past its lease": 0.02,
    "outage": 0.02,
    "token revoked for a while": 0.01,
}


@dataclass
class Post:
    at: datetime
    """The true time."""
    channel: ChannelName
    part: Part


class Service(Chat):
    title, max_size, max_items = "The service", 2000, 5
    member = ""
    remembers_keys_for = timedelta(0)
    """How long a second send with one key is answered with the first message."""

    def __init__(self, fate):
        self.fate, self.posts, self.said, self.recordings = fate, [], [], {}
        self._down_until, self._revoked = fate.time, False
        self.on_stall = lambda: None

    def size(self, text):
        return len(text)

    def send(self, address, part):
        self._be_up()
        fault = self.fate.strikes(_ON_SENDING, f"{self.name}: ")
        if fault == "crash before a send":
            self.fate.crash()
        if fault in ("outage", "token revoked for a while"):
            self._down_until = self.fate.time + timedelta(minutes=self.fate.dice.choice([1, 3, 20, 150]))
            self._revoked = fault != "outage"
            self._be_up()
        if fault in ("send fails", "rate limit"):
            raise ChannelError("It failed.", retry_after=self.fate.dice.choice([1, 30]) if "rate" in fault else None)
        number = self._accept(part)
        if fault == "crash after a send":
            self.fate.crash()
        if fault == "send succeeds and gets no answer":
            raise ChannelError("No answer came.", maybe_sent=True)
        if fault == "send stalls past its lease":
            self.on_stall()
        return number

    def _accept(self, part):
        for number, post in enumerate(self.posts):
            if post.part.key == part.key and self.fate.time - post.at < self.remembers_keys_for:
                return str(number)
        self.posts.append(Post(self.fate.time, self.name, part))
        self.fate.note(f"{self.name} shows {part.kind}: {part.text!r}")
        return str(len(self.posts) - 1)

    def update(self, address, external_id, part):
        self._call("edit fails")

    def history(self, address, since):
        self._call("history fails")
        return [incoming for incoming in self.said if incoming.sent_at >= since]

    def download(self, url, target, limit):
        target.write(self.recordings[url][:3])
        self._call("download breaks off")
        target.write(self.recordings[url][3:])

    def _call(self, fault):
        self._be_up()
        if self.fate.strikes({fault: 0.1}, f"{self.name}: "):
            raise ChannelError("It failed.")

    def _be_up(self):
        self.fate.strikes({})
        if self.fate.time < self._down_until and not self.fate.calm:
            raise ChannelError("It is down.", permanent=self._revoked)

    def listen(self, ears):
        raise NotImplementedError("The simulation hands each message to the listener itself.")

    def check(self):
        return []

    def close(self):
        pass


class Slack(Service):
    name, member = ChannelName.SLACK, "U1"

    def find(self, address, key, since):
        self._call("search fails")
        return next((str(number) for number, post in enumerate(self.posts) if post.part.key == key), None)


class Discord(Service):
    name, member, remembers_keys_for = ChannelName.DISCORD, "1", timedelta(minutes=3)


class Ntfy(Service):
    name, remembers_keys_for = ChannelName.NTFY, timedelta(hours=12)


class Webhook(Service):
    name, discreet = ChannelName.WEBHOOK, True


class Transcriber:
    """A recording holds its own words."""

    def __init__(self, fate):
        self._fate = fate

    def transcribe(self, file, names, on_download):
        fault = self._fate.strikes({"crash while transcribing": 0.2, "speech engine fails": 0.25})
        if fault == "crash while transcribing":
            self._fate.crash()
        if fault:
            raise SpeechFailed("The engine stopped.")
        return file.read_text()
