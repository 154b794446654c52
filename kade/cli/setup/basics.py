"""The parts of setup that are not channels."""

import httpx
import typer

from kade.admin import household
from kade.agent import checkup
from kade.cli import service
from kade.cli.failure import Failure
from kade.cli.setup.wizard import Changes, Wizard, ask, ask_secret, say
from kade.domain.core.walltime import zone_named
from kade.host import instance
from kade.language.places import zone_of
from kade.models.users import OWNER
from kade.settings import Settings


def zone(wizard: Wizard) -> None:
    with wizard.runtime() as runtime:
        with runtime.reading(OWNER) as scope:
            present = scope.user.timezone
        while not (name := zone_named(answer := ask("Your time zone", present)) or zone_of(answer)):
            say("I need a large city, or a name such as America/Chicago, Europe/London or Asia/Kolkata.")
        say(household.set_zone(runtime, OWNER, name))


def model(wizard: Wizard) -> None:
    def question() -> Changes:
        key = ask_secret("Key")
        routed = key.startswith("sk-or-")
        changes = {"anthropic_api_key": None if routed else key, "openrouter_api_key": key if routed else None}
        changes["anthropic_workspace_id"] = None
        if checkup.needs_workspace(wizard.would_be(changes)):
            changes["anthropic_workspace_id"] = ask("This key needs a workspace. Its id, under Settings, Workspaces")
        return changes

    def test(settings: Settings) -> str | None:
        for trial in checkup.trials(settings):
            if trial.trouble:
                return f"The test call to {trial.model} failed: {trial.trouble.cause}."
        return None

    say(
        "Without a model, Kade reads everyday phrases by rule. With one it understands the rest, and coaches you, for "
        f"at most ${wizard.settings.kade_monthly_budget:g} a month.\n"
        "Who sees what: the model's provider gets the messages that rules cannot read, with your recent conversation "
        "and some of your todos, meds, habits and notes."
    )
    if wizard.wants("a model", ["anthropic_api_key", "openrouter_api_key", "anthropic_workspace_id"]):
        typer.echo("Get a key at https://platform.claude.com/settings/keys or https://openrouter.ai/keys")
        say("Choose no expiry date: when a key expires, Kade is left with its rules until you give it another.")
        if wizard.settle(question, test) and not wizard.settings.kade_agent_enabled:
            wizard.save({"kade_agent_enabled": None})


def heartbeat(wizard: Wizard) -> None:
    def test(settings: Settings) -> str | None:
        try:
            answer = httpx.get(url.get_secret_value() if (url := settings.kade_heartbeat_url) else "", timeout=10)
        except httpx.HTTPError:
            return "That address cannot be reached."
        return None if answer.is_success else f"That address answered with status {answer.status_code}."

    say(
        "A laptop that is asleep or off sends nothing. Kade catches up when it wakes, so for doses on time, run it "
        "on a machine that stays on.\n"
        "A heartbeat tells you when Kade has gone quiet. Make a check at healthchecks.io, with a period of 1 minute "
        "and a grace time of 5. It sees only the pings."
    )
    if wizard.wants("a heartbeat", ["kade_heartbeat_url"]):
        wizard.settle(lambda: {"kade_heartbeat_url": ask_secret("The check's ping URL")}, test)


def login(wizard: Wizard) -> None:
    try:
        if service.manager(wizard.home).file.exists():
            if not typer.confirm("Kade starts at login. Keep that?", default=True):
                service.uninstall()
        elif typer.confirm("Start Kade now, and at each login?", default=True):
            wizard.needs_restart &= instance.claimed(wizard.home)
            service.install(wizard.port, wizard.prefect_port)
    except Failure as failure:
        say(f"That did not work. {failure}")
