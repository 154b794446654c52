"""The full fault run, on Linux. It exits with 1 if anything was lost, changed twice or repeated."""

import argparse
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.faults import checker
from tests.faults.rig import Rig
from tests.faults.run import Run, full_plan, short_plan


def report(run, evidence, findings):
    errands = evidence.errands
    print(f"\n{run.faults.total()} faults")
    for injury, count in run.faults.most_common():
        print(f"{count:6}  {injury.replace('_', ' ')}")
    print(f"{run.injuries.flows_killed:6}  of the kills came while Prefect showed a flow running")
    pressed = [press for errand in errands for press in errand.presses]
    heard = len(evidence.acknowledged.intersection(pressed))
    print(f"{sum(errand.messages for errand in errands)} messages from the user")
    print(f"{len(pressed)} presses, of which {heard} were acknowledged")
    print(f"{sum(post.kind in checker.PROMPTS for post in evidence.posts)} reminders, dose prompts and snooze ends")
    print(f"{len(evidence.posts)} posts to Slack in all")
    verdicts = Counter(finding.verdict for finding in findings)
    print(", ".join(f"{verdicts[one]} {one}" for one in (checker.LOST, checker.TWICE, checker.REPEATED, checker.WRONG)))
    for finding in findings:
        print(" ", *finding)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="the plan that the tests play")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave Kade's data and log")
    options, began = parser.parse_args(), time.monotonic()
    tell = partial(print, file=sys.stderr)
    # The harness prints Kade's whole log as it stops.
    with (
        TemporaryDirectory() as folder,
        redirect_stdout(StringIO()),
        Rig((options.keep or Path(folder)).resolve()) as rig,
    ):
        run = Run(rig, options.seed)
        run.play(short_plan if options.short else full_plan, tell)
        evidence = run.settle()
        rig.kade.wait_for_prefect()
    findings = checker.check(evidence)
    report(run, evidence, findings)
    print(f"Seed {options.seed}, {(time.monotonic() - began) / 60:.1f} minutes")
    return int(bool(findings))


if __name__ == "__main__":
    sys.exit(main())
