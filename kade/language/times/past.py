"""From a phrase to when something happened. What has no one reading raises ValueError."""

from datetime import date, time, timedelta

from kade.domain.core.walltime import Clock
from kade.language.times.days import DAY_FIELDS, days_meant
from kade.language.times.moments import Past, SaidTime
from kade.language.times.phrase import Phrase, plain_part, readings

# A missing start or end is that of the user's day.
_STRETCHES = {
    "morning": (None, 12),
    "breakfast": (None, 12),
    "lunch": (11, 15),
    "afternoon": (12, 18),
    "dinner": (16, 22),
    "evening": (17, None),
    "night": (17, None),
    "bedtime": (19, None),
}


def past_of(phrase: Phrase, clock: Clock) -> Past:
    """A stretch of today may still be to come, as in "skip tonight's dose"."""
    if phrase.said - DAY_FIELDS - {"times", "daypart", "ago"} or len(phrase.times or ()) > 1:
        raise ValueError("not one moment in the past")
    if phrase.said == {"ago"} and phrase.ago and not phrase.ago.is_whole_days:
        return Past(start=(-phrase.ago).from_now(clock))
    days = days_meant(phrase, clock, -1)
    if days and days[0] > clock.today:
        raise ValueError("not yet")
    if phrase.times:
        return _moment(phrase.settled_times()[0], days[0] if days else None, clock)
    day = days[0] if days else clock.today
    first, last = _STRETCHES.get(plain_part(phrase.daypart or ""), (None, None))
    start, end = clock.span_of(day)
    return Past(start=clock.at(day, time(first)) if first else start, end=clock.at(day, time(last)) if last else end)


def _moment(said: SaidTime, day: date | None, clock: Clock) -> Past:
    moments = [
        clock.at(each + timedelta(at < clock.preferences.day_starts), at)
        for each in ([day] if day else [clock.today - timedelta(1), clock.today])
        for at in readings(said)
    ]
    if day and said.label == "morning" and moments[0] > clock.now:
        moments = [clock.at(day, said.at)]
    gone = sorted(moment for moment in moments if moment <= clock.now)
    if not gone:
        raise ValueError("it is still to come")
    if said.certain or len(gone) == 1:
        return Past(start=gone[-1])
    return Past(start=gone[-1], earlier=gone[-2], day_said=bool(day))
