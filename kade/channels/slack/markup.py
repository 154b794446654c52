"""Plain text to Slack's markup, and back."""

import html
import re
from typing import Any

from kade.channels.base import Part
from kade.channels.parts import pieces
from kade.channels.slack import emoji
from kade.domain.outbox import small_print
from kade.domain.outbox.cards import Button, Item
from kade.models.choices import Verb

_CONTEXT = 2000
_LINK = re.compile(r"""(https?://[^\s<>"“”]*[^\s<>"“”.,;:!?)'’…])""")
_BRACKETED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def plain(text: str) -> str:
    """What the user typed, before Slack turned it into links, entities and emoji names."""
    text = emoji.restore(text)
    return _BRACKETED.sub(_as_typed, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _as_typed(match: re.Match[str]) -> str:
    target, label = match.groups()
    if target.startswith(("@", "#")):
        return target[0] + (label or target[1:])
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    bare = re.sub(r"^(https?://|mailto:|tel:)", "", target)
    if not label:
        return target if "://" in target else bare
    return label if label in (target, bare) or target.startswith("tel:") else f"{label} ({target})"


def blocks(part: Part) -> list[dict[str, Any]]:
    text, small = small_print.split(part.text)
    quiet = [
        {"type": "context", "elements": [label(escape(piece))]} for piece in pieces(small, _CONTEXT, _size) if piece
    ]
    items = [block for item in part.items for block in _item(item, named=len(part.items) > 1)]
    return [rich_text(runs(text)), *quiet, *items]


def rich_text(elements: list[dict[str, Any]]) -> dict[str, Any]:
    """The one kind of block that shows * and _ as they are and still has links."""
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}


def runs(text: str) -> list[dict[str, Any]]:
    return [
        {"type": "link", "url": run} if index % 2 else {"type": "text", "text": run}
        for index, run in enumerate(_LINK.split(text))
        if run
    ]


def _size(text: str) -> int:
    return len(escape(text))


def _item(item: Item, *, named: bool) -> list[dict[str, Any]]:
    caption = ": ".join(filter(None, [item.label if named else "", item.outcome]))
    rows = {"context": [label(escape(caption))] if caption else [], "actions": [*map(button, item.buttons)]}
    return [{"type": kind, "elements": elements} for kind, elements in rows.items() if elements]


def button(drawn: Button) -> dict[str, Any]:
    style = {"style": "primary"} if drawn.verb is Verb.DONE else {}
    return {"type": "button", "text": label(drawn.label), "action_id": drawn.action, "value": drawn.action} | style


def label(text: str) -> dict[str, Any]:
    return {"type": "plain_text", "text": text, "emoji": False}
