"""Short ways to say what happened."""

from kade.models.meds import Dose


def times(world, messages, kind="dose", form="%a %H:%M"):
    return [f"{message.at.astimezone(world.zone):{form}}" for message in messages if message.kind == kind]


def statuses(world):
    """Of the doses due so far or answered, in order."""
    return [dose["status"] for dose in world.outcome()["doses"]]


def taken(world):
    """(due, taken) for each dose logged as taken."""
    rows = world.rows(Dose, Dose.status == "taken")
    return [tuple(f"{at.astimezone(world.zone):%a %H:%M}" for at in (row.due_at, row.taken_at)) for row in rows]
