import pytest
from typer.testing import CliRunner

from kade.cli.main import app
from kade.speech.weights import Weights
from tests import voices


def transcribe(model, *files):
    return CliRunner().invoke(app, ["transcribe", *map(str, files)], env={"KADE_WHISPER_MODEL": str(model)})


@pytest.fixture
def memo(tmp_path):
    return voices.speak("Remind me to call the dentist tomorrow.", tmp_path / "memo.ogg")


def test_with_a_folder_as_the_model_each_file_gets_one_line_and_a_bad_one_stops_no_other(tmp_path, memo):
    quiet = voices.write(voices.silence(1), tmp_path / "quiet.wav")
    weights = Weights.named("tiny", tmp_path)
    weights.fetch()
    result = transcribe(weights.folder, tmp_path / "absent.m4a", quiet, memo)
    absent, silent, spoken = result.stdout.splitlines()
    assert (absent, silent, result.exit_code) == ("", "", 1)
    assert "dentist" in spoken
    assert "absent.m4a: There is no such file." in result.stderr
    assert "quiet.wav: I heard no speech." in result.stderr
    assert memo.exists()


def test_a_model_that_cannot_be_used_is_explained(tmp_path, memo):
    assert "The sizes are tiny, base, small" in transcribe("smol", memo).stderr
    assert "lacks config.json" in transcribe(tmp_path, memo).stderr
