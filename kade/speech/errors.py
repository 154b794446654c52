"""What can go wrong with a recording. The text of each error is written for the user."""

MAX_BYTES = 100 * 1024 * 1024
MAX_SECONDS = 30 * 60

DAMAGED = "That recording is damaged or cut short. Please send it again."
NO_SPEECH = "I heard no speech."
FIRST_IS_SLOW = "This first memo will be slow: I have to download the speech model, once. The next ones are quick."


class BadAudio(Exception):
    """The file will never transcribe, so do not retry."""


class SpeechFailed(Exception):
    """The recogniser crashed or could not get its weights. The file may be fine, so retry."""
