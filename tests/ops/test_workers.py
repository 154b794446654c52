import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, closing
from datetime import time, timedelta
from pathlib import Path

from kade.admin.startup import open_runtime
from kade.domain.meds import meds
from kade.domain.people import users
from kade.models.choices import ChannelName, DoseStatus, MessageKind
from kade.models.schedule import DoseTime, MedSpec, Schedule
from kade.settings import load_settings
from kade.steps import due_work, sending
from tests.ops.populated import START, rows
from tests.servers.slack import SlackServer

MEMBERS = [f"user{number}" for number in range(12)]
DUE = START + timedelta(hours=1)
OWED = {0: MessageKind.DOSE, 15: MessageKind.FOLLOW_UP, 45: MessageKind.FOLLOW_UP, 120: MessageKind.MISSED}


def test_two_workers_racing_over_the_same_doses_send_each_message_once(database_url, monkeypatch):
    with SlackServer() as slack, ExitStack() as stack:
        for name, value in (slack.env | {"KADE_DATABASE_URL": database_url}).items():
            monkeypatch.setenv(name, value)
        runtime = open_runtime(load_settings())
        stack.enter_context(closing(runtime.database))
        runtime.now = lambda: START
        for user_id in MEMBERS:
            with runtime.database.write() as session:
                users.create(session, user_id, "UTC", START)
            runtime.channels.set_address(user_id, ChannelName.SLACK, user_id.upper())
            with runtime.writing(user_id) as scope:
                meds.add(scope, MedSpec(name="Lexapro", schedule=Schedule(times=[DoseTime(at=time(DUE.hour))])))

        command, pipe = [sys.executable, "-P", Path(__file__).with_name("racer.py")], subprocess.PIPE
        other = stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
        assert other.stdout.readline() == "ready\n"
        stack.callback(runtime.channels.stop)
        for instant in (DUE + timedelta(minutes=minutes) for minutes in OWED):
            print(instant.isoformat(), file=other.stdin, flush=True)
            runtime.now = lambda instant=instant: instant  # This process is the second worker.
            assert due_work.queue_due(runtime)
            assert sending.send_due(runtime) + int(other.stdout.readline()) == len(MEMBERS)

        stored = rows(runtime.database)
        for user_id in MEMBERS:
            assert [row.kind for row in stored["message"] if row.user_id == user_id] == list(OWED.values())
        assert [dose.status for dose in stored["dose"] if dose.due_at == DUE] == [DoseStatus.MISSED] * len(MEMBERS)
        assert list(Counter(post["channel"] for post in slack.posts).values()) == [len(OWED)] * len(MEMBERS)
