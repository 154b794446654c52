"""Python loads this into every process that has this folder on PYTHONPATH.

It writes each address that the process looks up or reaches for to the file LOOKOUT, and refuses any but loopback.
"""

import json
import os
import sys


def _record(host, port):
    with open(os.environ["LOOKOUT"], "a", encoding="utf-8") as file:  # noqa: PTH123
        file.write(json.dumps([" ".join(sys.orig_argv), host, port]) + "\n")


def _watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg") and isinstance(arguments[1], tuple):
        host, port = arguments[1][:2]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host, port = (*arguments, None)[:2]
    else:
        return
    host = host.decode() if isinstance(host, bytes) else host
    _record(host, port and int(port))
    if host != "127.0.0.1":
        raise PermissionError("The test allows only loopback")


_record(None, None)
sys.addaudithook(_watch)
