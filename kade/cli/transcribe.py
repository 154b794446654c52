"""`kade transcribe`: recordings to text, with nothing stored."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from kade.cli.failure import Failure
from kade.cli.terminal import plain
from kade.speech.errors import FIRST_IS_SLOW, NO_SPEECH, BadAudio, SpeechFailed


def transcribe(
    files: Annotated[
        list[Path], typer.Argument(help="Recordings: m4a, mp4, webm, Ogg, mp3, wav or flac.", readable=False)
    ],
    word: Annotated[list[str] | None, typer.Option(help="A name to listen for. Repeat it for more.")] = None,
) -> None:
    """Print what each recording says, one line a file. The line is empty if there is no speech or an error."""
    from kade.settings import load_settings
    from kade.speech.transcriber import Transcriber

    failed = False
    with closing(Transcriber(load_settings())) as transcriber:
        if problem := transcriber.problem():
            raise Failure(problem)
        for file in files:
            text, remark = "", NO_SPEECH
            try:
                text = transcriber.transcribe(file, word or (), lambda: typer.echo(FIRST_IS_SLOW, err=True))
            except (BadAudio, SpeechFailed) as error:
                failed, remark = True, str(error)
            if not text:
                typer.echo(plain(f"{file}: {remark}"), err=True)
            typer.echo(plain(text))
    raise typer.Exit(int(failed))
