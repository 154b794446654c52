"""What the two engines have in common."""

from typing import Protocol

from kade.speech.audio import Samples
from kade.speech.vocabulary import Read

# Whisper retries a poor reading at each of these. Its own list goes up to 1, where it writes anything at all.
TEMPERATURES = (0.0, 0.2, 0.4)


class Engine(Protocol):
    def listen(self, piece: Samples) -> Read:
        """Takes in up to 30 s of speech, to be read once or more."""


def is_noise(mean_log_probability: float, no_speech_probability: float) -> bool:
    """A cough or a mumble can pass for speech until Whisper has to guess at it."""
    return mean_log_probability < -1.5 and no_speech_probability > 0.25
