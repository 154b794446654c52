"""`kade up`: the host, in the foreground."""

import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from kade.cli.failure import Failure

if TYPE_CHECKING:
    from kade.deployments.environment import Endpoint
    from kade.runtime import Runtime

_TO_TRY = """
In another terminal, try:
  kade chat    say hi to get started, and see reminders as they arrive
  kade setup   add Slack, phone pushes or a model
  kade say "remind me in 2 minutes to stretch"
"""


def up(
    port: Annotated[int, typer.Option(min=0, max=65535, help="For the console and the API.")] = 8000,
    prefect_port: Annotated[int, typer.Option(min=0, max=65535, help="For Kade's own Prefect server.")] = 4200,
) -> None:
    """Start Kade, and keep it running until Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    from kade.deployments.environment import endpoint
    from kade.host import ports
    from kade.host.instance import AlreadyRunning, claim
    from kade.settings import load_settings

    settings = load_settings()
    if settings.kade_work_pool and not settings.kade_prefect_api_url:
        raise Failure("KADE_WORK_POOL needs KADE_PREFECT_API_URL: workers cannot reach Kade's private server.")
    try:
        with (
            suppress(KeyboardInterrupt),
            claim(settings.kade_home),
            ports.listen(settings.kade_host, port, "--port") as listener,
        ):
            prefect = endpoint(settings, lambda: ports.for_prefect(settings.kade_home, prefect_port))

            from kade.host.serve import serve

            serve(settings, listener, prefect, lambda runtime: _greet(runtime, ports.url_of(listener), prefect))
    except AlreadyRunning as error:
        raise Failure(str(error)) from None
    typer.echo("Kade has stopped. It sends nothing until it is started again.")
    sys.stderr.flush()
    # At a normal exit, Prefect would wait to hand its last logs to a server that has gone.
    os._exit(0)


def _greet(runtime: "Runtime", url: str, prefect: "Endpoint") -> None:
    from kade.deployments.environment import LOGIN
    from kade.domain.outbox import routing
    from kade.models.users import OWNER
    from kade.web.sessions import sign_in_link

    with runtime.reading(OWNER) as scope:
        zone, channels = scope.user.timezone, [address.channel for address in routing.addresses(scope)]
    login = f" (starting; log in as {LOGIN}:PASSWORD, from {prefect.password_file})" if prefect.port else ""
    facts = {
        # Under a service manager this goes to a log, which is no place for a key.
        "Console": sign_in_link(runtime, url) if sys.stdout.isatty() else f"{url} (sign in with `kade token --link`)",
        "Prefect": prefect.ui_url + login,
        "Data": runtime.settings.kade_home,
        "Time zone": zone,
        "Model": runtime.settings.kade_model if runtime.agent else "none, so Kade reads everyday phrases by rule",
        "Channels": ", ".join(channels) or "none, so reminders show only in the console and in `kade chat`",
    }
    if problem := runtime.transcriber.problem():
        facts["Voice"] = problem
    lines = [f"Kade is up at {url}. Ctrl-C stops it.", ""]
    lines += [f"  {name:<10} {value}" for name, value in facts.items()]
    typer.echo("\n".join([*lines, _TO_TRY]))
