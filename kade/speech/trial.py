"""Loading the speech engine, as `kade doctor` does, in a process of its own: a broken native library can crash it."""

import subprocess
import sys
from pathlib import Path

from kade.settings import Settings
from kade.speech.weights import Weights

_SECONDS = 300
_ON_WINDOWS = " On Windows it needs Microsoft's Visual C++ runtime."


def load_problem(settings: Settings) -> str | None:
    """Why the engine does not load. Its weights are loaded too if they are on disk, and never downloaded."""
    weights = Weights.named(settings.kade_whisper_model, settings.kade_home)
    arguments = [settings.kade_whisper_engine, str(weights.folder), weights.size or ""]
    command = [sys.executable, "-P", "-m", "kade.speech.trial", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return f"The speech engine did not load within {_SECONDS // 60} minutes."
    if done.returncode == 0:
        return None
    cause = done.stderr.strip().rpartition("\n")[2] or f"it ended with status {done.returncode}"
    return f"The speech engine does not load: {cause.rstrip('.')}." + (_ON_WINDOWS if sys.platform == "win32" else "")


def _load(engine: str, folder: str, size: str) -> None:
    import numpy as np

    from kade.speech.pieces import spoken_pieces
    from kade.speech.recogniser import Recogniser

    # Looking for speech in a second of silence loads ONNX Runtime.
    list(spoken_pieces(np.zeros(16_000, np.float32)))
    recogniser = Recogniser(engine, Weights(Path(folder), size or None))
    if not recogniser.weights.needs_download:
        _ = recogniser.engine


if __name__ == "__main__":
    _load(*sys.argv[1:])
