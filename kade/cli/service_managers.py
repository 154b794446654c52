"""What systemd, launchd and Task Scheduler each need, to start Kade at login and again whenever it stops."""

import getpass
import os
import plistlib
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from kade.cli.failure import Failure

LOG = "service.log"


@dataclass(frozen=True)
class Manager:
    name: str
    file: Path
    content: bytes
    start: Sequence[Sequence[str]]
    remove: Sequence[Sequence[str]]
    """These stop Kade and make the manager forget it."""
    advice: str
    read_log: Sequence[str] | None = None
    """The command that prints its log, where that is not a file."""


def for_platform(platform: str, home: Path, options: Sequence[str] = ()) -> Manager:
    # -P keeps the working folder off the import path.
    arguments = ["-P", "-m", "kade", "--home", str(home), "up", *options]
    match platform:
        case "linux":
            return _systemd(arguments)
        case "darwin":
            return _launchd(arguments, home)
        case "win32":
            return _task_scheduler(arguments, home)
    raise Failure("Kade knows no service manager on this system. Have yours run `kade up`.")


def _systemd(arguments: Sequence[str]) -> Manager:
    def quoted(word: str) -> str:
        return '"' + word.translate({ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n", ord("%"): "%%"}) + '"'

    unit = f"""\
[Unit]
Description=Kade
StartLimitIntervalSec=0

[Service]
ExecStart=:{" ".join(map(quoted, [sys.executable, *arguments]))}
Environment=PYTHONUNBUFFERED=1
Restart=always
RestartSec=10
KillMode=mixed

[Install]
WantedBy=default.target
"""
    systemctl = ["systemctl", "--user"]
    return Manager(
        name="systemd",
        file=Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user", "kade.service"),
        content=unit.encode(),
        start=[[*systemctl, "daemon-reload"], [*systemctl, "enable", "--now", "kade.service"]],
        remove=[[*systemctl, "disable", "--now", "kade.service"]],
        advice="Its log: journalctl --user -u kade\nTo keep it running when you log out: loginctl enable-linger",
        read_log=["journalctl", "--user", "--unit=kade", "--lines=20", "--output=cat", "--no-pager"],
    )


def _launchd(arguments: Sequence[str], home: Path) -> Manager:
    file = Path.home() / "Library" / "LaunchAgents" / "local.kade.plist"
    agent = {
        "Label": file.stem,
        "ProgramArguments": [sys.executable, *arguments],
        "EnvironmentVariables": {"PYTHONUNBUFFERED": "1"},
        "RunAtLoad": True,
        "KeepAlive": True,
        "ProcessType": "Interactive",  # Any other kind is throttled, and its timers with it.
        "StandardOutPath": str(home / LOG),
        "StandardErrorPath": str(home / LOG),
    }
    domain = f"gui/{os.getuid()}"
    return Manager(
        name="launchd",
        file=file,
        content=plistlib.dumps(agent),
        start=[["launchctl", "bootstrap", domain, str(file)]],
        remove=[["launchctl", "bootout", domain, str(file)]],
        advice=f"Its log: {home / LOG}",
    )


def _task_scheduler(arguments: Sequence[str], home: Path) -> Manager:
    """A task that has ended is not restarted, so a second trigger fires every minute and is ignored while Kade runs."""
    user, file = escape(getpass.getuser()), home / "task.xml"
    task = f"""\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <LogonTrigger><UserId>{user}</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Owner"><UserId>{user}</UserId><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Owner">
    <Exec>
      <Command>{escape(str(Path(sys.executable).with_name("pythonw.exe")))}</Command>
      <Arguments>{escape(subprocess.list2cmdline(arguments))}</Arguments>
    </Exec>
  </Actions>
</Task>
"""
    return Manager(
        name="Task Scheduler",
        file=file,
        content=task.encode("utf-16"),
        start=[["schtasks", "/Create", "/F", "/TN", "Kade", "/XML", str(file)], ["schtasks", "/Run", "/TN", "Kade"]],
        remove=[["schtasks", "/End", "/TN", "Kade"], ["schtasks", "/Delete", "/F", "/TN", "Kade"]],
        advice=f"Its log: {home / LOG}",
    )
