"""Reading what Discord sends, and drawing Kade's buttons."""

from collections.abc import Iterator
from datetime import datetime

import discord

from kade.channels.attachments import Attachment, with_files
from kade.channels.base import Incoming, Part
from kade.channels.quoting import with_forwarded
from kade.domain.core.describe import shortened
from kade.domain.outbox import edits
from kade.models.choices import InboundKind, Verb

CHECK_MARKS = ("✅", "✔️", "☑️")
_FROM_A_PERSON = (discord.MessageType.default, discord.MessageType.reply)
_LONGEST_LABEL = 76


def _is_from_a_person(message: discord.Message) -> bool:
    return not (message.author.bot or message.guild) and message.type in _FROM_A_PERSON


def edit_of(message: discord.Message) -> Iterator[Incoming]:
    """Its latest edit. A message is also updated when a link in it gets a preview, but then has no `edited_at`."""
    if (at := message.edited_at) and _is_from_a_person(message) and message.content:
        edit_id = edits.external_id(str(message.id), f"{at.timestamp():.0f}")
        yield Incoming(str(message.author.id), edit_id, at, with_forwarded(message.content, []), InboundKind.EDIT)


def in_message(message: discord.Message) -> Iterator[Incoming]:
    if not _is_from_a_person(message):
        return
    text = with_forwarded(message.content, [forwarded.content for forwarded in message.message_snapshots])
    parent = str(message.reference.message_id) if message.reference else None
    words = Incoming(str(message.author.id), str(message.id), message.created_at, text, in_reply_to=parent)
    files = [
        Attachment(file.filename, file.url, message.jump_url, (file.content_type or "").startswith("audio/"))
        for file in message.attachments
    ]
    yield from with_files(words, files)


def check_mark(user_id: int | str, message_id: int, at: datetime) -> Incoming:
    return Incoming(str(user_id), f"{message_id} check", at, kind=InboundKind.CHECK_MARK, in_reply_to=str(message_id))


def press(interaction: discord.Interaction) -> Incoming:
    action = interaction.custom_id or ""
    return Incoming(str(interaction.user.id), str(interaction.id), interaction.created_at, action, InboundKind.BUTTON)


def buttons(part: Part) -> discord.ui.View:
    """One row for each item. Its name and its answer are shown on a button that cannot be pressed."""
    view = discord.ui.View(timeout=None)
    for row, item in enumerate(part.items):
        name = shortened(item.label, 40) if len(part.items) > 1 else ""
        if caption := ": ".join(filter(None, [name, item.outcome])):
            view.add_item(discord.ui.Button(label=shortened(caption, _LONGEST_LABEL), disabled=True, row=row))
        for button in item.buttons:
            style = discord.ButtonStyle.success if button.verb is Verb.DONE else discord.ButtonStyle.secondary
            view.add_item(discord.ui.Button(label=button.label, custom_id=button.action, style=style, row=row))
    view.stop()  # Presses are handled by their id, so discord.py need not remember each view for ever.
    return view
