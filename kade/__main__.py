"""`python -m kade`, which is how a login service starts it."""

from kade.cli.main import app

app(prog_name="kade")
