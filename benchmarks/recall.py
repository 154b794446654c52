"""Times recall over 10,000 notes and over 100,000. The larger may take 3 times as long."""

import argparse
import random
import statistics
import sys
import time
from contextlib import closing, contextmanager
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import insert

from kade.domain.core import transaction
from kade.domain.core.walltime import utcnow
from kade.domain.notes import note_index, notes
from kade.domain.people import users
from kade.models.database import Database
from kade.models.migrate import migrate
from kade.models.notes import Note

LIMIT = 3
SIZES = (10_000, 100_000)
ROUNDS = 40
OLDEST = "the passport is in the blue folder"
_COMMONEST = ["call", "home", "work", "put", "blue", "folder", "keys", "drawer"]
QUERIES = {
    "a rare word, oldest note": "passport",
    "rare and common words": "passport blue folder",
    "the commonest word": "call",
    "two common words": "keys drawer",
    "no note has every word": "where did I put my green passport",
    "no match": "zeppelin",
}


def texts(count):
    """Twelve words each, from 20,000 whose frequencies follow Zipf's law."""
    chance = random.Random(1)
    words = [*_COMMONEST, *("".join(chance.choices("bcdfgklmnprtaeiou", k=7)) for _ in range(20_000))]
    weights = [*accumulate(1 / rank for rank in range(1, len(words) + 1))]
    return [OLDEST, *(" ".join(chance.choices(words, cum_weights=weights, k=12)) for _ in range(count - 1))]


@contextmanager
def filled(url, count):
    with closing(Database(url)) as database:
        migrate(database)
        now = utcnow()
        rows = [{"text": text, "words": " ".join(note_index.words(text))} for text in texts(count)]
        with database.write() as session:
            users.create(session, "me", "UTC", now)
            session.exec(insert(Note).values(user_id="me", details={}, created_at=now), params=rows)
        if not database.is_sqlite:
            # What autovacuum does by itself within a minute or so.
            with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                connection.exec_driver_sql("VACUUM ANALYZE note")
        yield database


def recall(database, query):
    began = time.perf_counter()
    with transaction.reading(database, "me", utcnow()) as scope:
        found = [note.text for note in notes.search(scope, query)]
    if "passport" in query and OLDEST not in found[:3]:
        sys.exit(f"“{query}” did not find the note.")
    return time.perf_counter() - began


def compare(new_url):
    """The two sizes take turns, so that a busy machine slows both alike."""
    ratios = []
    with filled(new_url(), SIZES[0]) as small, filled(new_url(), SIZES[1]) as large:
        for name, query in QUERIES.items():
            rounds = [(recall(small, query), recall(large, query)) for _ in range(ROUNDS)]
            few, many = (statistics.median(times) * 1000 for times in zip(*rounds, strict=True))
            ratios.append(many / few)
            print(f"{name:<26} {few:6.2f} ms {many:6.2f} ms {many / few:5.1f}x")
    print(f"Worst: {max(ratios):.1f} times as long over {SIZES[1]:,} notes as over {SIZES[0]:,} (limit {LIMIT}).")
    return int(max(ratios) > LIMIT)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL server, not SQLite")
    if parser.parse_args().postgres:
        from tests.servers.postgres import running

        with running() as server:
            return compare(server.new_database)
    with TemporaryDirectory() as folder:
        files = (Path(folder, f"{size}.db") for size in SIZES)
        return compare(lambda: f"sqlite:///{next(files)}")


if __name__ == "__main__":
    sys.exit(main())
