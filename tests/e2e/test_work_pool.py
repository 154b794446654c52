"""Kade on an outside Prefect server with a process work pool."""

import shutil
import subprocess
from pathlib import Path

import pytest
from sqlmodel import select

from kade.deployments.catalogue import Name
from kade.models.choices import MessageKind
from kade.models.messages import Message
from tests.e2e import outside, prefect_tables
from tests.e2e.harness import Kade, eventually
from tests.e2e.outside import PREFECT, api


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    prefect_tables.copy_into(folder := tmp_path_factory.mktemp("prefect"))
    with outside.server(folder) as env:
        yield env


def test_prefect_deploy_all_registers_every_flow_from_prefect_yaml(server, tmp_path):
    shutil.copy(Path(__file__).parents[2] / "prefect.yaml", tmp_path)
    api(server, "POST", "/work_pools/", json={"name": "kade", "type": "process"})
    deploy = [*PREFECT, "--no-prompt", "deploy", "--all"]
    done = subprocess.run(deploy, env=server, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {api(server, "GET", f"/deployments/name/{name}/kade")["work_pool_name"] for name in Name} == {"kade"}


def test_pools_worker_delivers_a_reminder_even_with_the_host_stopped(server, tmp_path):
    with Kade(tmp_path / "home", outside.settings(server)) as kade:
        kade.wait_for_prefect()
        assert kade.prefect_server() is None
        eventually(lambda: kade.say("thanks") and kade.runs("inbound-dm", "AnsweredByRules"), "a run in the host")
        kade.say("remind me in 12 seconds to stretch")
        run = kade.wait_for_run("deliver-due", "Scheduled")
        assert kade.stop() == 0

        def finished():
            state = api(server, "GET", f"/flow_runs/{run['id']}")["state"]
            return state["type"] in ("COMPLETED", "FAILED", "CRASHED") and state["name"]

        with outside.worker(kade.env | server, tmp_path):
            assert eventually(finished, "the worker") == "Delivered"
        with kade.writing() as scope:
            (message,) = scope.all(select(Message).where(Message.kind == MessageKind.REMINDER))
        assert "stretch" in message.text
