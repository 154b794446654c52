"""Wiring the host's loops together, and starting and stopping them."""

import os
from collections.abc import Callable
from threading import Event, Thread
from time import monotonic, sleep
from urllib.parse import urlencode

from kade.admin.importing import running
from kade.deployments import entrance
from kade.deployments.environment import Endpoint
from kade.domain.outbox import trouble
from kade.host import encoding, heartbeat, instance, lifeline
from kade.host.dispatcher import Dispatcher
from kade.host.importer import Importer
from kade.host.loop import Loop
from kade.host.orchestration import Orchestration
from kade.host.spare_review import SpareReview
from kade.host.uptime import Uptime
from kade.language import reader
from kade.meaning.encoder import ENCODER
from kade.models.messages import Inbound
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.steps import due_work, pending_runs, voice
from kade.steps.clock import ClockWatch
from kade.web.hostview import RunLink
from kade.web.pulse import Pulse

FINISH_SECONDS = 5.0
"""Work still under way after this is left as a crash would leave it, to be picked up at the next start."""


class Host:
    """Implements `HostView`."""

    def __init__(self, runtime: Runtime, url: str, server: Endpoint) -> None:
        self._runtime, self._url, self._server = runtime, url, server
        self._stopping = Event()
        self._published: instance.Presence | None = None
        self._uptime = Uptime(runtime, runtime.channels.catch_up)
        self._prefect = Orchestration(runtime, server, self._uptime)
        self._dispatcher = Dispatcher(runtime, self._uptime.phase, self._prefect.answer)
        self._pulse = Pulse(runtime.database, self)
        self._loops: list[Loop] = []

    def start(self) -> None:
        runtime = self._runtime
        self._publish()
        runtime.channels.start()
        Thread(target=self._warm_up, daemon=True).start()
        sender = self._loop("sender", self._when_live(lambda: lifeline.send_due(runtime)))
        self._loop("lifeline", self._when_live(lambda: lifeline.queue_due(runtime, self._prefect.has_run, sender.ring)))
        runtime.database.on_commit.append(self._loop("dispatcher", self._dispatcher.tick).ring)
        self._loop("catch-up", self._uptime.tick)
        self._loop("clock watch", ClockWatch(runtime).tick)
        self._loop("link to Prefect", self._prefect.tick)
        self._loop("presence file", self._publish)
        self._loop("daily backup", self._when_live(self._look_after_files))
        self._loop("spare calendar sync", self._when_live(lambda: lifeline.sync_calendars(runtime)))
        self._loop("importer", self._when_live(Importer(runtime, self._prefect.import_files).tick))
        self._loop("spare review", self._when_live(SpareReview(runtime, self._prefect.misses_runs).tick))
        self._loop("sentence encoder", lambda: encoding.prepare(runtime))
        if url := runtime.settings.kade_heartbeat_url:
            self._loop("heartbeat", self._when_live(lambda: heartbeat.beat(runtime, url.get_secret_value())))

    def begin_stopping(self) -> None:
        self._stopping.set()

    def stop(self) -> None:
        self.begin_stopping()
        ENCODER.disable()
        deadline = monotonic() + FINISH_SECONDS
        try:
            for loop in self._loops:
                loop.ring()
                loop.thread.join(max(0, deadline - monotonic()))
            while (self._dispatcher.active or self._prefect.busy()) and monotonic() < deadline:
                sleep(0.05)
            self._runtime.channels.stop()
        finally:
            self._prefect.stop()
            self._runtime.transcriber.close()

    async def answered(self, inbound_id: int, timeout: float) -> bool:
        def done() -> bool:
            with self._runtime.database.read() as session:
                row = session.get(Inbound, inbound_id)
                return row is None or row.done_at is not None

        return await self._pulse.watch(done, bool, timeout)

    def stopping(self) -> bool:
        return self._stopping.is_set()

    def prefect_state(self) -> str:
        return self._prefect.state

    def prefect_trouble(self) -> str | None:
        return self._prefect.stall()

    def prefect_link(self, page: str) -> str:
        server = self._server
        if server.port and server.auth:
            return entrance.link(server.ui_url, server.auth, page)
        # Opened directly by someone who is not signed in, a run's page offers no login box.
        return f"{server.ui_url}/v2/login?{urlencode({'redirectTo': page})}"

    def scheduled_runs(self) -> list[RunLink]:
        waiting = sorted((run for run in self._prefect.runs() if run.waiting), key=lambda run: run.at)
        return [RunLink(run.name, run.at, str(run.id)) for run in waiting]

    def _loop(self, name: str, tick: Callable[[], float]) -> Loop:
        self._loops.append(loop := Loop(name, tick, self._stopping))
        loop.thread.start()
        return loop

    def _when_live(self, tick: Callable[[], float]) -> Callable[[], float]:
        return lambda: tick() if self._uptime.live() else 0.05

    def _warm_up(self) -> None:
        """So that the first message waits for neither the grammar nor the model's SDK to load."""
        with self._runtime.reading(OWNER) as scope:
            reader.read("remind me tomorrow at 3pm to warm up", scope.clock)
        if agent := self._runtime.agent:
            agent.client.warm_up()

    def _publish(self) -> float:
        """`kade token` can replace the owner's token at any time."""
        with self._runtime.reading(OWNER) as scope:
            token, warning = scope.user.token, trouble.warning(scope)
        presence = instance.Presence(self._url, token, os.getpid(), self._server.ui_url, warning)
        if presence != self._published:
            instance.publish(self._runtime.settings.kade_home, presence)
            self._published = presence
        return 2

    def _look_after_files(self) -> float:
        lifeline.back_up(self._runtime)
        pending_runs.forget_old(self._runtime)
        due_work.forget_old_advances(self._runtime)
        voice.sweep(self._runtime)
        running.sweep(self._runtime)
        return 3600
