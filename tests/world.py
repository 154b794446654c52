"""One user's Kade on a virtual clock, through the same steps that the flows and the lifeline call."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import col

from kade.admin import replay, replay_outcome
from kade.domain.outbox import cards, inbox
from kade.models.choices import ChannelName, InboundKind
from kade.models.messages import Inbound, Message
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.settings import checked, data_folder
from kade.steps import inbound
from tests import databases


class World(replay.Player):
    """It starts on a Tuesday. A time is "08:30" (the next one), "2027-01-14T08:30" (both local), or a datetime."""

    def __init__(self, timezone="America/Chicago", start="2027-01-12T07:00", database=None, **settings):
        self.zone = ZoneInfo(timezone)
        runtime = Runtime(checked(data_folder(), settings), database or databases.with_tables())
        super().__init__(runtime, timezone, self.at(start))

    def at(self, when):
        if isinstance(when, datetime):
            return when
        if "T" in when:
            return datetime.fromisoformat(when).replace(tzinfo=self.zone).astimezone(UTC)
        today = self.now.astimezone(self.zone).date()
        return next(at for n in (0, 1) if (at := self.at(f"{today + timedelta(n)}T{when}")) >= self.now)

    def until(self, when):
        """Let time pass, and return what Kade sent meanwhile."""
        before = self._last_message()
        self.run_until(self.at(when))
        return self.rows(Message, Message.id > before)

    def wait(self, **span):
        return self.until(self.now + timedelta(**span))

    def down_until(self, when):
        self.come_back(self.at(when))

    def tell(self, text, replying_to=None, **details):
        """Send a message, and return the text of the reply."""
        with self.writing() as scope:
            stored = inbox.receive(scope, ChannelName.LOCAL, str(next(self._ids)), text, **details)
            stored.reply_to = replying_to and replying_to.id
        inbound.answer(self.runtime, stored.id)
        with self.reading() as scope:
            reply = inbox.reply_to(scope, scope.get(Inbound, stored.id))
        return reply and reply.text

    def card(self, message):
        with self.reading() as scope:
            return cards.render(scope, message)

    def press(self, message, label, item=0):
        (button,) = [button for button in self.card(message).items[item].buttons if button.label == label]
        return self.tell(button.action, kind=InboundKind.BUTTON)

    def rows(self, table, *where):
        with self.reading() as scope:
            return scope.all(scope.select(table, *where).order_by(col(table.id)))

    def last(self):
        """Kade's latest message."""
        return self.rows(Message, Message.id == self._last_message())[0]

    def outcome(self):
        """As `kade replay --json` prints it."""
        with self.reading() as scope:
            return replay_outcome.outcome(scope)

    def reading(self):
        return self.runtime.reading(OWNER)

    def writing(self):
        return self.runtime.writing(OWNER)

    def _last_message(self):
        with self.reading() as scope:
            newest = scope.first(scope.select(Message).order_by(col(Message.id).desc()))
        return newest.id if newest else 0
