"""The process that reads one calendar: a line of JSON and the file come in, and one JSON object goes out.

Apart from the host, a large calendar delays no dose. It ends itself if a repeat rule runs away.
"""

import json
import os
import sys
import warnings
from collections.abc import Callable
from datetime import date
from threading import Thread
from time import process_time, sleep
from zoneinfo import ZoneInfo

from kade.calendars.errors import BadCalendar, too_many
from kade.calendars.outline import outline
from kade.calendars.unrolling import MAX_OCCURRENCES, Unroller

_SECONDS_AN_EVENT = 2
_SECONDS_IN_ALL = 60


class Watchdog(Thread):
    """It counts CPU time, so a busy machine does not set it off."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._deadline: float = _SECONDS_IN_ALL

    def next_event(self) -> None:
        self._deadline = min(process_time() + _SECONDS_AN_EVENT, _SECONDS_IN_ALL)

    def rest(self) -> None:
        self._deadline = float("inf")

    def run(self) -> None:
        while process_time() < self._deadline:
            sleep(0.1)
        print(json.dumps({"error": str(too_many(MAX_OCCURRENCES))}), flush=True)
        os._exit(0)


def answer(request: bytes, data: bytes, starting: Callable[[], None]) -> str:
    """`starting` is called before each event."""
    first_day, last_day, zone, hint = json.loads(request)
    days = date.fromisoformat(first_day), date.fromisoformat(last_day)
    try:
        return json.dumps(vars(Unroller(outline(data), *days, ZoneInfo(zone), hint).run(starting)))
    except BadCalendar as error:
        return json.dumps({"error": str(error)})


def main() -> None:
    warnings.simplefilter("ignore")
    watchdog = Watchdog()
    watchdog.start()
    text = answer(sys.stdin.buffer.readline(), sys.stdin.buffer.read(), watchdog.next_event)
    watchdog.rest()
    print(text)


if __name__ == "__main__":
    main()
