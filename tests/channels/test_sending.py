import logging
from concurrent import futures
from contextlib import closing
from datetime import timedelta

import pytest

from kade.channels import courier
from kade.channels.base import ChannelError
from kade.channels.hub import Channels
from kade.domain.outbox import cards, leases
from kade.models.choices import ChannelName, DeliveryStatus, MessageKind
from kade.models.meds import Dose
from kade.models.messages import Delivery, Message
from kade.steps import sending
from tests.servers.loopback import wait_until
from tests.servers.slack import Fault, buttons, shown

POST = "chat.postMessage"


class Killed(BaseException):
    """Like SIGKILL, it gives the code no chance to tidy up."""


def kill(*_):
    raise Killed


def texts(slack):
    return [shown(post) for post in slack.posts]


@pytest.mark.parametrize("fault", [Fault.DROP_AFTER, Fault.ERROR, Fault.RATE_LIMIT, "fatal_error", "request_timeout"])
def test_whatever_slack_does_each_message_arrives_once_and_in_order(kade, slack, fault):
    rig = kade(slack)
    slack.fail(POST, fault)
    slack.fail("conversations.history", Fault.ERROR)
    for text in ("one", "two", "three"):
        rig.post(text)
    rig.live(minutes=6)
    assert texts(slack) == ["one", "two", "three"]
    assert sending.next_send_at(rig.runtime) is None


@pytest.mark.parametrize("fault", [Fault.TIMEOUT, Fault.TIMEOUT_AFTER])
def test_a_timeout_neither_loses_nor_repeats(kade, slack, fault, monkeypatch):
    rig = kade(slack)
    web = rig.channels.get(ChannelName.SLACK)._api.web
    slack.fail(POST, fault)
    rig.post("one")
    with monkeypatch.context() as patch:
        patch.setattr(web, "timeout", 1)
        assert rig.send() == 0
    wait_until(lambda: slack.hanging)
    rig.live(minutes=2)
    assert texts(slack) == ["one"]


@pytest.mark.parametrize("moment", ["_load", "_settling"], ids=["before sending", "after sending"])
def test_a_sender_that_dies_is_taken_over_after_its_lease(kade, slack, any_database, monkeypatch, moment):
    rig = kade(slack, database=any_database)
    rig.post("one")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(courier.Courier, moment, kill)
        rig.send()
    assert rig.last().sent_at is None
    rig.now += leases.LEASE - timedelta(seconds=1)
    assert rig.send() == 0
    rig.now += timedelta(seconds=1)
    assert rig.send() == 1
    assert texts(slack) == ["one"]


def test_a_sender_that_slept_through_its_lease_does_not_send_as_well(kade, slack, monkeypatch):
    rig = kade(slack)
    rig.post("one")
    with rig.runtime.database.write() as session:
        claimed = leases.claim(session, ("me", ChannelName.SLACK), rig.now)
    rig.live(minutes=5)
    courier.Courier(rig.runtime.database, rig.runtime.now, rig.channels.get(ChannelName.SLACK), claimed).step()
    assert texts(slack) == ["one"]


def test_racing_senders_send_each_message_once(kade, slack, any_database):
    rig = kade(slack, database=any_database)
    for number in range(12):
        rig.add_member(f"m{number}")
        rig.channels.set_address(f"m{number}", ChannelName.SLACK, f"U{number}")
        for turn in range(3):
            rig.post(f"{number} {turn}", user_id=f"m{number}")

    def race(_):
        with closing(Channels(rig.runtime.settings, any_database, rig.runtime.now).sender) as sender:
            return sender.send_due()

    with futures.ThreadPoolExecutor() as pool:
        assert sum(pool.map(race, range(3))) == 36
    assert len(texts(slack)) == len(set(texts(slack))) == 36


def test_waiting_behind_a_slow_channel_costs_less_and_less(kade, slack, monkeypatch):
    rig, pauses = kade(slack), []

    def wait(busy, seconds):
        pauses.append(seconds)
        if len(pauses) == 10:
            slack.drop_requests()
        return futures.wait(busy, None if len(pauses) >= 10 else 0)

    monkeypatch.setattr("kade.channels.sender.wait", wait)
    slack.fail(POST, Fault.TIMEOUT)
    rig.post("one")
    rig.send()
    assert pauses[0] < 1 and sum(pauses[:10]) > 30


def test_retry_after_is_obeyed_for_later_messages_too(kade, slack):
    rig = kade(slack)
    slack.retry_after = 30
    slack.fail(POST, Fault.RATE_LIMIT)
    rig.post("one")
    rig.send()
    rig.now += timedelta(seconds=29)
    rig.post("two")
    rig.send()
    assert slack.calls == [POST]
    rig.live(seconds=1)
    assert texts(slack) == ["one", "two"]


def test_retries_back_off_to_once_a_minute(kade, slack):
    rig = kade(slack)
    slack.down = True
    rig.post("one")
    waits = []
    for _ in range(7):
        rig.send()
        waits.append(sending.next_send_at(rig.runtime) - rig.now)
        rig.now += waits[-1]
    assert [wait.seconds for wait in waits] == [2, 4, 8, 16, 32, 60, 60]
    assert sending.stuck_since(rig.runtime) == rig.last().at


def test_a_message_that_cannot_be_drawn_stops_no_other_and_is_not_logged(kade, slack, monkeypatch, caplog):
    rig, render = kade(slack), cards.render

    def fussy(scope, message, **options):
        if message.text == "private":
            raise ValueError(message.text)
        return render(scope, message, **options)

    monkeypatch.setattr(cards, "render", fussy)
    rig.post("private")
    rig.post("two")
    with caplog.at_level(logging.DEBUG):
        rig.send()
    assert texts(slack) == ["two"]
    assert "ValueError" in caplog.text
    assert "private" not in caplog.text


def test_a_dose_no_channel_accepted_is_not_sent_so_never_missed(kade, slack):
    rig = kade(slack)
    slack.down = True
    rig.dose_due()
    rig.until("10:31")
    assert rig.doses() == ["not_reminded"]
    slack.down = False
    rig.live(minutes=2)
    (digest,) = texts(slack)
    assert "couldn't remind you" in digest


def test_a_dose_held_up_by_an_outage_says_it_is_late_and_follow_ups_count_from_then(kade, slack):
    rig = kade(slack)
    slack.down = True
    rig.dose_due()
    rig.until("09:10")
    slack.down = False
    rig.live("09:24")
    (prompt,) = texts(slack)
    assert "late" in prompt
    assert rig.rows(Dose)[0].sent_at == rig.at("2027-01-12T09:10")
    rig.live("09:25")
    assert len(slack.posts) == 2


def test_reminders_that_an_outage_held_up_arrive_together(kade, slack):
    rig = kade(slack)
    for minute in range(1, 9):
        rig.tell(f"remind me at 7:0{minute}am to water plant {minute}")
    slack.down = True
    rig.live("07:12")
    slack.down = False
    rig.live("07:15")
    first, rest = texts(slack)
    assert [f"plant {minute}" in first + rest for minute in range(1, 9)] == [True] * 8


def test_a_one_off_reminder_waits_out_a_revoked_token(kade, slack):
    rig = kade(slack)
    good, slack.bot_token = slack.bot_token, "xoxb-other"
    rig.tell("remind me at 7:30am to call the bank")
    rig.live("07:30")
    rig.until("2027-01-15T09:00")
    slack.bot_token = good
    rig.send()
    (reminder,) = texts(slack)
    assert "call the bank" in reminder


def test_a_prompt_that_did_arrive_is_found_and_closed_even_though_it_is_stale(kade, slack):
    rig = kade(slack)
    slack.fail(POST, Fault.DROP_AFTER)
    rig.dose_due()
    rig.tell("took my lexapro")
    rig.live(minutes=2)
    (prompt,) = slack.posts
    assert buttons(prompt) == []


def test_an_answer_given_while_the_prompt_is_on_its_way_is_not_lost(kade, slack, monkeypatch):
    rig = kade(slack)
    channel = rig.channels.get(ChannelName.SLACK)
    send = channel.send
    monkeypatch.setattr(channel, "send", lambda *args: (rig.tell("took my lexapro"), send(*args))[1])
    rig.dose_due()
    assert buttons(slack.posts[0]) == []


def test_a_deleted_message_is_not_edited_for_ever_or_reported(kade, slack):
    rig = kade(slack)
    rig.dose_due()
    slack.dms.clear()
    rig.tell("took it")
    rig.send()
    assert sending.next_send_at(rig.runtime) is None
    assert rig.rows(Message, Message.kind == MessageKind.DIGEST) == []


def test_when_the_last_channel_is_removed_its_messages_fall_back_to_kades_own_log(kade, slack):
    rig = kade(slack)
    slack.down = True
    rig.dose_due()
    rig.runtime.settings.slack_bot_token = None
    rig.channels.sync_addresses()
    rig.send()
    assert [copy.status for copy in rig.rows(Delivery)] == [DeliveryStatus.WITHDRAWN]
    assert rig.rows(Dose)[0].sent_at == rig.now


def test_a_worker_without_the_tokens_leaves_the_message_for_one_that_has_them(kade, slack):
    rig = kade(slack)
    rig.post("one")
    bare = rig.runtime.settings.model_copy(update={"slack_bot_token": None})
    with closing(Channels(bare, rig.runtime.database, rig.runtime.now).sender) as sender:
        assert sender.send_due() == 0
    rig.live(seconds=1)
    assert texts(slack) == ["one"]


@pytest.mark.parametrize("error", [ChannelError("No.", permanent=True), ChannelError("Oops.", maybe_sent=True)])
def test_messages_that_a_channel_always_rejects_starve_no_other(kade, slack, monkeypatch, error):
    rig = kade(slack)
    channel = rig.channels.get(ChannelName.SLACK)
    send = channel.send

    def fussy(address, part):
        if part.text == "bad":
            raise error
        return send(address, part)

    monkeypatch.setattr(channel, "send", fussy)
    for text in ("bad", "bad", "good"):
        rig.post(text)
    rig.live(minutes=25)
    assert texts(slack).count("good") == 1
    assert len(slack.posts) <= 2  # And at most one notice.


def test_an_outage_is_probed_once_a_minute_however_much_is_waiting(kade, slack):
    rig = kade(slack)
    slack.fail(POST, "service_unavailable", times=1000)
    for number in range(5):
        rig.post(str(number))
    rig.live(minutes=20)
    assert len(slack.calls) == 21


def test_a_missing_history_scope_is_reported_once_though_sending_works(kade, slack):
    rig = kade(slack)
    slack.scopes.remove("im:history")
    rig.channels.start()
    for _ in range(3):
        rig.channels.catch_up()
        rig.send()
    assert ["missing_scope" in text for text in texts(slack)] == [True]
