"""The daily step that folds older conversation into summaries."""

from kade.domain.notes import memory
from kade.runtime import Runtime
from kade.steps.due_work import user_ids


def fold_conversations(runtime: Runtime) -> None:
    """A user who has said nothing new costs two reads and no write."""
    for user_id in user_ids(runtime):
        while _behind(runtime, user_id):
            with runtime.writing(user_id) as scope:
                memory.fold(scope)


def _behind(runtime: Runtime, user_id: str) -> bool:
    with runtime.reading(user_id) as scope:
        return bool(memory.unfolded(scope, 1))
