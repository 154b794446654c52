"""The real `kade up` between a local Slack and a local model, and the handles for interfering with it."""

import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import psutil

from tests.e2e.harness import Kade, alive, eventually
from tests.faults import launcher
from tests.servers.anthropic import AnthropicServer
from tests.servers.slack import SlackServer

MODEL_DEADLINE = 6


class RecordingSlack(SlackServer):
    def __init__(self, clock):
        super().__init__(clock)
        self.transcript = []
        """The `ts` and text of each post, before any edit. Not its buttons' captions, which name other errands."""

    def chat_postMessage(self, arguments):
        result = super().chat_postMessage(arguments)
        self.transcript.append((result["ts"], self.posts[-1]["text"]))
        return result

    @property
    def faults_left(self):
        return sum(map(len, list(self._faults.values())))


class Rig(ExitStack):
    def __init__(self, folder, **env):
        """In a setting, {slack} stands for the local Slack's address. None unsets one."""
        super().__init__()
        self._folder, self._env = Path(folder), env
        self._wires = self._folder / "tripwires"
        self._ahead = 0
        # It is just after 09:00 there, so that whenever a run starts it meets neither quiet hours nor midnight.
        self.zone = ZoneInfo(f"Etc/GMT{(datetime.now(UTC).hour - 9 + 12) % 24 - 12:+d}")

    def __enter__(self):
        self._wires.mkdir(parents=True)
        self.move_clock(0)
        with ExitStack() as starting:
            self.slack = starting.enter_context(RecordingSlack(self.now))
            self.model = starting.enter_context(AnthropicServer())
            own = {
                "TRIPWIRES": str(self._wires),
                "KADE_TIMEZONE": self.zone.key,
                "KADE_MODEL_DEADLINE_SECONDS": str(MODEL_DEADLINE),
                "KADE_MONTHLY_BUDGET": "1000",
            }
            env = self.slack.env | self.model.env | own | self._env
            self.kade = Kade(self._folder / "home", env, (sys.executable, "-P", launcher.__file__))
            self.kade.env = {
                name: value.replace("{slack}", self.slack.url) for name, value in self.kade.env.items() if value
            }
            starting.enter_context(self.kade)
            self.slack.wait_connected(120)
            self.push(starting.pop_all())
        return self

    def now(self):
        return time.time() + self._ahead

    def move_clock(self, seconds):
        """Kade's and Slack's."""
        self._ahead += seconds
        self.set("clock", str(self._ahead))

    def set(self, point, order):
        (draft := self._wires / "draft").write_text(order, encoding="utf-8")
        draft.replace(self._wires / point)

    def is_set(self, point):
        return (self._wires / point).exists()

    def frozen_at(self, point):
        return not self.is_set(point) and psutil.Process(self.kade.process.pid).status() == psutil.STATUS_STOPPED

    @contextmanager
    def raising(self, point, text):
        """Fails unless the block, or Kade soon after it, reaches the point."""
        self.set(point, text)
        try:
            yield
            eventually(lambda: self.is_set(f"{point} raised"), f"Kade to reach {point}")
        finally:
            (self._wires / point).unlink()

    def to_each_process(self, act):
        for process in self.kade.processes():
            with suppress(psutil.NoSuchProcess):
                act(process)

    def restart(self):
        """By SIGKILL. The Prefect server follows its host, and must let go of its port first."""
        family = self.kade.processes()
        self.kade.kill()
        eventually(lambda: not any(map(alive, family)), "the host's processes to end with it")
        self.kade.start()
