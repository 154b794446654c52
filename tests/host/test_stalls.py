from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from kade.deployments.catalogue import Name
from kade.deployments.stalls import Stall, Watch
from kade.deployments.wakeups import Run
from kade.host.spare_review import SpareReview
from kade.settings import load_settings
from kade.steps import pending_runs

NOW = datetime(2027, 1, 12, 13, tzinfo=UTC)
COMING, OVERDUE = (Run(uuid4(), Name.HOURLY_REVIEW, NOW + timedelta(hours=n), True, NOW) for n in (1, -1))


def after(seconds, runs, *, pool_is_idle=False, every=10):
    watch = Watch(load_settings())
    return [watch.look(runs, NOW + timedelta(seconds=n), 0, pool_is_idle) for n in range(0, seconds + 1, every)][-1]


@pytest.mark.parametrize(
    ("runs", "pool_is_idle", "stall"),
    [
        ([COMING], False, None),
        ([OVERDUE], False, Stall.NOT_TAKEN),
        ([], False, Stall.NO_REVIEW),
        ([COMING], True, Stall.NO_WORKER),
    ],
)
def test_sign_of_a_stall_counts_once_it_has_lasted(runs, pool_is_idle, stall):
    assert after(60, runs, pool_is_idle=pool_is_idle) is None
    assert after(120, runs, pool_is_idle=pool_is_idle) is stall


def test_run_that_came_due_while_the_laptop_slept_is_no_stall():
    assert after(3600, [OVERDUE], every=3600) is None


def test_two_runs_in_a_row_that_cannot_begin_are_a_stall_at_once():
    looks = [Watch(load_settings()).look([COMING], NOW, failures, False) for failures in (1, 2)]
    assert looks == [None, Stall.CANNOT_START]


@pytest.mark.parametrize(("prefect_misses_it", "reviews"), [(True, 2), (False, 0)])
def test_host_runs_each_review_that_prefect_cannot(world, prefect_misses_it, reviews):
    spare = SpareReview(world.runtime, lambda: prefect_misses_it)
    for _ in range(12):
        world.now += timedelta(minutes=10)
        spare.tick()
    assert [run.job for run in pending_runs.with_news(world.runtime, 10)] == [Name.HOURLY_REVIEW] * reviews
