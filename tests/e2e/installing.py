"""Kade installed outside the checkout. Only Kade itself is installed; its dependencies are this environment's."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import typer

from tests import needs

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


def wheel(source, folder):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


def install(source, folder):
    """Returns the `kade` command."""
    venv.create(folder, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
    # A plain path brings the dependencies, but not the hook that makes this checkout importable.
    Path(paths["purelib"], "dependencies.pth").write_text(str(Path(typer.__file__).parents[1]))
    python = shutil.which("python", path=paths["scripts"])
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(*pip, "install", "--no-compile", "--ignore-installed", *OFFLINE, source)
    where = "import importlib.util; print(importlib.util.find_spec('kade.flows').origin)"
    assert Path(run(python, "-P", "-c", where)).is_relative_to(folder)
    return [shutil.which("kade", path=paths["scripts"])]


def files(folder):
    package = next(folder.glob("**/site-packages/kade"))
    return {file.relative_to(package): file.read_bytes() for file in package.rglob("*.*") if file.suffix != ".pyc"}
