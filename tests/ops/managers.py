"""Stand-ins for the three service managers. They come first on PATH, so a real one is never reached."""

import json
import os
import sys

_SCRIPT = """\
#!{python}
import json, pathlib, sys
folder = pathlib.Path(sys.argv[0]).parent
with (folder / "calls").open("a") as calls:
    print(json.dumps([pathlib.Path(sys.argv[0]).name, *sys.argv[1:]]), file=calls)
if (folder / "failure").exists():
    sys.exit((folder / "failure").read_text())
"""


class Managers:
    def __init__(self, root):
        self.folder = root / "managers"
        self.folder.mkdir()
        (self.folder / "calls").touch()
        for name in ("systemctl", "launchctl", "schtasks"):
            (self.folder / name).write_text(_SCRIPT.format(python=sys.executable))
            (self.folder / name).chmod(0o755)
        path = os.pathsep.join([str(self.folder), os.environ["PATH"]])
        self.env = {"PATH": path, "HOME": str(root / "user"), "XDG_CONFIG_HOME": str(root / "config")}

    def fail_with(self, text):
        (self.folder / "failure").write_text(text)

    def calls(self):
        return [" ".join(json.loads(line)) for line in (self.folder / "calls").read_text().splitlines()]
