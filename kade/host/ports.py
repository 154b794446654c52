"""Taking the two ports, before anything slow is imported, so that a busy one is reported at once."""

import errno
import socket
from pathlib import Path

from kade.deployments.environment import LOOPBACK
from kade.deployments.supervisor import end_leftover
from kade.settings import SettingsError


def listen(address: str, port: int, option: str) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = f"Port {port} is in use. Stop what is using it, or choose another: kade up {option} N"
        else:
            cause = f"Kade cannot listen on {address}, port {port}: {error.strerror}."
        raise SettingsError(cause) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def for_prefect(home: Path, port: int) -> int:
    end_leftover(home / "prefect")
    with listen(LOOPBACK, port, "--prefect-port") as probe:
        return int(probe.getsockname()[1])


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    address = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
