"""Syncs a 10 MB calendar, and compares a message and the Today page with and without it.

The sync may take 20 s and 300 MB, and may hold up due work by a second. A message or Today may cost 1.5 times as much.
"""

import argparse
import sys
import time
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from fastapi.testclient import TestClient

from benchmarks._due_work import beside_due_work
from kade.steps import calendars
from kade.web.app import create_app
from tests.databases import with_tables
from tests.servers.calendar import CalendarServer, ics, meeting
from tests.world import World

SIZE = 10 * 2**20
SECONDS, MEGABYTES, DELAY, RATIO = 20, 300, 1.0, 1.5
ROUNDS = 60
INVITATION = [
    "DESCRIPTION:" + "\r\n ".join(["Agenda\\, notes and the link with which to join this meeting from anywhere."] * 4),
    *(f"ATTENDEE;ROLE=REQ-PARTICIPANT;PARTSTAT=ACCEPTED;CN=Guest {n}:mailto:guest{n}@example.com" for n in range(3)),
]


def filled(events):
    taken, size = [], 0
    while size < SIZE:
        taken.append(next(events))
        size += len(taken[-1])
    return ics(*taken)


def working_life():
    """Thirty weekly series, and ten invitations a day going back years from two months ahead."""
    for n in range(30):
        start = datetime(2024, 1, 8 + n % 5, 8 + n // 5)
        yield meeting(f"series-{n}", f"Weekly {n}", f"{start:%Y%m%dT%H%M}", "RRULE:FREQ=WEEKLY", *INVITATION)
    for n in count():
        start = datetime(2027, 3, 12, 8, 30) - timedelta(days=n // 10, hours=-(n % 10))
        yield meeting(n, f"Meeting {n}", f"{start:%Y%m%dT%H%M}", "LOCATION:Room 4", *INVITATION)


def booking_desk():
    """The worst case for storing: short entries, all in the coming year, over a hundred a day."""
    for n in count():
        start = datetime(2027, 1, 12, 6) + timedelta(days=n % 365, minutes=7 * (n // 365))
        yield meeting(n, f"Booking {n}", f"{start:%Y%m%dT%H%M}", "DESCRIPTION:" + "x" * 110)


def world_in(folder, name):
    world = World(database=with_tables(f"sqlite:///{Path(folder, name)}.db"))
    world.tell("add med Lexapro at 8:30am daily")
    for number in range(20):
        world.tell(f"todo: errand {number}")
    return world


def memory():
    host, total = psutil.Process(), 0
    for process in [host, *host.children()]:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


def sync(world, data):
    """Occurrences, seconds, CPU seconds, added megabytes, and the longest that a write of due work had to wait."""
    with CalendarServer(data) as server:
        used, began = [memory()], sum(psutil.Process().cpu_times()[:4])
        subscribe = partial(calendars.subscribe, world.runtime, "me", server.url)
        synced, seconds, delay = beside_due_work(world, subscribe, lambda: used.append(memory()))
        cpu = sum(psutil.Process().cpu_times()[:4]) - began
    return synced.events, seconds, cpu, max(used) - used[0], delay


def jobs(world):
    with world.reading() as scope:
        headers = {"Authorization": f"Bearer {scope.user.token}"}
    client = TestClient(create_app(world.runtime, None), "http://127.0.0.1", headers=headers)
    return {
        "a reminder": lambda n: world.tell(f"remind me at 5pm to call number {n}"),
        "“what's on today”": lambda _: world.tell("what's on today"),
        "the Today page": lambda _: client.get("/").raise_for_status(),
    }


def ratios(plain, busy):
    """Median CPU time with the calendar over that without. The two take turns."""
    both, found = (jobs(plain), jobs(busy)), {}
    for name in reversed(both[0]):
        times = [], []
        for number in range(ROUNDS):
            for side, taken in zip(both, times, strict=True):
                began = time.process_time()
                side[name](number)
                taken.append(time.process_time() - began)
        found[name] = median(times[1]) / median(times[0])
    return found


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    missed = False
    for name, events in (("A working life", working_life()), ("A booking desk", booking_desk())):
        with TemporaryDirectory() as folder:
            plain, busy = world_in(folder, "plain"), world_in(folder, "busy")
            stored, seconds, cpu, megabytes, delay = sync(busy, filled(events))
            print(f"{name}: {stored:,} occurrences in {seconds:.1f} s ({cpu:.1f} s of CPU).")
            print(f"  It took {megabytes:.0f} MB more. Due work waited {delay:.2f} s at most.")
            costs = ratios(plain, busy)
            print("  Times the cost with no calendar: " + ", ".join(f"{job} {n:.2f}" for job, n in costs.items()))
            missed |= seconds > SECONDS or megabytes > MEGABYTES or delay > DELAY or max(costs.values()) > RATIO
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
