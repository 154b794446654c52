"""The real `kade up` in a process of its own, on free ports, and ways to look at what it did.

with Kade(tmp_path / "home", slack.env) as kade:
    kade.wait_for_prefect()
    kade.say("remind me in 10 seconds to stretch")
    kade.wait_for_run("deliver-due", "Delivered")
"""

import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

import httpx
import psutil

from kade.domain.core import transaction
from kade.domain.core.walltime import utcnow
from kade.host import instance
from kade.models.database import Database
from kade.models.messages import Message
from kade.settings import Settings
from kade.steps.pending_runs import is_in_prefect
from tests.servers.loopback import free_port

KADE = (sys.executable, "-P", "-m", "kade")
PATIENCE = 180
"""Seconds. Waits end as soon as they can, so only a failing test pays for this."""


def eventually(look, what="it", seconds=PATIENCE):
    """The first truthy value that `look` returns. Looking costs the servers time, so a long wait looks less often."""
    began = time.monotonic()
    while not (found := look()):
        waited = time.monotonic() - began
        assert waited < seconds, f"Waited {seconds} s for {what}"
        time.sleep(min(0.1 + waited / 10, 0.7))
    return found


def clean_environment():
    """Without the developer's own Kade and Prefect settings."""
    own = {name for name in os.environ if name.lower() in Settings.model_fields or name.startswith("PREFECT_")}
    direct = dict.fromkeys(["NO_PROXY", "no_proxy"], f"{os.environ.get('NO_PROXY', '')},127.0.0.1".lstrip(","))
    return (
        {name: os.environ[name] for name in os.environ.keys() - own}
        | direct
        | {"DO_NOT_TRACK": "1", "KADE_ENCODER": "false"}
    )


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Kade:
    """It can be stopped or killed and started again, on the same folder and ports. `env` applies at each start."""

    def __init__(self, home, env=(), command=KADE):
        self.home, self.command = Path(home), list(command)
        self.home.mkdir(parents=True, exist_ok=True)
        self.env = {**clean_environment(), "KADE_HOME": str(home), "KADE_TIMEZONE": "America/Chicago", **dict(env)}
        self.port, self.prefect_port = free_port(), free_port()
        self.log_file = self.home / "test-output.log"
        self.process = None
        self.http = httpx.Client(trust_env=False, timeout=PATIENCE)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        family = self.processes()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        self.http.close()
        print(self.log)

    def start(self):
        """Returns once it serves, which is before Prefect is up."""
        ports = ["--port", str(self.port), "--prefect-port", str(self.prefect_port)]
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, "up", *ports], env=self.env, cwd=self.home, stdout=log, stderr=log
            )
        eventually(self.health, "kade up to serve")
        return self

    def stop(self):
        """By SIGTERM. Returns the exit code."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        """The host alone, by SIGKILL."""
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self.log_file.read_text(encoding="utf-8")

    def processes(self):
        """The host, then its descendants."""
        if self.process.poll() is not None:
            return []
        host = psutil.Process(self.process.pid)
        return [host, *host.children(recursive=True)]

    def prefect_server(self):
        """The private server's process, or None."""
        for process in self.processes():
            with suppress(psutil.Error):
                if "kade.deployments.server" in process.cmdline():
                    return process
        return None

    def health(self):
        assert self.process.poll() is None, f"kade up has ended:\n{self.log}"
        with suppress(httpx.TransportError):
            return self.http.get(f"http://127.0.0.1:{self.port}/health").json()
        return None

    def wait_for_prefect(self, state="up"):
        eventually(lambda: self.health()["prefect"] == state, f"Prefect to be {state}")

    def cli(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, cwd=self.home, capture_output=True, encoding="utf-8", timeout=600, **options
        )

    def api(self, method, path, **request):
        host = instance.running(self.home)
        headers = {"Authorization": f"Bearer {host.token}"}
        return self.http.request(method, host.url + path, headers=headers, **request).raise_for_status().json()

    def say(self, text):
        """Over HTTP, as `kade say` does. Returns the reply."""
        return self.api("POST", "/run", json={"context": text})["reply"]

    def messages(self, kind=None, containing=""):
        rows = self.api("GET", "/users/me/messages", params={"limit": 1000})
        return [row for row in rows if kind in (None, row["kind"]) and containing in row["text"]]

    def wait_for_message(self, kind, containing=""):
        return eventually(lambda: self.messages(kind, containing), f"a {kind} with {containing!r}")[-1]

    @contextmanager
    def writing(self, user_id="me"):
        """A Scope on its database, as another process would open one."""
        url = self.env.get("KADE_DATABASE_URL") or f"sqlite:///{self.home / 'kade.db'}"
        with closing(Database(url)) as database, transaction.writing(database, user_id, utcnow()) as scope:
            yield scope

    @property
    def prefect_login(self):
        outside = self.env.get("KADE_PREFECT_AUTH")
        return tuple(outside.split(":", 1)) if outside else ("kade", (self.home / "prefect" / "password").read_text())

    def prefect(self, method, path, **request):
        url = f"{instance.running(self.home).prefect_url}/api{path}"

        def answered():
            """Prefect's SQLite gives 503 when two writes collide, and its server then closes the connection."""
            with suppress(httpx.ReadError, httpx.RemoteProtocolError):
                response = self.http.request(method, url, auth=self.prefect_login, **request)
                return response if response.status_code != 503 else None
            return None

        return eventually(answered, "an answer from Prefect").raise_for_status().json()

    def runs(self, flow, state=None, **parameters):
        """Prefect's records of one flow's runs, latest first. `state` is a name, such as Scheduled or Delivered."""
        query = {"flows": {"name": {"any_": [flow]}}, "sort": "EXPECTED_START_TIME_DESC"}
        return [
            run
            for run in self.prefect("POST", "/flow_runs/filter", json=query)
            if state in (None, run["state_name"]) and parameters.items() <= run["parameters"].items()
        ]

    def wait_for_run(self, flow, state, **parameters):
        return eventually(lambda: self.runs(flow, state, **parameters), f"a {state} run of {flow}")[0]

    def run_of(self, message, state):
        """The run that queued a message from the API, once it is in that state."""

        def look():
            with self.writing() as scope:
                run = scope.get(Message, message["id"]).run
            found = is_in_prefect(run) and self.prefect("GET", f"/flow_runs/{run}")
            return found and found["state_name"] == state and found

        return eventually(look, f"the message's run to be {state}")

    def wait_for_tasks(self, run, *expected):
        """Each is a task's name and its state. Task runs reach the server a moment after they end."""

        def look():
            query = {"flow_runs": {"id": {"any_": [run["id"]]}}}
            tasks = self.prefect("POST", "/task_runs/filter", json=query)
            return Counter(expected) <= Counter((task["name"], task["state_name"]) for task in tasks) and tasks

        return eventually(look, f"the tasks {expected}", 60)

    def scheduled(self, flow):
        """The instants that have an unfinished run, to the second, as the API gives times."""
        runs = [run for run in self.runs(flow) if run["state_type"] in ("SCHEDULED", "PENDING", "RUNNING")]
        return sorted(datetime.fromisoformat(run["expected_start_time"]).replace(microsecond=0) for run in runs)

    def run_by_hand(self, flow, **parameters):
        """As the Prefect UI's Run button does."""
        deployment = self.prefect("GET", f"/deployments/name/{flow}/kade")["id"]
        return self.prefect("POST", f"/deployments/{deployment}/create_flow_run", json={"parameters": parameters})
