"""Whether to have the service cache the tools and the system prompt.

Writing them costs a quarter more, and a call within five minutes then pays a tenth. Someone who writes a few times a
day would pay the extra and never get it back, so the recent calls decide. All users share the one cached prefix.
"""

from datetime import datetime, timedelta
from itertools import pairwise

from sqlmodel import Session, col, select

from kade.agent.prices import CACHE_READ, CACHE_WRITE
from kade.models.usage import ModelCall, Purpose

_LIFE = timedelta(minutes=5)
_LOOKED_AT = 40
_BREAK_EVEN = (CACHE_WRITE - 1) / (CACHE_WRITE - CACHE_READ)
"""The share of calls that must come soon after another."""


def pays(session: Session, at: datetime) -> bool:
    """It looks only at calls before `at`, so every call for one message gets the same answer."""
    earlier = select(ModelCall).where(ModelCall.purpose == Purpose.CHAT, ModelCall.at < at)
    calls = session.exec(earlier.order_by(col(ModelCall.id).desc()).limit(_LOOKED_AT)).all()
    if not calls:
        return False
    if at - calls[0].at < _LIFE and (calls[0].cache_write_tokens or calls[0].cache_read_tokens):
        return True
    times = [at, *(call.at for call in calls)]
    followed_soon = sum(later - before < _LIFE for later, before in pairwise(times))
    return followed_soon / len(calls) > _BREAK_EVEN
