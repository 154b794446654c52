"""A dose for each of many users in the same minute: how long until a local Slack has them all?

This is the real `kade up` on PostgreSQL, with an outside Prefect server and two workers, all on this machine.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from datetime import timedelta
from pathlib import Path

import psutil
from sqlalchemy import update

from kade.domain.core.walltime import utcnow
from kade.domain.meds import meds
from kade.domain.people import users
from kade.models.choices import ChannelName
from kade.models.database import Database
from kade.models.meds import Dose
from kade.models.migrate import migrate
from kade.models.schedule import DoseTime, MedSpec, Schedule
from kade.models.users import User
from kade.runtime import Runtime
from kade.settings import checked
from tests.e2e import outside
from tests.e2e.harness import Kade, eventually
from tests.servers import postgres
from tests.servers.slack import SlackServer

TARGET_SECONDS, NOTICE_SECONDS = 30, 30


def populate(settings, count):
    runtime = Runtime(settings, Database(settings.database_url))
    later = (utcnow() + timedelta(hours=3)).replace(second=0, microsecond=0)
    dose = MedSpec(name="Lexapro", schedule=Schedule(times=[DoseTime(at=later.time())]))
    with closing(runtime.database):
        migrate(runtime.database)
        for number in range(count):
            with runtime.database.write() as session:
                user_id = users.create(session, f"user{number}", "UTC", runtime.now()).id
            runtime.channels.set_address(user_id, ChannelName.SLACK, f"U{number}")
            with runtime.writing(user_id) as scope:
                meds.add(scope, dose)
    return later


def bring_forward(kade, was):
    """Setting up takes an unknown time, so only afterwards is everyone's next dose moved to just ahead."""
    due = utcnow().replace(microsecond=0) + timedelta(seconds=NOTICE_SECONDS)
    with kade.writing() as scope:
        scope.session.exec(update(Dose).where(Dose.due_at == was).values(due_at=due, prompt_at=due, next_at=due))
        scope.session.exec(update(User).where(User.wake_at == was).values(wake_at=due))
    return due


def cpu_seconds():
    """Of everything that the benchmark started, and of the local Slack."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family if process.is_running())


def measure(folder, database, slack, count):
    env = slack.env | {"KADE_DATABASE_URL": database, "KADE_ENCODER": "false"}
    with ExitStack() as stack:
        server = stack.enter_context(outside.server(folder))
        later = populate(checked(folder, {name.lower(): value for name, value in env.items()}), count)
        kade = stack.enter_context(Kade(folder / "home", env | outside.settings(server)))
        kade.wait_for_prefect()
        for _ in range(2):
            stack.enter_context(outside.worker(kade.env | server, folder))
        kade.wait_for_run("build-med-schedule", "Planned")
        due = bring_forward(kade, later)
        time.sleep((due - utcnow()).total_seconds())
        before = cpu_seconds()
        eventually(lambda: len(slack.posts) >= count, "every dose", 600)
        cpu = cpu_seconds() - before
        time.sleep(5)
        states = [run["state_name"] for run in kade.runs("deliver-due") if run["state_type"] != "SCHEDULED"]
        kade.log_file.write_text("")
    return float(slack.posts[-1]["ts"]) - due.timestamp(), cpu, states


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=1000)
    options = parser.parse_args()
    with postgres.running(durable=True) as server, SlackServer() as slack, tempfile.TemporaryDirectory() as folder:
        last, cpu, states = measure(Path(folder), server.new_database(), slack, options.users)
    received = Counter(post["channel"] for post in slack.posts)
    lost, repeated = options.users - len(received), len(slack.posts) - len(received)
    print(f"{options.users} users: the last dose arrived after {last:.1f} s (target {TARGET_SECONDS}).")
    print(f"{lost} lost, {repeated} repeated. {cpu:.1f} s of CPU, load {psutil.getloadavg()[0]:.1f}. Runs: {states}")
    return int(bool(lost or repeated))


if __name__ == "__main__":
    sys.exit(main())
