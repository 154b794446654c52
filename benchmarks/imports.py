"""Imports 10,000 rows of each kind of file, and undoes them, while due work keeps asking for the database.

An import may take 20 s, preview included, and neither it nor its undo may hold up due work by over a second.
"""

import argparse
import json
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._due_work import beside_due_work
from kade.admin.importing import running
from kade.models.todos import Todo
from tests.databases import with_tables
from tests.world import World

ROWS, SECONDS, DELAY = 10_000, 20, 1.0


def chores():
    """Half are overdue, one in ten has a time of day, and one in fifty repeats."""
    for n in range(ROWS):
        yield n, f"Chore number {n}", date(2026, 1, 12) + timedelta(n % 730), n % 10 == 0, n % 50 == 1


def todoist():
    rows = (
        f"task,{title},Some details,4,1,{'every friday at 5pm' if repeats else f'{day:%b %d %Y}' + ' 14:30' * timed},en"
        for _, title, day, timed, repeats in chores()
    )
    return "\n".join(["TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,DATE,DATE_LANG", *rows])


def todo_txt():
    return "\n".join(f"{title} +P{n % 40} due:{day}{' rec:1w' * repeats}" for n, title, day, _, repeats in chores())


def taskwarrior():
    tasks = (
        {"description": title, "status": "pending", "project": f"P{n % 40}", "due": f"{day:%Y%m%d}T{6 + timed:02}0000Z"}
        for n, title, day, timed, _ in chores()
    )
    return json.dumps([*tasks])


def ics():
    todos = (
        f"BEGIN:VTODO\nUID:{n}\nSUMMARY:{title}\nDUE;TZID=America/Chicago:{day:%Y%m%d}T{9 * timed:02}0000\n"
        + "RRULE:FREQ=WEEKLY\n" * repeats
        + "END:VTODO\n"
        for n, title, day, timed, repeats in chores()
    )
    return f"BEGIN:VCALENDAR\n{''.join(todos)}END:VCALENDAR\n"


def measure(folder, name, text):
    with closing(with_tables(f"sqlite:///{Path(folder, 'kade.db')}")) as database:
        world = World(database=database)
        world.tell("add med Lexapro at 8:30am daily")

        def bring():
            job = running.receive(world.runtime, "me", [(name, BytesIO(text.encode()))])
            running.run(world.runtime, job.id)
            world.tell("import")
            world.tell("yes")
            assert running.run(world.runtime, job.id) == "done"

        began = time.process_time()
        _, seconds, delay = beside_due_work(world, bring)
        cpu = time.process_time() - began
        stored = len(world.rows(Todo))
        _, undo_seconds, undo_delay = beside_due_work(world, lambda: world.tell("undo"))
        assert stored > 0.95 * ROWS and not world.rows(Todo)
    print(
        f"{name}: {seconds:.1f} s ({cpu:.1f} s of CPU), undone in {undo_seconds:.1f} s. "
        f"Due work waited {delay:.2f} s at most, and {undo_delay:.2f} s during the undo."
    )
    return seconds <= SECONDS and max(delay, undo_delay) <= DELAY


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    met = True
    for name, make in {"Home.csv": todoist, "todo.txt": todo_txt, "tasks.json": taskwarrior, "todos.ics": ics}.items():
        with TemporaryDirectory() as folder:
            met &= measure(folder, name, make())
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
