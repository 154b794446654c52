"""The list of commands."""

import typer

from kade.cli.data import backup, export, restore
from kade.cli.failure import Commands
from kade.cli.replay import replay
from kade.cli.review import review
from kade.cli.transcribe import transcribe

app = typer.Typer(
    cls=Commands,
    help="Kade keeps your todos, medication, habits and notes, and nudges you at the right moment.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(replay)
app.command()(review)
app.command()(transcribe)
app.command()(backup)
app.command()(restore)
app.command()(export)
