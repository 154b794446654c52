"""`kade setup` in a real terminal, with every service that it can reach on loopback."""

import io
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.e2e.harness import KADE, PATIENCE, clean_environment, free_port

pexpect = pytest.importorskip("pexpect.pty_spawn", reason="It needs a POSIX terminal", exc_type=ImportError)
ADDRESSES = ("SLACK_API_URL", "DISCORD_API_URL", "DISCORD_GATEWAY_URL", "ANTHROPIC_BASE_URL", "KADE_PREFECT_API_URL")


class Terminal:
    def __init__(self, process):
        self.process = process
        process.logfile_read = io.StringIO()

    @property
    def screen(self):
        return self.process.logfile_read.getvalue()

    def see(self, pattern):
        """A space stands for a line break too."""
        self.process.expect(pattern.replace(" ", r"\s+"))
        return self.process.match

    def answer(self, question, text=""):
        self.see(f"{question}[^\n]*:\\s$")
        self.process.sendline(text)

    def finish(self):
        """Returns the exit status."""
        self.process.read()
        return self.process.wait()


@contextmanager
def setup(home, managers, env):
    """`env` gives each of ADDRESSES."""
    local = {name: env[name] for name in ADDRESSES}
    variables = clean_environment() | managers.env | local | {"KADE_HOME": str(home), "PYTHONUTF8": "1"}
    ports = ["--port", str(free_port()), "--prefect-port", str(free_port())]
    command = [*KADE[1:], "setup", *ports]
    process = pexpect.spawn(KADE[0], command, env=variables, encoding="utf-8", timeout=PATIENCE, dimensions=(50, 100))
    terminal = Terminal(process)
    try:
        yield terminal
    finally:
        print(terminal.screen)
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(process.pid).children(recursive=True) if process.isalive() else ():
                child.kill()
        process.close(force=True)
