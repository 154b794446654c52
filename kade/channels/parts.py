"""Cutting a message into parts that a channel will take whole."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from hashlib import sha256

from kade.channels.base import Channel, Part
from kade.domain.outbox.cards import Card
from kade.models.choices import MessageKind

CONTINUED = "…"
_EVERY_BUTTON = (MessageKind.DOSE, MessageKind.FOLLOW_UP, MessageKind.MISSED, MessageKind.DIGEST)


def pieces(text: str, limit: int, size: Callable[[str], int]) -> Iterator[str]:
    """Cut at a line's end where there is one, else between words."""
    while size(head := text[: limit + 1]) > limit:
        fits = bisect_right(range(1, len(head)), limit, key=lambda length: size(head[:length]))
        breaks = (head.rfind(space, fits // 2, fits) + 1 for space in "\n ")
        cut = next(filter(None, breaks), fits)
        yield text[:cut]
        text = text[cut:]
    yield text


def split(channel: Channel, card: Card, identity: str, sign: Callable[[list[str]], str], at_least: int) -> list[Part]:
    """Cut a card into parts, its buttons last. There are `at_least` that many, to overwrite any already sent."""
    texts = [piece for piece in pieces(card.text, channel.max_size, channel.size) if piece.strip()] or [CONTINUED]
    groups = [card.items[start : start + channel.max_items] for start in range(0, len(card.items), channel.max_items)]
    if card.kind not in _EVERY_BUTTON:
        groups = groups[:1]  # Fifty receipts or late reminders do not earn ten messages of buttons.
    contents = [(text, card.items[:0]) for text in texts[:-1]]
    contents += [(CONTINUED if index else texts[-1], group) for index, group in enumerate(groups or [()])]
    contents += [(CONTINUED, ())] * (at_least - len(contents))
    return [
        Part(sha256(f"{identity} {index}".encode()).hexdigest()[:24], card.kind, text, items, card.stale, sign)
        for index, (text, items) in enumerate(contents)
    ]
