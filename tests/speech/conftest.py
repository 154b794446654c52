from contextlib import closing

import psutil
import pytest

from kade.settings import Settings
from kade.speech.transcriber import Transcriber


@pytest.fixture(scope="session")
def new_transcriber(tmp_path_factory):
    def make(model="tiny", engine="faster-whisper", **patience):
        home = tmp_path_factory.mktemp("home")
        settings = Settings(kade_home=home, kade_whisper_model=str(model), kade_whisper_engine=engine)
        return closing(Transcriber(settings, **patience))

    return make


@pytest.fixture(scope="session")
def transcriber(new_transcriber):
    """`base` is the smallest size that can spell a medicine."""
    with new_transcriber("base") as shared:
        yield shared


@pytest.fixture
def workers():
    """Gives the speech processes that were started during this test."""
    before = set(psutil.Process().children())
    return lambda: [child for child in psutil.Process().children() if child not in before]
