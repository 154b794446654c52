"""The hourly review."""

from kade.domain.review.coaching import Verdict
from kade.steps import due_work, review
from kade.tasks.base import runtime, step


@step(timeout=60)
def list_users() -> list[str]:
    return due_work.user_ids(runtime())


@step(timeout=11 * 60, retry_after=(5,))
def review_user(user_id: str, hint: str | None) -> Verdict:
    return review.review(runtime(), user_id, hint).verdict
