import gc
import os

import pytest

from kade.meaning import encoder
from kade.settings import Settings
from tests import databases, needs

pytest_plugins = ["tests.servers.postgres"]

os.environ.update(DO_NOT_TRACK="1", PREFECT_SERVER_ANALYTICS_ENABLED="false", HF_HUB_DISABLE_TELEMETRY="1")
# On a busy machine, threads that spin while they wait cost more than their work.
os.environ.update(OMP_WAIT_POLICY="PASSIVE", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
databases.share_compiled_statements()


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test sees the developer's keys or data folder."""
    for name in [*Settings.model_fields, "anthropic_auth_token"]:
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("KADE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("KADE_ENCODER", "false")  # No test downloads unasked. Those that want it use `with_encoder`.
    monkeypatch.setenv("NO_PROXY", ",".join(filter(None, [os.environ.get("NO_PROXY"), "127.0.0.1", "localhost"])))


@pytest.fixture
def with_encoder():
    """The real sentence encoder, downloaded if need be."""
    needs.module("onnxruntime")
    encoder.ENCODER.enable()
    assert encoder.ENCODER.fetch(wait_seconds=300)
    yield encoder.ENCODER
    encoder.ENCODER.disable()


# These go first, so that no process is left with one at the end. Those that wait on a real clock alternate with those
# that only compute, which keeps both cores busy.
_LONGEST = [
    "faults/test_faults.py",
    "e2e/test_slack.py",
    "e2e/test_no_keys.py",
    "agent/test_eval.py",
    "doses/test_machine.py",
    "faults/test_privacy.py",
    "speech/test_hearing.py",
    "web/test_console_pages.py",
    "e2e/test_work_pool.py",
    "web/test_console_care.py",
    "web/test_console_day.py",
    "web/test_fuzzing.py",
    "web/test_console_edits.py",
    "faults/test_simulation.py",
    "ops/test_setup.py",
]
_SLOW_FIXTURES = {"browser", "postgres", "with_encoder"}


def pytest_collection_modifyitems(items):
    """`make test-fast` leaves out what starts another program, and the long randomised runs."""
    for item in items:
        on_postgresql = "postgresql" in item.name
        is_a_state_machine = item.name == "runTest"
        randomised = is_a_state_machine or getattr(getattr(item, "obj", None), "is_hypothesis_test", False)
        if on_postgresql or randomised or _SLOW_FIXTURES & {*item.fixturenames}:
            item.add_marker(pytest.mark.slow)
    items.sort(key=_place_in_line)


def _place_in_line(item):
    file = f"{item.path.parent.name}/{item.path.name}"
    return _LONGEST.index(file) if file in _LONGEST else len(_LONGEST)


def pytest_collection():
    gc.set_threshold(500_000)


def pytest_collection_finish():
    """Everything imported so far lives to the end, and walking it at each collection took much of the run."""
    gc.freeze()
    gc.set_threshold(20_000)
