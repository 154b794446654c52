"""A fault run: a seeded plan of faults, played against `kade up` while a user goes on talking to it."""

import time
from collections import Counter
from random import Random
from typing import NamedTuple

from tests.faults import checker
from tests.faults.injuries import MODEL_FAULTS, Injuries
from tests.faults.launcher import BOUNDARIES
from tests.faults.traffic import User
from tests.servers.slack import Fault

POST = "chat.postMessage"
SETTLE_SECONDS = 120
_HOUR = 3600


class Step(NamedTuple):
    injury: str
    arguments: tuple = ()
    needs_prefect: bool = False


def step(injury, *arguments, needs_prefect=False):
    return Step(injury, arguments, needs_prefect)


def short_plan(random):
    """One or more of each kind. The seed picks the other boundaries."""
    others = random.sample(sorted(BOUNDARIES.keys() - {"stored", "changing", "sent"}), 2)
    return [
        *(step("kill_host", point) for point in ("stored", "sent", *others)),
        *(step("break_slack", POST, fault) for fault in (Fault.DROP_AFTER, Fault.RATE_LIMIT, Fault.TIMEOUT_AFTER)),
        step("break_model", "times out"),
        step("break_model", "rate-limits"),
        step("break_model", "drops it halfway", True),
        step("fill_disk", 1, "sent"),
        step("sleep", 20 * 60, "claimed"),
        step("kill_host", "changing", needs_prefect=True),
        step("lock_database", 11),
        step("kill_prefect", needs_prefect=True),
        step("delete_prefect_database", True, needs_prefect=True),
        step("sleep", 3 * _HOUR),
    ]


def full_plan(random):
    """Prefect takes long to start, so the faults that need it up are spread evenly among the rest."""
    in_flows = [point for point in BOUNDARIES if point not in ("storing", "stored", "acknowledged")]
    with_prefect = [
        *(step("kill_host", point, needs_prefect=True) for point in (*in_flows, None)),
        *[step("kill_prefect", needs_prefect=True)] * 2,
        *(step("delete_prefect_database", too, needs_prefect=True) for too in (False, True)),
    ]
    kills = [step("kill_host", point) for point in (*BOUNDARIES, *[None] * 4)]
    quick = (Fault.DROP_AFTER, Fault.RATE_LIMIT, Fault.ERROR)
    quick_for_model = sorted(MODEL_FAULTS.keys() - {"times out", "trickles for ever"})
    methods = (POST, POST, POST, "chat.update", "conversations.history")
    others = [
        *(step("break_slack", method, fault) for method in methods for fault in quick * 3),
        *(
            step("break_slack", method, fault)
            for method in methods[1:]
            for fault in (Fault.TIMEOUT, Fault.TIMEOUT_AFTER)
        ),
        *(step("take_slack_down", seconds) for seconds in (1, 2, 3, 5)),
        *[step("cut_socket")] * 10,
        *(step("break_model", fault, later) for fault in MODEL_FAULTS for later in (False, True) * 2),
        *(step("break_model", fault, later) for fault in quick_for_model for later in (False, True) * 3),
        *(step("break_model", fault, False, 3) for fault in ("rate-limits", "drops the connection")),
        *(step("lock_database", seconds) for seconds in (*[1] * 9, 12, 12, 22)),
        *(step("fill_disk", 1, point) for point in (*BOUNDARIES, *[None] * 6)),
        *(step("sleep", random.choice((20, 45, 300, 1200)), point) for point in (*BOUNDARIES, *[None] * 6)),
        *[step("sleep", 2.5 * _HOUR)] * 2,
    ]
    for steps in (with_prefect, kills, others):
        random.shuffle(steps)
    rounds = len(with_prefect)
    return [one for n, last in enumerate(with_prefect) for one in (*kills[n::rounds], *others[n::rounds], last)]


class Run:
    def __init__(self, rig, seed):
        self.rig, self.random = rig, Random(seed)
        self.user = User(rig, Random(seed))
        self.injuries = Injuries(rig, self.user, Random(seed))
        self.faults = Counter()

    def play(self, plan, tell=print):
        began = time.monotonic()
        for injury, arguments, needs_prefect in plan(self.random):
            if needs_prefect:
                self.rig.kade.wait_for_prefect()
                self.rig.slack.wait_connected(120)
            tell(f"{time.monotonic() - began:5.0f} s  {injury}", *arguments)
            getattr(self.injuries, injury)(*arguments)
            self.faults[injury] += 1
            self.user.chat()
            self.user.answer()
            self.user.redeliver()

    def evidence(self):
        return checker.gather(self.user.errands.values(), self.rig.slack, self.rig.kade.home / "kade.db")

    def settle(self):
        """Move the clock past everything due, then wait until all is well or Kade has long stopped making progress."""
        last_due = max(errand.due or 0 for errand in self.user.errands.values())
        self.rig.move_clock(max(last_due - self.rig.now(), 0) + 1)
        posts = deadline = None
        while checker.check(evidence := self.evidence()):
            if len(evidence.posts) != posts:
                posts, deadline = len(evidence.posts), time.monotonic() + SETTLE_SECONDS
            elif time.monotonic() > deadline:
                break
            time.sleep(1)
        return evidence
