"""A dose for each of many users in the same minute, on PostgreSQL: how long until a local Slack has them all?

Each process runs the lifeline's two steps side by side, as the host does. The clock is virtual, and the time real.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from kade.domain.outbox import inbox
from kade.domain.people import users
from kade.models.choices import ChannelName
from kade.models.database import Database
from kade.models.migrate import migrate
from kade.runtime import Runtime
from kade.settings import checked
from kade.steps import due_work, inbound, sending
from tests.servers import postgres
from tests.servers.slack import SlackServer

DUE = datetime(2027, 1, 12, 8, 30, tzinfo=UTC)


def open_at(settings, now):
    return Runtime(settings, Database(settings.database_url), lambda: now)


def populate(settings, count):
    runtime = open_at(settings, DUE - timedelta(hours=1))
    with closing(runtime.database):
        migrate(runtime.database)
        for number in range(count):
            with runtime.database.write() as session:
                user_id = users.create(session, f"user{number}", "UTC", runtime.now()).id
            runtime.channels.set_address(user_id, ChannelName.SLACK, f"U{number}")
            with runtime.writing(user_id) as scope:
                said = inbox.receive(scope, ChannelName.LOCAL, "1", "add med Lexapro at 8:30am daily")
            inbound.answer(runtime, said.id)


def deliver(settings, start, cpu_seconds):
    runtime = open_at(settings, DUE)
    runtime.channels.get(ChannelName.SLACK)
    start.wait()
    began = time.process_time()
    with ThreadPoolExecutor() as pool:
        queueing = pool.submit(due_work.queue_due, runtime)
        while not queueing.done():
            sending.send_due(runtime, wait=False)
            time.sleep(0.1)
    sending.send_due(runtime)
    cpu_seconds.put(time.process_time() - began)


def measure(server, count, processes):
    with SlackServer() as slack, tempfile.TemporaryDirectory() as home:
        values = {name.lower(): value for name, value in slack.env.items()}
        settings = checked(Path(home), values | {"kade_database_url": server.new_database()})
        populate(settings, count)
        context = multiprocessing.get_context("spawn")
        start, cpu_seconds = context.Barrier(processes + 1), context.Queue()
        workers = [context.Process(target=deliver, args=(settings, start, cpu_seconds)) for _ in range(processes)]
        for worker in workers:
            worker.start()
        start.wait(120)
        began = time.time()
        cpu = sum(cpu_seconds.get(timeout=900) for _ in workers)
        for worker in workers:
            worker.join()
    received = Counter(post["channel"] for post in slack.posts)
    lost, repeated = count - len(received), len(slack.posts) - len(received)
    last = float(slack.posts[-1]["ts"]) - began
    print(f"{processes:>9}  {last:>10.1f} s  {cpu:>8.1f} s  {lost:>4}  {repeated:>8}", flush=True)
    return not (lost or repeated)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=1000)
    parser.add_argument("--processes", type=int, nargs="+", default=[1, 2])
    options = parser.parse_args()
    print(f"{options.users} users. Target: all within 30 s, once each.")
    print("Processes  Last arrives  Kade's CPU  Lost  Repeated")
    with postgres.running(durable=True) as server:
        sound = [measure(server, options.users, processes) for processes in options.processes]
    return int(not all(sound))


if __name__ == "__main__":
    sys.exit(main())
