"""What the console shows of messages that went through the real channel clients."""

from fastapi.testclient import TestClient

from tests.apps import web_app
from tests.web.serving import Host
from tests.web.test_console_status import words


def shown(rig, path):
    host = Host(rig.runtime)
    host.stopped = True
    with rig.reading() as scope:
        headers = {"Authorization": f"Bearer {scope.user.token}"}
    return words(TestClient(web_app(rig.runtime, host), "http://127.0.0.1", headers=headers).get(path))


def test_the_pages_show_each_channels_delivery_and_an_answer_given_there(kade, slack, discord, ntfy):
    rig = kade(slack, discord, ntfy)
    rig.channels.start()
    discord.wait_connected()
    rig.dose_due()
    slack.down = True
    rig.live("08:46")
    status = shown(rig, "/status")
    assert all(f"{name}: sent" in status for name in ("Slack", "Discord", "Ntfy"))
    assert "Slack: waiting to go" in status and "Not sent" not in status

    discord.press(discord.posts[0], "Taken")
    rig.hear(1)
    assert "Taken at 8:46am" in shown(rig, "/chat")
    assert "Taken 8:46am" in shown(rig, "/")
