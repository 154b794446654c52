import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from kade.chat import phrases, replying
from kade.domain.core.errors import storable
from kade.domain.outbox import inbox
from kade.language.loose import parts
from kade.language.loose.kinds import ADDING, Kind
from kade.language.reader import read
from kade.models.choices import ChannelName
from kade.models.journal import Change
from kade.models.messages import Message
from kade.models.todos import Todo
from kade.steps import inbound
from tests.world import World

PIECES = """
    remind me to|add med|add habit|note that|took|done|skip|snooze|move|cancel|rename|put|pause|resume|undo|yes|no|it
    |Lexapro|milk|stretch|call mom|at 3|at 9pm|8:30am|tomorrow|last night|in 10 minutes|for an hour|daily|weekdays
    |every 8 hours|on the 31st|to|and|on today|top 3|another|shut up till|I'm in Tokyo|refilled|30|0|999999999999|?
"""
phrasings = st.lists(st.sampled_from([piece.strip() for piece in PIECES.split("|")]), min_size=1, max_size=5)
messages = st.one_of(phrasings.map(" ".join), st.text(max_size=60)).filter(lambda text: storable(text).strip())


@settings(
    max_examples=30, derandomize=True, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.tuples(messages, st.sampled_from([0, 0, 1, 20, 600])), min_size=4, max_size=10))
def test_any_message_gets_one_reply_and_is_acted_on_or_kept(conversation):
    kade = World()
    for setup in ("add med Lexapro at 7:10am daily", "remind me to buy milk", "add habit stretch at 7:30am daily"):
        kade.tell(setup)
    for text, minutes in conversation:
        kade.wait(minutes=minutes)
        with kade.reading() as scope:
            clock = scope.clock
            unreadable = scope.user.question is None and read(storable(text), clock) is None
        before = len(kade.rows(Change))
        reply = kade.tell(text)
        assert all(change.receipt in reply for change in kade.rows(Change)[before:])
        assert len(kade.rows(Message, Message.inbound_id == kade.last().inbound_id)) == 1
        if unreadable:
            check_the_guess(storable(text), reply, kade.rows(Change)[before:], clock)


def check_the_guess(text, reply, changes, clock):
    """What seems meant to be kept is kept, asked about or there already, and a guess touches no dose or med."""
    guesses = parts.guesses(text, clock, ["Lexapro"])
    if not guesses or any(guess.kind in {Kind.UNCLEAR, *ADDING} for guess in guesses):
        assert (
            changes
            or "?" in reply
            or any(said in reply.lower() for said in ("already", "saved nothing", "changed nothing"))
        )
    if len(guesses) < 2:
        assert not any(edit.table in ("dose", "med") for change in changes for edit in change.edits)


def test_a_message_that_is_delivered_and_answered_twice_acts_once(kade):
    for _ in range(2):
        with kade.writing() as scope:
            stored = inbox.receive(scope, ChannelName.LOCAL, "the same", "remind me at 3pm to call mom")
        inbound.answer(kade.runtime, stored.id)
    assert (len(kade.rows(Change)), len(kade.rows(Message))) == (1, 1)


def test_a_crash_after_the_change_leaves_nothing_and_the_message_can_still_be_kept(kade, monkeypatch):
    with kade.writing() as scope:
        stored = inbox.receive(scope, ChannelName.LOCAL, "1", "remind me at 3pm to call mom")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(replying, "close", lambda *_: 1 / 0)
        inbound.answer(kade.runtime, stored.id)
    assert (kade.rows(Change), kade.rows(Message)) == ([], [])
    inbound.keep_unread(kade.runtime, stored.id)
    assert phrases.CRASHED in kade.last().text
    assert [todo.title for todo in kade.rows(Todo)] == ["remind me at 3pm to call mom"]


def test_the_longest_message_is_kept_whole(kade):
    text = ("ramble on " * inbox.MAX_TEXT)[: inbox.MAX_TEXT - 1] + "!"
    assert len(kade.tell(text)) < 1000
    assert kade.rows(Todo)[0].title == text
