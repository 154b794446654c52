"""What the two engines have in common."""

import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Protocol

from kade.speech.audio import Samples

# Whisper retries a poor reading at each of these. Its own list goes up to 1, where it writes anything at all.
TEMPERATURES = (0.0, 0.2, 0.4)
# The decoder has 448 places, for the prompt and the text together.
_PROMPT_TOKENS = 40
_TEXT_TOKENS = 400


@dataclass(frozen=True)
class Hearing:
    """One piece of speech: Whisper's unprimed reading, and the means to weigh another against the audio."""

    text: str
    read: Callable[[str], str]
    """Another reading, primed with a prompt."""
    tokens: Callable[[str], list[int]]
    log_probabilities: Callable[[list[int], list[int]], list[float]]
    """Of each token of a text, given the tokens of a prompt."""

    def knows(self, words: str) -> bool:
        """Whether each is an everyday word, which Whisper has a whole token for."""
        bare = (word.strip(string.punctuation).partition("'")[0] for word in words.split())
        return all(min(len(self.tokens(f" {form}")) for form in (word, word.lower())) == 1 for word in bare)

    def weigh(self, words: Sequence[str], prompt: str = "") -> list[float]:
        """The log probability of each word."""
        spelled = [self.tokens(f" {word}") for word in words]
        primer = self.tokens(f" {prompt}")[:_PROMPT_TOKENS] if prompt else []
        each = iter(self.log_probabilities(list(chain(*spelled))[:_TEXT_TOKENS], primer))
        return [sum(islice(each, len(tokens))) for tokens in spelled]


class Engine(Protocol):
    def listen(self, piece: Samples) -> Hearing:
        """Takes in up to 30 s of speech."""


def is_noise(mean_log_probability: float, no_speech_probability: float) -> bool:
    """A cough or a mumble can pass for speech until Whisper has to guess at it."""
    return mean_log_probability < -1.5 and no_speech_probability > 0.25
