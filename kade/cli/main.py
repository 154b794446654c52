"""The list of commands."""

import gc
import os
import sys
from importlib import metadata
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from kade.cli.data import backup, export, restore
from kade.cli.doctor import doctor
from kade.cli.evaluate import evaluate
from kade.cli.failure import Commands
from kade.cli.importing import import_files
from kade.cli.mcp import mcp
from kade.cli.replay import replay
from kade.cli.review import review
from kade.cli.service import app as service_app
from kade.cli.service_managers import LOG
from kade.cli.setup import setup
from kade.cli.talk import WordsCommand, chat, say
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
_DAILY, _SET_UP, _DATA, _TRIALS = "Every day", "Setting up", "Your data", "Trying things out"
app.command(rich_help_panel=_DAILY)(up)
app.command(cls=WordsCommand, rich_help_panel=_DAILY)(say)
app.command(rich_help_panel=_DAILY)(chat)
app.command(rich_help_panel=_DAILY)(mcp)
app.command(rich_help_panel=_SET_UP)(setup)
app.command(rich_help_panel=_SET_UP)(doctor)
app.command(rich_help_panel=_SET_UP)(token)
app.add_typer(users_app, name="user", rich_help_panel=_SET_UP)
app.add_typer(service_app, name="service", rich_help_panel=_SET_UP)
app.command(rich_help_panel=_DATA)(backup)
app.command(rich_help_panel=_DATA)(restore)
app.command(rich_help_panel=_DATA)(export)
app.command("import", rich_help_panel=_DATA)(import_files)
app.command(rich_help_panel=_TRIALS)(replay)
app.command(rich_help_panel=_TRIALS)(review)
app.command(rich_help_panel=_TRIALS)(transcribe)
app.command("eval", rich_help_panel=_TRIALS)(evaluate)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"kade {metadata.version('kade')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The data folder, in place of KADE_HOME.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    gc.set_threshold(20_000)  # By default, a tenth of a start goes on looking for garbage.
    if home:
        os.environ["KADE_HOME"] = str(home.expanduser().resolve())
    if sys.stdout is None:  # Task Scheduler starts it without a console.
        from kade.settings import data_folder

        sys.stdout = sys.stderr = (data_folder() / LOG).open("a", encoding="utf-8", buffering=1)
    elif isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if context.invoked_subcommand not in ("say", "doctor"):  # These two say so themselves.
        _warn_if_unreached()


def _warn_if_unreached() -> None:
    from kade.host import instance
    from kade.settings import data_folder

    if (host := instance.running(data_folder())) and host.warning:
        typer.echo(f"⚠️ {host.warning}", err=True)
