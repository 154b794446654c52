"""The real ntfy server on loopback, and a phone subscribed to it."""

import json
import os
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests import needs
from tests.servers.loopback import free_port, wait_until

TOKEN = "tk_localsecretlocalsecret1234567"
_NO_PASSWORD = "$2a$10$" + "x" * 53


class NtfyServer:
    def __init__(self, url, token):
        self.url = url
        self.env = {"NTFY_BASE_URL": url} | ({"NTFY_AUTH_TOKEN": token} if token else {})
        self.client = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"} if token else {})

    def events(self, topic):
        """Pushes, and the events that update, clear and delete them, oldest first."""
        response = self.client.get(f"/{topic}/json", params={"poll": "1", "since": "all"}).raise_for_status()
        return [json.loads(line) for line in response.text.split("\n") if line]

    def pushes(self, topic):
        return [event for event in self.events(topic) if event["event"] == "message"]

    def on_screen(self, topic):
        """What a phone that has followed the topic now shows."""
        latest = {event.get("sequence_id", event["id"]): event for event in self.events(topic)}
        return [event for event in latest.values() if event["event"] == "message"]

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.client.get("/v1/health").is_success


@contextmanager
def running(*, auth=False):
    program, port = needs.program("ntfy"), free_port()
    with tempfile.TemporaryDirectory() as folder:
        config = {"listen-http": f"127.0.0.1:{port}", "visitor-request-limit-exempt-hosts": "127.0.0.1"}
        # With its cache in memory, ntfy can fail a push that arrives during a poll.
        config["cache-file"] = str(Path(folder, "cache.db"))
        config["cache-startup-queries"] = "pragma journal_mode = WAL;"
        if auth:
            config |= {"auth-file": str(Path(folder, "users.db")), "auth-default-access": "deny-all"}
            config |= {"auth-users": [f"kade:{_NO_PASSWORD}:user"], "auth-access": ["kade:kade-*:rw"]}
            config["auth-tokens"] = [f"kade:{TOKEN}"]
        (file := Path(folder, "server.yml")).write_text(json.dumps(config))
        env = {name: value for name, value in os.environ.items() if not name.startswith("NTFY_")}
        server = NtfyServer(f"http://127.0.0.1:{port}", TOKEN if auth else None)
        with subprocess.Popen([program, "serve", "--config", file, "--log-level", "error"], env=env) as process:
            try:
                wait_until(lambda: server.is_up() or process.poll() is not None)
                assert process.poll() is None, "ntfy did not start"
                yield server
            finally:
                server.client.close()
                process.kill()
