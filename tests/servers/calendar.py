"""A calendar server on the loopback interface, and the files that it serves."""

import gzip
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

SECRET = "private-5f1e0c7a9b"


def event(uid, title, start, *lines):
    """`start` is the rest of the DTSTART line, as in ";VALUE=DATE:20270114"."""
    return "\r\n".join(["BEGIN:VEVENT", f"UID:{uid}", f"SUMMARY:{title}", f"DTSTART{start}", *lines, "END:VEVENT"])


def meeting(uid, title, start, *lines, minutes=30):
    """`start` is wall time in Chicago, as in "20270114T0930"."""
    return event(uid, title, f";TZID=America/Chicago:{start}00", f"DURATION:PT{minutes}M", *lines)


def ics(*parts, name="Work"):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", f"X-WR-CALNAME:{name}", *parts, "END:VCALENDAR", ""]).encode()


class CalendarServer(ThreadingHTTPServer):
    """It serves `body` with an ETag. `headers` are added to, or replace, those of the answer."""

    def __init__(self, body=b"", host="127.0.0.1"):
        super().__init__((host, 0), _Handler)
        self.body, self.status, self.headers, self.compressed = body, 200, {}, False
        self.requests, self.answers = [], []
        self.url = f"http://{host}:{self.server_port}/{SECRET}/basic.ics"

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that refuses a download hangs up in the middle of it."""


class _Handler(BaseHTTPRequestHandler):
    timeout = 0.5

    def do_GET(self):
        server = self.server
        etag = f'"{sha256(server.body).hexdigest()[:16]}"'
        status = 304 if server.status == 200 and self.headers["If-None-Match"] == etag else server.status
        body = b"" if status == 304 else gzip.compress(server.body, 1) if server.compressed else server.body
        server.requests.append(self.headers)
        server.answers.append(status)
        self.send_response(status)
        headers = {"ETag": etag, "Content-Length": len(body)} | (
            {"Content-Encoding": "gzip"} if server.compressed else {}
        )
        for name, value in (headers | server.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
