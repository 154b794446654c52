"""Ordinary talk that an event has moved, that another like it is booked, or of how to get to one."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import chain, pairwise

from kade.actions.turn import Turn
from kade.chat import finding
from kade.chat.lately import Named
from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.domain.core.tables import distinct
from kade.domain.core.walltime import Clock
from kade.domain.events import events, occurrences
from kade.domain.outbox import buttons
from kade.language import rescheduling
from kade.language.cues import cues_in
from kade.language.event_reading import event_in
from kade.language.intents.common import Intent, Move
from kade.language.intents.events import AddEvent, BookAgain, Prepare
from kade.language.loose.said import Reading
from kade.language.reader import read
from kade.language.reasons import cut_at_pauses
from kade.language.word_classes import VERBS
from kade.language.words import bare, split, starts_sentence
from kade.models.events import Event

_LONGEST = 300
_LATELY = timedelta(days=2)


def readings(turn: Turn, text: str) -> list[Reading]:
    if text != turn.inbound.text or len(text) > _LONGEST:
        return []
    return [*filter(None, [_with_details(text, turn.scope.clock)]), *_rescheduled(turn, text)]


def _with_details(text: str, clock: Clock) -> Reading:
    """An event, or a move, followed by its details: "surgery Feb 3, need to arrive by 6:30am"."""
    clauses = [clause for clause in cut_at_pauses(split(text)) if clause[0].key != "because"]
    details: list[Intent] = []
    while clauses[1:] and isinstance(detail := read(bare(clauses[-1]), clock), Prepare) and not detail.place:
        details.insert(0, detail)
        clauses.pop()
    head = tuple(chain(*clauses))
    if not details or any(starts_sentence(*pair) for pair in pairwise(head)):
        return ()
    told = read(bare(head), clock) or event_in(head, clock)
    is_a_task = isinstance(told, AddEvent) and split(told.title)[0].key in VERBS | {"need", "i"}
    return (told, *details) if isinstance(told, AddEvent | Move) and not is_a_task else ()


def _rescheduled(turn: Turn, text: str) -> list[Reading]:
    if (told := rescheduling.read(text, turn.scope.clock)) is None:
        return []
    just_over = _just_over(turn.scope)
    waiting = [row for _, row in buttons.still_open(turn.scope)]
    named = _named(text, [*events.candidates(turn.scope), *just_over, *waiting])
    if not all(isinstance(row, Event) for row in named):
        return []
    if told.is_another and len(meant := named or just_over[-1:]) == 1:
        return [(finding.aimed(BookAgain(when=told.when), *meant),)]
    if not told.is_another and len(named) == 1:
        return [(finding.aimed(Move(when=told.when, cues=cues_in(text)), *named),)]
    return []


def _just_over(scope: Scope) -> list[Event]:
    lately = occurrences.between(scope, scope.now - _LATELY, scope.now)
    return [one.event for one in lately if one.start < scope.now and one.event.calendar_id is None]


def _telling(title: str) -> list[str]:
    return [term for term in names.terms(title) if len(term) > 2 and term not in ("with", "and", "from")]


def _named(text: str, among: Sequence[Named]) -> list[Named]:
    """Those with most of their title's longer words in the text."""
    shared = [sum(bool(names.best(term, [text], str)) for term in _telling(finding.name_of(row))) for row in among]
    most = max(shared, default=0)
    return distinct(row for row, count in zip(among, shared, strict=True) if count == most > 0)
