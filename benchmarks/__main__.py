"""Runs each benchmark in a process of its own. One that takes a `data` argument is given the data folder."""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?")
    data = parser.parse_args().data
    failed = []
    for file in sorted(Path(__file__).parent.glob("[!_]*.py")):
        source = file.read_text(encoding="utf-8")
        if '__name__ == "__main__"' not in source:
            continue
        print(f"\n== {file.stem}", flush=True)
        needs_data = 'add_argument("data"' in source
        if needs_data and not data:
            print("Skipped: it needs `make bench DATA=folder`.")
        elif subprocess.call([sys.executable, "-m", f"benchmarks.{file.stem}", *([data] if needs_data else [])]):
            failed.append(file.stem)
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
