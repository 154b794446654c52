"""Reading an answer that supplies what a request lacked: a schedule, a title, a count or a time."""

import re
from datetime import datetime, timedelta

from kade.domain.core.walltime import Clock
from kade.language.health.new_meds import schedule_in
from kade.language.intents.common import About, AddMed, Took
from kade.language.loose.clauses import clauses_of
from kade.language.loose.forms import is_a_question
from kade.language.reader import read
from kade.language.words import split

_COUNT = re.compile(r"(?i:(?:like|about|around|only|just) )*(\d{1,6}(?:[.,]\d\d?)?)(?: ?[^\W\d]{1,20}\b){0,2}[.!]*")
_MEANT = re.compile(r"(?:(?:oh|no|sorry),? )?i meant? (?:to )?(.+)", re.IGNORECASE)


def schedule(text: str, clock: Clock) -> AddMed | None:
    """An answer to "When do you take it?" can say all that the request could have. "8:30" needs no "at"."""
    readings = (schedule_in(split(f"{joint} {text}"), clock) for joint in ("", "at"))
    return next(filter(None, readings), None)


def title(text: str, clock: Clock) -> str | None:
    meant = _MEANT.fullmatch(text.strip())
    return meant[1] if meant and read(text, clock) is None else None


def is_the_thing_itself(text: str, clock: Clock) -> bool:
    """Whether it answers "what shall I add?". A request, a question or several things are read as they stand."""
    said = read(text, clock)
    is_a_request = said is not None and not (isinstance(said, About) and said.guessed)
    return not (is_a_request or is_a_question(split(text)) or len(clauses_of(text)) > 1)


def count(text: str) -> float | None:
    """A number, with up to two words after it."""
    found = _COUNT.fullmatch(text.strip())
    return float(found[1].replace(",", ".")) if found else None


def times_within(text: str, start: datetime, end: datetime, clock: Clock) -> list[datetime]:
    """Each instant of that stretch that a time of day can mean. An hour with no am or pm may mean two."""
    readings = (read(f"took it {joint} {text}", clock) for joint in ("", "at"))
    past = next((said.past for said in readings if isinstance(said, Took) and said.past and not said.past.end), None)
    if past is None:
        return []
    first = clock.local(start).date()
    times = {clock.local(at).time() for at in (past.start, past.earlier) if at}
    instants = (clock.at(first + timedelta(days), at) for days in (0, 1) for at in times)
    return sorted(at for at in instants if start <= at < end)
