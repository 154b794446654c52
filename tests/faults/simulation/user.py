"""A user who keeps their own ledger. Each errand carries a made-up word, by which the checker follows it."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from kade.channels.base import Incoming
from kade.models.choices import InboundKind, MessageKind

ZONE = ZoneInfo("America/Chicago")
_SYLLABLES = ("zub", "qik", "vox", "jep", "wug", "kyl", "fax", "nid")


class Kind(StrEnum):
    """Each value is the table that the errand adds a row to."""

    REMINDER = "reminder"
    NOTE = "note"
    TODO = "todo"
    MED = "med"
    HABIT = "habit"


@dataclass
class Errand:
    kind: Kind
    tag: str
    sent_at: datetime
    spoken: bool
    due: datetime | None = None
    daily_at: time | None = None
    rolled_back: bool = False
    """It had been carried out, and a restore then went back to before that."""
    pressed: bool = False
    answered_at: list[datetime] = field(default_factory=list)
    """When Kade acknowledged a press of Done or Taken."""

    def occurrences(self, end):
        if self.daily_at is None:
            return [self.due] if self.due and self.due <= end else []
        first = self.sent_at.astimezone(ZONE).date()
        moments = (datetime.combine(first + timedelta(days), self.daily_at, ZONE) for days in range(9))
        return [moment for moment in moments if self.sent_at < moment <= end]


class User:
    def __init__(self, fate, services):
        self.fate, self.services, self.errands = fate, services, []
        self._chats = [service for service in services.values() if service.member]
        self._looked_at = dict.fromkeys(self._chats, 0)
        self._ids = 0

    def ask(self):
        """Say something new. Returns the channel and what it would deliver."""
        dice, number = self.fate.dice, len(self.errands)
        tag = "".join(_SYLLABLES[number // 8**place % 8] * 2 for place in range(2))
        kind = dice.choices([*Kind], weights=[6, 3, 1, 1.2, 0.6])[0]
        errand = Errand(kind, tag, self.fate.time, spoken=kind is not Kind.MED and dice.random() < 0.25)
        text, chat = self._words(errand), dice.choice(self._chats)
        self.errands.append(errand)
        self.fate.note(f"user {'says' if errand.spoken else 'types'} on {chat.name}: {text}")
        if errand.spoken:
            chat.recordings[tag] = text.encode()
        details = {"kind": InboundKind.VOICE, "audio": tag} if errand.spoken else {"text": text}
        chat.said.append(self._incoming(chat, **details))
        return chat.name, chat.said[-1]

    def _words(self, errand):
        minutes = self.fate.dice.choice([2, 7, 30, 90, 240])
        if errand.kind in (Kind.NOTE, Kind.TODO):
            return f"note that {errand.tag} is upstairs" if errand.kind is Kind.NOTE else f"todo polish {errand.tag}"
        if errand.kind is Kind.REMINDER and self.fate.dice.random() < 0.85:
            errand.due = errand.sent_at + timedelta(minutes=minutes)
            return f"remind me in {minutes} minutes to polish {errand.tag}"
        errand.daily_at = (errand.sent_at + timedelta(minutes=minutes)).astimezone(ZONE).time().replace(second=0)
        at = f"{errand.daily_at:%I:%M%p}".lower()
        return {
            Kind.REMINDER: f"remind me every day at {at} to polish {errand.tag}",
            Kind.MED: f"add med {errand.tag.title()} at {at} daily",
            Kind.HABIT: f"add habit polish {errand.tag} at {at} daily",
        }[errand.kind]

    def presses(self):
        """Done or Taken, on about half of the prompts not looked at yet. A press is never kept for later."""
        found = []
        for chat in self._chats:
            fresh, self._looked_at[chat] = chat.posts[self._looked_at[chat] :], len(chat.posts)
            prompts = [post for post in fresh if post.part.kind in (MessageKind.DOSE, MessageKind.REMINDER)]
            for item in (item for post in prompts for item in post.part.items if item.buttons):
                if self.fate.dice.random() < 0.5:
                    errand = next(one for one in self.errands if one.tag in item.label.lower())
                    press = self._incoming(chat, text=item.buttons[0].action, kind=InboundKind.BUTTON)
                    found.append((errand, chat.name, press))
        return found

    def _incoming(self, chat, **details):
        self._ids += 1
        return Incoming(chat.member, str(self._ids), self.fate.time, **details)
