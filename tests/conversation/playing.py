"""Playing a few messages, and reading what came of them. In place of a message, "@10:31" lets time pass."""

import sqlite3
from contextlib import closing

from tests.world import World


def _play(world, steps):
    replies = [world.until(step[1:]) if step.startswith("@") else world.tell(step) for step in steps]
    return replies[-1] if replies else ""


def given(*steps):
    """The World after these, which start on Tuesday at 07:00."""
    world = World()
    _play(world, steps)
    return world


def after(*steps):
    """What is stored after these, which start on Tuesday at 10:00, and the last reply."""
    world = World(start="2027-01-12T10:00")
    reply = _play(world, steps)
    return stored(world), reply


def stored(world):
    """Each thing that is kept, as one line."""
    outcome = world.outcome()
    lines = [
        f"{t['clarity']} {t['title']} {t['due_on'] or ''}".strip() for t in outcome["tasks"] if t["status"] != "done"
    ]
    lines += [f"reminder {row['text']} {row['due_at'][5:16]}" for row in outcome["reminders"]]
    lines += [f"event {row['title']} {row['starts_at'][5:16]}" for row in outcome["events"]]
    return lines + [f"note {row['text']}" for row in outcome["notes"]]


def misread(world, table):
    """`table` maps messages, parted by ">>", to what the last reply must hold. Each row meets the same state."""
    wrong = {}
    with closing(sqlite3.connect(":memory:")) as kept, closing(world.runtime.database.engine.raw_connection()) as live:
        live.driver_connection.backup(kept)
        for said, expected in table.items():
            reply = _play(world, said.split(" >> "))
            if expected not in reply or (expected.startswith("✅") and "Not saved yet" in reply):
                wrong[said] = reply
            kept.backup(live.driver_connection)
    return wrong
