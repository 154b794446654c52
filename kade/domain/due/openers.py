"""The friendly line that opens a dose prompt or a habit's nudge. Lines rotate, so that they don't fade into noise.

A model may write fresh ones ahead of time, in Kade's voice. Sending only ever reads what is stored.
"""

import re
from collections.abc import Iterable
from datetime import timedelta

from sqlmodel import col

from kade.domain.core import names
from kade.domain.core.medicines import COMMON
from kade.domain.core.scope import Scope
from kade.domain.due import nudges
from kade.models.choices import MessageKind
from kade.models.messages import Message
from kade.models.reviews import Openers, Review

WANTED = 12
LONGEST = 70
_DOSE = (
    "Meds o'clock.",
    "Your regularly scheduled interruption.",
    "One small thing, then it's off your plate.",
    "A small thing, in its time. The Stoics would approve.",
    "Psst. It's that time.",
    "Future you says thanks in advance.",
    "A quick pause, if you can.",
    "I keep the schedule so you don't have to.",
    "One thing before the next thing.",
    "Punctuality is my one talent.",
    "Nothing else needs you for the next minute.",
)
_HABIT = ("It's time", "A tiny version counts", "Your cue", "Two minutes is plenty", "Here's your moment")
_LASTS = timedelta(days=30)
_PLAIN_WORDS = re.compile(r"[^\W\d_](?:[^\W\d_]|[ ,.!?'’—-])+")
_UNSAFE = re.compile(
    r"\b(tak\w*|took|swallow\w*|pop|dos\w+|doubl\w*|extra|another|two|twice|both|half|more|less|skip\w*|stop\w*|late\w*"
    r"|miss\w*|forg[eo]t\w*|again|still|already|finally|lazy|excuse\w*|should|must|streak|logged|done|food|water"
    r"|morning|afternoon|evening|night|tonight|yesterday|www|com)\b",
    re.IGNORECASE,
)
"""An opener is sent whatever the med, hour and history, so it may not advise, blame, or claim anything of them."""


def _written(scope: Scope) -> Openers | None:
    row = scope.one(scope.select(Review))
    return row.openers if row else None


def for_doses(scope: Scope) -> str:
    written = _written(scope)
    lines = (*written.doses, *_DOSE[len(written.doses) :]) if written else _DOSE
    return nudges.pick(lines, scope.clock.today.toordinal() + scope.clock.local().hour // 2)


def for_habit(scope: Scope, habit_id: int) -> str:
    written = _written(scope)
    lines = (*written.habits, *_HABIT[len(written.habits) :]) if written else _HABIT
    return nudges.pick(lines, scope.clock.today.toordinal() + habit_id + scope.clock.local().hour)


def are_stale(scope: Scope) -> bool:
    """Whether the user is about, has heard a whole round of the present lines, and has had them for a month."""
    written, since = _written(scope), scope.now - _LASTS
    if scope.user.last_seen_at < since or (written and written.at > since):
        return False
    prompts = scope.select(Message, col(Message.kind).in_((MessageKind.DOSE, MessageKind.HABIT)), Message.at > since)
    return len(scope.all(prompts.limit(len(_DOSE)))) == len(_DOSE)


def keep(scope: Scope, doses: Iterable[str], habits: Iterable[str]) -> None:
    """Store those that are safe to send. Where too few are, built-in lines make up the number."""
    row = scope.one(scope.select(Review)) or scope.add(Review(user_id=scope.user.id))
    before_a_colon = tuple(line.rstrip(".!?") for line in _safe(habits))
    row.openers = Openers(at=scope.now, doses=_safe(doses), habits=before_a_colon)


def _safe(lines: Iterable[str]) -> tuple[str, ...]:
    plain = (line for line in map(str.strip, lines) if len(line) <= LONGEST and _PLAIN_WORDS.fullmatch(line))
    harmless = (line for line in plain if not _UNSAFE.search(line) and COMMON.keys().isdisjoint(names.words(line)))
    return tuple(dict.fromkeys(harmless))[:WANTED]
