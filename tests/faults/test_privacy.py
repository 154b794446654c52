"""One Kade takes a marker word down every path, sound and failing, while each connection it opens is noted."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest

from kade.host import instance
from kade.speech.weights import Weights
from tests import voices
from tests.e2e import prefect_tables
from tests.e2e.harness import PATIENCE, eventually
from tests.faults.rig import Rig
from tests.servers.anthropic import Error, call, say
from tests.servers.slack import Fault

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="The tripwires are for Linux")
MARKER = "pineapple"
"""A real word, so that Whisper hears it."""
HINT = "rutabaga"
LOOKOUT = str(Path(__file__).with_name("lookout"))
# The local Slack answers these with 404, so that each secret is part of a failure.
FAILING_SERVICES = {
    "KADE_HEARTBEAT_URL": "{slack}/heartbeat-secret",
    "DISCORD_WEBHOOK_URL": "{slack}/webhook-secret",
    "NTFY_BASE_URL": "{slack}",
    "NTFY_TOPIC_TEMPLATE": "topic-secret",
    "NTFY_AUTH_TOKEN": "tk_ntfy-secret",
}
PRIVATE_PLACES = ("kade.db", "backups", "audio", "host.json", "prefect/password")
PREFECTS_OWN_PAGES = "prefect/ui"


def answered(rig, send, *arguments):
    kade = rig.kade
    kade.wait_for_prefect()
    before = len(kade.messages("reply"))
    send(*arguments)
    eventually(lambda: len(kade.messages("reply")) > before, f"a reply to {arguments}")


def review_until(kade, look, **parameters):
    """On a busy machine a run can time out before its first task, so it is started again."""
    for _ in range(10):
        with suppress(AssertionError, httpx.HTTPError):
            kade.run_by_hand("hourly-review", **parameters)
            return eventually(look, seconds=20)
    return pytest.fail("The review never ran")


def sound_paths(rig, clip):
    kade, slack = rig.kade, rig.slack
    answered(rig, slack.say, f"remind me in 6 seconds to cut the {MARKER}")
    answered(rig, slack.say, f"add med {MARKER} at 9pm daily")
    answered(rig, slack.say, f"remind me to buy {MARKER}")
    answered(rig, slack.say, f"snooze buy {MARKER} for 6 seconds")
    answered(rig, slack.press, slack.wait_for_post("Med added", PATIENCE), "Undo")
    rig.model.script(call("save_note", text=MARKER), call("save_med", name=[MARKER]), say(f"Noted, {MARKER}."))
    answered(rig, slack.say, f"hmm, what do you make of {MARKER}?")
    answered(rig, slack.say_audio, clip.read_bytes())
    assert MARKER in kade.messages("reply")[-1]["text"].lower()
    kade.api("POST", "/users/me/notes", json={"note": MARKER, "metadata": {MARKER: MARKER}})
    assert kade.api("GET", "/users/me/notes", params={"q": MARKER})
    kade.api("POST", "/users/me/actions", json={"title": MARKER, "interval_minutes": 600})
    kade.api("POST", "/run", json={"context": "thanks", "history": [{"role": "user", "content": MARKER}]})
    rig.model.default = say(json.dumps({"nudge": f"How about {MARKER}?", "topic": MARKER}))
    review_until(kade, lambda: HINT in json.dumps(rig.model.requests[-1].body), hint=HINT)
    kade.wait_for_message("reminder", MARKER)
    kade.wait_for_message("snooze_wake", MARKER)
    kade.http.get(f"http://127.0.0.1:{kade.prefect_port}/").raise_for_status()


def refused_paths(rig, poison):
    kade, slack = rig.kade, rig.slack
    rig.model.script(Error(400, message=poison))
    answered(rig, slack.say, f"and why would anyone want {MARKER}?")
    answered(rig, slack.say_audio, MARKER.encode() * 100, MARKER)
    for fault in (poison, Fault.DROP_AFTER):
        slack.fail("chat.postMessage", fault)
    answered(rig, slack.say, f"remember that I like {MARKER}")
    eventually(lambda: not slack.faults_left, "Slack to fail")
    for path, body in (("/run", {"context": [MARKER]}), (f"/{MARKER}", {}), ("/users/me/meds", {"name": {MARKER: 1}})):
        with pytest.raises(httpx.HTTPStatusError):
            kade.api("POST", path, json=body)


def crashing_paths(rig, poison, clip):
    """Each step raises an error whose text holds the marker and the secrets."""
    kade, slack = rig.kade, rig.slack
    with rig.raising("noting", poison):
        answered(rig, slack.say, f"remember that {MARKER} is sweet")
        with pytest.raises(httpx.HTTPStatusError, match="500"):
            kade.api("POST", "/users/me/notes", json={"note": MARKER})
    with rig.raising("model answered", poison):
        answered(rig, slack.say, f"is {MARKER} a berry, do you reckon?")
    with rig.raising("pressing", poison):
        answered(rig, slack.press, slack.wait_for_post("Todo added"), "Undo")
    with rig.raising("transcribing", poison):
        answered(rig, slack.say_audio, clip.read_bytes())
    with rig.raising("queueing", poison):
        answered(rig, slack.say, f"remind me in 4 seconds to juice the {MARKER}")
    for point in ("storing", "claimed"):
        with rig.raising(point, poison):
            slack.say(f"remember that {point} {MARKER} works")
    with rig.raising("reading history", poison):
        slack.drop_sockets()
    with rig.raising("reviewing", poison):
        review_until(kade, lambda: kade.runs("hourly-review", "PartlyDone"))


def killed(rig):
    rig.slack.wait_connected(PATIENCE)
    rig.set("changing", "freeze")
    rig.slack.say(f"remember that {MARKER} survives")
    eventually(lambda: rig.frozen_at("changing"), "Kade to freeze")
    rig.restart()
    rig.kade.wait_for_message("reply", "survives")


def prefect_log(kade):
    with closing(sqlite3.connect(kade.home / "prefect" / "prefect.db", timeout=30)) as database:
        return " ".join(message for (message,) in database.execute("SELECT message FROM log")).lower()


def contents(file):
    """A database is dumped as well, since a long value is split over pages."""
    text = file.read_bytes().decode(errors="replace")
    if file.suffix == ".db":
        with closing(sqlite3.connect(file, timeout=30)) as database:
            text += "".join(database.iterdump())
    return text.lower()


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    folder = tmp_path_factory.mktemp("privacy")
    clip = voices.speak(f"Remind me to buy a fresh {MARKER} at the market.", folder / "clip.m4a")
    Weights.named("base", folder).fetch()
    prefect_tables.copy_into(folder / "home" / "prefect")
    watched = {"PYTHONPATH": LOOKOUT, "LOOKOUT": str(folder / "addresses")}
    watched |= {name: None for name in os.environ if name.lower().endswith("_proxy")}
    # The suite switches these off for itself. Kade has to do so unasked.
    watched |= dict.fromkeys(["DO_NOT_TRACK", "HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY"])
    with Rig(folder, KADE_WHISPER_MODEL="base", **watched, **FAILING_SERVICES) as rig:
        kade, slack = rig.kade, rig.slack
        secrets = [slack.bot_token, slack.app_token, rig.model.key, instance.running(kade.home).token]
        secrets += [kade.prefect_login[1], "heartbeat-secret", "webhook-secret", "topic-secret", "ntfy-secret"]
        poison = " ".join([MARKER, *secrets])
        sound_paths(rig, clip)
        refused_paths(rig, poison)
        crashing_paths(rig, poison, clip)
        eventually(lambda: "runtimeerror" in prefect_log(kade), "the failures to reach Prefect")
        peers = {one.raddr.ip for process in kade.processes() for one in process.net_connections() if one.raddr}
        killed(rig)
        assert kade.stop() == 0
    names = [file.relative_to(kade.home).as_posix() for file in kade.home.rglob("*") if file.is_file()]
    public = [name for name in names if not name.startswith((*PRIVATE_PLACES, PREFECTS_OWN_PAGES))]
    return SimpleNamespace(
        files={name: contents(kade.home / name) for name in sorted(public, reverse=True)},
        secrets=secrets,
        addresses=[json.loads(line) for line in (folder / "addresses").read_text().splitlines()],
        ports={kade.prefect_port, httpx.URL(slack.url).port, httpx.URL(rig.model.url).port},
        peers=peers,
    )


def holding(traces, text):
    return {name for name, content in traces.files.items() if text.lower() in content}


def test_users_words_reach_neither_prefect_nor_any_log(traces):
    assert not holding(traces, MARKER)


def test_secrets_reach_neither_prefect_nor_any_log(traces):
    assert not {secret: found for secret in traces.secrets if (found := holding(traces, secret))}


def test_search_finds_what_prefect_and_the_log_do_hold(traces):
    assert "prefect/prefect.db" in holding(traces, HINT)
    assert {"prefect/prefect.db", "test-output.log"} <= holding(traces, "RuntimeError")
    assert "prefect/server.log" in traces.files


def test_kade_connects_only_to_what_was_configured(traces):
    commands = " ".join({command for command, *_ in traces.addresses})
    assert all(name in commands for name in ("launcher.py up", "kade.deployments.server", "kade.speech.worker"))
    assert {(host, port) for _, host, port in traces.addresses if host} == {("127.0.0.1", one) for one in traces.ports}
    assert traces.peers == {"127.0.0.1"}


def test_lookout_notes_and_refuses_another_address(tmp_path):
    # Only the audit event is raised, so no socket exists.
    pretend = "import sys; sys.audit('socket.getaddrinfo', 'example.invalid', 443, 0, 0, 0)"
    env = os.environ | {"PYTHONPATH": LOOKOUT, "LOOKOUT": str(tmp_path / "addresses")}
    assert b"PermissionError" in subprocess.run([sys.executable, "-c", pretend], env=env, capture_output=True).stderr
    assert json.loads((tmp_path / "addresses").read_text().splitlines()[-1])[1:] == ["example.invalid", 443]
