"""Keeping text as text on Discord."""

import re

from kade.domain.outbox import small_print
from kade.models.choices import MessageKind

MAX_SIZE = 2000
SILENT_KINDS = (MessageKind.MISSED,)
_SPECIAL = re.compile(r"(https?://[^\s<>]+)|([\\*_~`|<\[]|^ *(?:[>#]|-(?=[ #])))", re.MULTILINE)


def escape(text: str) -> str:
    """Links are left whole, so that they still open. Small print becomes Discord's subtext."""
    main, small = small_print.split(_SPECIAL.sub(lambda match: match[1] or f"{match[2][:-1]}\\{match[2][-1]}", text))
    return "\n".join([main, *(f"-# {line.strip()}" for line in small.splitlines())])


def size(text: str) -> int:
    return len(escape(text).encode("utf-16-le")) // 2
