import json
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kade.channels import parts, setup
from kade.channels.base import ChannelError
from kade.channels.discord import invite_link, markup
from kade.channels.slack.manifest import app_link
from kade.domain.core.errors import Refusal
from kade.domain.outbox import routing
from kade.models.choices import ChannelName
from kade.settings import SettingsError, checked
from tests.servers import discord as local_discord
from tests.servers.loopback import wait_until


@pytest.fixture
def configured(tmp_path):
    return lambda env, **more: checked(tmp_path, {name.lower(): value for name, value in env.items()} | more)


def test_a_sound_set_up_passes_and_disturbs_nobody(configured, slack, discord, locked_ntfy):
    env = slack.env | discord.env | discord.webhook_env | locked_ntfy.env
    findings = setup.check(configured(env, ntfy_topic_template="kade-checked"))
    assert {finding.channel for finding in findings} == set(ChannelName) - {ChannelName.LOCAL}
    assert [finding for finding in findings if not finding.ok] == []
    assert slack.posts + discord.posts + discord.mirrored + locked_ntfy.pushes("kade-checked") == []


@pytest.mark.parametrize(
    ("server", "change", "cause", "unpaired"),
    [
        ("slack", {"slack_bot_token": "xoxb-secret-old"}, "SLACK_BOT_TOKEN", False),
        ("slack", {"slack_bot_token": None}, "SLACK_BOT_TOKEN", False),
        ("slack", {"slack_app_token": "xoxb-local-secret"}, "SLACK_APP_TOKEN", False),
        ("slack", {"slack_app_token": None}, "SLACK_APP_TOKEN", False),
        ("slack", {"slack_user_id": None}, "answers nobody", True),
        ("slack", {"slack_user_id": "D0OWNER"}, "does not know", True),
        ("discord", {"discord_bot_token": "secret.old"}, "DISCORD_BOT_TOKEN", False),
        ("discord", {"target_user_id": "sam#1"}, "not a name", True),
        ("locked_ntfy", {"ntfy_auth_token": None}, "NTFY_AUTH_TOKEN", False),
        ("locked_ntfy", {"ntfy_topic_template": "elsewhere"}, "NTFY_AUTH_TOKEN", False),
    ],
)
def test_each_fault_is_named_with_its_cure_and_no_secret(configured, request, server, change, cause, unpaired):
    findings = setup.check(configured(request.getfixturevalue(server).env, **change))
    (fault,) = [finding for finding in findings if not finding.ok]
    assert cause in fault.text
    assert fault.mend
    assert fault.unpaired is unpaired
    assert "secret" not in str(findings)


def test_a_missing_scope_is_named(configured, slack):
    slack.scopes.remove("im:history")
    assert ["im:history" in one.text for one in setup.check(configured(slack.env)) if not one.ok] == [True]


def test_the_link_makes_an_app_with_all_that_kade_uses(slack):
    manifest = json.loads(parse_qs(urlsplit(app_link()).query)["manifest_json"][0])
    assert set(manifest["oauth_config"]["scopes"]["bot"]) == slack.scopes
    assert manifest["settings"]["socket_mode_enabled"]
    assert not manifest["features"]["app_home"]["messages_tab_read_only_enabled"]


def test_the_invite_link_names_the_bot(configured, discord):
    assert f"client_id={local_discord.BOT}&" in invite_link(configured(discord.env))


def test_whoever_sends_the_code_on_slack_is_paired_unless_they_guessed(configured, slack):
    def send():
        for guess in range(123450, 123457):
            slack.say(str(guess), user="U0GUESSER")
        slack.say("code: 123 456", user="U0SAM")

    assert setup.pair(configured(slack.env), ChannelName.SLACK, "123456", 30, send) == "U0SAM"


def test_whoever_sends_the_code_on_discord_is_paired(configured, discord):
    def send():
        wait_until(lambda: discord.sockets)
        discord.say("123456", user="42")

    assert setup.pair(configured(discord.env), ChannelName.DISCORD, "123456", 30, send) == "42"


def test_pairing_ends_when_its_time_is_up_or_the_token_is_wrong(configured, slack):
    assert setup.pair(configured(slack.env), ChannelName.SLACK, setup.new_code(), 0.1) is None
    with pytest.raises(ChannelError, match="SLACK_APP_TOKEN"):
        setup.pair(configured(slack.env, slack_app_token="xapp-old"), ChannelName.SLACK, "123456", 30)


@pytest.mark.parametrize("bad", [{"ntfy_topic_template": "my topic"}, {"kade_channel_order": "slack,email"}])
def test_a_setting_that_cannot_work_is_refused_by_name(configured, bad):
    with pytest.raises(SettingsError, match=next(iter(bad)).upper()):
        configured(bad)


def channels_of(rig, user_id):
    with rig.runtime.reading(user_id) as scope:
        return [(address.channel, address.address) for address in routing.addresses(scope)]


def test_members_get_a_templated_topic_and_keep_their_own_choices(kade, slack, ntfy):
    rig = kade(slack, ntfy, ntfy_topic_template="home-{userId}")
    rig.add_member("sam")
    rig.channels.set_address("sam", ChannelName.SLACK, "U0SAM")
    rig.channels.sync_addresses()
    assert channels_of(rig, "sam") == [("slack", "U0SAM"), ("ntfy", "home-sam")]
    rig.channels.set_address("sam", ChannelName.NTFY, "sams-own", first=True)
    rig.channels.sync_addresses()
    assert channels_of(rig, "sam") == [("ntfy", "sams-own"), ("slack", "U0SAM")]
    rig.channels.remove_address("sam", ChannelName.NTFY)
    rig.channels.sync_addresses()
    assert channels_of(rig, "sam") == [("slack", "U0SAM")]


def test_the_owners_fixed_topic_and_webhook_are_not_shared_with_members(kade, discord, ntfy):
    rig = kade(ntfy, discord.webhook_env, ntfy_topic_template="mine")
    rig.add_member("sam")
    rig.channels.sync_addresses()
    assert channels_of(rig, "sam") == []


@pytest.mark.parametrize(
    ("channel", "address"), [("slack", "U0OWNER"), ("slack", "@sam"), ("slack", None), ("discord", "42")]
)
def test_an_address_that_is_taken_malformed_or_on_no_channel_is_refused(kade, slack, channel, address):
    rig = kade(slack)
    rig.add_member("sam")
    with pytest.raises(Refusal):
        rig.channels.set_address("sam", ChannelName(channel), address)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text("ab *\n😀#", max_size=200), st.integers(4, 40))
def test_any_text_is_cut_into_pieces_that_fit_and_lose_nothing(text, limit):
    pieces = list(parts.pieces(text, limit, markup.size))
    assert "".join(pieces) == text
    assert all(markup.size(piece) <= limit for piece in pieces)
