import os
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from kade.cli import service, service_start
from kade.cli.service_managers import for_platform
from kade.settings import load_settings
from tests import needs

pytestmark = pytest.mark.skipif(os.name != "posix", reason="The stand-in managers are scripts")
ODD = Path('/data/100% "my" $HOME & <co>')


@pytest.mark.parametrize(
    ("platform", "started", "removed"),
    [
        ("linux", "systemctl --user enable --now kade.service", "systemctl --user disable --now kade.service"),
        ("darwin", "launchctl bootstrap gui/", "launchctl bootout gui/"),
        ("win32", "schtasks /Run /TN Kade", "schtasks /Delete /F /TN Kade"),
    ],
)
def test_install_starts_it_and_uninstall_leaves_nothing(platform, started, removed, managers, kade, home, monkeypatch):
    monkeypatch.setattr(service, "sys", SimpleNamespace(platform=platform))
    file = service.manager(home).file
    said = kade("service", "install").stdout
    assert str(file) in said and "Kade is up" in said
    assert managers.calls()[-1].startswith(started)
    kade("service", "install", "--port", "8123")
    assert "8123" in file.read_text(encoding="utf-16" if platform == "win32" else "utf-8")
    kade("service", "uninstall")
    assert managers.calls()[-1].startswith(removed)
    assert not file.exists()
    assert "not installed" in kade("service", "uninstall").stdout


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_service_that_never_answers_is_a_failure_with_its_cause(platform, idle_managers, kade, monkeypatch):
    monkeypatch.setattr(service, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(service_start, "START_SECONDS", 0)
    (home := Path.home() / "Documents" / "kade").mkdir(parents=True)
    monkeypatch.setenv("KADE_HOME", str(home))
    (idle_managers.folder / "journal" if platform == "linux" else home / "service.log").write_text(
        "Port 8000 is in use"
    )
    said = kade("service", "install", status=1).output
    assert "Port 8000 is in use" in said and "Kade is up" not in said
    assert ("macOS keeps services out of" in said) == (platform == "darwin")


def test_refused_install_says_why_and_leaves_no_file(managers, kade, home):
    managers.fail_with("Failed to connect to bus")
    assert "Failed to connect to bus" in kade("service", "install", status=1).stderr
    assert not service.manager(home).file.exists()


def test_service_gets_the_settings_of_the_shell_that_installed_it(managers, kade, home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-hunter2")
    said = kade("service", "install").output
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert load_settings().anthropic_api_key.get_secret_value() == "sk-ant-hunter2"
    assert "ANTHROPIC_API_KEY" in said
    assert "hunter2" not in said + service.manager(home).file.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="systemd")
def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "kade.service"
    unit.write_bytes(for_platform("linux", ODD).content)
    done = subprocess.run(
        [needs.program("systemd-analyze"), "verify", "--man=no", unit], capture_output=True, text=True
    )
    assert (done.returncode, [line for line in done.stderr.splitlines() if "kade" in line]) == (0, [])
    command = unit.read_text().partition("ExecStart=:")[2].splitlines()[0]
    assert str(ODD) in shlex.split(command.replace("%%", "%"))


def test_launchd_runs_a_command_that_finds_the_data_folder(tmp_path, kade, home, monkeypatch):
    agent = plistlib.loads(for_platform("darwin", home).content)
    assert agent["KeepAlive"] and agent["RunAtLoad"]
    *command, last = agent["ProgramArguments"]
    assert (last, subprocess.check_output([*command, "--version"], text=True)) == ("up", kade("--version").stdout)
    token = kade("token").stdout
    monkeypatch.setenv("KADE_HOME", str(tmp_path / "elsewhere"))
    assert kade(*command[command.index("kade") + 1 :], "token").stdout == token


def test_windows_task_runs_on_battery_and_without_a_time_limit():
    task = ElementTree.fromstring(for_platform("win32", ODD).content)
    assert task.findtext(".//{*}ExecutionTimeLimit") == "PT0S"
    assert task.findtext(".//{*}StopIfGoingOnBatteries") == task.findtext(".//{*}DisallowStartIfOnBatteries") == "false"
    assert str(ODD) in shlex.split(task.findtext(".//{*}Arguments"))
