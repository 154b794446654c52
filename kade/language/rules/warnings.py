"""A reminder that comes some while before the time that is said: "an hour before my 3pm call"."""

from dataclasses import replace
from datetime import timedelta

from kade.domain.core.walltime import Clock
from kade.language.guards import is_plain
from kade.language.intents.common import Intent, Remind
from kade.language.patterns import leading, runs
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.rules.reminders import REMIND_ME
from kade.language.times.extract_time import lift
from kade.language.times.grammar import phrase_of
from kade.language.times.leads import Lead, leads_in
from kade.language.times.moments import SaidTime, When
from kade.language.times.phrase import Phrase
from kade.language.times.when import when_of
from kade.language.word_classes import VERBS
from kade.language.words import Word, Words, spelled
from kade.models.recurrence import Unit

rule = Rulebook[Intent](priority=Priority.LAST_RESORT)

_IN_GOOD_TIME = Lead(minutes=30)


@rule(f"({REMIND_ME}) <body>", mood=Mood.QUESTION)
def remind_ahead_of(clock: Clock, body: Words) -> Remind | None:
    """The words that say when the thing itself is stay in the reminder."""
    for start, end, slots in runs("[about] <length> (before | beforehand | in advance)", body, widest=5):
        leads = leads_in((*slots["length"], Word("before", "")))
        if len(leads) == 1:
            return _ahead_of(*_action_and_occasion(body[:start], body[end:]), leads[0], clock)
    return None


@rule(f"({REMIND_ME}) <body>", mood=Mood.QUESTION, priority=Priority.GUESS)
def remind_in_good_time(clock: Clock, body: Words) -> Remind | None:
    """ "Before 5pm" is too late at 5pm."""
    for start, end, slots in runs("before <hour>", body, widest=4):
        deadline = phrase_of(slots["hour"])
        if deadline and deadline.times and not leads_in(body[max(0, start - 2) : start + 1]):
            lifted = lift((*body[:start], body[start]._replace(key="at"), *body[start + 1 :]))
            when = _earlier(lifted.phrase, _IN_GOOD_TIME, clock)
            return Remind(text=f"{lifted.text} {spelled(body[start:end])}", when=when) if lifted.text else None
    return None


def _action_and_occasion(before: Words, after: Words) -> tuple[Words, Words]:
    """Part "to leave | my 4:30 class" or "| the game at 7 to order pizza". The first may be missing."""
    if leading("to", before):
        return before[1:], after
    words = before[leading("about | of | that", before) :] + after
    to = next((at for at, word in enumerate(words[:-1]) if word.key == "to" and words[at + 1].key in VERBS), len(words))
    return words[to + 1 :], words[:to]


def _ahead_of(action: Words, occasion: Words, lead: Lead, clock: Clock) -> Remind | None:
    if not occasion or not is_plain(action, timed=True):
        return None
    only_a_time = phrase_of(occasion)
    phrase = only_a_time or lift((Word("about", ""), *occasion)).phrase
    text = (
        spelled(action) if only_a_time else f"{spelled(action)} ({spelled(occasion)})" if action else spelled(occasion)
    )
    return Remind(text=text, when=_earlier(phrase, lead, clock)) if phrase.said and text else None


def _earlier(phrase: Phrase, lead: Lead, clock: Clock) -> When:
    """Raises ValueError where that has passed, or where a repeat would fall on other days than it can name."""
    when = when_of(phrase, clock)
    by = timedelta(minutes=lead.minutes_before(when.at, clock))
    if (repeat := when.repeat) is None:
        if when.at - by <= clock.now:
            raise ValueError("that has passed")
        return When(at=when.at - by)
    was, now = clock.local(when.at), clock.local(when.at) - by
    days = (was.date() - now.date()).days
    if len(repeat.times) > 1 or repeat.unit is Unit.MINUTE or repeat.starts_on or repeat.nth:
        raise ValueError("too involved")
    weekdays = tuple(sorted((day - days) % 7 for day in phrase.weekdays or ())) or None
    if phrase.month_day and not 0 < phrase.month_day - days < 29:
        raise ValueError("in the month before")
    month_day = phrase.month_day and phrase.month_day - days
    moved = replace(phrase, weekdays=weekdays, month_day=month_day, times=(SaidTime(at=now.time()),), daypart=None)
    return when_of(moved, clock)
