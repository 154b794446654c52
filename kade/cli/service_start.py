"""Waiting for a Kade that something else has started, and finding out why it does not answer."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import httpx

from kade.cli.service_managers import LOG, Manager
from kade.host import instance

START_SECONDS = 90.0
_LOG_LINES = 8
_CLOSED_TO_LAUNCHD = ("Documents", "Desktop", "Downloads")


def wait(done: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (finished := done()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return bool(finished)


def serving(home: Path) -> bool:
    """Whether Kade answers, which it does only once it has taken in the channels from the settings."""
    with suppress(httpx.HTTPError):
        if host := instance.running(home):
            return httpx.get(f"{host.url}/health", trust_env=False).is_success
    return False


def failure(service: Manager, home: Path) -> str | None:
    """Wait for Kade to answer. Return None if it does, else all that is known of why not."""
    if wait(lambda: serving(home), START_SECONDS):
        return None
    lines = [f"Kade did not answer within {START_SECONDS:g} seconds. {service.name} goes on trying to start it."]
    if service.name == "launchd" and (folder := _closed_folder(home)):
        lines.append(f"macOS keeps services out of {folder}. Move Kade elsewhere, install it again, and repeat this.")
    if ending := _log(service, home).strip().splitlines()[-_LOG_LINES:]:
        lines += ["Its log ends:", *(f"  {line}" for line in ending)]
    return "\n".join([*lines, "`kade service uninstall` stops it, and `kade up` shows the cause in this terminal."])


def _closed_folder(home: Path) -> Path | None:
    needed = (Path(sys.prefix), Path(__file__), home)
    folders = (Path.home() / name for name in _CLOSED_TO_LAUNCHD)
    return next((folder for folder in folders if any(path.is_relative_to(folder) for path in needed)), None)


def _log(service: Manager, home: Path) -> str:
    with suppress(OSError):
        if service.read_log is None:
            return (home / LOG).read_text(encoding="utf-8", errors="replace")
        return subprocess.run(service.read_log, capture_output=True, text=True, errors="replace", check=False).stdout
    return ""
