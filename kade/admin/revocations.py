"""Tokens and addresses that have been revoked. They are listed outside the database, so losing it revives none."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from sqlmodel import select

from kade.models.users import Address, User
from kade.runtime import Runtime
from kade.settings import Settings

_FILE = "revoked"


def of_token(user: User) -> str:
    return sha256(user.token.encode()).hexdigest()


def of_address(address: Address) -> str:
    return sha256(f"{address.user_id} {address.address} {address.added_at.timestamp()}".encode()).hexdigest()


def listed(settings: Settings) -> set[str]:
    file = settings.kade_home / _FILE
    return set(file.read_text(encoding="ascii").split()) if file.exists() else set()


@contextmanager
def recorded(runtime: Runtime) -> Iterator[None]:
    """Whatever gave access before the block, and no longer does after it, is listed."""
    before = _in_force(runtime)
    try:
        yield
    finally:
        if revoked := before - _in_force(runtime):
            with (runtime.settings.kade_home / _FILE).open("a", encoding="ascii") as file:
                file.writelines(f"{digest}\n" for digest in sorted(revoked))


def _in_force(runtime: Runtime) -> set[str]:
    with runtime.database.read() as session:
        addresses = session.exec(select(Address).where(Address.address != ""))
        return {*map(of_address, addresses), *map(of_token, session.exec(select(User)))}
