"""`kade service`: starting Kade at login."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from kade.cli.failure import Failure
from kade.cli.service_managers import Manager, for_platform

_STOP_SECONDS = 15

app = typer.Typer(help="Start Kade at login, and again whenever it stops.", no_args_is_help=True)


@app.command()
def install(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The console and API.")] = 8000,
    prefect_port: Annotated[int, typer.Option(min=1, max=65535, help="Kade's own Prefect server.")] = 4200,
) -> None:
    """Start Kade now and at each login, with systemd, launchd or Task Scheduler. It replaces an earlier install."""
    from kade.cli import service_start
    from kade.host import instance
    from kade.settings import from_environment, load_settings, save_settings

    home = load_settings().kade_home
    service = manager(home, ["--port", str(port), "--prefect-port", str(prefect_port)])
    if service.file.exists():
        _stop(service, home)
    by_hand = instance.running(home)
    # The service does not start from this shell, and without these it would be a different Kade.
    if names := from_environment() - {"kade_home"}:
        save_settings(home, {name.lower(): value for name, value in os.environ.items() if name.lower() in names})
        typer.echo(f"Copied {', '.join(sorted(names)).upper()} from the environment into {home / '.env'}.")
    service.file.parent.mkdir(parents=True, exist_ok=True)
    service.file.write_bytes(service.content)
    try:
        _run(service.start)
    except Failure:
        _stop(service, home)
        service.file.unlink()
        raise
    typer.echo(f"Installed with {service.name}: {service.file}\n{service.advice}")
    if by_hand:
        typer.echo("Kade is running already. The service takes over when you stop that one.")
        return
    typer.echo("Waiting for Kade to answer.")
    if failure := service_start.failure(service, home):
        raise Failure(failure)
    typer.echo("Kade is up. `kade token --link` signs you in, and `kade doctor` checks the rest.")


@app.command()
def uninstall() -> None:
    """Stop the service, and start Kade at login no more. Your data stays."""
    from kade.settings import data_folder

    service = manager(data_folder())
    if not service.file.exists():
        typer.echo("The service is not installed.")
        return
    try:
        _run(service.remove)
    finally:
        service.file.unlink()
    typer.echo("The service is gone. Kade sends nothing until you run `kade up`.")


def manager(home: Path, options: Sequence[str] = ()) -> Manager:
    return for_platform(sys.platform, home, options)


def restart(home: Path) -> bool:
    """Restart the service. Return False if a Kade that was started by hand goes on running instead."""
    service = manager(home)
    stopped = _stop(service, home)
    _run(service.start)
    return stopped


def _stop(service: Manager, home: Path) -> bool:
    """Stop the service if it runs, and wait for that, as only systemd does. Return whether Kade has ended."""
    from kade.cli.service_start import wait
    from kade.host import instance

    for command in service.remove:
        with suppress(Failure):
            _run([command])
    return wait(lambda: not instance.claimed(home), _STOP_SECONDS)


def _run(commands: Sequence[Sequence[str]]) -> None:
    for command in commands:
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        except FileNotFoundError:
            raise Failure(f"This machine has no {command[0]}. Have its own service manager run `kade up`.") from None
        if done.returncode:
            raise Failure(f"`{' '.join(command)}` failed: {(done.stderr or done.stdout).strip()}")
