"""Reads the tables in phrasings/.

`@ 2027-01-12T10:00` sets the time in Chicago. `= Took name=lexapro` says what the lines below it mean: an intent and
every field that is not at its default. `= declined` is for messages that the rules must leave alone.
"""

from datetime import UTC, date, datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

from kade.domain.core.walltime import Clock
from kade.language.times.moments import Past, SaidTime, When
from kade.models.recurrence import Value

ZONE = ZoneInfo("America/Chicago")
TUESDAY_MORNING = "2027-01-12T10:00"
SUBJECTS = ("reminders", "doses", "meds", "todos", "coaching", "settings", "chat", "ahead", "lists")


def clock_at(wall_time=TUESDAY_MORNING, zone=ZONE):
    return Clock(datetime.fromisoformat(wall_time).replace(tzinfo=zone).astimezone(UTC), zone)


def gist(intent):
    return f"{type(intent).__name__} {_fields(intent)}".strip().lower() if intent else "declined"


def _fields(value):
    defaults = type(value).model_fields
    said = {name: each for name, each in value if name != "cues" and each != defaults[name].default}
    return " ".join(f"{name}={_shown(each)}" for name, each in said.items())


def _shown(value):
    match value:
        case When():
            return _shown(value.at) + (f" repeat={_shown(value.repeat)}" if value.repeat else "")
        case Past():
            return "..".join(_shown(each) for each in (value.start, value.end) if each)
        case SaidTime():
            return _shown(value.at) + "?" * (not value.certain) + (f"/{value.amount}" if value.amount else "")
        case Value():
            return f"({_fields(value)})"
        case datetime():
            return f"{value.astimezone(ZONE):%m-%dT%H:%M:%S}".removesuffix(":00")
        case date():
            return f"{value:%m-%d}"
        case time():
            return f"{value:%H:%M}"
        case tuple():
            return ",".join(map(_shown, value))
        case dict():
            return " ".join(f"{name}:{_shown(each)}" for name, each in value.items())
        case float():
            return f"{value:g}"
    return str(value)


def table(name):
    """Rows of the time, the message and its gist."""
    rows, now, meaning = [], TUESDAY_MORNING, ""
    for line in Path(__file__).with_name("phrasings").joinpath(f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("@ "):
            now = line[2:]
        elif line.startswith("= "):
            meaning = line[2:].lower()
        elif line and not line.startswith("# "):
            rows.append((now, line, meaning))
    return rows
