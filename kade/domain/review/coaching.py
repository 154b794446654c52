"""When the hourly review may speak: seldom, never twice about one thing, and less when it is ignored."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import takewhile

from rapidfuzz import fuzz
from sqlmodel import col, select

from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.events import announcing, occurrences
from kade.domain.meds import meds
from kade.domain.outbox import outbox
from kade.domain.people import quiet
from kade.domain.review import slipping
from kade.domain.review.slipping import Candidate
from kade.models.choices import MessageKind
from kade.models.journal import Change
from kade.models.messages import Message
from kade.models.reminders import Reminder
from kade.models.reviews import Nudge, Review

GAPS = (timedelta(hours=3), timedelta(days=1), timedelta(days=2), timedelta(days=4), timedelta(days=7))
"""The least time since the last nudge, by how many in a row were ignored."""
_REMEMBERED = 30
_SAME_WORDS = 85


class Verdict(StrEnum):
    NUDGED = "nudged"
    SILENT = "silent"
    UNCHANGED = "unchanged"
    QUIET = "quiet"
    CAPPED = "capped"
    BACKING_OFF = "backing_off"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    idle_until: datetime
    """Unless the user does something, no review before this has anything to do."""
    message_id: int | None = None
    trouble: str | None = None
    """Why the rules stood in for the model. One of Kade's own fixed phrases."""


@dataclass(frozen=True)
class Opening:
    """A moment at which a nudge is allowed."""

    fresh: list[Candidate]
    change_id: int
    hint_topic: str | None

    @property
    def topics(self) -> list[str]:
        return [*(one.topic for one in self.fresh), *filter(None, [self.hint_topic])]


def tomorrow(scope: Scope) -> datetime:
    return scope.clock.start_of(scope.clock.today + timedelta(1))


def assess(scope: Scope, hint: str | None, *, with_model: bool) -> Opening | Outcome:
    """Return an Opening if a nudge may go now, and otherwise the Outcome that says why not."""
    if end := quiet.end_of_any(scope):
        return Outcome(Verdict.QUIET, end)
    standing = slipping.candidates(scope)
    unchanged = Outcome(Verdict.UNCHANGED, tomorrow(scope))
    if not (standing or with_model):
        return unchanged
    change_id, seen_at = _last_activity(scope)
    around = bool(hint) or scope.clock.day_of(seen_at) == scope.clock.today
    fresh = _unsaid(scope, [one for one in standing if around or one.urgent])
    opening = Opening(fresh, change_id, f"hint:{names.key(hint)}:{scope.clock.today}" if hint else None)
    if not (_is_news(scope, opening, around) if with_model else fresh):
        return unchanged
    # A nudge counts as ignored while the user has not been in touch since, or its topic still stands.
    topics = {one.topic for one in standing}
    return _held(scope, lambda nudge: nudge.at > seen_at or nudge.topic in topics, asked=bool(hint)) or opening


def _last_activity(scope: Scope) -> tuple[int, datetime]:
    """Return the id of the user's latest change, and when they last wrote or changed anything."""
    latest = select(Change.id, Change.at).where(Change.user_id == scope.user.id).order_by(col(Change.id).desc())
    change_id, changed_at = scope.session.exec(latest.limit(1)).first() or (0, scope.user.last_seen_at)
    return change_id, max(changed_at, scope.user.last_seen_at)


def claim(scope: Scope, opening: Opening) -> None:
    """Record what the model is about to see, so that a piled-up or concurrent run finds nothing new."""
    review = scope.first(scope.select(Review)) or scope.add(Review(user_id=scope.user.id))
    review.change_id, review.topics = opening.change_id, tuple(opening.topics)


def nudge(scope: Scope, chosen: Candidate, hint: str | None) -> Outcome:
    """Post the nudge if it still applies, since the user may have acted while the model was thinking."""
    if end := quiet.end_of_any(scope):
        return Outcome(Verdict.QUIET, end)
    standing = {one.topic for one in slipping.candidates(scope)}
    if held := _held(scope, lambda _: False, asked=bool(hint)):
        return held
    if (chosen.title and chosen.topic not in standing) or not _unsaid(scope, [chosen]):
        return Outcome(Verdict.SILENT, scope.now)
    why = f"The hourly review: “{chosen.title}” {chosen.why}." if chosen.title else "The hourly review."
    medical = meds.is_one_named(scope, chosen.text)
    message = outbox.post(scope, MessageKind.REVIEW, chosen.text, why=why, medical=medical)
    scope.add(Nudge(user_id=scope.user.id, topic=chosen.topic, at=scope.now))
    return Outcome(Verdict.NUDGED, scope.now, message.id)


def recent(scope: Scope, limit: int = _REMEMBERED) -> list[Message]:
    """Newest first."""
    sent = scope.select(Message, Message.kind == MessageKind.REVIEW)
    return scope.all(sent.order_by(col(Message.at).desc()).limit(limit))


def said_before(scope: Scope, text: str) -> bool:
    words = " ".join(names.words(text))
    return any(fuzz.token_sort_ratio(words, " ".join(names.words(old.text))) >= _SAME_WORDS for old in recent(scope))


def _unsaid(scope: Scope, candidates: list[Candidate]) -> list[Candidate]:
    raised = scope.select(Nudge, col(Nudge.topic).in_([one.topic for one in candidates]))
    said = {row.topic for row in scope.all(raised)} if candidates else set()
    return [one for one in candidates if one.topic not in said]


def _is_news(scope: Scope, opening: Opening, around: bool) -> bool:
    last = scope.first(scope.select(Review)) or Review(user_id=scope.user.id)
    return (around and opening.change_id != last.change_id) or not set(opening.topics) <= set(last.topics)


def _held(scope: Scope, was_ignored: Callable[[Nudge], bool], *, asked: bool) -> Outcome | None:
    """Return why no nudge may go now: the day's cap or, unless one was asked for, the last nudge or a busy time."""
    cap, clock = scope.preferences.nudges_per_day, scope.clock
    nudges = scope.all(scope.select(Nudge).order_by(col(Nudge.at).desc()).limit(max(cap, len(GAPS))))
    if sum(clock.day_of(one.at) >= clock.today for one in nudges) >= cap:
        return Outcome(Verdict.CAPPED, tomorrow(scope))
    if asked:
        return None
    if nudges:
        ignored = [*takewhile(was_ignored, nudges)]
        if scope.now < (again := nudges[0].at + GAPS[min(len(ignored), len(GAPS) - 1)]):
            return Outcome(Verdict.BACKING_OFF, min(again, tomorrow(scope)))
    return Outcome(Verdict.QUIET, end) if (end := _busy_until(scope)) else None


def _busy_until(scope: Scope) -> datetime | None:
    """The end of a focus session, an event, the hours around a due message, or a day full of meetings."""
    if focus := scope.first(scope.select(Reminder, col(Reminder.due_at) > scope.now, Reminder.focus)):
        return focus.due_at
    if (coming := scope.user.deadlines_at) and scope.now <= coming < scope.now + GAPS[0]:
        return coming + GAPS[0]
    raised = scope.select(Message, Message.kind == MessageKind.DUE, Message.at > scope.now - GAPS[0])
    if message := scope.first(raised):
        return message.at + GAPS[0]
    day = occurrences.meetings_on(scope, scope.clock.today)
    if len(day) >= announcing.CROWDED_DAY:
        return tomorrow(scope)
    return max((one.over_at for one in day if one.leave_at <= scope.now < one.over_at), default=None)
