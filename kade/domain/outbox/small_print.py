"""What code says was changed, under a model's own words. Each channel shows it apart and quietly."""

import re
from collections.abc import Sequence

RULE = "┄┄┄"
"""The line above it. A model's words never hold this character."""
NO_CHANGES = "No changes."
NOTHING_ELSE = "Nothing else changed."
NOT_DONE = "Not done"

_CLOSING = re.compile(r"\W*(no changes|nothing else changed)\W*", re.IGNORECASE)
_RECEIPT_ICON = re.compile(r"^\s*[^\w\s•*“\"'(\[-]{1,3}\s*(?=[A-Z][\w ]{2,30}:)")


def under(words: str, receipts: Sequence[str], not_done: Sequence[str]) -> str:
    failures = [f"{NOT_DONE}: {line}" for line in not_done]
    lines = [words, RULE, *receipts, *failures, NOTHING_ELSE if receipts else NO_CHANGES]
    return "\n".join(filter(None, lines))


def unlike_it(said: str) -> str:
    """A model's words, with nothing in them that could pass for small print."""
    lines = said.replace(RULE[0], "").splitlines()
    return "\n".join(_RECEIPT_ICON.sub("", line) for line in lines if not _CLOSING.fullmatch(line)).strip()


def split(text: str) -> tuple[str, str]:
    """A message's main text, and its small print. Receipts with no words above them are the main text."""
    main, _, small = f"\n{text}".partition(f"\n{RULE}\n")
    return (main[1:], small) if main.strip() else (small or text, "")
