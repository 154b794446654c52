"""Prefect takes seconds to import, and every process of the suite collects this file, so the tests import it."""

import os
import pkgutil
import traceback
from datetime import datetime, timedelta
from importlib import import_module
from pathlib import Path

import pytest
import yaml

import kade.tasks
from kade.deployments import environment
from kade.deployments.catalogue import DEPLOYMENT, jobs
from kade.settings import checked, load_settings
from kade.steps import inbound
from kade.steps.faults import StepFailed


@pytest.fixture
def lent(world, monkeypatch):
    monkeypatch.setattr("kade.tasks.base._runtime", world.runtime)


def test_prefect_yaml_says_what_the_catalogue_says():
    from kade.deployments import registration

    listed = yaml.safe_load((Path(__file__).parents[2] / "prefect.yaml").read_text(encoding="utf-8"))["deployments"]
    for entry, job in zip(listed, jobs(load_settings()), strict=True):
        assert (entry["name"], entry["entrypoint"]) == (DEPLOYMENT, job.entrypoint)
        assert registration.flow_of(job).name == job.name
        for written, schedule in zip(entry.get("schedules", []), registration.schedules(job), strict=True):
            assert type(schedule)(**written) == schedule


def test_every_task_retries_times_out_and_is_never_cached():
    from prefect import Task
    from prefect.cache_policies import NO_CACHE

    modules = [import_module(f"kade.tasks.{found.name}") for found in pkgutil.iter_modules(kade.tasks.__path__)]
    tasks = [task for module in modules for task in vars(module).values() if isinstance(task, Task)]
    assert len(tasks) > 10
    for task in tasks:
        assert task.retries and task.timeout_seconds and task.cache_policy == NO_CACHE, task.name


def test_failing_task_shows_prefect_the_place_but_not_the_users_words(lent, monkeypatch):
    from kade.tasks.inbound import answer_by_rules

    words = "my diagnosis"
    monkeypatch.setattr(inbound, "answer_by_rules", lambda *_: int(words))
    with pytest.raises(StepFailed, match="ValueError at test_deployments") as caught:
        answer_by_rules.fn(1)
    assert words not in "".join(traceback.format_exception(caught.value))
    assert caught.value.__context__ is None


@pytest.mark.parametrize(("step", "goes_on"), [(timedelta(seconds=0.5), True), (timedelta(hours=8), False)])
def test_early_run_waits_for_its_instant_and_stands_down_after_a_sleep(world, lent, monkeypatch, step, goes_on):
    from kade.tasks import delivery

    monkeypatch.setattr(delivery, "sleep", lambda _: setattr(world, "now", world.now + step))
    instant = world.now + timedelta(seconds=4)
    assert delivery.wait_until.fn(instant) is goes_on
    assert world.now >= instant


def test_run_started_by_hand_long_before_its_instant_does_not_wait(world, lent):
    from kade.tasks import delivery

    assert not delivery.wait_until.fn(datetime.fromisoformat("2028-01-01T00:00Z"))


def test_private_server_gets_no_keys_and_none_of_the_users_own_prefect_settings(monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "PREFECT_API_KEY", "PREFECT_SERVER_DATABASE_CONNECTION_URL"):
        monkeypatch.setenv(name, "not-for-the-server")
    given = environment.for_server(environment.endpoint(load_settings(), lambda: 4200))
    assert "not-for-the-server" not in given.values()
    assert given["PREFECT_SERVER_API_HOST"] == "127.0.0.1"
    assert given["PREFECT_SERVER_ANALYTICS_ENABLED"] == "false"


def test_prefect_password_lasts_and_is_the_users_alone():
    first, second = (environment.endpoint(load_settings(), lambda: 4200) for _ in range(2))
    assert first.auth == second.auth == f"kade:{first.password_file.read_text()}"
    assert os.name == "nt" or first.password_file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("typed", ["http://prefect:4200", "http://prefect:4200/api", "http://prefect:4200/api/"])
def test_outside_server_address_is_taken_as_people_paste_it(typed, tmp_path):
    server = environment.endpoint(checked(tmp_path, {"kade_prefect_api_url": typed}), lambda: 4200)
    assert (server.api_url, server.ui_url, server.port) == ("http://prefect:4200/api", "http://prefect:4200", None)
