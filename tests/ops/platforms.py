"""`make platforms`: checks that every pinned package has a wheel wherever the README says that Kade installs."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


class Platform(NamedTuple):
    target: str
    sys_platform: str
    machine: str
    has_speech: bool
    macos: int = 0

    def markers(self, python):
        kernel = f"Darwin Kernel Version {self.macos + 9}.6.0: RELEASE" if self.macos else "#1"
        system = {"sys_platform": self.sys_platform, "platform_machine": self.machine, "platform_version": kernel}
        return system | {"python_version": python, "python_full_version": f"{python}.0"}


PLATFORMS = (
    Platform("x86_64-manylinux_2_28", "linux", "x86_64", True),
    Platform("aarch64-manylinux_2_28", "linux", "aarch64", True),
    Platform("aarch64-apple-darwin", "darwin", "arm64", True, macos=14),
    Platform("aarch64-apple-darwin", "darwin", "arm64", False, macos=13),
    Platform("x86_64-apple-darwin", "darwin", "x86_64", False, macos=13),
    Platform("x86_64-pc-windows-msvc", "win32", "AMD64", True),
)


def wanted(platform, python):
    """What `make run` asks for there. uv cannot be told a kernel's version, so the markers are evaluated here."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = map(Requirement, project["dependencies"] + project["optional-dependencies"]["discord"])
    return [one for one in listed if not one.marker or one.marker.evaluate(platform.markers(python))]


def fault(uv, platform, python):
    with TemporaryDirectory() as folder:
        file = Path(folder, "requirements.in")
        file.write_text("\n".join(str(one).partition(";")[0] for one in wanted(platform, python)))
        command = [uv, "pip", "compile", file, "--quiet", "--only-binary=:all:", "-c", ROOT / "constraints.txt"]
        command += ["--python", sys.executable, "--python-platform", platform.target, "--python-version", python]
        env = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": f"{platform.macos}.0"} if platform.macos else {})
        done = subprocess.run(command, env=env, capture_output=True, text=True)
    return done.stderr if done.returncode else None


if __name__ == "__main__":
    faults = []
    for platform in PLATFORMS:
        for python in PYTHONS:
            faults.append(found := fault(sys.argv[1], platform, python))
            print(platform.target, platform.macos or "", python, found or "ok")
    sys.exit(any(faults))
