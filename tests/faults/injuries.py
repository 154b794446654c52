"""The faults. Each returns only once it has really happened to Kade, so that the count of them is true."""

import sqlite3
import time
from contextlib import closing, contextmanager

import httpx
import psutil

from tests.e2e.harness import eventually
from tests.faults.traffic import Kind
from tests.servers.anthropic import Drop, Error, Stall

MODEL_FAULTS = {
    "times out": Stall,
    "trickles for ever": lambda: Stall(trickle=True),
    "rate-limits": lambda: Error(429, retry_after=1),
    "is overloaded": lambda: Error(529),
    "drops the connection": Drop,
    "drops it halfway": lambda: Drop(midway=True),
}
_BY_MODEL = ("model answered", "running tools", "tools ran")


class Injuries:
    def __init__(self, rig, user, random):
        self._rig, self._user, self._random = rig, user, random
        self._kade, self._slack = rig.kade, rig.slack
        self.flows_killed = 0

    def kill_host(self, point=None):
        self._freeze(point)
        self.flows_killed += self._running_flows()
        self._user.chat()
        self._rig.restart()

    def kill_prefect(self):
        self._freeze("changing")
        self.flows_killed += self._running_flows()
        eventually(self._kade.prefect_server, "Prefect's server").kill()
        self._thaw()
        self._until_prefect_is_missed()

    def delete_prefect_database(self, and_its_server):
        """A server that is left alive goes on for a while from the file that it has open."""
        self._freeze("starting a flow")
        for file in (self._kade.home / "prefect").glob("prefect.db*"):
            file.unlink(missing_ok=True)
        if and_its_server:
            self._kade.prefect_server().kill()
        self._thaw()
        self._until_prefect_is_missed()

    def sleep(self, seconds, point=None):
        """As a laptop does: every process stands still, its sockets die, and the clock runs on."""
        self._freeze(point)
        self._rig.to_each_process(psutil.Process.suspend)
        self._slack.drop_sockets()
        self._user.chat()
        self._rig.move_clock(seconds)
        self._user.chat()
        self._thaw()

    def lock_database(self, seconds):
        file = self._kade.home / "kade.db"
        with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as database:
            database.execute("BEGIN EXCLUSIVE")
            self._chat_for(seconds)

    def fill_disk(self, seconds, point=None):
        self._freeze(point)
        with self._no_room():
            self._thaw()
            self._chat_for(seconds)

    def break_slack(self, method, fault):
        self._slack.fail(method, fault)
        if method == "conversations.history":
            self._slack.drop_sockets()
        self._prod_until(lambda: not self._slack.faults_left, f"a call of {method}", Kind.REMINDER)

    def take_slack_down(self, seconds):
        self._slack.down = True
        self._chat_for(seconds)
        self._slack.down = False

    def cut_socket(self):
        self._slack.wait_connected(120)
        self._user.chat()
        self._slack.drop_sockets()

    def break_model(self, fault, after_tools=False, times=1):
        model = self._rig.model
        model.script(*[model.default] * after_tools, *(MODEL_FAULTS[fault]() for _ in range(times)))
        self._prod_until(lambda: not model.unused, "a call to the model", Kind.BY_MODEL)

    @contextmanager
    def _no_room(self):
        """A file size limit of nothing fails every write of Kade's processes, and leaves the real disk alone."""
        usual = psutil.Process().rlimit(psutil.RLIMIT_FSIZE)
        self._rig.to_each_process(lambda process: process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1])))
        try:
            yield
        finally:
            self._rig.to_each_process(lambda process: process.rlimit(psutil.RLIMIT_FSIZE, usual))

    def _freeze(self, point):
        """At that boundary, or with None at a random moment in a burst of messages."""
        if point:
            self._rig.set(point, "freeze")
            kind = Kind.BY_MODEL if point in _BY_MODEL else Kind.REMINDER
            self._prod_until(lambda: self._rig.frozen_at(point), point, kind)
        else:
            self._user.chat(3)
            time.sleep(self._random.uniform(0, 0.6))
            psutil.Process(self._kade.process.pid).suspend()

    def _until_prefect_is_missed(self):
        eventually(lambda: self._kade.health()["prefect"] != "up", "Kade to miss Prefect")

    def _thaw(self):
        self._rig.to_each_process(psutil.Process.resume)

    def _prod_until(self, happened, what, kind):
        """Less and less often, since a Kade with a backlog gets there no sooner for more messages."""
        again, pause = 0, 2

        def look():
            nonlocal again, pause
            if time.monotonic() > again:
                again, pause = time.monotonic() + pause, pause + 2
                self._user.ask(kind)
                self._user.answer()
            return happened()

        eventually(look, what)

    def _chat_for(self, seconds):
        for _ in range(3):
            self._user.chat()
            self._user.answer()
            time.sleep(seconds / 3)

    def _running_flows(self):
        query = {"flow_runs": {"state": {"type": {"any_": ["RUNNING"]}}}}
        try:
            return int(self._kade.prefect("POST", "/flow_runs/count", json=query) > 0)
        except httpx.HTTPError:  # Its server is still starting.
            return 0
