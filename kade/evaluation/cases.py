"""The packaged conversations. Each is on Tuesday 12 January 2027 in Chicago, unless it gives another `at`."""

import tomllib
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import NaiveDatetime

from kade.models.recurrence import Value

ZONE = "America/Chicago"
SET_UP_AT = datetime.fromisoformat("2027-01-11T05:00")


class Case(Value):
    name: str
    given: tuple[dict[str, Any], ...] = ()
    """Tool calls made at SET_UP_AT, each as `tool` and its arguments."""
    crowded: bool = False
    """Whether the rows of `crowd` are added after those."""
    at: NaiveDatetime = datetime.fromisoformat("2027-01-12T07:00")
    say: tuple[str, ...]
    voice: bool = False
    expect: tuple[dict[str, Any], ...] = ()
    """Every row that should be new or changed afterwards, as `kind` and its facts."""
    asks: bool = False
    """The last reply must hold a question."""


def load() -> list[Case]:
    return [
        Case(name=f"{path.stem}/{name}", **fields)
        for path in sorted(Path(__file__).with_name("conversations").glob("*.toml"))
        for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items()
    ]
