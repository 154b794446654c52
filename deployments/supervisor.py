"""Keeping the private Prefect server running. Its database holds only history, so it can always be made again."""

import logging
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep

import httpx
import psutil

from kade.deployments import environment
from kade.deployments.environment import LOOPBACK, Endpoint

log = logging.getLogger(__name__)
START_SECONDS = 300
SILENT_SECONDS = 60
_LOG_BYTES = 2**20
_MODULE = "kade.deployments.server"
_PID = "server.pid"


class Supervisor:
    def __init__(self, own: Endpoint, clock: Callable[[], float] = monotonic) -> None:
        self._own, self._clock = own, clock
        self._database = own.folder / "prefect.db"
        self._http = httpx.Client(trust_env=False, timeout=2, verify=False)  # Plain HTTP: load no certificates.
        self._process: subprocess.Popen[bytes] | None = None
        self._inode: int | None = None
        """The database's, once this process has answered."""
        self._deadline = self._not_before = 0.0
        self._failed_starts = 0

    def ready(self, *, working: bool) -> bool:
        """Start or replace the server if need be. `working` is whether the caller's last requests succeeded."""
        if self._process is None:
            if self._clock() >= self._not_before:
                self._start()
        elif trouble := self._trouble(self._process, working):
            log.warning("The Prefect server %s. Restarting it; chat and reminders go on meanwhile.", trouble)
            self._replace(self._process)
        elif self._inode is None and self._answers():
            self._inode, self._failed_starts = self._database_inode(), 0
            self._deadline = self._clock() + SILENT_SECONDS
        return self._inode is not None

    def stop(self) -> None:
        if process := self._process:
            process.kill()
            process.communicate()
        self._process = self._inode = None

    def _trouble(self, process: subprocess.Popen[bytes], working: bool) -> str | None:
        if process.poll() is not None:
            return f"stopped (see {self._own.folder / 'server.log'})"
        if self._inode is not None and self._inode != self._database_inode():
            return "lost its database"
        if working:
            self._deadline = self._clock() + SILENT_SECONDS
        return "does not answer" if self._clock() > self._deadline else None

    def _replace(self, process: subprocess.Popen[bytes]) -> None:
        never_answered, could_not_start = self._inode is None, (process.returncode or 0) > 0
        self.stop()
        if never_answered:
            self._not_before = self._clock() + min(2**self._failed_starts, 300)
            self._failed_starts += 1
            # A kill in the middle of Prefect's migrations leaves a database that it can never open again.
            if could_not_start and _port_is_free(self._own.port or 0):
                self._database.unlink(missing_ok=True)

    def _start(self) -> None:
        environment.save_password(self._own)
        if not (self._database.exists() and self._database.stat().st_size):
            for journal in self._own.folder.glob("prefect.db-*"):
                journal.unlink()
        # One killed while it copied the UI leaves a lock. If its process id is in use again, each start waits 90 s.
        for lock in self._own.folder.glob("ui/.*.lock"):
            lock.unlink()
        file = self._own.folder / "server.log"
        with file.open("wb" if file.exists() and file.stat().st_size > _LOG_BYTES else "ab") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", _MODULE],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=self._own.folder,
                env=environment.for_server(self._own),
                # Ctrl-C is for the host, which lets its runs finish before it stops the server.
                start_new_session=True,
            )
        self._deadline = self._clock() + START_SECONDS
        (self._own.folder / _PID).write_text(str(self._process.pid))

    def _answers(self) -> bool:
        try:
            return self._http.get(f"{self._own.api_url}/health").is_success
        except httpx.HTTPError:
            return False

    def _database_inode(self) -> int | None:
        try:
            return self._database.stat().st_ino
        except FileNotFoundError:
            return None


def end_leftover(folder: Path) -> None:
    """A server ends with its host, unless it was frozen at the time. Only the folder's new host may call this."""
    with suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int((folder / _PID).read_text()))
        if _MODULE in process.cmdline() and Path(process.cwd()).samefile(folder):
            process.kill()
            # It holds its port until its last thread has gone.
            while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                sleep(0.01)


def _port_is_free(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError:
        return False
    return True
