"""From the settings to a serving host, and back to nothing on Ctrl-C or SIGTERM."""

import errno
import logging
import signal
import socket
from collections.abc import Callable
from contextlib import closing
from types import FrameType

import uvicorn

from kade.deployments import environment
from kade.deployments.environment import LOOPBACK, Endpoint
from kade.host.host import Host
from kade.settings import Settings, SettingsError
from kade.steps.runtime import Runtime, open_runtime
from kade.web.app import create_app


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, host: Host) -> None:
        super().__init__(config)
        self._host = host

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._host.begin_stopping()
        self.should_exit = True


def serve(settings: Settings, port: int, prefect_port: int, greet: Callable[[Runtime, str, Endpoint], None]) -> None:
    """Port 0 takes any free one."""
    if settings.kade_work_pool and not settings.kade_prefect_api_url:
        raise SettingsError("KADE_WORK_POOL needs KADE_PREFECT_API_URL: workers cannot reach Kade's private server.")
    with closing(_listen(settings.kade_host, port, "--port")) as listener:
        if not settings.kade_prefect_api_url:
            with closing(_listen(LOOPBACK, prefect_port, "--prefect-port")) as probe:
                prefect_port = probe.getsockname()[1]
        prefect = environment.endpoint(settings, prefect_port)
        environment.adopt(prefect)
        _log_to_console()
        runtime, url = open_runtime(settings), _address(listener)
        host = Host(runtime, url, prefect)
        # An access log would hold sign-in links and button links.
        config = uvicorn.Config(
            create_app(runtime, host), access_log=False, log_config=None, ws="none", timeout_graceful_shutdown=2
        )
        server = _Server(config, host)
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, server.handle_exit)
        try:
            host.start()
            greet(runtime, url, prefect)
            server.run([listener])
        finally:
            host.stop()


def _listen(address: str, port: int, option: str) -> socket.socket:
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SettingsError(
                f"Port {port} is in use. Stop what is using it, or choose another: kade up {option} N"
            ) from None
        raise SettingsError(f"Kade cannot listen on {address}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    address = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _log_to_console() -> None:
    """Only Kade's own lines are shown. A library's could quote a message, or an address with a secret in it."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    handler.addFilter(logging.Filter("kade"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("kade").setLevel(logging.INFO)
    logging.captureWarnings(True)
