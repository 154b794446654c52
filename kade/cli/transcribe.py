"""`kade transcribe`: recordings to text, with nothing stored."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer


def transcribe(
    files: Annotated[
        list[Path], typer.Argument(help="Recordings: m4a, mp4, webm, Ogg, mp3, wav or flac.", readable=False)
    ],
    word: Annotated[list[str] | None, typer.Option(help="A name to listen for. Repeat it for more.")] = None,
) -> None:
    """Print what each recording says, one line a file. The line is empty if there is no speech or an error."""
    from kade.settings import SettingsError, load_settings
    from kade.speech.errors import BadAudio, SpeechFailed
    from kade.speech.transcriber import Transcriber

    try:
        transcriber = Transcriber(load_settings())
        if transcriber.needs_download():
            typer.echo("The first recording is slow: the speech model has to download, once.", err=True)
        failed = False
        with closing(transcriber):
            for file in files:
                try:
                    text = transcriber.transcribe(file, word or ())
                except BadAudio as error:
                    typer.echo(f"{file}: {error}", err=True)
                    text, failed = "", True
                else:
                    if not text:
                        typer.echo(f"{file}: I heard no speech.", err=True)
                typer.echo(text)
    except (SettingsError, SpeechFailed) as error:
        typer.echo(error, err=True)
        failed = True
    raise typer.Exit(int(failed))
