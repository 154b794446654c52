"""One seed: some hours of a user's life among faults, and then a calm day in which Kade must be whole again."""

import logging
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from kade.admin import backups, restoring
from kade.domain.outbox.leases import LEASE
from kade.domain.people import users
from kade.models.migrate import migrate
from kade.models.users import OWNER
from kade.settings import checked
from tests.faults.simulation import checker, services
from tests.faults.simulation.fate import Crash, Fate, FragileDatabase
from tests.faults.simulation.process import Process
from tests.faults.simulation.user import ZONE, User

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_SKEWS = {"ahead": [10 * MINUTE, 6 * HOUR, 30 * DAY], "back": [-3 * MINUTE, -6 * HOUR, -30 * DAY]}
_SETUPS = [
    [services.Slack],
    [services.Discord],
    [services.Slack, services.Ntfy],
    [services.Discord, services.Ntfy, services.Webhook],
    [services.Slack, services.Discord, services.Ntfy, services.Webhook],
]


class Episode:
    def __init__(self, seed, home, database_url=None):
        self.fate = fate = Fate(seed)
        self.services = {kind.name: kind(fate) for kind in _SETUPS[seed % len(_SETUPS)]}
        values = {name: value for channel in self.services for name, value in services.SETTINGS[channel].items()}
        self.settings = checked(home, values | {"kade_database_url": database_url or f"sqlite:///{home}/kade.db"})
        self.database = FragileDatabase(self.settings.database_url, fate)
        migrate(self.database)
        with self.database.write() as session:
            users.create(session, OWNER, ZONE.key, fate.time)
        self.user = User(fate, self.services)
        self.upheavals = []
        """When the clock jumped or a backup was restored. Either may repeat a prompt."""
        self.calm_from = self._process = self._backup = None
        self._back_at = self._clock_right_at = fate.time
        for service in self.services.values():
            service.on_stall = self._let_another_sender_take_over

    def play(self, errands):
        fate = self.fate
        self._live_until(fate.time + timedelta(seconds=1))
        fate.calm = False
        for _ in range(errands):
            self._say()
            self._upset()
            self._live_until(fate.time + timedelta(seconds=fate.dice.choice([5, 40, 200, 900, 3600])))
        self._live_until(fate.time + HOUR)
        fate.calm = True
        fate.note("the faults stop")
        if self._process:
            self._process.unread.update(self._process.listeners)  # A listener reads the history every ten minutes.
        self._live_until(max(fate.time, self._back_at, self._clock_right_at) + 15 * MINUTE)
        self.calm_from = fate.time
        self._live_until(fate.time + DAY)

    def _say(self):
        channel, incoming = self.user.ask()
        fault = self.fate.strikes({"event is not delivered": 0.1, "event is delivered twice": 0.1}, f"{channel}: ")
        if fault == "event is not delivered" and self._process:
            self._process.unread.add(channel)
            return
        for _ in range(2 if fault else 1):
            self._deliver(channel, incoming)

    def _deliver(self, channel, incoming):
        with self._surviving():
            return self._process is not None and self._process.hear(channel, incoming)
        return False

    def _upset(self):
        fate = self.fate
        fault = fate.strikes({"clock jumps ahead": 0.07, "clock jumps back": 0.05, "downtime": 0.05, "restore": 0.05})
        if fault and fault.startswith("clock"):
            lasting = timedelta(seconds=fate.dice.choice([3, 20, 90]))
            self._set_clock(fate.dice.choice(_SKEWS[fault.rpartition(" ")[2]]), fate.time + lasting)
        elif fault == "downtime":
            self._process, self._back_at = None, fate.time + fate.dice.choice([MINUTE, HOUR, 5 * HOUR])
        elif fault == "restore":
            self._restore()
        if self._backup is None:
            file = backups.take(self.settings, self.database, backups.Occasion.MANUAL, fate.clock())
            self._backup = file, checker.rows(self.database)

    def _set_clock(self, skew, until):
        self.fate.skew, self._clock_right_at = skew, until
        self.fate.note(f"the clock is off by {skew}")
        self.upheavals.append(self.fate.time)
        if self._process:
            self._process.unread = set(self._process.listeners)

    def _restore(self):
        if self._backup is None:
            return
        (file, then), self._backup = self._backup, None
        now = checker.rows(self.database)
        for errand in self.user.errands:
            errand.rolled_back |= now[errand.kind, errand.tag] > then[errand.kind, errand.tag]
        restoring.restore(self.settings, file, self.fate.clock(), running=True)
        self.upheavals.append(self.fate.time)
        if self._process:
            self._process.unread = set(self._process.listeners)

    def _live_until(self, end):
        fate = self.fate
        while fate.time < end:
            if fate.skew and fate.time >= self._clock_right_at:
                self._set_clock(timedelta(0), fate.time)
            pause = self._back_at - fate.time
            if pause <= timedelta(0):
                pause = self._work()
            limit = min(end, self._clock_right_at) if fate.skew else end
            fate.time = min(fate.time + pause, max(limit, fate.time + timedelta(seconds=1)))

    def _work(self):
        """Returns how long until there is more."""
        fate = self.fate
        with self._surviving():
            self._process = self._process or Process(self.settings, self.database, fate, self.services)
            self._process.work()
            if not fate.calm:
                self._press()
            idle = self._process.idle_for() if self._process else timedelta(0)
            if checker.clock_is_behind(self.database, fate.clock()):
                idle = min(idle, timedelta(seconds=10))
            # A busy machine is slow to come round to a retry, which also keeps a long outage cheap to play.
            return max(idle, timedelta(seconds=1 if fate.calm else fate.dice.choice([1, 1, 5, 60, 300])))
        return timedelta(seconds=fate.dice.choice([1, 10, 45]))

    def _press(self):
        for errand, channel, press in self.user.presses():
            heard = self._deliver(channel, press)
            self.fate.note(f"user presses {press.text} for {errand.tag}, {'heard' if heard else 'not acknowledged'}")
            errand.answered_at += [self.fate.time] * heard
            errand.pressed = True

    def _let_another_sender_take_over(self):
        self.fate.time += LEASE + timedelta(seconds=1)
        self._process.send()

    @contextmanager
    def _surviving(self):
        with suppress(Crash):
            yield
        if self.fate.dead:
            self.fate.dead, self._process = False, None


def run(seed, database_url=None, errands=40):
    """Play one seed. Returns the episode, and what the checker found."""
    logging.disable(logging.ERROR)
    try:
        with TemporaryDirectory() as home:
            episode = Episode(seed, Path(home), database_url)
            with closing(episode.database):
                episode.play(errands)
                return episode, checker.check(episode)
    finally:
        logging.disable(logging.NOTSET)
