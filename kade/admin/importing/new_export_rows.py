"""Which rows of Kade's own export are new. It goes by columns and keys, so a new table needs nothing here."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import sqlalchemy as sa
from sqlmodel import SQLModel

from kade.admin.importing.found import Found, unreadable
from kade.admin.importing.plan import Added, Piece, Plan
from kade.admin.importing.renumbering import Renumbering
from kade.domain.core import names, tables
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import zone_named
from kade.domain.meds import meds, planning
from kade.domain.people import users
from kade.models.choices import DeliveryStatus, DoseStatus
from kade.models.imports import OfferedMed
from kade.models.meds import Med
from kade.models.reminders import Habit, Reminder
from kade.models.schedule import MedSpec
from kade.models.todos import Todo
from kade.models.users import OWNER, User

Values = dict[str, Any]
_UNDER_WAY = ("exchange", "import", "pendingrun")
"""Work that the other Kade was in the middle of."""
_KNOWN_BY_NAME = ("project", "med", "routine")
_TELLING_COLUMNS = ("name", "title", "text", "receipt", "topic", "kind", "label", "created_at", "at", "due_at", "day")
_SETTINGS = ("timezone", "med_timezone", "preferences", "briefing_at")
_OF_THIS_KADE = ("id", "planned_until", "wake_at", "question", "resumed_at", "used_links")
_SHOWN = ("todo", "project", "routine", "reminder", "event", "med", "dose", "habit", "note", "message")
_ADVICE = {
    "address": "an export holds no channel addresses: run `kade setup`",
    "calendar": "an export holds no calendar's secret address: subscribe to it again",
}


def add_to(plan: Plan, scope: Scope, found: Found) -> None:
    export = dict(found.export or {})
    people = _people(scope, found, export.pop(User))
    ids = Renumbering()
    fresh: dict[type[SQLModel], list[Values]] = {}
    for model, rows in export.items():
        owned = [row | {"user_id": people[row["user_id"]]["id"]} for row in rows if row.get("user_id") in people]
        fresh[model] = _new_rows(scope, model, [row for row in owned if _can_come(found, ids, model, row)], ids)
        _count(plan, model.__name__.lower(), ids)
    takes_settings = not any(scope.first(scope.select(table)) for table in (Todo, Med, Reminder, Habit))
    if not (takes_settings or any(fresh.values())):
        return
    if not takes_settings:
        found.leave_out("", "its settings, since this Kade is in use and keeps its own")

    offers = [row for row in export[Med] if row["active"] and people.get(row["user_id"], {}).get("id") == scope.user.id]
    plan.pieces.append(Piece(0, partial(_begin, [*people.values()], takes_settings, ids)))
    for model, rows in fresh.items():
        plan.in_batches(rows, partial(_store, model, ids))
    plan.pieces.append(Piece(0, partial(_finish, [*people.values()])))
    plan.meds += [_offer(row, is_stored=row["id"] in ids.new["med"]) for row in offers]


def _count(plan: Plan, table: str, ids: Renumbering) -> None:
    if table in _SHOWN:
        plan.new[table] += len(ids.new[table])
        plan.known += len(ids.known[table])
    else:
        plan.new["other record"] += len(ids.new[table])


def _offer(row: Values, *, is_stored: bool) -> OfferedMed:
    return OfferedMed(spec=MedSpec(**{name: row[name] for name in MedSpec.model_fields}), is_stored=is_stored)


def _people(scope: Scope, found: Found, rows: list[Values]) -> dict[str, Values]:
    """By their id in the file, each user to import, with their id here. Only the owner brings in others."""
    if not all(zone_named(row[zone]) == row[zone] for row in rows for zone in ("timezone", "med_timezone")):
        raise unreadable(found.name, "it names a time zone that does not exist.")
    if scope.user.id != OWNER:  # Only the owner sets a member's ceiling.
        rows = [row | {"budget_ceiling": scope.user.budget_ceiling} for row in rows]
    if len(rows) == 1:
        return {rows[0]["id"]: rows[0] | {"id": scope.user.id}}
    people = {row["id"]: row for row in rows if scope.user.id in (OWNER, row["id"])}
    if not people:
        raise unreadable(found.name, "it holds none of your data.")
    return people


def _can_come(found: Found, ids: Renumbering, model: type[SQLModel], row: Values) -> bool:
    name = model.__name__.lower()
    lacks_a_secret = any(field.is_required() and not field.repr for field in model.model_fields.values())
    if lacks_a_secret or (name == "calendar" and not row["file_name"]):
        if name in _ADVICE:
            found.leave_out(f"{name} {row['id']}", _ADVICE[name])
        return False
    for link in tables.links_from(name):
        parent = row[link.column]
        if link.owned and parent and parent not in ids.new[link.parent] and parent not in ids.known[link.parent]:
            return False
    # A med that is here already has its own doses planned.
    is_planned = name == "dose" and row["status"] is DoseStatus.PENDING and row["med_id"] in ids.known["med"]
    return not (name in _UNDER_WAY or is_planned)


def _table(model: type[SQLModel]) -> sa.Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


@cache
def _telling_columns(model: type[SQLModel]) -> tuple[list[str], list[str]]:
    """The columns that the table holds unique, and those that tell its rows apart in practice."""
    table, name = _table(model), model.__name__.lower()
    unique = [c.name for one in table.constraints if isinstance(one, sa.UniqueConstraint) for c in one.columns]
    changing = ("due_at",) if "created_at" in table.c else ()
    usual = [column for column in _TELLING_COLUMNS if column in table.c and column not in changing]
    parents = [link.column for link in tables.links_from(name) if link.owned]
    return unique, ["user_id", *parents, *(usual or [c.name for c in table.c if isinstance(c.type, sa.Date)])]


def _identity(model: type[SQLModel], row: Values) -> tuple[object, ...]:
    if model.__name__.lower() in _KNOWN_BY_NAME:
        return row["user_id"], names.key(row["name"])
    unique, usual = _telling_columns(model)
    is_unique = unique and all(row[column] is not None for column in unique)
    return tuple(row[column] for column in (unique if is_unique else usual))


def _new_rows(scope: Scope, model: type[SQLModel], rows: list[Values], ids: Renumbering) -> list[Values]:
    name, table = model.__name__.lower(), _table(model)
    columns = {"id", *(column for part in _telling_columns(model) for column in part)}
    here = sa.select(*(table.c[column] for column in columns)).order_by(table.c.id.desc())
    twins = defaultdict(list)
    for present in scope.session.connection().execute(here.where(table.c.user_id.in_({r["user_id"] for r in rows}))):
        twins[_identity(model, present._asdict())].append(present.id)
    fresh = []
    for row in rows:
        # Under a parent that is new, nothing is here yet.
        parents = {
            link.column: row[link.column] and ids.known[link.parent].get(row[link.column], 0)
            for link in tables.links_from(name)
        }
        if same := twins.get(_identity(model, row | parents)):
            ids.known[name][row["id"]] = same.pop()
        else:
            ids.new[name].add(row["id"])
            fresh.append(row)
    return fresh


def _at_rest(name: str, row: Values) -> Values:
    """Change a row so that nothing from the other Kade is sent again, fetched, undone or refunded here."""
    if name == "change":
        return row | {"edits": (), "passed_over_at": row["passed_over_at"] or row["at"]}
    if name == "delivery":
        status = DeliveryStatus.WITHDRAWN if row["status"] is DeliveryStatus.PENDING else row["status"]
        return row | {"status": status, "next_at": None, "claim": None}
    if name == "modelcall":
        return row | {"cost": max(0.0, row["cost"])}
    if name == "inbound":
        return row | {"audio": None, "done_at": row["done_at"] or row["received_at"]}
    return row


def _begin(people: Sequence[Values], takes_settings: bool, ids: Renumbering, scope: Scope) -> Added:
    ids.reserve(scope)
    for person in people:
        columns = {name: value for name, value in person.items() if name not in _OF_THIS_KADE}
        if scope.session.get(User, person["id"]) is None:
            users.create(scope.session, person["id"], person["timezone"], scope.now).sqlmodel_update(columns)
        elif person["id"] == scope.user.id and takes_settings:
            settings = {name: columns.pop(name) for name in _SETTINGS}
            Draft(scope).set(scope.user, **settings).record("⚙️ Settings and time zone taken from the export")
            scope.user.sqlmodel_update(columns | {"last_seen_at": scope.now})
    return []


def _store(model: type[SQLModel], ids: Renumbering, rows: Sequence[Values], scope: Scope) -> Added:
    name = model.__name__.lower()
    moved = [ids.row(model, _at_rest(name, row)) for row in rows]
    scope.session.connection().execute(_table(model).insert(), moved)
    return [(name, row["id"]) for row in moved]


def _finish(people: Sequence[Values], scope: Scope) -> Added:
    """Plan the coming doses. What fell due since the export is treated as after a downtime."""
    for person in people:
        user = scope.session.get_one(User, person["id"])
        theirs = Scope(scope.session, user, scope.now)
        for med in meds.active(theirs):
            planning.sync(theirs, med)
        user.wake_at = scope.now
    return []
