"""How much distress gets a helpline, and how many look-alikes do: python -m benchmarks.distress

The wordings in data/distress.txt are model-written, in a batch apart from the examples. Nothing is tuned on them,
so this prints only counts.
"""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from kade.domain.core.walltime import Clock
from kade.language.distress import distress_in
from kade.language.fitting import labelled
from kade.meaning.encoder import ENCODER

CLOCK = Clock(datetime(2027, 1, 12, 16, tzinfo=UTC), ZoneInfo("America/Chicago"))


def report(heading: str) -> None:
    wordings = labelled(Path(__file__).with_name("data") / "distress.txt")
    print(heading)
    for name, labels in [("distress", ("crisis", "overdose")), ("look-alikes", ("ordinary",))]:
        found = [bool(distress_in(text, CLOCK)) for text, label in wordings if label in labels]
        print(f"  {name:12} {sum(found)} of {len(found)} get a helpline ({sum(found) / len(found):.0%})")


if __name__ == "__main__":
    report("By words alone")
    ENCODER.enable()
    if ENCODER.fetch(wait_seconds=600):
        report("With the sentence encoder")
