"""`kade token` and `kade user`."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from kade.cli.failure import Failure
from kade.cli.installation import id_of, opened

if TYPE_CHECKING:
    from kade.runtime import Runtime


class Channel(StrEnum):
    SLACK = "slack"
    DISCORD = "discord"
    NTFY = "ntfy"


Name = Annotated[str, typer.Argument(help="The user's id, such as sam. The owner is `me`.")]
Slack = Annotated[str | None, typer.Option(metavar="ID", help="Their Slack member id: Profile, then Copy member ID.")]
Discord = Annotated[str | None, typer.Option(metavar="ID", help="Their Discord user id.")]
Ntfy = Annotated[bool, typer.Option("--ntfy", help="Send them pushes, on a secret topic of their own.")]
First = Annotated[Channel | None, typer.Option(case_sensitive=False, help="The channel that doses go to first.")]

app = typer.Typer(help="Members of the household, each with their own zone, channels and data.", no_args_is_help=True)


def token(
    user: Annotated[str, typer.Option(help="Whose.")] = "me",
    link: Annotated[bool, typer.Option("--link", help="Print a sign-in link for the console instead.")] = False,
) -> None:
    """Print the owner's API token."""
    runtime = opened()
    with runtime.reading(id_of(user)) as scope:
        typer.echo(_sign_in_link(runtime, scope.user.id) if link else scope.user.token)


@app.command()
def add(
    name: Name,
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Berlin. By default, the owner's.")] = None,
    slack: Slack = None,
    discord: Discord = None,
    ntfy: Ntfy = False,
    first: First = None,
) -> None:
    """Add a member, and print their API token."""
    from kade.admin import household
    from kade.domain.core.errors import Refusal

    runtime = opened()
    user = household.add(runtime, id_of(name), timezone)
    try:
        _set_channels(runtime, user.id, slack, discord, ntfy, first)
    except (Refusal, Failure):
        household.remove(runtime, user.id)
        raise
    link = f"`kade token --user {user.id} --link` prints their sign-in link"
    typer.echo(f"Added {user.id} ({user.timezone}). {link}. Their API token:", err=True)
    typer.echo(user.token)


@app.command("set")
def change(
    name: Name,
    timezone: Annotated[str | None, typer.Option(help="Such as Europe/Berlin.")] = None,
    slack: Slack = None,
    discord: Discord = None,
    ntfy: Ntfy = False,
    first: First = None,
    drop: Annotated[list[Channel] | None, typer.Option(case_sensitive=False, help="Stop using a channel.")] = None,
    budget: Annotated[float | None, typer.Option(min=0, metavar="DOLLARS", help="Their most for a month.")] = None,
) -> None:
    """Change a member's time zone, channels or budget."""
    from kade.admin import household, revocations
    from kade.models.choices import ChannelName
    from kade.models.users import OWNER

    runtime, user_id = opened(), id_of(name)
    if user_id == OWNER and (slack or discord or ntfy or first or drop):
        raise Failure("The owner's channels come from the settings. Change them with `kade setup`.")
    if timezone:
        typer.echo(household.set_zone(runtime, user_id, timezone))
    if budget is not None:
        household.set_budget(runtime, user_id, budget)
        typer.echo(f"{user_id} may spend up to ${budget:,.2f} a month.")
    with revocations.recorded(runtime):
        _set_channels(runtime, user_id, slack, discord, ntfy, first)
        for channel in drop or ():
            runtime.channels.remove_address(user_id, ChannelName(channel))
    typer.echo(_line(runtime, user_id))


@app.command("list")
def show() -> None:
    """Print each user's id, time zone and channels, first channel first."""
    from kade.steps.due_work import user_ids

    runtime = opened()
    for user_id in sorted(user_ids(runtime)):
        typer.echo(_line(runtime, user_id))


@app.command()
def remove(name: Name, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False) -> None:
    """Remove a member and all their data."""
    from kade.admin import household

    runtime, user_id = opened(), id_of(name)
    household.check_removable(runtime, user_id)
    if not yes:
        if not sys.stdin.isatty():
            raise Failure(f"This deletes all of {user_id}'s data. Add --yes to go ahead.")
        typer.confirm(f"Delete {user_id}, with their meds, reminders, todos and notes?", abort=True)
    household.remove(runtime, user_id)
    typer.echo(f"Removed {user_id}. Earlier backups still hold their data.")


@app.command()
def rotate(name: Name = "me") -> None:
    """Replace a user's API token and print it. The old one, their sign-ins and their push buttons stop working."""
    from kade.admin import household

    typer.echo(household.rotate(opened(), id_of(name)))


def _line(runtime: "Runtime", user_id: str) -> str:
    from kade.domain.outbox import routing

    with runtime.reading(user_id) as scope:
        channels = ", ".join(address.channel for address in routing.addresses(scope))
        return f"{user_id:<12} {scope.user.timezone:<24} {channels or 'console only'}"


def _sign_in_link(runtime: "Runtime", user_id: str) -> str:
    from kade.host import instance
    from kade.models.users import OWNER
    from kade.web.sessions import sign_in_link

    if (host := instance.running(runtime.settings.kade_home)) is None:
        raise Failure("Kade is not running. Start it with `kade up`.")
    public = runtime.settings.kade_public_url if user_id != OWNER else None
    return sign_in_link(runtime, public or host.url, user_id)


def _set_channels(
    runtime: "Runtime", user_id: str, slack: str | None, discord: str | None, ntfy: bool, first: Channel | None
) -> None:
    from kade.channels.ntfy import base_url
    from kade.domain.outbox import routing
    from kade.models.choices import ChannelName

    for channel, address in ((ChannelName.SLACK, slack), (ChannelName.DISCORD, discord)):
        if address is not None:
            runtime.channels.set_address(user_id, channel, address)
    if ntfy:
        topic = runtime.channels.set_address(user_id, ChannelName.NTFY)
        typer.echo(f"In the ntfy app, they subscribe to {topic} on {base_url(runtime.settings)}", err=True)
    if first:
        with runtime.reading(user_id) as scope:
            known = {address.channel.value: address for address in routing.addresses(scope)}
        if first not in known:
            raise Failure(f"{user_id} does not use {first}. Add it with --{first}.")
        runtime.channels.set_address(user_id, known[first].channel, known[first].address, first=True)
