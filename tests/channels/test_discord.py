from datetime import timedelta

import pytest

from kade.channels.discord import markup
from kade.models.choices import ChannelName, InboundKind, MessageKind
from kade.models.messages import Message
from kade.models.todos import Todo
from tests.servers.discord import Fault, buttons
from tests.servers.loopback import wait_until


@pytest.fixture
def on_discord(kade, discord):
    rig = kade(discord)
    rig.channels.start()
    discord.wait_connected()
    return rig


def test_only_the_owner_is_answered_and_where_they_wrote(kade, slack, discord):
    rig = kade(slack, discord)
    rig.channels.start()
    discord.wait_connected()
    discord.say("remind me to wire money", user="300000000000000003")
    discord.say("remind me to buy milk")
    rig.hear(1)
    rig.channels.catch_up()
    rig.answer()
    assert [todo.title.lower() for todo in rig.rows(Todo)] == ["buy milk"]
    assert (len(discord.posts), slack.posts) == (1, [])


@pytest.mark.parametrize("way", ["button", "check mark", "reply"])
def test_a_dose_can_be_answered_in_each_way_and_then_shows_its_answer(on_discord, discord, way):
    on_discord.dose_due()
    (prompt,) = discord.posts
    if way == "button":
        press = discord.press(prompt, "Taken")
        wait_until(lambda: press in discord.deferred)
    elif way == "check mark":
        discord.react(prompt)
    else:
        discord.say("done", reply_to=prompt)
    on_discord.hear(1)
    assert on_discord.doses() == ["taken"]
    (answer,) = buttons(prompt)
    assert answer["disabled"]
    assert answer["label"].startswith("taken")


def test_each_of_seven_doses_due_together_has_its_buttons(kade, discord):
    rig = kade(discord)
    rig.dose_due("Lexapro", "Vyvanse", "Zinc", "Iron", "Metformin", "Lithium", "Aspirin")
    assert [[one["label"] for one in buttons(post)].count("Taken") for post in discord.posts] == [5, 2]


def test_what_was_said_while_kade_was_off_is_caught_up(kade, discord):
    rig = kade(discord)
    rig.dose_due()
    discord.react(discord.posts[0])
    for number in range(105):
        discord.say(f"note {number}")
    rig.now += timedelta(hours=1)
    rig.channels.start()
    rig.channels.catch_up()
    assert [row.text for row in rig.heard()] == ["", *(f"note {number}" for number in range(105))]
    assert rig.heard()[0].reply_to == rig.last().id


def test_a_voice_message_is_a_memo_fetched_without_the_token(on_discord, discord):
    discord.say_audio(b"OggS")
    (memo,) = wait_until(on_discord.heard)
    assert memo.kind is InboundKind.VOICE
    assert on_discord.fetch(ChannelName.DISCORD, memo.audio) == b"OggS"
    assert discord.downloads == [None]


@pytest.mark.parametrize("fault", [Fault.DROP_AFTER, Fault.RATE_LIMIT])
def test_a_dropped_or_limited_send_arrives_once(kade, discord, fault):
    rig = kade(discord)
    discord.retry_after = 45.5
    discord.fail("send", fault)
    rig.post("one")
    rig.live(minutes=2)
    assert [post["content"] for post in discord.posts] == ["one"]
    assert rig.last().sent_at


def test_long_text_arrives_whole_and_nothing_can_mention_or_format(kade, discord):
    rig = kade(discord)
    rig.post(text := "@everyone <@1> **😀** https://example.com/a_b\n" * 150, MessageKind.MISSED)
    rig.send()
    assert "".join(post["content"] for post in discord.posts).replace("\\", "") == text
    assert all(post["allowed_mentions"] == {"parse": []} and post["flags"] & 1 << 12 for post in discord.posts)


def test_markdown_is_escaped_but_links_are_not():
    assert markup.escape("# a_b\n> [x](https://e.com/a_b) - 1") == "\\# a\\_b\n\\> \\[x](https://e.com/a_b) - 1"


@pytest.mark.parametrize(("fault", "cause"), [(50007, "Allow DMs"), (0, "DISCORD_BOT_TOKEN")])
def test_a_permanent_refusal_is_explained_elsewhere(kade, discord, ntfy, fault, cause):
    rig = kade(discord, ntfy)
    discord.fail("send", fault)
    rig.dose_due()
    dose, notice = ntfy.pushes(rig.topic)
    assert "Lexapro" in dose["message"]
    assert cause in notice["message"]


def test_without_the_extra_the_other_channels_take_over(kade, discord, ntfy, monkeypatch):
    monkeypatch.setattr("kade.channels.discord.find_spec", lambda name: None)
    rig = kade(discord, ntfy)
    rig.channels.start()
    rig.dose_due()
    assert len(ntfy.pushes(rig.topic)) == 2
    assert "extra" in rig.rows(Message)[-1].text
