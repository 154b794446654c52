import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from kade.speech.errors import SpeechFailed
from kade.speech.weights import Weights
from tests import voices
from tests.e2e.harness import alive, eventually


@pytest.fixture
def quiet(tmp_path):
    """Silence goes through the process without waiting for a model."""
    return voices.write(voices.silence(1), tmp_path / "quiet.wav")


def test_the_process_stays_warm_yields_to_doses_and_needs_no_pytorch_or_ffmpeg(
    new_transcriber, workers, quiet, tmp_path, monkeypatch
):
    memo = voices.speak("Remind me to call the dentist tomorrow.", tmp_path / "memo.m4a")
    (weights := Weights.named("tiny", tmp_path)).fetch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))  # So that it converts the weights, as at a first memo.
    monkeypatch.setenv("PATH", os.devnull)
    with new_transcriber(weights.folder) as transcriber:
        assert not workers()
        transcriber.transcribe(quiet)
        [first] = workers()
        assert "dentist" in transcriber.transcribe(memo)
        assert workers() == [first]
        assert first.nice() >= 10
        assert not [mapped for mapped in first.memory_maps() if "libtorch" in mapped.path]
    assert not workers()


def test_an_idle_process_gives_its_memory_back_and_the_next_memo_starts_another(new_transcriber, workers, quiet):
    with new_transcriber(warm_seconds=0.05) as transcriber:
        transcriber.transcribe(quiet)
        eventually(lambda: not workers())
        assert transcriber.transcribe(quiet) == ""


def test_a_stuck_process_is_stopped(new_transcriber, workers, quiet):
    with new_transcriber(stall_seconds=0.001) as transcriber, pytest.raises(SpeechFailed, match="stopped"):
        transcriber.transcribe(quiet)
    assert not workers()


def test_shutting_down_does_not_wait_for_a_memo(new_transcriber, workers, quiet):
    with ThreadPoolExecutor() as pool:
        with new_transcriber() as transcriber:
            transcriber.transcribe(quiet)
            workers()[0].suspend()
            memo = pool.submit(transcriber.transcribe, quiet)
        assert isinstance(memo.exception(), SpeechFailed)
    assert not workers()


def test_the_process_ends_when_kade_is_killed(quiet):
    script = (
        "import sys; from pathlib import Path; from kade.settings import load_settings;"
        "from kade.speech.transcriber import Transcriber;"
        "Transcriber(load_settings()).transcribe(Path(sys.argv[1])); print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script, quiet], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as kade:
        kade.stdout.readline()
        [worker] = psutil.Process(kade.pid).children()
        kade.kill()
    eventually(lambda: not alive(worker))
