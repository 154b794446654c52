"""From the settings to a serving host, and back to nothing on Ctrl-C or SIGTERM."""

import logging
import signal
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn

from kade.admin.startup import open_runtime
from kade.deployments import environment
from kade.deployments.environment import Endpoint
from kade.host.host import Host
from kade.host.ports import url_of
from kade.runtime import Runtime
from kade.settings import Settings
from kade.web.app import create_app


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, host: Host) -> None:
        super().__init__(config)
        self._host = host

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._host.begin_stopping()
        self.should_exit = True


def serve(settings: Settings, listener: socket.socket, prefect: Endpoint, greet: Callable[[Runtime], None]) -> None:
    environment.adopt(prefect)
    _log_to_console()
    runtime = open_runtime(settings)
    host = Host(runtime, url_of(listener), prefect)
    # An access log would hold sign-in links and button links.
    config = uvicorn.Config(
        create_app(runtime, host), access_log=False, log_config=None, ws="none", timeout_graceful_shutdown=2
    )
    server = _Server(config, host)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, server.handle_exit)
    try:
        host.start()
        greet(runtime)
        server.run([listener])
    finally:
        host.stop()


def _log_to_console() -> None:
    """Only Kade's own lines are shown. A library's could quote a message, or an address with a secret in it."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    handler.addFilter(logging.Filter("kade"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("kade").setLevel(logging.INFO)
    logging.captureWarnings(True)
    logging.raiseExceptions = False
