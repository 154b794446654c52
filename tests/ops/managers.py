"""Stand-ins for the three service managers. They come first on PATH, so a real one is never reached."""

import json
import os
import sys
from contextlib import contextmanager
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Event, Thread

from kade.host import instance

_SCRIPT = """\
#!{python} -IS
import json, pathlib, sys
folder = pathlib.Path(sys.argv[0]).parent
with (folder / "calls").open("a") as calls:
    print(json.dumps([pathlib.Path(sys.argv[0]).name, *sys.argv[1:]]), file=calls)
if "journalctl" in sys.argv[0]:
    print((folder / "journal").read_text())
if (folder / "failure").exists():
    sys.exit((folder / "failure").read_text())
"""


class Managers:
    def __init__(self, root):
        self.folder = root / "managers"
        self.folder.mkdir()
        (self.folder / "calls").touch()
        for name in ("systemctl", "launchctl", "schtasks", "journalctl"):
            (self.folder / name).write_text(_SCRIPT.format(python=sys.executable))
            (self.folder / name).chmod(0o755)
        path = os.pathsep.join([str(self.folder), os.environ["PATH"]])
        self.env = {"PATH": path, "HOME": str(root / "user"), "XDG_CONFIG_HOME": str(root / "config")}

    def fail_with(self, text):
        (self.folder / "failure").write_text(text)

    def calls(self):
        return [" ".join(json.loads(line)) for line in (self.folder / "calls").read_text().splitlines()]

    def started(self):
        return any(verb in " ".join(self.calls()[-1:]) for verb in (" enable ", " bootstrap ", " /Run "))

    @contextmanager
    def starting_kade(self, home):
        """While the service is started, something holds the data folder and answers /health, as `kade up` does."""
        over = Event()

        class Healthy(SimpleHTTPRequestHandler):
            def do_GET(self):
                self.send_response_only(200)
                self.end_headers()

        def supervise(server):
            while not over.wait(0.02):
                if self.started():
                    with instance.claim(home):
                        instance.publish(home, instance.Presence(f"http://127.0.0.1:{server.server_port}", "", 0, ""))
                        while self.started() and not over.is_set():
                            server.handle_request()

        with HTTPServer(("127.0.0.1", 0), Healthy) as server:
            server.timeout = 0.02
            (thread := Thread(target=supervise, args=[server])).start()
            try:
                yield
            finally:
                over.set()
                thread.join()
