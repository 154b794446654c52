"""The test reminder, sent by the real `kade up` and answered from the phone."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from tempfile import TemporaryFile

import typer

from kade.channels import wiring
from kade.cli import service
from kade.cli.failure import Failure
from kade.cli.service_start import START_SECONDS, failure, serving, wait
from kade.cli.setup.wizard import Wizard, say
from kade.domain.outbox import routing
from kade.domain.people import quiet
from kade.domain.reminders import reminders
from kade.host import instance
from kade.models.choices import ChannelName
from kade.models.reminders import Reminder
from kade.models.users import OWNER
from kade.runtime import Runtime

TEXT = "Test from kade setup: tap Done"
ANSWER_SECONDS = 300


def test(wizard: Wizard) -> None:
    if not wiring.configured(wizard.settings):
        say("With no channel there is nothing to test: reminders show only in the console and in `kade chat`.")
    elif typer.confirm("Send a test reminder?", default=True):
        with _running(wizard), wizard.runtime() as runtime:
            _remind(runtime)


def restart(wizard: Wizard) -> bool:
    """Restart the service if the settings changed. Return False if a Kade started by hand still has the old ones."""
    if wizard.needs_restart and service.manager(wizard.home).file.exists():
        say("Restarting Kade with the new settings.")
        wizard.needs_restart = not service.restart(wizard.home)
    return not (wizard.needs_restart and instance.claimed(wizard.home))


@contextmanager
def _running(wizard: Wizard) -> Iterator[None]:
    home = wizard.home
    if not restart(wizard):
        say("Kade is running with its old settings. Stop it with Ctrl-C in its own terminal, and I will go on.")
        if not wait(lambda: not instance.claimed(home), ANSWER_SECONDS):
            raise Failure("Restart Kade, then run `kade setup test`.")
    wizard.needs_restart = False
    if instance.claimed(home) or service.manager(home).file.exists():
        if cause := failure(service.manager(home), home):
            raise Failure(cause)
        yield
        return
    say("Starting Kade, for the test only.")
    ports = ["--port", str(wizard.port), "--prefect-port", str(wizard.prefect_port)]
    with TemporaryFile() as log:
        command = [sys.executable, "-P", "-m", "kade", "up", *ports]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log) as host:
            try:
                wait(lambda: serving(home) or host.poll() is not None, START_SECONDS)
                if not serving(home):
                    log.seek(0)
                    raise Failure(f"Kade did not start. {log.read().decode(errors='replace').strip()}")
                yield
            finally:
                host.terminate()


def _remind(runtime: Runtime) -> None:
    def answered() -> bool:
        with runtime.reading(OWNER) as scope:
            row = scope.get(Reminder, reminder.id)
            return bool(row.outcome or row.snoozed_until)

    with runtime.writing(OWNER) as scope:
        if not (reachable := [address.channel for address in routing.addresses(scope)]):
            raise Failure("No channel knows who you are yet. `kade setup slack` or `kade setup discord` pairs you.")
        if quiet.until(scope):
            raise Failure(
                "You asked for quiet, which would hold the test. Tell Kade “I'm back”, then `kade setup test`."
            )
        reminder = reminders.add(scope, TEXT, scope.now + timedelta(seconds=1))
    two_way = reachable[0] in (ChannelName.SLACK, ChannelName.DISCORD)
    try:
        if two_way or (reachable[0] is ChannelName.NTFY and runtime.settings.kade_public_url):
            say(f"A reminder is on its way, by {reachable[0]}. Tap Done on your phone.")
            worked = wait(answered, ANSWER_SECONDS)
        else:
            worked = typer.confirm(f"A reminder is on its way, by {reachable[0]}, with no buttons. Did it arrive?")
    finally:
        # A test must not nag, or stay under Overdue.
        with runtime.writing(OWNER) as scope:
            reminders.cancel(scope, scope.get(Reminder, reminder.id))
    if not worked:
        raise Failure("The test did not get through. With Kade running, `kade doctor` says why.")
    say("It works.")
