"""A reminder's terms: important, a count, counted from when it is done, and a nagging pace."""

from typing import Any

from kade.domain.core.walltime import Clock
from kade.language.intents.common import Remind
from kade.language.patterns import leading, runs
from kade.language.rulebook import Rulebook
from kade.language.times.grammar import duration_of, is_time_word
from kade.language.times.parsing import terminal_of
from kade.language.words import Word, Words, is_set_off
from kade.models.recurrence import EVERY_DAY, Unit

Terms = dict[str, Any]
"""Fields of Remind."""

NAG = "(keep [on] (nagging | reminding | bugging) | nag | pester)"
UNTIL_DONE = """
    until (i (do it | do | did it | answer | respond | reply | say [its] done | mark it [as] done)
    | [its | it is | im | i am] done | ive done it)
"""
IMPORTANT = "[really | very | super] (important | urgent)"
LAST_DONE = """
    [counting | counted] (after | from | since) (
        [when | each time | the last time | the day] i [last] <verb> (it | them | that) [last] | i last <verb>
        | [when] (its | it is | it was | theyre) [last] done | [the] last (time | completion) | [each] completion
    )
"""
_ITS = "(its | it is | this is | thats)"
_EVEN_IN_QUIET = "even (if | when | during | in | on) [im | i am | its] [on | in] (quiet [hours | time] | dnd | muted)"
_TIMES = "[[and] (for | stop after)] <count> times [in total | total | only]"
_NEXT_FEW = "[on | for] the next <count> <weekdays>"
_LONGEST = 14

_closing = Rulebook[Terms]()
_closing.fixed({"important": True}, f"(and {_ITS} | [and] (mark | make) it [as]) {IMPORTANT}")
_closing.fixed({"important": True}, _EVEN_IN_QUIET)
_closing.fixed({"nag": True}, f"[and] ({NAG} me | keep [on] nagging) [about it] [{UNTIL_DONE}]")
_closing.fixed({"nag": True}, "until i (do it | answer | respond | reply | say [its] done)")
_aside = Rulebook[Terms]()  # These count only after punctuation: not in "tell Sam it's important".
_aside.fixed({"important": True}, f"[{_ITS}] {IMPORTANT}")


@_closing(
    f"[and] [then] {NAG} [me] [about it] every <minutes> [{UNTIL_DONE}]",
    f"[and] [then] [again | repeat] every <minutes> {UNTIL_DONE}",
)
def _pace(minutes: float) -> Terms:
    return {"nag": True, "nag_minutes": round(minutes)}


def terms_in(words: Words, clock: Clock) -> tuple[Words, Terms]:
    """Return the words without those that set terms, and the terms. Give both to `with_terms` once they are read."""
    terms: Terms = {}
    for find in (_opening_importance, _closing_terms, _from_done, _count, _closing_terms):
        words, found = find(words, clock)
        terms |= found
    return words, terms


def with_terms(intent: Remind, terms: Terms) -> Remind | None:
    """Return None where they do not fit, as a count does not fit a reminder that comes once."""
    intent = intent.but(also=[with_terms(other, terms) for other in intent.also])
    repeat = intent.when.repeat
    if repeat is None:
        return None if terms.keys() & {"count", "from_done"} else intent.but(**terms)
    daily = (repeat.unit, repeat.every, repeat.weekdays_mask) == (Unit.DAY, 1, EVERY_DAY)
    if daily and "count" in terms and (not repeat.times or len(repeat.times) == terms["count"] > 1):
        return None  # "Every day, 3 times" may be three times a day.
    return as_pace(intent.but(**terms))


def as_pace(intent: Remind) -> Remind:
    """ "Nag me every 10 minutes" is one reminder with that pace, which stops when answered. It is not a repeat."""
    repeat = intent.when.repeat
    if not (intent.nag and repeat and repeat.unit is Unit.MINUTE) or intent.nag_minutes or intent.count:
        return intent
    return intent.but(when=intent.when.but(repeat=None), nag_minutes=repeat.every)


def _opening_importance(words: Words, _: Clock) -> tuple[Words, Terms]:
    """As in "important: remind me ..." and "set an important reminder ..."."""
    if size := leading(f"[this is] {IMPORTANT}", words):
        return words[size:], {"important": True}
    for at in range(min(len(words), 6)):
        if size := leading(f"{IMPORTANT} reminder", words[at:]):
            return words[:at] + words[at + size - 1 :], {"important": True}
    return words, {}


def _closing_terms(words: Words, clock: Clock) -> tuple[Words, Terms]:
    for start in range(max(3, len(words) - _LONGEST), len(words)):
        tail = words[start:]
        if tail[0].literal:
            continue
        if found := _closing.read(tail, clock) or (_aside.read(tail, clock) if is_set_off(tail[0]) else None):
            rest, earlier = _closing_terms(words[:start], clock)
            return rest, earlier | found
    return words, {}


def _find(pattern: str, words: Words) -> tuple[int, int, dict[str, Words]] | None:
    """Return the first run that fits, past the words that make the request, with one word in each slot."""
    for start, end, slots in runs(pattern, words, widest=1):
        counted = all(word.key.isdecimal() for word in slots.get("count", ()))
        if start >= 2 and counted and not words[start].literal:
            return start, end, slots
    return None


def _from_done(words: Words, _: Clock) -> tuple[Words, Terms]:
    """ "3 days after I last did it" becomes "every 3 days"."""
    if not (found := _find(LAST_DONE, words)):
        return words, {}
    start, end, _slots = found
    before, after = words[:start], words[end:]
    gap = next((at for at in range(max(1, start - 4), start) if duration_of(before[at:])), None)
    if gap and before[gap - 1].key != "every":
        before = (*before[:gap], Word("every", "every", " ", " "), *before[gap:])
    return before + after, {"from_done": True}


def _count(words: Words, _: Clock) -> tuple[Words, Terms]:
    """As in "every day at 8pm, 3 times" and "the next 4 Fridays". The "10 times" of "jump 10 times" is not one."""
    if (found := _find(_NEXT_FEW, words)) and terminal_of(found[2]["weekdays"][0].key) == "WEEKDAYS":
        start, end, slots = found
        return words[:start] + slots["weekdays"] + words[end:], {"count": int(slots["count"][0].key)}
    if not (found := _find(_TIMES, words)):
        return words, {}
    start, end, slots = found
    [number] = slots["count"]
    apart = is_set_off(words[start]) or not words[start].is_number or is_time_word(words[start - 1])
    closes = end == len(words) or is_set_off(words[end]) or leading("to | about | starting", words[end:])
    return (words[:start] + words[end:], {"count": int(number.key)}) if apart and closes else (words, {})
