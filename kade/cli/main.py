"""The list of commands."""

import os
import sys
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
    pretty_exceptions_enable=False,
)
app.command()(up)
app.command()(say)
app.command()(chat)
app.command()(replay)
app.command("eval")(evaluate)
app.command()(review)
app.command()(transcribe)
app.command()(backup)
app.command()(restore)
app.command()(export)
app.command()(token)
app.command()(setup)
app.command()(doctor)
app.add_typer(users_app, name="user")
app.add_typer(service_app, name="service")


@app.callback()
def _options(
    home: Annotated[Path | None, typer.Option(help="The data folder, in place of KADE_HOME.")] = None,
) -> None:
    if home:
        os.environ["KADE_HOME"] = str(home.expanduser().resolve())
    if sys.stdout is None:  # Task Scheduler starts it without a console.
        from kade.settings import data_folder

        sys.stdout = sys.stderr = (data_folder() / LOG).open("a", encoding="utf-8", buffering=1)
    elif isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
