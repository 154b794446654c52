"""`kade doctor`."""

import typer

from kade.cli.terminal import plain


def doctor() -> None:
    """Check the database, Prefect, the schedules, the channels, the model and Whisper, and say how to mend each."""
    from kade.cli.checks import State, examine

    colours = {State.OK: "green", State.FAILED: "red", State.OFF: None}
    failed = 0
    for result in examine():
        state = typer.style(f"{result.state:<5}", fg=colours[result.state])
        typer.echo(f"{state}{result.part:<10} {plain(result.text)}")
        if result.mend:
            typer.echo(f"{'':16}{result.mend}")
        failed += result.state is State.FAILED
    typer.echo(f"\n{failed} to mend." if failed else "\nAll is well.")
    raise typer.Exit(bool(failed))
