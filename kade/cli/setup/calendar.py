"""Subscribing to calendars."""

import typer

from kade.cli.setup.wizard import Wizard, ask_secret, say
from kade.domain.core.errors import Refusal
from kade.domain.events import calendars
from kade.models.users import OWNER
from kade.steps.calendars import subscribe

_WHERE = """Kade reads a calendar from its private ICS address, and never changes it.
  Google: Settings, your calendar, "Secret address in iCal format"
  Outlook: Settings, Shared calendars, Publish a calendar, ICS
  iCloud: share it as a Public Calendar
  Nextcloud: share a link, then "Copy subscription link\""""


def calendar(wizard: Wizard) -> None:
    with wizard.runtime() as runtime:
        with runtime.reading(OWNER) as scope:
            known = [one.name for one in calendars.every(scope)]
        if known:
            say(f"Kade has {', '.join(known)}. The console's Week page mutes or removes one.")
        if not typer.confirm("Add a calendar, for a heads-up before each meeting?"):
            return
        say(_WHERE)
        while True:
            try:
                say(f"Added {subscribe(runtime, OWNER, ask_secret('The address')).summary}.")
                again = typer.confirm("Add another?")
            except Refusal as refusal:
                say(f"That did not work. {refusal.message}")
                again = typer.confirm("Try again?", default=True)
            if not again:
                return
