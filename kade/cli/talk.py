"""`kade say` and `kade chat`: talking to the running Kade. Neither imports Prefect or opens the database."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from kade.cli.failure import Failure
from kade.cli.terminal import plain

if TYPE_CHECKING:
    from kade.cli.remote import Remote, Said

_UNSEEN = 10


class WordsCommand(TyperCommand):
    """Its arguments are a person's words, so "- milk" and "-5 degrees" are not options."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {word}" if re.match(r"-[\s\d]", word) else word for word in args])


def say(
    text: Annotated[list[str] | None, typer.Argument(help="What to tell Kade. It can be piped in.")] = None,
    audio: Annotated[Path | None, typer.Option(help="A voice memo to send in place of text.", readable=False)] = None,
) -> None:
    """Tell the running Kade something, and print its reply."""
    if not (text or audio or sys.stdin.isatty()):
        text = [sys.stdin.read()]
    words = " ".join(word.strip() for word in text or ()).strip()
    if bool(words) == bool(audio):
        raise Failure('Give either words or a recording: kade say "remind me at 3pm to call Sam", or --audio FILE.')
    remote = _connect()
    _show(_send_memo(remote, audio) if audio else remote.say(words))


def chat() -> None:
    """Talk with the running Kade, and see reminders as they arrive."""
    remote = _connect()
    latest = remote.messages(limit=_UNSEEN)
    typer.echo("Talking to Kade. Reminders show here as they arrive. Ctrl-D leaves.")
    for said in reversed(list(takewhile(lambda said: not said.is_reply, reversed(latest)))):
        _show_unasked(said)
    _follow(remote, latest, _show_unasked)
    with suppress(EOFError, KeyboardInterrupt):
        for line in filter(str.strip, _typed() if sys.stdin.isatty() else sys.stdin):
            try:
                _show(remote.say(line.strip()) + "\n")
            except Failure as failure:
                if not sys.stdin.isatty():
                    raise
                _show(f"{failure}\n")


def _connect() -> "Remote":
    from kade.cli.remote import Remote
    from kade.settings import data_folder

    return Remote(data_folder())


def _send_memo(remote: "Remote", file: Path) -> str:
    from kade.speech.errors import FIRST_IS_SLOW, BadAudio
    from kade.speech.recordings import screen

    def explain_wait(said: "Said") -> None:
        if FIRST_IS_SLOW in said.text:
            typer.echo(FIRST_IS_SLOW, err=True)

    try:
        screen(file)
    except BadAudio as error:
        raise Failure(f"{file}: {error}") from None
    _follow(remote, remote.messages(limit=1), explain_wait)
    with file.open("rb") as recording:
        return remote.send_audio(recording)


def _follow(remote: "Remote", seen: "list[Said]", on_message: "Callable[[Said], None]") -> None:
    def run() -> None:
        for said in remote.follow(seen[-1].id if seen else 0):
            on_message(said)

    Thread(target=run, daemon=True).start()


def _typed() -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.patch_stdout import patch_stdout

    session = PromptSession[str]("you> ")
    # A reminder is printed above the line being typed, and leaves it whole.
    with patch_stdout():
        while True:
            yield session.prompt()


def _show_unasked(said: "Said") -> None:
    if not said.is_reply:
        _show(f"[{datetime.fromisoformat(said.at):%a %H:%M}] {said.text}\n")


def _show(text: str) -> None:
    print(plain(text), flush=True)
