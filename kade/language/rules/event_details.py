"""Details added to an event afterwards, and questions about one. With no such event, the message is read afresh."""

from datetime import time as Time

from kade.language.event_intents import Lead, Prepare, ShowClashes, ShowEvent
from kade.language.event_reading import BEFORE, TRAVEL, minutes_in
from kade.language.grammar import phrase_of
from kade.language.guards import has_second_request, has_time
from kade.language.intents import Intent
from kade.language.moments import SaidTime
from kade.language.names import IT, Target
from kade.language.patterns import fits, leading
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.word_classes import FEELINGS
from kade.language.words import Words, is_set_off, spelled, split, vocabulary

rule = Rulebook[Intent]()

_DAY = 24 * 60
_TOO = "[too | as well | also]"
_WARN_ME = """
    ([i] [also] (want | need) | id like | [also] (give | send) me | add | set | put) [a | another]
        (heads up | reminder | warning | nudge | alert | ping) [for (it | that)]
    | (remind | warn | ping | tell | nudge | alert | text) me [again | also] [(about | of) (it | that)]
    | let me know | [a | another] (heads up | reminder)
"""
_SET_LEADS = {
    "[on] [the] (night | evening) before": Lead(minutes=_DAY, at=Time(19)),
    "[on] [the] morning before": Lead(minutes=_DAY, at=Time(9)),
    "[on] [the] (morning | day) of [it] | on the (morning | day) | that (morning | day)": Lead(minutes=0, at=Time(8)),
}
_IT_IS = "(its | it is | thats | that is | itll be | it will be | theyre | they are | this is)"
_ABOUT = "[about | around | like | roughly | only | probably | maybe]"
_NOT_A_PLACE = FEELINGS | vocabulary("me you us them him her hold fire track time sale purpose way hand progress")


def _lead(words: Words, before: Words) -> Lead | None:
    """One heads-up. In "a week and a day before", the first shares the `before` of the second."""
    if set_lead := next((lead for pattern, lead in _SET_LEADS.items() if fits(pattern, words)), None):
        return set_lead
    size = next((size for size in (2, 1) if words[size:] and fits(BEFORE, words[-size:])), 0)
    minutes = minutes_in(words[: len(words) - size]) if size or before else None
    return Lead(minutes=minutes) if minutes else None


def _leads(words: Words) -> tuple[Lead, ...]:
    """As in "the night before and an hour before". "An hour and a half before" is one."""
    for at, word in enumerate(words):
        rest = words[at + leading("and [again | also | then]", words[at:]) :]
        if at and (word.key == "and" or is_set_off(word)) and (others := _leads(rest)):
            first = _lead(words[:at], rest)
            if first and (first.minutes >= _DAY or _lead(words[:at], ())):
                return first, *others
    return (only,) if words and (only := _lead(words, ())) else ()


@rule(
    f"({_WARN_ME}) <lead> [[of] <name>] {_TOO}",
    f"(remind | warn) me (about | of) <name> <lead> {_TOO}",
    mood=Mood.QUESTION,
)
@rule(f"<lead> {_TOO}", mood=Mood.STATEMENT)
def heads_up(lead: Words, name: Target = IT) -> Prepare | None:
    leads = _leads(lead)
    is_a_name = " to " not in f" {name['name']} " and not (name["name"] and phrase_of(split(name["name"])))
    return Prepare(**name, leads=leads, guessed=True) if leads and is_a_name else None


@rule(
    TRAVEL.replace("<length>", "<lead>"),
    "[it] takes [me] [about] <lead> to (get to | drive to | walk to | reach) <name>",
    "<name> is [about] [a] <lead> (away | drive | walk)",
    mood=Mood.STATEMENT,
)
def travel_time(lead: Words, name: Target = IT) -> Prepare | None:
    minutes = minutes_in(lead)
    return Prepare(**name, travel_minutes=minutes, guessed=True) if minutes and minutes < _DAY else None


_I_MUST = "[i | we | ill | well] [need to | have to | gotta | must | should | want to]"
_LEAVE = "(leave [home | the house | work] | head out | set off | be out the door)"


@rule(
    f"{_I_MUST} {_LEAVE} [for (it | that)] <time> [for <name>]",
    f"[for <name>] {_I_MUST} {_LEAVE} <time>",
    f"{_I_MUST} {_LEAVE} for <name> <time>",
    mood=Mood.STATEMENT,
)
def leave_by(time: SaidTime, name: Target = IT) -> Prepare:
    return Prepare(**name, leave_at=time, guessed=True)


@rule(
    "[it | <name>] [should] (ends | end | finishes | finish | is over | (goes | runs | lasts) [on] until) <time>",
    f"[{_IT_IS}] until <time>",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
def ends_at(time: SaidTime, name: Target = IT) -> Prepare:
    return Prepare(**name, ends_at=time, guessed=True)


@rule(
    f"(it | itll | it will | [it] should) (take | takes | last | lasts | run | runs) [for] {_ABOUT} <minutes>",
    f"({_IT_IS} | <name> is) {_ABOUT} <minutes> long | {_IT_IS} {_ABOUT} [for] <minutes>",
    f"[<name>] lasts [for] {_ABOUT} <minutes>",
    mood=Mood.STATEMENT,
    priority=Priority.LAST_RESORT,
)
def lasts(minutes: float, name: Target = IT) -> Prepare | None:
    return Prepare(**name, lasts_minutes=round(minutes), guessed=True) if 5 <= minutes < _DAY else None


@rule(
    f"{_IT_IS} [over | down | held] (at | in | on | via) <body>",
    "[the] (address | location | venue | place) [is] [at] <body>",
    "<name> (is | will be) [held] (at | on | in) <body>",
    mood=Mood.STATEMENT,
    priority=Priority.LAST_RESORT,
)
def place(body: Words, name: Target = IT) -> Prepare | None:
    """An address has numbers, which must not make it a time: "it's at 14 Elm Road", but not "it's at 3"."""
    is_a_time = phrase_of(body) or has_time(body) or (body[0].is_number and body[-1].is_number)
    if is_a_time or has_second_request(body) or len(body) > 12 or body[-1].key in _NOT_A_PLACE:
        return None
    return Prepare(**name, place=spelled(body), guessed=True)


_CLASH = "(clash | conflict | overlap | collide)"


@rule(
    f"(does | will | would) <name> {_CLASH} [with (anything | something) [else]]",
    "[are there | is there | do i have] (any | a) (clash | clashes | conflict | conflicts | overlaps) [with <name>]",
    "am i double booked | (do i have | is there) anything else (then | at that time | on then) | am i free then",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)
def clashes(name: Target = IT) -> ShowClashes:
    return ShowClashes(**name, guessed=True)


@rule(
    "(when | what time) (should i | do i (need | have) to | must i) (leave | head out | set off) for <name>",
    "(when | what time) should i leave | (when | what time | where) (is | was) (it | that) [again]",
    mood=Mood.QUESTION,
)
def when_to_leave(name: Target = IT) -> ShowEvent:
    return ShowEvent(**name, guessed=True)
