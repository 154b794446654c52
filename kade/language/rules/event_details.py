"""Details added to an event afterwards, and questions about one. With no such event, the message is read afresh."""

from kade.language.event_reading import TRAVEL
from kade.language.guards import has_second_request, has_time
from kade.language.intents.common import Intent, Remark, SmallTalk
from kade.language.intents.events import DoBefore, Prepare, ShowClashes, ShowEvent
from kade.language.names import IT, Target
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.grammar import phrase_of
from kade.language.times.leads import WARN_ME, Lead, leads_in, minutes_in
from kade.language.times.moments import SaidTime
from kade.language.word_classes import FEELINGS
from kade.language.words import Word, Words, spelled, split, vocabulary

rule = Rulebook[Intent]()

_DAY = 24 * 60
_TOO = "[too | as well | also | instead]"
_IT_IS = "(its | it is | thats | that is | itll be | it will be | theyre | they are | this is)"
_ABOUT = "[about | around | like | roughly | only | probably | maybe]"
_NOT_A_PLACE = FEELINGS | vocabulary("me you us them him her hold fire track time sale purpose way hand progress")


@rule(
    f"({WARN_ME}) <lead> [[of] <name>] {_TOO}",
    f"<name> (remind | warn) me <lead> {_TOO}",
    f"(remind | warn) me (about | of) <name> <lead> {_TOO}",
    mood=Mood.QUESTION,
)
def heads_up(lead: Words, name: Target = IT) -> Prepare | None:
    leads = leads_in(lead)
    is_a_name = " to " not in f" {name['name']} " and not (name["name"] and phrase_of(split(name["name"])))
    return Prepare(**name, leads=leads, guessed=True) if leads and is_a_name else None


@rule("[give me | i (want | need)] [a] <minutes> [of] (warning | notice | heads up) [for <name>]")
def so_much_warning(minutes: float, name: Target = IT) -> Prepare:
    return Prepare(**name, leads=(Lead(minutes=round(minutes)),), guessed=True)


@rule(
    f"({WARN_ME}) <lead> (before [<name>] | beforehand) (to <title> | so [that] i <note>)",
    "remind me to <title> <lead> before [<name>]",
    priority=Priority.GUESS,
)
def remind_before(lead: Words, name: Target = IT, title: str = "", note: Words = ()) -> Prepare | None:
    """As in "remind me the night before the dentist to fast"."""
    leads = leads_in((*lead, Word("before", "")))
    return Prepare(**name, leads=leads, text=title, guessed=True) if leads else None


@rule(f"({WARN_ME}) <lead> before not to <title>")
def remind_not_to(lead: Words, title: str) -> Intent | None:
    return remind_before(lead, title=f"don't {title}")


@rule(
    "[i | we] (need [to] | have to | gotta | must) <title>"
    " ((before | by) then | [<lead>] (before | in time for) <name>)",
    "([i | we] (need to | have to | gotta | must) <title> | <title> [is] due) <lead> before",
    mood=Mood.STATEMENT,
    priority=Priority.GUESS,
)
def do_before(title: str, name: Target = IT, lead: Words = ()) -> DoBefore | None:
    leads = leads_in((*lead, Word("before", ""))) if lead else (Lead(minutes=0),)
    return DoBefore(**name, title=title, days=leads[0].minutes // _DAY, guessed=True) if leads else None


@rule(f"<lead> {_TOO}", mood=Mood.STATEMENT)
def another_heads_up(lead: Words) -> Intent | None:
    """As in "and the night before". Alone, "an hour earlier" is a move."""
    return None if lead[-1].key == "earlier" else heads_up(lead)


_I_MUST = "[i | we | ill | well] [need to | have to | gotta | must | should | want to]"
_LEAVE = "(leave [home | the house | work] | head out | set off | be out the door)"


@rule(
    TRAVEL.replace("<length>", "<lead>"),
    "[it] takes [me] [about] <lead> to (get to | drive to | walk to | reach) <name>",
    f"{_I_MUST} {_LEAVE} ([for <name>] <lead> (before | early) | <lead> (before | early for) <name>)",
    "<name> is [about] [a] <lead> (away | drive | walk)",
    mood=Mood.STATEMENT,
)
def travel_time(lead: Words, name: Target = IT) -> Prepare | None:
    minutes = minutes_in(lead)
    return Prepare(**name, travel_minutes=minutes, guessed=True) if minutes and minutes < _DAY else None


@rule(
    f"{_I_MUST} {_LEAVE} [for (it | that)] <time> [for <name>]",
    f"[[for] <name>] {_I_MUST} {_LEAVE} <time>",
    f"{_I_MUST} {_LEAVE} for <name> <time>",
    mood=Mood.STATEMENT,
)
def leave_by(time: SaidTime, name: Target = IT) -> Prepare:
    return Prepare(**name, leave_at=time, guessed=True)


@rule(
    f"{_I_MUST} (arrive | be there | get there | check in | report | drop off | doors [open] | kick off | [it] starts)"
    " [time] [is] <time> [[and] (pick up | collect | until) [is] <end>]",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
def arrive_by(time: SaidTime, end: SaidTime | None = None) -> Prepare:
    return Prepare(arrive_at=time, ends_at=end, guessed=True)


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
    f"([<name>] lasts [for] | make it) {_ABOUT} <minutes>",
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


@rule(f"({_IT_IS} | <name> is) with <person>", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def with_whom(person: str, name: Target = IT) -> Prepare:
    return Prepare(**name, person=person, guessed=True)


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
    "(what time do i (need | have) to | (when | what time) should i) leave [today | tonight | tomorrow]",
    mood=Mood.QUESTION,
)
def when_to_leave(name: Target = IT) -> ShowEvent:
    return ShowEvent(**name, guessed=True)


rule.fixed(
    SmallTalk(remark=Remark.OK),
    "omw | [im | i am] (on (my | the) way | leaving | heading (out | off | over | there) | setting off) [now]",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
