"""Words that are not the sender's own reach the inbox as lines that start with "> "."""

import re
from collections.abc import Iterable

_TO_THE_END = re.compile(r"^>>> ?(.*)", re.MULTILINE | re.DOTALL)
_TIGHT = re.compile(r"^>(?=[^\W\d])", re.MULTILINE)


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines() if line.strip())


def with_forwarded(own: str, forwarded: Iterable[str]) -> str:
    """The sender's text and then what they forwarded. In Slack and Discord, ">>>" quotes all that follows it."""
    own = _TIGHT.sub("> ", _TO_THE_END.sub(lambda rest: _quoted(rest[1]), own))
    return "\n".join(filter(None, [own, *map(_quoted, forwarded)]))
