"""When no channel takes Kade's messages, everything else says so."""

from datetime import timedelta

from typer.testing import CliRunner

from kade.cli.main import app
from kade.domain.outbox import outbox, trouble
from kade.host import instance
from kade.steps import sending
from tests.servers.slack import SlackServer
from tests.web.serving import serving

PAGES = ("/", "/chat", "/todos", "/meds", "/habits", "/notes", "/status", "/settings")


def told(kade, number):
    """Whether each page, a reply and an API receipt say so, and what /health says."""
    banners = {'id="unreached"' in kade.root.get(path).text for path in PAGES}
    texts = [kade.tell(f"remind me in {number} hours to stretch"), str(kade.post("/tasks", title=f"todo {number}"))]
    return banners | {trouble.HEADLINE in text for text in texts}, kade.stranger.get("/health").json()["delivery"]


def test_every_page_and_receipt_says_that_nothing_is_getting_through_until_it_does(tmp_path):
    with SlackServer() as slack:
        settings = {name.lower(): value for name, value in slack.env.items()}
        with serving(f"sqlite:///{tmp_path / 'kade.db'}", **settings | {"slack_bot_token": "xoxb-revoked"}) as kade:
            kade.runtime.channels.sync_addresses()
            with kade.writing() as scope:
                outbox.post(scope, "briefing", "Good morning")
            assert told(kade, 1) == ({False}, "ok")
            kade.now += timedelta(minutes=2)
            assert told(kade, 2) == ({True}, "failing")
            sending.send_due(kade.runtime)
            assert "Slack" in kade.tell("what's on today")

            kade.runtime.channels.stop()
            kade.runtime.settings = kade.runtime.settings.model_validate({**dict(kade.runtime.settings), **settings})
            del kade.runtime.channels
            kade.runtime.channels.sync_addresses()
            sending.send_due(kade.runtime)
            assert told(kade, 3) == ({False}, "ok")
            kade.runtime.channels.stop()


def test_any_command_passes_the_running_kades_warning_on(tmp_path):
    (home := tmp_path / "home").mkdir()
    with instance.claim(home):
        instance.publish(home, instance.Presence("http://127.0.0.1", "token", 1, "", f"{trouble.HEADLINE}."))
        assert trouble.HEADLINE in CliRunner().invoke(app, ["restore"]).stderr
