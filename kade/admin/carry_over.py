"""What a restore keeps of the present, because going back on it would do harm.

Each function reads the database that is being replaced, and writes to the staged copy of the backup.
"""

from datetime import datetime
from typing import Any, TypeVar

from sqlmodel import Session, col, select

from kade.admin import revocations
from kade.domain.core import tables
from kade.domain.people.users import new_token
from kade.models.choices import ChannelName, DeliveryStatus, DoseStatus
from kade.models.columns import Row
from kade.models.meds import Dose, Med
from kade.models.messages import Delivery, Inbound
from kade.models.usage import ModelCall
from kade.models.users import OWNER, Address, User

R = TypeVar("R", bound=Row)
_SETTLED = (DoseStatus.TAKEN, DoseStatus.SKIPPED, DoseStatus.MISSED, DoseStatus.NOT_REMINDED)


def everything(present: Session, staged: Session, revoked: set[str], last_alive: datetime) -> None:
    for user in staged.exec(select(User)).all():
        current = present.get(User, user.id)
        if current and (user.id == OWNER or is_same_person(current, user)):
            _access(present, staged, user, current)
        elif current or is_same_kade(present, staged):
            _shut_out(staged, user, last_alive)
        if current and is_same_person(current, user):
            _inbox(present, staged, user.id)
            _outbox(present, staged, user.id)
            _doses(present, staged, user.id)
            _spending(present, staged, user.id)
        else:
            _without_a_present(staged, user, revoked, last_alive)
    staged.flush()


def is_same_person(current: User | None, earlier: User | None) -> bool:
    """Whether both rows are one person. An id can be given again, to somebody else or on a new installation."""
    return current is not None and earlier is not None and current.created_at == earlier.created_at


def is_same_kade(present: Session, staged: Session) -> bool:
    return is_same_person(present.get(User, OWNER), staged.get(User, OWNER))


def _of(session: Session, table: type[R], user_id: str, *where: Any) -> list[R]:
    return list(session.exec(select(table).where(table.user_id == user_id, *where).order_by(col(table.id))))


def _copy(staged: Session, row: Row, onto: Row | None = None, **changes: Any) -> None:
    """Write `row` over `onto`, or else add it. An added row keeps its id, unless the backup has used that."""
    values = {name: getattr(row, name) for name in type(row).model_fields if name != "id"} | changes
    if onto is None:
        taken = staged.get(type(row), row.id) is not None
        staged.add(type(row)(**values) if taken else type(row)(id=row.id, **values))
    else:
        onto.sqlmodel_update(values)


def _access(present: Session, staged: Session, user: User, current: User) -> None:
    """Keep the present token and addresses, so that a rotated token stays dead and doses go to the right place."""
    user.token, user.used_links, user.budget_ceiling = current.token, current.used_links, current.budget_ceiling
    earlier = {address.channel: address for address in _of(staged, Address, user.id)}
    for address in _of(present, Address, user.id):
        _copy(staged, address, earlier.pop(address.channel, None))
    for address in earlier.values() if is_same_person(current, user) else ():
        address.address, address.active = "", False


def _shut_out(staged: Session, user: User, now: datetime) -> None:
    """A member who was removed gets their data back, and no way in until the owner gives one."""
    user.token, known = new_token(), _of(staged, Address, user.id)
    for address in known:
        address.address, address.active = "", False
    if all(address.channel is not ChannelName.NTFY for address in known):
        # Or a topic template would give them their old topic.
        ntfy = ChannelName.NTFY
        staged.add(Address(user_id=user.id, channel=ntfy, address="", active=False, added_at=now, read_until=now))


def _without_a_present(staged: Session, user: User, revoked: set[str], last_alive: datetime) -> None:
    """With nothing to carry over, apply the revocations, and pass over all that Kade may have answered."""
    if revocations.of_token(user) in revoked:
        user.token = new_token()
    for address in _of(staged, Address, user.id):
        if revocations.of_address(address) in revoked:
            address.address, address.active = "", False
        address.added_at = max(address.added_at, last_alive)


def _inbox(present: Session, staged: Session, user_id: str) -> None:
    """Keep the messages received since, so that an answered one is not read again and an unanswered one waits."""
    columns = select(col(Inbound.channel), col(Inbound.external_id), col(Inbound.id), col(Inbound.done_at))
    own = columns.where(Inbound.user_id == user_id)
    earlier = {(channel, name): (row_id, done) for channel, name, row_id, done in staged.exec(own)}
    wanted = {}
    for channel, name, row_id, done_at in present.exec(own):
        earlier_id, was_done = earlier.get((channel, name), (None, None))
        if earlier_id is None or (done_at and not was_done):
            wanted[row_id] = earlier_id
    for row in tables.rows_where(present, "inbound", "id", wanted):
        _copy(staged, row, staged.get(Inbound, wanted[row.id]) if wanted[row.id] else None, reply_to=None)


def _outbox(present: Session, staged: Session, user_id: str) -> None:
    """Mark the copies that were waiting at the time of the backup as perhaps sent since."""
    for copy in _of(staged, Delivery, user_id, Delivery.status == DeliveryStatus.PENDING):
        copy.maybe_sent, copy.claim = True, None
        if (since := present.get(Delivery, copy.id)) and since.message_id == copy.message_id:
            copy.parts, copy.late = since.parts, since.late


def _spending(present: Session, staged: Session, user_id: str) -> None:
    """Money spent since the backup still counts against the budget."""
    calls = select(ModelCall.id).where(ModelCall.user_id == user_id)
    for call in tables.rows_where(present, "modelcall", "id", {*present.exec(calls)} - {*staged.exec(calls)}):
        _copy(staged, call)


def _doses(present: Session, staged: Session, user_id: str) -> None:
    """A dose that was taken stays taken. Asking for it again could lead to a second one."""
    for med in _of(staged, Med, user_id):
        settled = Dose.med_id == med.id, col(Dose.status).in_(_SETTLED)
        answers = select(col(Dose.id), col(Dose.status), col(Dose.taken_at)).where(*settled)
        newer = {row_id for row_id, _, _ in {*present.exec(answers)} - {*staged.exec(answers)}}
        for dose in tables.rows_where(present, "dose", "id", newer):
            _copy(staged, dose, _same_dose(staged, dose))


def _same_dose(staged: Session, dose: Dose) -> Dose | None:
    which = [Dose.id == dose.id] if dose.slot is None else [Dose.slot == dose.slot, Dose.occurrence == dose.occurrence]
    return staged.exec(select(Dose).where(Dose.med_id == dose.med_id, *which)).first()
