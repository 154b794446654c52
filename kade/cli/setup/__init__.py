"""`kade setup`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from kade.cli.failure import Failure


class Part(StrEnum):
    """In the order that they are asked."""

    ZONE = "zone"
    MODEL = "model"
    SLACK = "slack"
    NTFY = "ntfy"
    DISCORD = "discord"
    CALENDAR = "calendar"
    HEARTBEAT = "heartbeat"
    LOGIN = "login"
    TEST = "test"


def setup(
    part: Annotated[Part | None, typer.Argument(case_sensitive=False, help="Change only this.")] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="As for `kade up`, should setup start Kade.")] = 8000,
    prefect_port: Annotated[int, typer.Option(min=1, max=65535, help="Likewise.")] = 4200,
) -> None:
    """Set the time zone, the model and your channels, testing each. Run it again to change one thing."""
    from kade.cli.setup import tour
    from kade.cli.setup.wizard import Wizard
    from kade.settings import load_settings

    wizard = Wizard(load_settings(), port, prefect_port)
    if not sys.stdin.isatty():
        raise Failure(f"Setup asks questions, so it needs a terminal. A script can write {wizard.settings.env_file}.")
    tour.run(wizard, part)
