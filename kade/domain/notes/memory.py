"""Folding older conversation into a few summaries. They quote the user, so they need no model and invent nothing."""

from collections.abc import Collection, Iterable
from itertools import groupby, pairwise, takewhile

from sqlmodel import col, func, select

from kade.domain.core import describe, names
from kade.domain.core.scope import Scope
from kade.domain.notes import note_index
from kade.domain.outbox import inbox
from kade.models.messages import Inbound
from kade.models.notes import Excerpt, Summary

MAX_SUMMARIES = 6
MAX_EXCERPTS = 3
_EXCERPT_LENGTH = 110
_WORTH_KEEPING = 3
"""Fewer telling words than this is "took it" or "thanks"."""
_BATCH = 2000


def summaries(scope: Scope) -> list[Summary]:
    """Oldest first. The older one is, the more days it covers."""
    return scope.all(scope.select(Summary).order_by(col(Summary.through_id)))


def unfolded(scope: Scope, limit: int = _BATCH) -> list[Inbound]:
    """The answered messages from before today that no summary covers yet."""
    through = scope.session.exec(select(func.max(Summary.through_id)).where(Summary.user_id == scope.user.id)).one()
    spoken = scope.select(Inbound, Inbound.id > (through or 0), col(Inbound.kind).not_in(inbox.PRESSES))
    today = scope.clock.start_of(scope.clock.today)
    rows = scope.all(spoken.order_by(col(Inbound.id)).limit(limit))
    return list(takewhile(lambda row: row.done_at and row.sent_at < today, rows))


def fold(scope: Scope) -> None:
    """Summarise one batch of messages. Call it until nothing is `unfolded`."""
    kept = summaries(scope)
    for day, group in groupby(unfolded(scope), lambda row: scope.clock.day_of(row.sent_at)):
        rows = list(group)
        said = (Excerpt(inbound_id=row.id, text=describe.shortened(row.text, _EXCERPT_LENGTH)) for row in rows)
        summary = Summary(
            user_id=scope.user.id,
            first_day=day,
            last_day=day,
            through_id=rows[-1].id,
            messages=len(rows),
            excerpts=_most_telling(said),
        )
        kept.append(scope.add(summary))
        if len(kept) > MAX_SUMMARIES:
            _merge_two(scope, kept)


def drop_excerpts(scope: Scope, inbound_ids: Collection[int]) -> None:
    for summary in summaries(scope):
        summary.excerpts = tuple(excerpt for excerpt in summary.excerpts if excerpt.inbound_id not in inbound_ids)


def _merge_two(scope: Scope, kept: list[Summary]) -> None:
    """Merge the two neighbours that cover the least time for their age, so that detail fades with distance."""
    latest = max(summary.last_day for summary in kept)

    def coarseness(pair: tuple[Summary, Summary]) -> float:
        return ((pair[1].last_day - pair[0].first_day).days + 1) / ((latest - pair[1].last_day).days + 1)

    older, newer = min(pairwise(kept), key=coarseness)
    newer.first_day, newer.last_day = min(older.first_day, newer.first_day), max(older.last_day, newer.last_day)
    newer.messages += older.messages
    newer.excerpts = _most_telling([*older.excerpts, *newer.excerpts])
    kept[:] = [summary for summary in kept if summary is not older]
    scope.session.delete(older)


def _most_telling(excerpts: Iterable[Excerpt]) -> tuple[Excerpt, ...]:
    """Pick the excerpts that add the most new words, so that a daily "took my meds" is kept once."""
    candidates = {names.key(one.text): (one, set(note_index.telling_words(one.text))) for one in excerpts}.values()
    picked: list[Excerpt] = []
    known: set[str] = set()
    while candidates and len(picked) < MAX_EXCERPTS:
        best, words = max(candidates, key=lambda pair: (len(pair[1] - known), pair[0].inbound_id))
        if len(words - known) < _WORTH_KEEPING:
            break
        picked.append(best)
        known |= words
    return tuple(sorted(picked, key=lambda one: one.inbound_id))
