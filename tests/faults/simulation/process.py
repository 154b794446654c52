"""One life of Kade's host: its real steps, called in turn where the host has a thread for each."""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy.exc import OperationalError

from kade.channels.courier import Courier
from kade.channels.hub import Channels
from kade.channels.listening import Listener
from kade.domain.due import agenda
from kade.domain.outbox import inbox, leases
from kade.host.dispatcher import Dispatcher
from kade.host.uptime import Phase
from kade.runtime import Runtime
from kade.steps import due_work
from kade.steps.clock import ClockWatch
from tests.faults.simulation.services import Transcriber

_MOST_AT_ONCE = 200


class SimulatedChannels(Channels):
    def __init__(self, settings, database, now, services):
        super().__init__(settings, database, now)
        self._services = services

    def get(self, name):
        return self._services.get(name)


class Process:
    """Everything here is lost in a crash."""

    def __init__(self, settings, database, fate, services):
        self.fate, self.database, self.services = fate, database, services
        self.runtime = runtime = Runtime(settings, database, fate.clock)
        runtime.agent, runtime.transcriber = None, Transcriber(fate)
        runtime.channels = SimulatedChannels(settings, database, fate.clock, services)
        self.listeners = {name: Listener(database, fate.clock, one) for name, one in services.items() if one.member}
        self.unread = set(self.listeners)
        """The channels whose history may hold something that was missed."""
        # It is never told that it is live, or it would start the sender's threads.
        self._dispatcher = Dispatcher(
            runtime, lambda: Phase.ANSWERING, lambda _: False, spawn=lambda work: work(), clock=self._monotonic
        )
        self._watch, self._started = ClockWatch(runtime), False

    def _monotonic(self):
        return self.fate.time.timestamp()

    def hear(self, name, incoming):
        """Whether the channel got its acknowledgement."""
        try:
            self.listeners[name].store(incoming)
        except OperationalError:
            self.unread.add(name)
            return False
        return True

    def work(self):
        """One turn of every loop. As in the host, a loop that fails is simply tried again."""
        steps = [self._dispatcher.tick, self._watch.tick, lambda: due_work.queue_due(self.runtime), self.send]
        self.fate.dice.shuffle(steps)
        for step in [self._start, self._read_history, *steps]:
            with suppress(OperationalError):
                step()

    def _start(self):
        if not self._started:
            self.runtime.channels.sync_addresses()
            self._started = True

    def _read_history(self):
        self.unread = {name for name in sorted(self.unread) if self.listeners[name]._read_all()}

    def send(self):
        for _ in range(_MOST_AT_ONCE):
            with self.database.read() as session:
                due = sorted(lane for lane, at in leases.waiting(session).items() if at <= self.fate.clock())
            if not due:
                return
            lane = self.fate.dice.choice(due)
            with self.database.write() as session:
                claimed = leases.claim(session, lane, self.fate.clock())
            Courier(self.database, self.fate.clock, self.services[lane[1]], claimed).step()

    def idle_for(self):
        """How long it could sleep."""
        with self.database.read() as session:
            if self.unread or inbox.waiting(session):
                return timedelta(0)
            return min([agenda.first_wake(session), *leases.waiting(session).values()]) - self.fate.clock()
