"""`python -m benchmarks.install`: seconds from `make run` in a fresh clone, with an empty cache, to the first reply."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.e2e.harness import clean_environment, eventually, free_port

ROOT = Path(__file__).parents[1]


def measure(folder):
    clone, home = folder / "kade", folder / "home"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    env = clean_environment() | {"KADE_HOME": str(home), "UV_CACHE_DIR": str(folder / "cache")}
    command = ["make", "run", f"ARGS=--port {free_port()} --prefect-port {free_port()}"]
    began = time.monotonic()
    with subprocess.Popen(command, cwd=clone, env=env, stdout=subprocess.DEVNULL, start_new_session=True) as make:
        try:
            eventually(lambda: (clone / ".venv/.run").exists() or make.poll() is not None, "the install")
            print(f"Installed after {time.monotonic() - began:.1f} s")
            eventually(lambda: (home / "host.json").exists() or make.poll() is not None, "Kade to start")
            subprocess.run([clone / ".venv/bin/kade", "say", "remind me at 5pm to stretch"], env=env, check=True)
            print(f"Answered after {time.monotonic() - began:.1f} s, at a load average of {os.getloadavg()[0]:.1f}")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(make.pid, signal.SIGINT)


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        measure(Path(name))
