"""Which parts of setup run, and what is said around them."""

from collections.abc import Callable

import typer

from kade.cli import service
from kade.cli.setup import Part, basics, calendar, channels, trial
from kade.cli.setup.wizard import Wizard, choose, say
from kade.host import instance

_PARTS: dict[Part, tuple[str, Callable[[Wizard], None]]] = {
    Part.ZONE: ("Time zone", basics.zone),
    Part.MODEL: ("Model", basics.model),
    Part.SLACK: ("Slack", channels.slack),
    Part.NTFY: ("Phone pushes", channels.ntfy),
    Part.DISCORD: ("Discord", channels.discord),
    Part.CALENDAR: ("Calendars", calendar.calendar),
    Part.HEARTBEAT: ("If Kade stops", basics.heartbeat),
    Part.LOGIN: ("Start at login", basics.login),
    Part.TEST: ("A test reminder", trial.test),
}


def run(wizard: Wizard, only: Part | None) -> None:
    if only is None:
        say("Every step can be skipped, and each is saved as you finish it, in a file that only you can read:")
        typer.echo(wizard.settings.env_file)
        if wizard.settings.env_file.exists() and (chosen := choose("Which part?", ["all", *Part])) != "all":
            only = Part(chosen)
    parts = [only] if only else list(Part)
    try:
        for number, part in enumerate(parts, 1):
            title, step = _PARTS[part]
            typer.secho(f"\n{title}" if only else f"\n{number} of {len(parts)}: {title}", bold=True)
            step(wizard)
    finally:
        typer.echo()
        if not trial.restart(wizard):
            say("Kade is running with its old settings. Restart it to use the new ones.")
        elif not (instance.claimed(wizard.home) or service.manager(wizard.home).file.exists()):
            say("Kade is not running, so it sends nothing. Start it with `kade up`.")
    say("Done. To change one thing, name it, as in `kade setup ntfy`.")
