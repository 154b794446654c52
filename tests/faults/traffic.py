"""A user on Slack, who keeps a ledger of what they asked for, and the model that they talk to."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from tests.servers.anthropic import call, results, say
from tests.servers.slack import buttons

TAG = re.compile(r"\bq(?:[b-z][aeiou]){4}x\b")
"""A made-up word. Each errand has its own, by which the checker follows it."""
PILLS = 7


class Kind(Enum):
    REMINDER = auto()
    BY_MODEL = auto()
    """A reminder in words that only the model reads."""
    TODO = auto()
    NOTE = auto()
    DOSE = auto()
    STOCK = auto()
    """One med, refilled over and over: a sum shows a change made twice where a second row would be refused."""


@dataclass
class Errand:
    tag: str
    kind: Kind
    messages: int = 0
    """Each is owed one change and one reply."""
    presses: list = field(default_factory=list)
    """Envelope ids. Slack never sends a press again, and tells the user when one was not acknowledged."""
    due: float | None = None


def model(body):
    if "tools" not in body:
        return say(json.dumps({"nudge": "", "topic": ""}))
    if results(body):
        return say("Consider it done.")
    return call("save_reminder", text=f"ring {TAG.findall(json.dumps(body['messages'][0]))[-1]}", at="+5s")


class User:
    def __init__(self, rig, random):
        self._rig, self._slack, self._random = rig, rig.slack, random
        self.errands = {}
        self._read = self._redelivered = 0
        rig.model.default = model
        self._stock = self._begin(Kind.STOCK, "add med {} as needed")
        self._slack.wait_for_post(self._stock.tag, 120)
        for kind in Kind:
            self.ask(kind)

    def chat(self, count=1):
        for kind in self._random.choices(list(Kind), (8, 4, 3, 2, 1, 2), k=count):
            self.ask(kind)

    def ask(self, kind):
        match kind:
            case Kind.REMINDER:
                seconds = self._random.choice((2, 3, 5, 8, 20, 90))
                return self._begin(kind, f"remind me in {seconds} seconds to water {{}}", self._rig.now() + seconds)
            case Kind.BY_MODEL:
                return self._begin(kind, "ugh, could you maybe poke me in a bit about {}?", self._rig.now() + 5)
            case Kind.TODO:
                return self._begin(kind, "remind me to buy {}")
            case Kind.NOTE:
                return self._begin(kind, "remember that the gate code is {}")
            case Kind.DOSE:
                due = (self._rig.now() // 60 + self._random.randint(2, 4)) * 60
                at = datetime.fromtimestamp(due, self._rig.zone)
                return self._begin(kind, f"add med {{}} at {at:%I:%M%p} daily".replace(" 0", " "), due)
        return self._say(self._stock, f"refilled {{}} {PILLS} pills")

    def answer(self):
        """Act on some of what Kade has posted since the last look."""
        unread = self._slack.posts[self._read :]
        self._read += len(unread)
        for post in unread:
            tags, labels = set(TAG.findall(post["text"])), {one["text"]["text"] for one in buttons(post)}
            errand = self.errands[tags.pop()] if len(tags) == 1 else None
            if not errand or errand.presses or errand.tag[2] in "aei":  # Three in five are ignored.
                continue
            if errand.kind is Kind.TODO and errand.due is None:
                errand.due = self._rig.now() + 4
                self._say(errand, "snooze buy {} for 4 seconds")
            elif (label := "Taken" if errand.kind is Kind.DOSE else "Done") in labels:
                errand.presses.append(self._slack.press(post, label)["envelope_id"])

    def redeliver(self):
        """As Slack does with the events that were not acknowledged, and now and then with one that was."""
        envelopes = self._slack.envelopes[self._redelivered :]
        self._redelivered += len(envelopes)
        for envelope in envelopes:
            event = envelope["payload"].get("event", {})
            typed = event.get("type") == "message" and event.get("user") and not event.get("bot_id")
            unsure = envelope["envelope_id"] not in self._slack.acked or (typed and event["ts"].endswith("0"))
            if typed and unsure and not envelope["retry_attempt"]:
                self._slack.redeliver(envelope)

    def _begin(self, kind, words, due=None):
        tag = "q{}x".format(
            "".join(self._random.choice("bdfgklmnprstvz") + self._random.choice("aeiou") for _ in "1234")
        )
        return self._say(self.errands.setdefault(tag, Errand(tag, kind, due=due)), words)

    def _say(self, errand, words):
        errand.messages += 1
        self._slack.say(words.format(errand.tag))
        return errand
