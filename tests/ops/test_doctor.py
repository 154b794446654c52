import re
from datetime import timedelta

import pytest

from kade.admin import backups
from kade.cli import checks
from kade.domain.outbox import routing
from kade.domain.reminders import reminders
from kade.settings import save_settings
from tests.servers import ntfy as ntfy_server
from tests.servers.anthropic import AnthropicServer, say
from tests.servers.discord import DiscordServer
from tests.servers.slack import SlackServer


def _parts(state, text):
    return set(re.findall(rf"^{state} +(Due work|\w+)", text, re.MULTILINE))


def test_first_look_makes_no_database_and_says_how_to_start(home, kade):
    said = kade("doctor", status=1).stdout
    assert (_parts("FAIL", said), "kade up" in said) == ({"Kade"}, True)
    assert not (home / "kade.db").exists()


def test_each_broken_service_is_named_with_its_remedy_and_no_secret(kade, monkeypatch, closed):
    with (
        AnthropicServer() as model,
        SlackServer() as slack,
        DiscordServer() as discord,
        ntfy_server.running(auth=True) as ntfy,
    ):
        env = model.env | slack.env | discord.env | discord.webhook_env | ntfy.env
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        model.default = say("OK")
        well = kade("doctor", status=1).stdout
        assert _parts("FAIL", well) == {"Kade"}
        assert _parts("ok", well) >= {"Slack", "Discord", "Webhook", "Ntfy", "Model"}

        secrets = [name for name in env if name.endswith(("_TOKEN", "_KEY", "WEBHOOK_URL"))]
        for name in set(secrets) - {"SLACK_BOT_TOKEN"}:
            monkeypatch.setenv(name, env[name] + "x")
        slack.scopes.remove("files:read")
        monkeypatch.setenv("KADE_WHISPER_MODEL", "enormous")
        monkeypatch.setenv("KADE_DATABASE_URL", f"postgresql://kade:hunter2@{closed}/kade")
        ill = kade("doctor", status=1).output
    assert _parts("FAIL", ill) == {"Database", "Kade", "Slack", "Discord", "Webhook", "Ntfy", "Model", "Whisper"}
    for remedy in ("files:read", "SLACK_APP_TOKEN", "NTFY_AUTH_TOKEN", "kade setup model", "KADE_DATABASE_URL"):
        assert remedy in ill
    assert [secret for secret in ("hunter2", *map(env.get, secrets)) if secret in well + ill] == []
    assert not slack.posts and not discord.posts and not discord.mirrored


@pytest.mark.parametrize("cut", [0, 0.5], ids=["from the start", "from halfway"])
def test_damaged_database_is_sent_to_restore(cut, runtime, home, kade):
    runtime.database.close()
    image = (home / "kade.db").read_bytes()
    (home / "kade.db").write_bytes(image[: int(len(image) * cut)].ljust(len(image), b"x"))
    said = kade("doctor", status=1).stdout
    assert "Database" in _parts("FAIL", said)
    assert "kade restore" in said


def test_unusable_setting_is_named(home, kade):
    home.mkdir()
    save_settings(home, {"kade_heartbeat_url": "hunter2"})
    said = kade("doctor", status=1).stdout
    assert "KADE_HEARTBEAT_URL" in said
    assert "hunter2" not in said


def test_a_clock_that_has_gone_back_is_a_failure(runtime):
    with runtime.writing("me") as scope:
        runtime.now = lambda: scope.now - timedelta(hours=6)
    assert ("Clock", checks.State.FAILED) in [(result.part, result.state) for result in checks.keeping_up(runtime)]


def test_work_left_undone_and_old_backups_are_failures(runtime):
    start = runtime.now()
    backups.daily(runtime)
    with runtime.writing("me") as scope:
        reminders.add(scope, "Stretch", start + timedelta(minutes=1))
    assert {result.state for result in checks.keeping_up(runtime)} == {checks.State.OK}
    runtime.now = lambda: start + timedelta(days=3)
    assert {result.state for result in checks.keeping_up(runtime)} == {checks.State.FAILED}


def test_member_whom_a_channel_cannot_reach_is_named(household):
    with household.writing("sam") as scope:
        routing.addresses(scope)[0].error = "Slack cannot find that member."
    [said] = [result.text for result in checks.keeping_up(household) if result.part == "Members"]
    assert said == "sam was not reached on slack. Slack cannot find that member."


def test_a_broken_prompt_file_is_named(kade, home):
    (home / "prompts").mkdir(parents=True)
    (home / "prompts" / "profile.md").touch()
    assert "FAIL Prompts    prompts/profile.md is empty." in kade("doctor", status=1).stdout


def test_an_encoder_that_was_never_downloaded_is_named_but_is_no_failure(kade, monkeypatch):
    monkeypatch.setenv("KADE_ENCODER", "true")
    monkeypatch.setattr(checks.weights, "present", lambda: False)
    assert "-    Encoder    Not downloaded" in kade("doctor", status=1).stdout
