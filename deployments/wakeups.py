"""Working out how Prefect's unfinished runs differ from what the database says is coming."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from kade.deployments.catalogue import CHAT, Name
from kade.domain.due import agenda
from kade.runtime import Runtime

AHEAD = timedelta(days=366)
MOST = 40
"""Scheduled runs for each of the two deployments. Later instants get theirs as these are used."""
TOO_SOON = timedelta(seconds=1)
OVERDUE = timedelta(seconds=30)
ABANDONED = timedelta(hours=2)


class WakeUp(NamedTuple):
    job: Name
    at: datetime


@dataclass(frozen=True)
class Run:
    id: UUID
    job: Name
    at: datetime
    waiting: bool
    """Scheduled, and not yet taken by the host or a worker."""
    updated: datetime
    wake_up: WakeUp | None = None
    recurring: bool = False
    """Made by its deployment's own schedule, not by hand."""
    name: str = ""


@dataclass
class Plan:
    create: list[WakeUp] = field(default_factory=list)
    delete: list[Run] = field(default_factory=list)
    cancel: list[Run] = field(default_factory=list)


def wanted(runtime: Runtime) -> set[WakeUp]:
    with runtime.database.read() as session:
        return {
            WakeUp(job, at)
            for job in (Name.DELIVER_DUE, Name.WAKE_SNOOZED)
            for at in agenda.instants(session, runtime.now(), AHEAD, MOST, wakes=job is Name.WAKE_SNOOZED)
        }


def plan(coming: Collection[WakeUp], runs: Iterable[Run], now: datetime) -> Plan:
    # Runs under way first, so that they are the ones kept; then the latest, so that a pile-up keeps its last.
    ordered = sorted(runs, key=lambda run: (not run.waiting, run.at), reverse=True)
    changes, covered = Plan(cancel=_piled_up(ordered, now)), set()
    for run in (run for run in ordered if run.wake_up):
        is_needless = run.wake_up in covered or (run.at > now and run.wake_up not in coming)
        if run.waiting and run.at < now - OVERDUE:
            changes.cancel.append(run)
        elif run.waiting and is_needless:
            changes.delete.append(run)
        else:
            covered.add(run.wake_up)
    changes.create = sorted((one for one in set(coming) - covered if one.at > now + TOO_SOON), key=lambda one: one.at)
    return changes


def _piled_up(latest_first: Iterable[Run], now: datetime) -> list[Run]:
    """Return a schedule's late runs, but for the latest of each job."""
    late = [run for run in latest_first if run.recurring and run.waiting and run.at <= now]
    kept = {run.job: run for run in reversed(late)}
    return [run for run in late if run is not kept[run.job]]


def stranded(run: Run, ours_since: datetime, now: datetime, *, pooled: bool) -> bool:
    """Whether a run that this host is not running was left unfinished by a crash."""
    if pooled and run.job not in CHAT:
        return not run.waiting and run.updated < now - ABANDONED
    return not run.waiting and run.updated < max(ours_since, now - OVERDUE)
