import httpx
import pytest

from kade.channels.base import ChannelError
from kade.models.choices import ChannelName


def url_of(message):
    return message["files"][0]["url_private_download"]


def refusal(rig, url, **options):
    with pytest.raises(ChannelError) as caught:
        rig.fetch(ChannelName.SLACK, url, **options)
    return caught.value


def test_the_token_does_not_follow_a_redirect_away_from_slack(kade, slack, discord):
    discord.files["clip"] = b"sound"
    clip = slack.say_audio(f"{discord.url}/attachments/clip")
    assert kade(slack).fetch(ChannelName.SLACK, url_of(clip)) == b"sound"
    assert (slack.downloads, discord.downloads) == ([f"Bearer {slack.bot_token}"], [None])


def test_a_file_that_is_not_on_slack_is_not_fetched(kade, slack, discord):
    assert refusal(kade(slack), f"{discord.url}/attachments/clip").permanent
    assert discord.downloads == []


def test_only_slacks_own_hosts_count_as_slack(kade, slack):
    is_slack = kade(slack).channels.get(ChannelName.SLACK).is_slack
    assert is_slack(httpx.URL("https://files.slack.com/x"))
    for other in ("http://files.slack.com", "https://notslack.com", "https://slack.com.example", "https://slack.com@a"):
        assert not is_slack(httpx.URL(other))


@pytest.mark.parametrize(
    ("content", "cause"), [(b" <!DOCTYPE html><p>", "login page"), (b"x" * 101, "too big"), (None, "no longer has")]
)
def test_what_will_never_be_a_recording_is_refused_with_its_cause(kade, slack, content, cause):
    error = refusal(kade(slack), url_of(slack.say_audio(content)), limit=100)
    assert error.permanent
    assert cause in error.cause


def test_a_missing_scope_is_not_mistaken_for_a_recording(kade, slack):
    slack.scopes.remove("files:read")
    assert "login page" in refusal(kade(slack), url_of(slack.say_audio(b"sound"))).cause


def test_an_outage_is_worth_another_try(kade, slack):
    clip = slack.say_audio(b"sound")
    slack.down = True
    assert not refusal(kade(slack), url_of(clip)).permanent
