"""The steps of voice-memo: from a recording to the text of its message. Each finds its work done if run again."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from kade.channels.base import ChannelError
from kade.chat.phrases import NO_CHANGES
from kade.domain.core import describe
from kade.domain.meds import meds
from kade.domain.outbox import inbox, outbox
from kade.domain.todos import todo_lists
from kade.models.choices import ChannelName, MessageKind
from kade.models.messages import Inbound
from kade.runtime import Runtime
from kade.saving import saving
from kade.speech import recordings
from kade.speech.errors import FIRST_IS_SLOW, MAX_BYTES, NO_SPEECH, BadAudio
from kade.speech.transcriber import UNAVAILABLE
from kade.steps.inbound import decline

_UNHEARD = "unheard-"
_UNHEARD_LIFE = timedelta(days=7)
# An upload is written a moment before its row.
_ORPHAN_LIFE = timedelta(hours=1)


def store_upload(runtime: Runtime, stream: BinaryIO) -> str:
    """Save a recording, and return what `Inbound.audio` should hold. Raises `BadAudio` past the size limit."""
    name = f"upload-{uuid4().hex}"
    with saving(_folder(runtime) / name) as file:
        recordings.copy(stream, file)
    return name


def fetch(runtime: Runtime, inbound_id: int) -> None:
    """Bring a channel's recording to this machine. A passing failure raises, to be retried."""
    with _unheard(runtime, inbound_id) as memo:
        if memo:
            _fetched(runtime, memo)


def transcribe(runtime: Runtime, inbound_id: int) -> None:
    """Afterwards the message is text, or has been answered with why it cannot be. `SpeechFailed` is to be retried."""
    with _unheard(runtime, inbound_id) as memo:
        if memo is None:
            return
        with runtime.reading(memo.user_id) as scope:
            names = [med.name for med in meds.active(scope)] + [one.name for one in todo_lists.projects(scope)]
        file = _fetched(runtime, memo)
        words = runtime.transcriber.transcribe(file, names, on_download=lambda: _explain_wait(runtime, memo))
        if not words:
            raise BadAudio(NO_SPEECH)
        with runtime.writing(memo.user_id) as scope:
            row = scope.get(Inbound, inbound_id)
            if row.audio and row.done_at is None:
                row.text, row.audio = f"{row.text}\n{words}".strip(), None
        file.unlink(missing_ok=True)


def give_up(runtime: Runtime, inbound_id: int, cause: str = "") -> None:
    """The last resort, when retries are spent. `cause` is written for the user, as the text of `SpeechFailed` is."""
    with _unheard(runtime, inbound_id) as memo:
        if memo is None:
            return
        advice = "Please type it." if cause == UNAVAILABLE else "Please send it again, or type it."
        text = f"I couldn't transcribe that memo. {cause}".strip() + f" {advice}"
        # A channel keeps its own copy, but a recording made in the console has no other.
        if memo.channel is ChannelName.LOCAL and (file := _file(runtime, memo)).exists():
            kept = file.replace(file.with_name(f"{_UNHEARD}{memo.id}"))
            text += f" It is kept for a week as audio/{kept.name} in Kade's data folder."
        _refuse(runtime, memo, text)


def sweep(runtime: Runtime) -> None:
    """Delete the recordings that no message waits for, which a crash can leave behind."""
    with runtime.database.read() as session:
        wanted = {_file(runtime, memo) for memo in inbox.waiting(session) if memo.audio}
    for file in set(_folder(runtime).glob("*")) - wanted:
        life = _UNHEARD_LIFE if file.name.startswith(_UNHEARD) else _ORPHAN_LIFE
        recordings.delete_if_older(file, runtime.now() - life)


@contextmanager
def _unheard(runtime: Runtime, inbound_id: int) -> Iterator[Inbound | None]:
    """The memo, or None once it is transcribed or answered. `BadAudio` inside the block becomes its reply."""
    with runtime.database.read() as session:
        memo = session.get(Inbound, inbound_id)
    if not (memo and memo.audio and memo.done_at is None):
        yield None
        return
    try:
        yield memo
    except BadAudio as error:
        _refuse(runtime, memo, str(error))


def _refuse(runtime: Runtime, memo: Inbound, text: str) -> None:
    if memo.text:
        text += f" I didn't act on what you typed with it either: “{describe.shortened(memo.text, 500)}”"
    decline(runtime, memo.id, f"{text} {NO_CHANGES}")
    _file(runtime, memo).unlink(missing_ok=True)


def _fetched(runtime: Runtime, memo: Inbound) -> Path:
    file = _file(runtime, memo)
    if memo.channel is not ChannelName.LOCAL and not file.exists():
        try:
            with saving(file) as target:
                runtime.channels.download(memo.channel, str(memo.audio), target, MAX_BYTES)
        except ChannelError as error:
            if error.permanent:
                raise BadAudio(error.cause) from None
            raise
    return file


def _explain_wait(runtime: Runtime, memo: Inbound) -> None:
    with runtime.writing(memo.user_id) as scope:
        if inbox.reply_to(scope, memo) is None:
            outbox.post(scope, MessageKind.REPLY, FIRST_IS_SLOW, answering=memo)


def _file(runtime: Runtime, memo: Inbound) -> Path:
    return _folder(runtime) / (str(memo.audio) if memo.channel is ChannelName.LOCAL else f"inbound-{memo.id}")


def _folder(runtime: Runtime) -> Path:
    folder = runtime.settings.kade_home / "audio"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
