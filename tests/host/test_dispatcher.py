import errno
import sqlite3
from datetime import timedelta

import pytest
from sqlalchemy.exc import OperationalError

from kade.domain.outbox import inbox
from kade.domain.people import users
from kade.host import dispatcher
from kade.host.dispatcher import Dispatcher
from kade.host.uptime import Phase
from kade.models.choices import ChannelName, Clarity, InboundKind
from kade.models.journal import Change
from kade.models.messages import Message
from kade.models.todos import Todo
from kade.steps import faults, inbound, sending


class Desk:
    """A dispatcher whose threads run only when the test says so."""

    def __init__(self, world, by_flow=lambda row: False):
        self.world, self.phase, self.seconds, self.started = world, Phase.LIVE, 0, []
        self.dispatcher = Dispatcher(
            world.runtime, lambda: self.phase, by_flow, spawn=self.started.append, clock=lambda: self.seconds
        )

    def under_way(self):
        self.dispatcher.tick()
        return set(self.dispatcher.active)

    def work(self, rounds=10):
        for _ in range(rounds):
            self.dispatcher.tick()
            while self.started:
                self.started.pop(0)()
            self.seconds += dispatcher.RETRY_SECONDS

    def waiting(self):
        with self.world.runtime.database.read() as session:
            return [row.id for row in inbox.waiting(session)]


@pytest.fixture
def desk(world):
    return Desk(world)


def breaking(monkeypatch, inbound_id, error):
    real = inbound.answer_by_rules

    def answer(runtime, asked):
        if asked == inbound_id:
            raise error
        return real(runtime, asked)

    monkeypatch.setattr(inbound, "answer_by_rules", answer)


def test_one_users_messages_are_answered_one_at_a_time_in_the_order_sent(world, store, desk):
    second = store("buy stamps done")
    first = store("remind me to buy stamps", sent_at=world.now - timedelta(minutes=1))
    assert desk.under_way() == desk.under_way() == {first}
    desk.started.pop()()
    assert desk.under_way() == {second}
    desk.work()
    assert [todo["status"] for todo in world.outcome()["tasks"]] == ["done"]


def test_older_message_that_turns_up_late_waits_for_the_one_under_way(world, store, desk):
    newer = store("thanks")
    desk.under_way()
    store("ok", sent_at=world.now - timedelta(minutes=1))
    assert desk.under_way() == {newer}


def test_press_and_other_users_never_wait_behind_a_memo(world, store, desk):
    with world.runtime.database.write() as session:
        users.create(session, "sam", "UTC", world.now)
    memo = store("", kind=InboundKind.VOICE, audio="upload")
    store("what's on today")
    press, sams = store("done:1", kind=InboundKind.BUTTON), store("thanks", "sam")
    assert desk.under_way() == {memo, press, sams}


def behind(world, store, desk, slow, *typed):
    """The replies that come while the first message is still being worked on."""
    world.tell("add med Lexapro at 8:30am daily")
    world.tell("remind me to buy stamps")
    world.until("08:31")
    before = world.last().id
    store(slow) if slow else store("", kind=InboundKind.VOICE, audio="upload")
    desk.under_way()
    desk.held = desk.started.pop()
    for text in typed:
        store(text)
    desk.work()
    return [message.text for message in world.rows(Message, Message.id > before)]


@pytest.mark.parametrize(
    ("slow", "typed", "answered"),
    [
        ("", "took it", "Lexapro"),
        ("", "snooze 10 min", "Lexapro"),
        ("where do I even begin?", "skip", "Lexapro"),
        ("where do I even begin?", "remind me in 1 minute to stir", "stir"),
        ("", "I want to kill myself", "988"),
        ("", "buy stamps done", None),
        ("", "undo", None),
        ("", "took my Ritalin", None),
        ("about that lexapro, I was wondering", "took it", None),
        ("scrap all of my reminders, I reckon", "remind me in 1 minute to stir", None),
    ],
)
def test_typed_message_overtakes_a_slow_one_only_where_order_cannot_matter(world, store, desk, slow, typed, answered):
    replies = behind(world, store, desk, slow, "what's on today", typed)
    assert [answered in reply for reply in replies] == ([True] if answered else [])
    assert answered or len(world.rows(Change)) == 2


def test_slow_undo_takes_back_what_came_before_it_and_not_what_overtook_it(world, store, desk):
    assert behind(world, store, desk, "undo", "took it")
    desk.held()
    outcome = world.outcome()
    assert (outcome["tasks"], outcome["doses"][0]["status"]) == ([], "taken")


def test_press_starts_even_when_every_thread_for_messages_is_busy(world, store, desk):
    for number in range(dispatcher.AT_ONCE + 1):
        with world.runtime.database.write() as session:
            users.create(session, f"user{number}", "UTC", world.now)
        store("thanks", f"user{number}")
    assert len(desk.under_way()) == dispatcher.AT_ONCE
    assert store("done:1", kind=InboundKind.BUTTON) in desk.under_way()


def test_message_that_keeps_crashing_is_kept_as_a_todo_and_the_next_goes_on(world, store, desk, monkeypatch, caplog):
    breaking(monkeypatch, store("remind me to renew the passport"), ValueError("renew the passport"))
    store("remind me to buy stamps")
    desk.work()
    kept, added = world.rows(Todo)
    assert "renew the passport" in kept.title and kept.clarity is Clarity.VAGUE
    assert added.title == "buy stamps"
    assert "ValueError" in caplog.text and "passport" not in caplog.text


@pytest.mark.parametrize(
    "trouble",
    [OperationalError("", None, sqlite3.OperationalError("database is locked")), OSError(errno.ENOSPC, "No space")],
    ids=["locked database", "full disk"],
)
def test_storage_trouble_is_waited_out_and_keeps_the_order(world, store, desk, monkeypatch, trouble):
    ids = [store("remind me to buy stamps"), store("buy stamps done")]
    with monkeypatch.context() as broken:
        breaking(broken, ids[0], trouble)
        desk.work(rounds=20)
    assert desk.waiting() == ids
    desk.work()
    assert [(todo["clarity"], todo["status"]) for todo in world.outcome()["tasks"]] == [("clear", "done")]


def test_message_that_cannot_even_be_kept_stays_stored_and_blocks_nothing(store, desk, monkeypatch):
    poison = store("remind me to renew the passport")
    breaking(monkeypatch, poison, ValueError())
    monkeypatch.setattr(faults, "give_up", lambda *_: 1 / 0)
    store("thanks")
    desk.work()
    assert desk.waiting() == [poison]


def test_lifeline_answers_only_what_the_flow_did_not(world, store):
    def by_flow(row):
        if row.text == "thanks":
            inbound.decline(world.runtime, row.id, "From the flow")
        return row.text == "thanks"

    store("thanks")
    store("remind me to buy stamps")
    Desk(world, by_flow).work()
    first, second = (message["text"] for message in world.outcome()["messages"])
    assert first == "From the flow" and "buy stamps" in second


def test_while_catching_up_history_waits_to_be_whole_and_nothing_is_sent(store, desk, monkeypatch):
    sent = []
    monkeypatch.setattr(sending, "send_due", lambda *arguments, **_: sent.append(arguments))
    desk.phase = Phase.READING
    from_slack = store("remind me to buy stamps", channel=ChannelName.SLACK)
    store("thanks")
    desk.work()
    assert desk.waiting() == [from_slack]
    desk.phase = Phase.ANSWERING
    desk.work()
    assert desk.waiting() == sent == []
