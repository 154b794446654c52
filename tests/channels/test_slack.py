import sqlite3
from datetime import timedelta

import pytest

from kade.channels.slack import markup
from kade.domain.outbox import inbox
from kade.models.choices import ChannelName, InboundKind
from kade.models.messages import Inbound
from kade.models.todos import Todo
from tests.servers.loopback import wait_until
from tests.servers.slack import Fault, buttons, shown


def labels(post):
    return [button["text"]["text"] for button in buttons(post)]


def test_a_dm_gets_one_reply_whose_undo_button_works(on_slack, slack):
    slack.say("remind me to buy milk")
    on_slack.hear(1)
    (reply,) = slack.posts
    assert "buy milk" in shown(reply).lower()
    slack.press(reply, "Undo")
    on_slack.hear(2)
    assert on_slack.rows(Todo) == []
    assert labels(reply) == []
    assert "undone" in shown(reply)


def test_a_message_is_stored_before_slack_hears_ok(on_slack, slack):
    stored_at_ack = []
    slack.on_ack = lambda _: stored_at_ack.append(len(on_slack.heard()))
    slack.say("thanks")
    slack.wait_acked()
    assert stored_at_ack == [1]


def test_a_message_that_could_not_be_stored_is_not_acknowledged(on_slack, slack, monkeypatch):
    real = inbox.receive

    def full_disk(scope, channel, external_id, text, **details):
        if text == "first":
            raise sqlite3.OperationalError("disk is full")
        return real(scope, channel, external_id, text, **details)

    monkeypatch.setattr(inbox, "receive", full_disk)
    slack.say("first")
    slack.say("second")
    first, second = slack.envelopes
    wait_until(lambda: second["envelope_id"] in slack.acked)
    assert first["envelope_id"] not in slack.acked
    monkeypatch.setattr(inbox, "receive", real)
    slack.redeliver(first)
    on_slack.hear(2)
    assert {row.text for row in on_slack.heard()} == {"first", "second"}


def test_redelivery_history_deletions_strangers_and_kades_own_posts_add_nothing(on_slack, slack):
    slack.say("remind me to buy milk")
    on_slack.hear(1)
    slack.redeliver(slack.envelopes[0])
    slack.say("remind me to wire money", user="U0STRANGER")
    slack.say("", subtype="message_deleted")
    slack.wait_acked()
    on_slack.channels.catch_up()
    on_slack.answer()
    assert [row.text for row in on_slack.heard()] == ["remind me to buy milk"]
    assert len(slack.posts) == 1


def test_with_no_owner_nobody_is_answered(kade, slack):
    rig = kade(slack, slack_user_id=None)
    rig.channels.start()
    slack.wait_connected()
    slack.say("hello")
    slack.wait_acked()
    assert rig.heard() == []


@pytest.mark.parametrize("way", ["button", "check mark", "typed", "thread"])
def test_a_dose_can_be_answered_in_each_way_and_then_shows_its_answer(on_slack, slack, way):
    on_slack.dose_due()
    (prompt,) = slack.posts
    assert labels(prompt) == ["Taken", "Skip", "Snooze"]
    {
        "button": lambda: slack.press(prompt, "Taken"),
        "check mark": lambda: slack.react(prompt),
        "typed": lambda: slack.say("took it"),
        "thread": lambda: slack.say("done", prompt["ts"]),
    }[way]()
    on_slack.hear(1)
    assert on_slack.doses() == ["taken"]
    assert labels(prompt) == []
    assert "taken" in shown(prompt).splitlines()[-1]


def test_another_emoji_or_a_strangers_press_logs_nothing(on_slack, slack):
    on_slack.dose_due()
    slack.react(slack.posts[0], "eyes")
    slack.react(slack.posts[0], user="U0STRANGER")
    slack.press(slack.posts[0], "Taken", user="U0STRANGER")
    slack.wait_acked()
    assert on_slack.heard() == []


def test_what_was_said_while_kade_was_off_is_read_as_of_when_it_was_said(kade, slack):
    rig = kade(slack)
    slack.page_size = 2
    rig.dose_due()
    rig.tell("remind me at 8:31am to stretch")
    rig.live("08:31")
    dose, reminder = slack.posts
    rig.now += timedelta(minutes=4)
    slack.react(dose)
    slack.say("done", reminder["ts"])
    for thing in ("milk", "eggs", "jam"):
        slack.say(f"remind me to buy {thing}")
    rig.down_until("14:00")
    rig.channels.start()
    rig.channels.catch_up()
    rig.answer()
    assert rig.doses() == ["taken"]
    assert [todo.title.lower() for todo in rig.rows(Todo)] == ["buy milk", "buy eggs", "buy jam"]
    assert "done" in shown(reminder).splitlines()[-1]
    assert all(row.sent_at < rig.at("2027-01-12T08:36") for row in rig.heard())


def test_what_was_said_before_this_kade_was_set_up_is_left_alone(kade, slack, clock):
    clock.read = lambda: 1_799_750_000  # A few hours earlier.
    slack.say("add med Lexapro at 8:30am daily")
    rig = kade(slack)
    rig.channels.start()
    rig.channels.catch_up()
    assert rig.heard() == []


def test_a_message_missed_during_a_dropped_connection_is_picked_up(on_slack, slack):
    slack.down = True
    slack.say("remind me to buy milk")
    slack.down = False
    on_slack.hear(1)
    assert len(slack.posts) == 1


def test_kade_still_hears_after_slack_asks_it_to_reconnect(on_slack, slack):
    (old,) = slack.sockets
    slack.ask_to_reconnect()
    wait_until(lambda: slack.sockets and old not in slack.sockets)
    slack.say("thanks")
    slack.wait_acked()
    assert len(on_slack.heard()) == 1


def test_history_is_still_read_first_when_the_network_comes_up_a_moment_after_kade(kade, slack, monkeypatch):
    monkeypatch.setattr("kade.channels.listening._TRY_AGAIN", 0.01)
    rig = kade(slack, slack_app_token=None)
    slack.say("cancel feed the meter")
    slack.fail("conversations.history", Fault.ERROR)
    rig.channels.start()
    rig.channels.catch_up()
    assert [row.text for row in rig.heard()] == ["cancel feed the meter"]


def test_a_slow_history_holds_kade_up_only_as_long_as_it_is_given(kade, slack):
    rig = kade(slack, slack_app_token=None)
    slack.say("thanks")
    slack.fail("conversations.history", Fault.TIMEOUT)
    rig.channels.start()
    rig.channels.catch_up(0.05)
    assert rig.heard() == []
    slack.drop_requests()


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("Q&amp;A &lt;3 &amp;lt;", "Q&A <3 &lt;"),
        ("see <http://example.com|example.com>", "see example.com"),
        ("<https://example.com/?a=1&amp;b=2>", "https://example.com/?a=1&b=2"),
        ("read <https://example.com/x|the form>", "read the form (https://example.com/x)"),
        ("mail <mailto:a@example.com|a@example.com>", "mail a@example.com"),
        ("call <tel:5550100|555-0100>", "call 555-0100"),
        ("<@U123> in <#C1|chores> <!here>", "@U123 in #chores @here"),
    ],
)
def test_slacks_markup_is_read_as_what_was_typed(sent, typed):
    assert markup.plain(sent) == typed


def test_a_users_text_cannot_ping_or_format_and_its_links_still_open(kade, slack):
    rig = kade(slack)
    rig.post(text := "<!channel> *a_b* & https://example.com/?a=1&b=2.")
    rig.send()
    (post,) = slack.posts
    assert shown(post) == text
    assert post["text"].startswith("&lt;!channel&gt; *a_b* &amp; ")
    assert {"type": "link", "url": "https://example.com/?a=1&b=2"} in post["blocks"][0]["elements"][0]["elements"]


def test_long_text_arrives_whole_and_once_though_a_part_fails(kade, slack):
    rig = kade(slack)
    rig.post(text := "".join(f"{n} <&> 日本語 😀\n" for n in range(900)) + "x" * 9000)
    slack.fail("chat.postMessage", None)
    slack.fail("chat.postMessage", Fault.DROP_AFTER)
    slack.fail("chat.postMessage", Fault.RATE_LIMIT)
    rig.live(minutes=3)
    assert "".join(map(shown, slack.posts)) == text


def test_if_slack_rejects_the_layout_the_words_still_arrive(kade, slack):
    rig = kade(slack)
    slack.fail("chat.postMessage", "invalid_blocks")
    rig.dose_due()
    assert "Lexapro" in slack.posts[0]["text"]


def test_a_clip_is_a_memo_and_a_photo_is_kept_by_name(on_slack, slack):
    clip = slack.say_audio(b"sound", "for later", mimetype="video/mp4")
    slack.say("", subtype="file_share", files=[{"name": "bill.png", "mimetype": "image/png", "permalink": "http://x"}])
    slack.wait_acked()
    memo, photo = on_slack.rows(Inbound)
    assert (memo.kind, memo.text) == (InboundKind.VOICE, "for later")
    assert on_slack.fetch(ChannelName.SLACK, memo.audio) == b"sound"
    assert photo.text == "Shared: bill.png http://x"
    assert wait_until(lambda: clip.get("reactions"))


def test_each_member_is_answered_in_their_own_dm(on_slack, slack):
    on_slack.add_member("sam")
    on_slack.channels.set_address("sam", ChannelName.SLACK, " u0sam ")
    slack.say("remind me to buy milk", user="U0SAM")
    slack.wait_acked()
    on_slack.answer()
    assert [post["channel"] for post in slack.posts] == ["D0SAM"]
    assert on_slack.rows(Todo) == []
    slack.press(slack.posts[0], "Undo")
    on_slack.hear(1)
    assert labels(slack.posts[0]) == ["Undo"]
