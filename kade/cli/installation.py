"""Opening the database, and finding a user in it, for the commands that need them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kade.runtime import Runtime


def opened() -> "Runtime":
    from kade.admin.startup import open_runtime
    from kade.settings import load_settings

    return open_runtime(load_settings())


def id_of(name: str) -> str:
    """The user id for a name as it was typed."""
    return name.strip().lower()
