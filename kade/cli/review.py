"""`kade review`."""

from typing import Annotated

import typer

from kade.cli.installation import id_of, opened
from kade.cli.terminal import plain

_NO_NUDGE = {
    "silent": "I had a look, and nothing needs a nudge.",
    "unchanged": "Nothing new has changed or come due.",
    "quiet": "It is quiet time.",
    "capped": "Today's nudges are used up.",
    "backing_off": "It is too soon after the last one. With --hint I look anyway.",
}


def review(
    hint: Annotated[
        str | None, typer.Option(help="What to look at. With it, Kade looks even if nothing is new.")
    ] = None,
    user: Annotated[str, typer.Option(help="Whose review.")] = "me",
) -> None:
    """Run the hourly review now. It sends one nudge at most, and changes nothing."""
    from kade.models.messages import Message
    from kade.steps import review as step

    runtime, user = opened(), id_of(user)
    outcome = step.review(runtime, user, hint)
    if outcome.trouble:
        typer.echo(f"The rules stood in, since {outcome.trouble}.", err=True)
    if outcome.message_id is None:
        typer.echo(f"No nudge. {_NO_NUDGE[outcome.verdict]}")
        return
    with runtime.reading(user) as scope:
        message = scope.get(Message, outcome.message_id)
    typer.echo(plain(message.text))
    if message.sent_at is None:
        typer.echo("It is in the outbox, and `kade up` sends it to your channels.", err=True)
