"""Times the Today page with ten years of data and with none. Ten years may take 1.5 times as long."""

import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from fastapi.testclient import TestClient
from sqlalchemy import insert

from kade.models.meds import Dose
from kade.models.messages import Message
from kade.models.todos import Todo
from kade.models.users import OWNER
from kade.settings import checked
from kade.steps.runtime import open_runtime
from kade.web.app import create_app

LIMIT = 1.5
NOW = datetime(2037, 1, 13, 12, tzinfo=UTC)
TODOS, DOSES, MESSAGES, MEDS = 50_000, 40_000, 200_000, 11
ROUNDS = 300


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


def console(home, *, day, years):
    home.mkdir()
    runtime = open_runtime(checked(home, {"kade_timezone": "UTC"}))
    runtime.now = lambda: NOW
    with runtime.writing(OWNER) as scope:
        scope.user.planned_until, scope.user.last_seen_at = NOW + timedelta(days=4), NOW
        headers = {"Authorization": f"Bearer {scope.user.token}"}
    client = TestClient(create_app(runtime, SimpleNamespace()), "http://localhost", headers=headers)
    for n in range(MEDS * day):
        client.post("/users/me/meds", json={"name": f"Med {n}", "times": [f"{13 + n}:00"]}).raise_for_status()
    for n, bucket in enumerate((["top3"] * 3 + ["today"] * 5) * day):
        client.post("/users/me/tasks", json={"title": f"Picked {n}", "bucket": bucket}).raise_for_status()
    for table, row, count in ((Todo, todo, TODOS), (Dose, dose, DOSES), (Message, message, MESSAGES)) * years:
        with runtime.database.engine.begin() as connection:
            connection.execute(insert(table), [{"user_id": OWNER, **row(*pair)} for pair in spread(count)])
    return client


def cost(client):
    began = time.process_time()
    client.get("/").raise_for_status()
    return time.process_time() - began


def main():
    cases = {"empty": (False, False), "a full day, no history": (True, False), "a full day, ten years": (True, True)}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        clients = [console(Path(folder, name), day=day, years=years) for name, (day, years) in cases.items()]
        with clients[0], clients[1], clients[2]:
            rounds = [[cost(client) for client in clients] for _ in range(ROUNDS)]
    empty, fresh, old = medians = [median(column) for column in zip(*rounds, strict=True)]
    for name, seconds in zip(cases, medians, strict=True):
        print(f"{name:>24}: {seconds * 1000:5.1f} ms of CPU")
    print(f"Ten years: {old / fresh:.2f} times no history, {old / empty:.2f} times empty (limit {LIMIT}).")
    return int(old / empty > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
