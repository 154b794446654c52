"""What the rules of this package share."""

from kade.language.names import Target
from kade.models.choices import Kind

WE_HAVE = "[i | ive | i have | we | weve] [just | already | finally]"


def a_todo(name: Target) -> Target:
    """Raises ValueError for "it", which is as likely something else."""
    if not name["name"] or name["kind"] not in (None, Kind.TODO):
        raise ValueError("no todo is named")
    return Target(name=name["name"], kind=Kind.TODO)
