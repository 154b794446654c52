"""Builds are made from a copy of the tree, with this environment's setuptools, so they need no network."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.ops import platforms

ROOT = Path(__file__).parents[2]
MAPPED = ("deployments", "flows", "models", "tasks")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def _checkout(target, links):
    """Without `links`, each is a small text file, which is what git makes of one on Windows."""
    for name in ("kade", *MAPPED):
        skipped = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(ROOT / name, target / name, symlinks=True, ignore=skipped)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, target)
    for name in () if links else MAPPED:
        (target / "kade" / name).unlink()
        (target / "kade" / name).write_text(f"../{name}")
    return target


def _build(source, *kinds):
    """One process builds each kind in turn, since loading setuptools is most of the work."""
    builds = (f"build_meta.build_{kind}('out/{kind}')" for kind in kinds)
    code = "; ".join(["from setuptools import build_meta", *builds])
    done = subprocess.run([sys.executable, "-c", code], cwd=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def _built(source, kind):
    return next((source / "out" / kind).iterdir())


def _tree(checkout):
    files = set()
    for name in ("kade", *MAPPED):
        for file in (checkout / name).rglob("*"):
            path = file.relative_to(checkout)
            if file.is_file() and not (name == "kade" and path.parts[1] in MAPPED):
                files.add(path.as_posix() if name == "kade" else f"kade/{path.as_posix()}")
    return files


def _packed(wheel):
    with ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


@pytest.fixture(scope="module", params=[True, False], ids=["links", "links as plain files"])
def checkout(request, tmp_path_factory):
    """With its builds in out/. The source archive is made from a checkout with links, as releases are."""
    folder = _checkout(tmp_path_factory.mktemp("checkout"), links=request.param)
    _build(folder, *["sdist"] * request.param, "wheel", "editable")
    return folder


def test_wheel_holds_exactly_the_tree(checkout):
    assert _packed(_built(checkout, "wheel")) == _tree(checkout), "List it under [tool.setuptools] in pyproject.toml."


@pytest.mark.parametrize("checkout", [True], ids=["links"], indirect=True)
def test_wheel_built_from_the_source_archive_is_whole_too(checkout, tmp_path):
    shutil.unpack_archive(_built(checkout, "sdist"), tmp_path / "unpacked")
    _build(unpacked := next((tmp_path / "unpacked").iterdir()), "wheel")
    assert _packed(_built(unpacked, "wheel")) == _tree(checkout)


def test_editable_install_finds_the_four_top_level_folders(checkout, tmp_path):
    with ZipFile(_built(checkout, "editable")) as archive:
        archive.extractall(site := tmp_path / "site")
    code = f"""
import site; site.addsitedir({str(site)!r})
from importlib.util import find_spec
for name in {MAPPED}:
    assert find_spec(name) is None, name
    print(find_spec("kade." + name).origin)
"""
    found = subprocess.check_output([sys.executable, "-I", "-S", "-c", code], text=True).splitlines()
    assert [Path(file).resolve() for file in found] == [(checkout / name / "__init__.py").resolve() for name in MAPPED]


def test_every_dependency_is_pinned_with_no_download_address():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+(;.*)?", line)] == []
    pins = {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in _applying_here(lines)}
    for wanted in _applying_here(sum(PROJECT["optional-dependencies"].values(), PROJECT["dependencies"])):
        assert wanted.name == "kade" or pins[canonicalize_name(wanted.name)] in wanted.specifier


def _applying_here(lines):
    return [one for one in map(Requirement, lines) if not one.marker or one.marker.evaluate()]


@pytest.mark.parametrize("platform", platforms.PLATFORMS, ids=lambda one: f"{one.target} {one.macos}")
def test_the_speech_libraries_are_asked_for_only_where_they_have_wheels(platform):
    for python in platforms.PYTHONS:
        names = {one.name for one in platforms.wanted(platform, python)}
        assert ("faster-whisper" in names) == (platform.has_speech and python != "3.15")


def test_compose_passes_its_env_file_to_kade_and_the_workers_but_keeps_the_containers_own_paths():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text(encoding="utf-8"))["services"]
    for name in ("kade", "worker"):
        assert services[name]["env_file"] == ".env"
        assert services[name]["environment"]["KADE_HOME"] == "/data"


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "kade", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"prefect", "sqlalchemy", "pydantic", "anthropic", "fastapi", "httpx", "numpy"}
    for name in ("up", "say", "chat", "token", "setup", "doctor", "user", "backup", "restore", "export", "service"):
        assert re.search(rf"^\W*{name} ", re.sub(r"\x1b\[[\d;]*m", "", done.stdout), re.MULTILINE), name
