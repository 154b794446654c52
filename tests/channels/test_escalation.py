"""One conversation over several channels."""

from kade.models.choices import ChannelName, MessageKind
from kade.models.messages import Message
from kade.steps import sending
from tests.servers import discord as on_discord
from tests.servers.loopback import wait_until
from tests.servers.slack import Fault, buttons, shown


def test_with_slack_down_the_dose_comes_by_ntfy_and_slack_sends_no_stale_prompt(kade, slack, ntfy):
    rig = kade(slack, ntfy)
    slack.down = True
    rig.dose_due()
    (push,) = ntfy.on_screen(rig.topic)
    assert "Lexapro" in push["message"]
    rig.tap(push, "Taken")
    assert rig.doses() == ["taken"]
    assert push["sequence_id"] not in [shown["sequence_id"] for shown in ntfy.on_screen(rig.topic)]
    slack.down = False
    rig.live("12:00")
    assert slack.posts == []
    assert sending.next_send_at(rig.runtime) is None


def test_a_dose_goes_to_the_first_channel_follow_ups_to_all_and_an_answer_closes_all(kade, slack, discord, ntfy):
    rig = kade(slack, discord, ntfy)
    rig.channels.start()
    discord.wait_connected()
    rig.dose_due()
    assert (len(slack.posts), len(discord.posts), len(ntfy.pushes(rig.topic))) == (1, 0, 0)
    rig.live("08:45")
    assert (len(slack.posts), len(discord.posts), len(ntfy.pushes(rig.topic))) == (2, 1, 1)
    discord.press(discord.posts[0], "Taken")
    rig.hear(1)
    rig.live("12:00")
    assert (len(slack.posts), len(discord.posts), ntfy.on_screen(rig.topic)) == (2, 2, [])
    assert [buttons(post) for post in slack.posts] == [[], []]
    assert all(button["disabled"] for button in on_discord.buttons(discord.posts[0]))


def test_the_order_of_channels_can_be_chosen(kade, slack, ntfy):
    rig = kade(slack, ntfy, kade_channel_order="NTFY, slack")
    rig.dose_due()
    assert (len(slack.posts), len(ntfy.pushes(rig.topic))) == (0, 1)


def test_a_channel_back_from_an_outage_gets_only_the_latest_prompt(kade, slack, ntfy):
    rig = kade(slack, ntfy)
    slack.down = True
    rig.dose_due()
    rig.live("08:46")
    slack.down = False
    rig.live("08:50")
    (post,) = slack.posts
    assert "not logged" in shown(post).lower()


def test_a_spare_copy_does_not_break_a_quiet_that_began_meanwhile(kade, slack, ntfy):
    rig = kade(slack, ntfy)
    slack.down = True
    rig.dose_due()
    rig.tell("shut up till 10am")
    slack.down = False
    rig.live("08:40")
    assert slack.posts == []


def test_a_hanging_channel_holds_up_no_other(kade, slack, ntfy):
    rig = kade(slack, ntfy)
    slack.fail("chat.postMessage", Fault.TIMEOUT)
    rig.post("both", MessageKind.FOLLOW_UP)
    sending.send_due(rig.runtime, wait=False)
    assert wait_until(lambda: ntfy.pushes(rig.topic))
    assert rig.address(ChannelName.SLACK).error is None
    slack.drop_requests()


def test_once_a_channel_is_failing_the_next_message_does_not_wait_for_it(kade, slack, ntfy):
    rig = kade(slack, ntfy)
    slack.fail("chat.postMessage", "service_unavailable")
    rig.post("one")
    rig.send()
    slack.fail("chat.postMessage", Fault.TIMEOUT)
    rig.post("two")
    sending.send_due(rig.runtime, wait=False)
    assert wait_until(lambda: len(ntfy.pushes(rig.topic)) == 2)
    assert wait_until(lambda: slack.hanging)
    assert "answer" not in rig.address(ChannelName.SLACK).error
    slack.drop_requests()


def test_a_moments_rate_limit_troubles_no_second_channel(kade, slack, ntfy):
    rig = kade(slack, ntfy)
    slack.fail("chat.postMessage", Fault.RATE_LIMIT)
    rig.dose_due()
    rig.live(seconds=1)
    assert (len(slack.posts), ntfy.pushes(rig.topic)) == (1, [])


def test_a_revoked_token_is_reported_once_on_a_channel_that_works(kade, slack, ntfy):
    rig = kade(slack, ntfy)
    good, slack.bot_token = slack.bot_token, "xoxb-other"
    rig.dose_due()
    rig.live("11:00")
    pushed = [push["message"] for push in ntfy.pushes(rig.topic)]
    assert "Lexapro" in pushed[0]
    assert sum("SLACK_BOT_TOKEN" in text for text in pushed) == 1
    assert sending.next_send_at(rig.runtime) is None
    slack.bot_token = good
    rig.post("mended")
    rig.live(hours=1)
    assert [shown(post) for post in slack.posts] == ["mended"]
    assert rig.address(ChannelName.SLACK).error is None


def test_a_revoked_app_token_is_reported_on_slack_itself_which_can_still_send(kade, slack):
    rig = kade(slack, slack_app_token="xapp-old")
    rig.channels.start()
    wait_until(lambda: rig.rows(Message))
    rig.send()
    (notice,) = slack.posts
    assert "SLACK_APP_TOKEN" in shown(notice)


def test_the_webhook_mirrors_every_message_with_none_of_the_users_words(kade, slack, discord):
    rig = kade(slack, discord.webhook_env)
    for text in ("remind me at 8am to pick up my Truvada", "note that my PIN is 4471", "show my notes", "zq blorp"):
        rig.tell(text)
    rig.tell("add habit journaling at 8:10am daily")
    rig.dose_due()
    rig.tell("took it")
    rig.send()
    assert len(discord.mirrored) == len(rig.rows(Message))
    shown_there = " ".join(post["content"] for post in discord.mirrored).lower()
    assert [word for word in ("truvada", "4471", "blorp", "journaling", "lexapro") if word in shown_there] == []


def test_the_webhook_mentions_nobody(kade, discord):
    rig = kade(discord.webhook_env, discord_webhook_med_names="true")
    rig.post("@everyone refill Lexapro *now*")
    rig.send()
    (post,) = discord.mirrored
    assert (post["content"], post["allowed_mentions"]) == (r"@everyone refill Lexapro \*now\*", {"parse": []})


def test_the_webhook_names_meds_when_asked_to_and_shows_the_answer(kade, discord):
    rig = kade(discord.webhook_env, discord_webhook_med_names="true")
    rig.dose_due()
    rig.tell("took it")
    rig.send()
    assert "Lexapro" in discord.mirrored[1]["content"]
    assert ": taken" in discord.mirrored[1]["content"]


def test_a_mirrored_dose_does_not_count_as_sent(kade, slack, discord):
    rig = kade(slack, discord.webhook_env)
    slack.down = True
    rig.dose_due()
    assert len(discord.mirrored) == 2
    assert rig.last().sent_at is None


def test_a_deleted_webhook_is_reported_without_its_url(kade, slack, discord):
    rig = kade(slack, discord.webhook_env)
    discord.webhook_token = "another"
    rig.dose_due()
    (notice,) = [shown(post) for post in slack.posts if "DISCORD_WEBHOOK_URL" in shown(post)]
    assert "secret" not in notice
