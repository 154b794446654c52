"""A board as the app's Home tab."""

from kade.channels.slack import markup
from kade.channels.slack.events import Json
from kade.domain.outbox.cards import Item
from kade.domain.views.board import Board, Section


def view(board: Board) -> Json:
    title = {"type": "header", "text": {"type": "plain_text", "text": board.title}}
    return {"type": "home", "blocks": [title, *(block for section in board.sections for block in _section(section))]}


def _section(section: Section) -> list[Json]:
    blocks = [
        {"type": "divider"},
        markup.rich_text([{"type": "text", "text": section.heading, "style": {"bold": True}}]),
    ]
    blocks += [block for item in section.items for block in _item(item)]
    if section.lines:
        blocks.append(markup.rich_text(markup.runs("\n".join(section.lines))))
    return blocks


def _item(item: Item) -> list[Json]:
    """A lone button sits beside its words, and several go in a row beneath."""
    caption = ": ".join(filter(None, [item.label, item.outcome]))
    words = {"type": "section", "text": markup.label(markup.escape(caption))}
    match [markup.button(one) for one in item.buttons]:
        case []:
            return [words]
        case [only]:
            return [words | {"accessory": only}]
        case several:
            return [words, {"type": "actions", "elements": several}]
