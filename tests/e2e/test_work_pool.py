"""An outside Prefect server with a process work pool, made and thrown away here."""

import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from sqlmodel import select

from kade.deployments.catalogue import Name
from kade.models.choices import MessageKind
from kade.models.messages import Message
from tests.e2e.harness import Kade, clean_environment, eventually
from tests.servers.loopback import free_port

PREFECT = (sys.executable, "-P", "-m", "prefect")
LOGIN = "admin:throwaway"


@contextmanager
def background(arguments, env, folder):
    with (folder / f"{arguments[0]}.log").open("wb") as log:
        process = psutil.Popen([*PREFECT, *arguments], env=env, cwd=folder, stdout=log, stderr=log)
    try:
        yield
    finally:
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()
        print(Path(log.name).read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The environment of a Prefect command that uses it."""
    folder, port = tmp_path_factory.mktemp("prefect"), free_port()
    env = clean_environment() | {
        "PREFECT_HOME": str(folder),
        "PREFECT_API_URL": f"http://127.0.0.1:{port}/api",
        "PREFECT_API_AUTH_STRING": LOGIN,
        "PREFECT_SERVER_API_AUTH_STRING": LOGIN,
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    }

    def answers():
        with suppress(httpx.TransportError):
            return api(env, "GET", "/health")

    with background(["server", "start", "--no-ui", "--host", "127.0.0.1", "--port", str(port)], env, folder):
        eventually(answers, "the outside server")
        yield env


def api(server, method, path):
    with httpx.Client(trust_env=False, auth=tuple(LOGIN.split(":")), timeout=60) as http:
        return http.request(method, server["PREFECT_API_URL"] + path).raise_for_status().json()


def test_prefect_deploy_all_registers_every_flow_from_prefect_yaml(server, tmp_path):
    shutil.copy(Path(__file__).parents[2] / "prefect.yaml", tmp_path)
    for arguments in (["work-pool", "create", "kade", "--type", "process"], ["--no-prompt", "deploy", "--all"]):
        done = subprocess.run([*PREFECT, *arguments], env=server, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert {api(server, "GET", f"/deployments/name/{name}/kade")["work_pool_name"] for name in Name} == {"kade"}


def test_pools_worker_delivers_a_reminder_even_with_the_host_stopped(server, tmp_path):
    outside = {"KADE_PREFECT_API_URL": server["PREFECT_API_URL"], "KADE_PREFECT_AUTH": LOGIN, "KADE_WORK_POOL": "crew"}
    with Kade(tmp_path / "home", outside) as kade:
        kade.wait_for_prefect()
        assert kade.prefect_server() is None
        eventually(lambda: kade.say("thanks") and kade.runs("inbound-dm", "AnsweredByRules"), "a run in the host")
        kade.say("remind me in 12 seconds to stretch")
        run = kade.wait_for_run("deliver-due", "Scheduled")
        assert kade.stop() == 0

        def finished():
            state = api(server, "GET", f"/flow_runs/{run['id']}")["state"]
            return state["type"] in ("COMPLETED", "FAILED", "CRASHED") and state["name"]

        with background(["worker", "start", "--pool", "crew", "--prefetch-seconds", "30"], kade.env | server, tmp_path):
            assert eventually(finished, "the worker") == "Delivered"
        with kade.writing() as scope:
            (message,) = scope.all(select(Message).where(Message.kind == MessageKind.REMINDER))
        assert "stretch" in message.text
