"""Reading a calendar file's occurrences, by way of the worker process."""

import json
import subprocess
import sys
from datetime import UTC, datetime

from kade.calendars.errors import MAX_BYTES, BadCalendar, too_big
from kade.calendars.outline import check_whole
from kade.domain.events.calendars import Entry, Feed, Window

_PATIENCE_SECONDS = 300
_WORKER = (sys.executable, "-P", "-m", "kade.calendars.worker")  # -P keeps the working folder off the import path.


def read(data: bytes, window: Window, hint: str = "") -> Feed:
    """`hint` is the file's name or address, which may hold the email address of the calendar's owner."""
    if len(data) > MAX_BYTES:
        raise too_big()
    check_whole(data)
    request = json.dumps([str(window.first_day), str(window.last_day), window.zone, hint]).encode()
    try:
        answer = json.loads(_ask_worker(request, data))
    except (subprocess.TimeoutExpired, ValueError):
        raise BadCalendar("That calendar could not be read.") from None
    if "error" in answer:
        raise BadCalendar(answer["error"])
    entries = [
        Entry(key, title, place, _instant(start), None if end is None else _instant(end), all_day, busy, window.zone)
        for key, title, place, start, end, all_day, busy in answer["found"]
    ]
    return Feed(answer["name"], window, entries, answer["unreadable"], answer["sole_event"])


def _ask_worker(request: bytes, data: bytes) -> bytes:
    """Its errors are dropped, since they could quote the calendar."""
    return subprocess.run(_WORKER, input=request + b"\n" + data, capture_output=True, timeout=_PATIENCE_SECONDS).stdout


def _instant(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
