"""The fault simulation, seed after seed. It exits with 1 if anything was lost, changed twice or repeated."""

import argparse
import sys
import time
from collections import Counter
from contextlib import nullcontext
from itertools import count

from tests.faults.simulation.episode import run
from tests.servers import postgres


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=10_000, help="stop after this many")
    parser.add_argument("--minutes", type=float, default=60, help="or start no seed after this long")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--postgresql", action="store_true", help="start a server, and use it in place of SQLite")
    parser.add_argument("--replay", action="store_true", help="play that seed alone, and print all that happens")
    options = parser.parse_args()
    faults, totals, failed, began = Counter(), Counter(), [], time.process_time()
    deadline = time.monotonic() + 60 * options.minutes
    with postgres.running() if options.postgresql else nullcontext() as server:
        for seed in count(options.seed):
            episode, findings = run(seed, server and server.new_database())
            faults += episode.fate.faults
            posts = sum(len(service.posts) for service in episode.services.values())
            totals.update(seeds=1, requests=len(episode.user.errands), posts=posts)
            if options.replay:
                print("\n".join(episode.fate.trace))
            for finding in findings:
                print(f"Seed {seed}:", *finding, flush=True)
            failed += [seed] * bool(findings)
            if options.replay or faults.total() >= options.faults or time.monotonic() > deadline:
                break
    for fault, number in sorted(faults.items()) if not options.replay else ():
        print(f"{number:6}  {fault}")
    print(f"{faults.total():,} faults in {time.process_time() - began:.0f} s of CPU;", dict(totals))
    print(f"Failing seeds: {failed}. --seed N --replay shows one." if failed else "Nothing was lost or done twice.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
