"""Kade installed outside the checkout. Only Kade itself is installed; its dependencies are this environment's."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests import needs
from tests.e2e.harness import Kade

ROOT = Path(__file__).parents[2]
OFFLINE = ("--quiet", "--disable-pip-version-check", "--no-index", "--no-deps", "--no-build-isolation")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def repository(folder):
    for name in ("kade", "deployments", "flows", "models", "tasks"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    git = (needs.program("git"), "-c", "user.name=Test", "-c", "user.email=test@example.com")
    for arguments in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "--message", "Kade")):
        run(*git, *arguments, cwd=folder)
    return folder


def install(source, folder):
    """Returns the `kade` command."""
    venv.create(folder, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
    # A plain path brings the dependencies, but not the hook that makes this checkout importable.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    run(sys.executable, "-m", "pip", "--python", python, "install", "--ignore-installed", *OFFLINE, source)
    assert Path(run(python, "-P", "-c", "import kade.flows; print(kade.flows.__file__)")).is_relative_to(folder)
    return [shutil.which("kade", path=paths["scripts"])]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Both are started before either is waited for, so that their Prefect servers come up side by side."""
    folder = tmp_path_factory.mktemp("installed")
    source = repository(folder / "source")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, source)
    sources = {"wheel": next(folder.glob("*.whl")), "git": f"git+{source.as_uri()}"}
    with ExitStack() as stack:
        yield {
            name: stack.enter_context(Kade(folder / f"{name}-home", command=install(address, folder / name)))
            for name, address in sources.items()
        }


def test_reminder_arrives_by_its_prefect_run_from_the_wheel_and_from_a_git_url(installed):
    for kade in installed.values():
        kade.wait_for_prefect()
    for kade in installed.values():
        assert "stretch" in kade.cli("say", "remind me in 8 seconds to stretch").stdout
    for kade in installed.values():
        kade.wait_for_message("reminder", "stretch")
        kade.wait_for_run("deliver-due", "Delivered")
        family = kade.processes()
        assert kade.stop() == 0 and not any(process.is_running() for process in family)
