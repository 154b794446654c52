"""Printing text that came from a user or a file."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object) -> str:
    """Remove the escape codes and direction overrides that a terminal would obey."""
    return _CONTROLS.sub("", str(text))
