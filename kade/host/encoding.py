"""Getting the sentence encoder ready in the background, while messages are read without it."""

from kade.domain.notes import notes
from kade.meaning import encoder, nearest
from kade.meaning.encoder import ENCODER
from kade.runtime import Runtime
from kade.steps.due_work import user_ids

_DOWNLOAD_SECONDS = 30 * 60
_HOUR = 3600


def prepare(runtime: Runtime) -> float:
    """Download the weights if they are missing, and learn what each note means. Returns the seconds until next time."""
    if not (runtime.settings.kade_encoder and encoder.installed()):
        return 24 * _HOUR
    ENCODER.enable()
    if not ENCODER.fetch(_DOWNLOAD_SECONDS):
        return 6 * _HOUR
    for user_id in user_ids(runtime):
        with runtime.reading(user_id) as scope:
            texts = [*notes.texts(scope).values()]
        nearest.learn(texts, most=len(texts))
    return _HOUR
