from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from kade.cli import service
from kade.domain.reminders import reminders
from kade.host import instance
from kade.settings import load_settings, save_settings
from tests.ops.populated import rows
from tests.ops.terminal import setup
from tests.servers import discord as discord_server
from tests.servers import ntfy as ntfy_server
from tests.servers import slack as slack_server
from tests.servers.anthropic import AnthropicServer, say

CODE = r"DM: (\d{6})"


@pytest.fixture
def monitor():
    class Pings(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path.startswith("/secret-check") else 404)
            self.end_headers()
            self.wfile.write(b"BEGIN:VCALENDAR\nX-WR-CALNAME:Home\nEND:VCALENDAR\n")

    with HTTPServer(("127.0.0.1", 0), Pings) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def answering(kade, managers, home, monkeypatch):
    """Runs setup in this process, with its answers typed ahead."""
    home.mkdir()
    monkeypatch.setattr("kade.cli.setup.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))

    def run(arguments, *answers, status=0):
        return kade("setup", *arguments, input="".join(f"{answer}\n" for answer in answers), status=status).output

    return run


def test_newcomer_sets_up_everything_and_answers_a_reminder_on_their_phone(home, managers, monitor, closed, request):
    # The test reminder is sent before a Prefect server could start, so none is started.
    no_prefect = {"KADE_PREFECT_API_URL": f"http://{closed}/api"}
    with (
        AnthropicServer(workspace="wrkspc_home") as model,
        slack_server.SlackServer() as slack,
        discord_server.DiscordServer() as discord,
        ntfy_server.running(auth=True) as ntfy,
        setup(home, managers, model.env | slack.env | discord.env | no_prefect) as terminal,
    ):
        model.default = say("OK")
        terminal.answer("Your time zone", "here")
        terminal.answer("Your time zone", " chicago ")

        terminal.see("the model's provider gets")
        terminal.answer("Set up a model", "y")
        terminal.answer("Key", "sk-ant-mistyped")
        terminal.answer("Try again")
        terminal.answer("Key", model.key)
        terminal.answer("needs a workspace", "wrkspc_home")

        terminal.see("workspace's owners")
        terminal.answer("Set up Slack", "y")
        terminal.see(r"https://api\.slack\.com/apps\?new_app=1&manifest_json=\S+socket_mode_enabled")
        terminal.answer("Bot token", slack.app_token)  # The wrong way round.
        terminal.answer("App-Level Token", slack.bot_token)
        code = terminal.see(CODE)[1]
        slack.say("is this it? 12", user="U0STRANGER")
        slack.say(code)

        terminal.see("the ntfy server sees")
        terminal.answer("Set up ntfy", "y")
        for token in ("", ntfy_server.TOKEN):
            terminal.answer("Server", ntfy.url)
            terminal.answer("Access token", token)
            if not token:
                terminal.answer("Try again")
        topic = terminal.see(r"█[\s\S]+subscribe: ntfy://127\S+/(kade-[0-9a-f]{32})\?secure=false")[1]
        for seen in "ny":
            terminal.answer("Send a test push")
            terminal.answer("Did it show", seen)
        terminal.answer("Set up buttons", "n")
        assert len(ntfy.pushes(topic)) == 2

        terminal.answer("Set up Discord", "y")
        terminal.answer("Reset Token", discord.token)
        discord.say(terminal.see(CODE)[1])

        terminal.answer("Add a calendar", "y")
        terminal.answer("The address", f"{monitor}/mistyped.ics")
        terminal.answer("Try again")
        terminal.answer("The address", f"{monitor}/secret-check.ics")
        terminal.see("Added Home: 0 events")
        terminal.answer("Add another", "n")

        terminal.see("asleep or off sends nothing")
        terminal.answer("Set up a heartbeat", "y")
        terminal.answer("ping URL", f"{monitor}/wrong")
        terminal.answer("Try again")
        terminal.answer("ping URL", f"{monitor}/secret-check")
        terminal.answer("at each login", "n")

        terminal.answer("Send a test reminder")
        terminal.see("Tap Done on your phone")
        slack.press(slack.wait_for_post("Test from kade setup", seconds=120), "Done")
        terminal.see("It works")
        assert terminal.finish() == 0

    saved = load_settings()
    assert (saved.slack_user_id, saved.target_user_id) == (slack_server.OWNER, discord_server.OWNER)
    assert (saved.slack_bot_token.get_secret_value(), saved.ntfy_topic_template) == (slack.bot_token, topic)
    assert saved.env_file.stat().st_mode & 0o077 == 0
    for secret in (model.key, slack.bot_token, slack.app_token, discord.token, ntfy_server.TOKEN, "secret-check"):
        assert secret in saved.env_file.read_text()
        assert secret not in terminal.screen
    assert not instance.claimed(home)
    assert managers.calls() == []
    runtime = request.getfixturevalue("runtime")
    with runtime.reading("me") as scope:
        assert (scope.user.timezone, reminders.live(scope)) == ("America/Chicago", [])
    assert rows(runtime.database)["todo"] == [], "a pairing code is not a todo"


def test_running_it_again_changes_one_thing_and_restarts_the_service(answering, home, managers, monitor):
    save_settings(home, {"anthropic_api_key": "sk-ant-kept", "kade_heartbeat_url": f"{monitor}/old"})
    assert "at each login" in answering(["login"], "")
    assert "Which part" in answering([], "Heart", "change", f"{monitor}/secret-check")
    saved = load_settings()
    assert saved.anthropic_api_key.get_secret_value() == "sk-ant-kept"
    assert saved.kade_heartbeat_url.get_secret_value().endswith("secret-check")
    assert len(managers.calls()) == 2 * len(service.manager(home).start) + len(service.manager(home).remove)


def test_failed_or_interrupted_change_keeps_what_worked(answering, home, monkeypatch):
    save_settings(home, {"anthropic_api_key": "sk-ant-kept"})
    before = (home / ".env").read_text()
    with AnthropicServer() as model:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        # The answers run out at the second "Try again?", which ends a prompt as Ctrl-C does.
        said = answering(["model"], "c", "not a key", "", "sk-ant-revoked", status=1)
    assert "has a space" in said and said.count("Try again") == 2
    assert (home / ".env").read_text() == before


def test_without_a_terminal_it_says_so(kade):
    assert "needs a terminal" in kade("setup", status=1).stderr
