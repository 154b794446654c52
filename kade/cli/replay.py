"""`kade replay`."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kade.cli.failure import Failure
from kade.cli.terminal import plain

if TYPE_CHECKING:
    from kade.admin.replay import Script

MAX_BYTES = 50 * 2**20
_DOWNLOAD_SECONDS = 30
_NOT_SPACE = re.compile(r"\S")


def replay(
    file: Annotated[Path, typer.Argument(help="One script on each line, as JSON.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print each script's outcome as one line of JSON.")] = False,
    model: Annotated[bool, typer.Option("--model", help="Call the configured model. It is billed.")] = False,
) -> None:
    """Play timed conversations on a virtual clock and a throwaway database. Nothing is sent."""
    from kade.admin import replay as replaying
    from kade.admin.replay_outcome import outcome
    from kade.meaning.encoder import ENCODER
    from kade.settings import load_settings

    scripts, settings = _scripts(file), load_settings()
    if settings.kade_encoder:
        ENCODER.enable()
        ENCODER.fetch(_DOWNLOAD_SECONDS)
    for number, script in enumerate(scripts):
        with replaying.played(settings, script, model=model) as scope:
            if as_json:
                typer.echo(json.dumps(outcome(scope)))
            else:
                typer.echo("\n" * bool(number) + plain("\n".join(replaying.timeline(scope))))


def _scripts(file: Path) -> list["Script"]:
    """All are checked before any is played."""
    from pydantic import ValidationError

    from kade.admin.replay import Script
    from kade.domain.core.errors import invalid

    if file.stat().st_size > MAX_BYTES:
        raise Failure(f"{file} is over the limit of {MAX_BYTES >> 20} MB.")
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Failure(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None
    decoder, scripts, end = json.JSONDecoder(), [], 0
    # Read value by value rather than by line, so that a script may be laid out over several.
    while found := _NOT_SPACE.search(text, end):
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
            scripts.append(Script.model_validate(value))
        except ValidationError as error:
            raise Failure(f"Line {text.count(chr(10), 0, start) + 1} of {file}: {invalid(error).message}") from None
        except json.JSONDecodeError as error:
            raise Failure(f"Line {error.lineno} of {file} is not JSON: {error.msg}.") from None
        except (RecursionError, ValueError):
            raise Failure(f"{file} has a value that is nested too deeply, or a number that is too long.") from None
    if not scripts:
        raise Failure(f"{file} has no scripts in it.")
    return scripts
