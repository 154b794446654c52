"""Times a message, the Today page and a due check with ten years of data and with none. The limit is 1.5 times."""

import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from fastapi.testclient import TestClient
from sqlalchemy import insert

from kade.admin.startup import open_runtime
from kade.domain.outbox import inbox
from kade.domain.reminders import reminders
from kade.models.choices import ChannelName
from kade.models.meds import Dose
from kade.models.messages import Inbound, Message
from kade.models.todos import Todo
from kade.models.users import OWNER
from kade.settings import checked
from kade.steps import due_work, inbound
from kade.web.app import create_app

LIMIT = 1.5
NOW = datetime(2037, 1, 13, 12, tzinfo=UTC)
TODOS, DOSES, MESSAGES, MEDS = 50_000, 40_000, 200_000, 11
ROUNDS = 100


def spread(count):
    """Numbered instants over the ten years up to yesterday."""
    return ((n, NOW - timedelta(days=1) - timedelta(days=3650) * (1 - n / count)) for n in range(count))


def todo(n, at):
    """One in twenty was never finished, and half of those are overdue."""
    left = n % 20 == 0
    state = {
        "status": "open" if left else "done",
        "done_at": None if left else at,
        "bucket": "list",
        "clarity": "clear",
        "steps": (),
    }
    return {"title": f"Todo {n}", "key": str(n), "due_on": None if n % 8 else at.date(), "created_at": at, **state}


def dose(n, at):
    times = dict.fromkeys(("due_at", "prompt_at", "taken_at"), at)
    return {
        "med_id": n % MEDS + 1,
        "slot": 1,
        "occurrence": n,
        "name": "Med",
        "status": "taken",
        "phase": "sent",
        **times,
    }


def message(n, at):
    return {"kind": ("reply", "dose")[n % 2], "text": f"Message {n}", "at": at, "sent_at": at}


def received(n, at):
    times = dict.fromkeys(("sent_at", "received_at", "done_at"), at)
    return {"channel": "slack", "external_id": str(n), "kind": "text", "text": f"Message {n}", **times}


def household(home, *, years):
    """Both have the same day ahead: 11 meds, and 8 todos picked."""
    home.mkdir()
    runtime = open_runtime(checked(home, {"kade_timezone": "UTC"}))
    runtime.now = lambda: NOW
    with runtime.writing(OWNER) as scope:
        scope.user.planned_until, scope.user.last_seen_at = NOW + timedelta(days=4), NOW
        headers = {"Authorization": f"Bearer {scope.user.token}"}
    client = TestClient(create_app(runtime, SimpleNamespace()), "http://localhost", headers=headers)
    for n in range(MEDS):
        client.post("/users/me/meds", json={"name": f"Med {n}", "times": [f"{13 + n}:00"]}).raise_for_status()
    for n, bucket in enumerate(["top3"] * 3 + ["today"] * 5):
        client.post("/users/me/tasks", json={"title": f"Picked {n}", "bucket": bucket}).raise_for_status()
    past = [(Todo, todo, TODOS), (Dose, dose, DOSES), (Message, message, MESSAGES), (Inbound, received, MESSAGES // 2)]
    for table, row, count in past * years:
        with runtime.database.engine.begin() as connection:
            usual = {name: value for name, value in table(user_id=OWNER) if name != "id"}
            connection.execute(insert(table), [usual | row(*pair) for pair in spread(count)])
    return runtime, client


def cpu(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def one_round(runtime, client, number):
    """A second passes in each, in which one reminder comes due."""

    def say(text):
        with runtime.writing(OWNER) as scope:
            stored = inbox.receive(scope, ChannelName.LOCAL, f"{number} {text}", text)
        inbound.answer(runtime, stored.id)

    with runtime.writing(OWNER) as scope:
        reminder = reminders.add(scope, "stretch", NOW + timedelta(seconds=number + 1))
    runtime.now = lambda: reminder.due_at
    costs = {
        "Due check, sending a reminder": cpu(lambda: due_work.queue_due(runtime)),
        "Message: done": cpu(lambda: say("done")),
        "Message: a new todo": cpu(lambda: say("remind me to water the fern")),
        "Message: a todo done, by name": cpu(lambda: say("fern done")),
        "Message: what's on today": cpu(lambda: say("what's on today")),
        "Today page": cpu(lambda: client.get("/").raise_for_status()),
    }
    with runtime.reading(OWNER) as scope:
        assert not reminders.live(scope), "The round was not understood, so its times would mean nothing."
    return costs


def main():
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        homes = [household(Path(folder, str(years)), years=years) for years in (False, True)]
        with homes[0][1], homes[1][1]:
            rounds = [[one_round(*home, number) for home in homes] for number in range(ROUNDS)]
    ratios = []
    print(f"{'Median ms of CPU':<32}{'no history':>11}{'ten years':>11}{'ratio':>7}")
    for name in rounds[0][0]:
        fresh, old = (median(pair[side][name] for pair in rounds) * 1000 for side in (0, 1))
        ratios.append(old / fresh)
        print(f"{name:<32}{fresh:>11.1f}{old:>11.1f}{old / fresh:>7.2f}")
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
