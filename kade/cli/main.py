"""The list of commands."""

import os
import sys
from collections.abc import Callable
from importlib import metadata
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from kade.cli.data import backup, export, restore
from kade.cli.doctor import doctor
from kade.cli.evaluate import evaluate
from kade.cli.failure import Commands
from kade.cli.replay import replay
from kade.cli.review import review
from kade.cli.service import app as service_app
from kade.cli.service_managers import LOG
from kade.cli.setup import setup
from kade.cli.talk import chat, say
from kade.cli.transcribe import transcribe
from kade.cli.up import up
from kade.cli.users import app as users_app
from kade.cli.users import token

app = typer.Typer(
    cls=Commands,
    help="Kade keeps your todos, medication, habits and notes, and nudges you at the right moment.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Every day": [up, say, chat],
    "Setting up": [setup, doctor, token],
    "Your data": [backup, restore, export],
    "Trying things out": [replay, review, transcribe],
}
for panel, commands in _COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.command("eval", rich_help_panel="Trying things out")(evaluate)
app.add_typer(users_app, name="user", rich_help_panel="Setting up")
app.add_typer(service_app, name="service", rich_help_panel="Setting up")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"kade {metadata.version('kade')}")
        raise typer.Exit


@app.callback()
def _options(
    home: Annotated[Path | None, typer.Option(help="The data folder, in place of KADE_HOME.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    if home:
        os.environ["KADE_HOME"] = str(home.expanduser().resolve())
    if sys.stdout is None:  # Task Scheduler starts it without a console.
        from kade.settings import data_folder

        sys.stdout = sys.stderr = (data_folder() / LOG).open("a", encoding="utf-8", buffering=1)
    elif isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
