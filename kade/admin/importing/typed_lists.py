"""The marks that people put on the lines of a list: bullets, boxes and headings."""

import re
from typing import NamedTuple

_BULLET = r"(?:[-*+•◦‣–]|\d{1,4}[.)])"
_ITEM = re.compile(
    rf"[ \t>]*(?:(?:{_BULLET}[ \t]*\[(?P<box>.?)\]|\[(?P<bare>[ xX]?)\])[ \t]+"
    rf"|(?:{_BULLET}[ \t]*)?(?P<drawn>[☐□⬜☑☒✓✔✅])\ufe0f?[ \t]*"
    rf"|{_BULLET}[ \t]+)(?P<text>\S.*)"
)
_TICKS = ("x", "X", "☑", "☒", "✓", "✔", "✅")
_HEADING = re.compile(r"#{1,6}[ \t]+(.*)|\*\*([^*]{1,60})\*\*:?|(\w[^\s:]{0,30}(?: [^\s:]{1,30}){0,3}):")


class Item(NamedTuple):
    text: str
    box: str | None
    """What is in its checkbox, if it has one."""

    @property
    def done(self) -> bool:
        return self.box in _TICKS

    @property
    def cancelled(self) -> bool:
        return self.box == "-"


def item_on(line: str) -> Item | None:
    """None unless the line starts with a bullet, a number or a checkbox."""
    if (item := _ITEM.match(line)) is None:
        return None
    boxes = [box for box in item.group("box", "bare", "drawn") if box is not None]
    return Item(item["text"], boxes[0] if boxes else None)


def heading_on(line: str) -> str | None:
    """The name in "## Garden", "**Garden**" or "Garden:"."""
    heading = _HEADING.fullmatch(line.rstrip())
    return "".join(heading.groups("")).strip(" #*:") if heading else None


def is_blank(line: str) -> bool:
    """Also true of a rule, or an empty checkbox."""
    return not line.strip(" \t-–—*_=[]|•☐")
