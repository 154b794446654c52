"""Replays a year of ten meds, then ten years, and compares the CPU time. Ten years may take 12 times as long."""

import argparse
import sys
import time
from collections import Counter
from datetime import datetime, timedelta

from kade.admin import replay, replay_outcome
from kade.settings import load_settings

LIMIT = 12
START = datetime(2027, 1, 4, 6)
MEDS = (
    "Lexapro 10 mg at 8am daily",
    "Vyvanse 30 mg at 8am on weekdays",
    "Metformin 500 mg at 8am and 8pm daily",
    "Lisinopril 5 mg at 8am daily",
    "Iron 65 mg at 8am every 2 days",
    "Buspar 5 mg at 8am and 8pm daily",
    "Yasmin at 8pm 21 days on 7 off",
    "Methotrexate 10 mg at 8pm every Sunday",
    "Trazodone 50 mg at 8pm daily",
    "Ibuprofen 200 mg as needed",
)


def script(days):
    """The user answers each morning and five evenings a week. Kade is off for a day in every 30."""
    steps = [replay.Step(at=START, say=f"add med {med}") for med in MEDS]
    for number in range(days):
        day = START + timedelta(number)
        if number % 30 == 29:
            steps.append(replay.Step(at=day, down_until=day + timedelta(hours=23)))
            continue
        steps.append(replay.Step(at=day.replace(hour=8, minute=20), say="took them"))
        if number % 7 < 5:
            steps.append(replay.Step(at=day.replace(hour=20, minute=5), say="took them"))
    return replay.Script(timezone="America/Chicago", until=START + timedelta(days), steps=steps)


def measure(settings, days):
    """CPU seconds, and how many doses ended in each status."""
    planned, began = script(days), time.process_time()
    with replay.played(settings, planned) as scope:
        outcome = replay_outcome.outcome(scope)
    seconds, statuses = time.process_time() - began, Counter(str(dose["status"]) for dose in outcome["doses"])
    if outcome["tasks"] or statuses["taken"] < 5 * days:
        sys.exit("Some of the script was not understood, so the time would mean nothing.")
    return seconds, statuses


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365, help="the length of the shorter run")
    days = parser.parse_args().days
    settings = load_settings()
    measure(settings, 3)  # The grammar and the compiled queries are built once, outside the timing.
    short, long = (measure(settings, days * times) for times in (1, 10))
    for length, (seconds, statuses) in zip((days, days * 10), (short, long), strict=True):
        print(f"{length:>5} days: {seconds:6.1f} s of CPU, {statuses.total():,} doses {dict(statuses)}")
    print(f"Ten times the days took {long[0] / short[0]:.1f} times as long (limit {LIMIT}).")
    return int(long[0] / short[0] > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
