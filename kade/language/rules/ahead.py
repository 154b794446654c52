"""Looking ahead and back: any day or range, free time, search, what is overdue, and what to do now."""

from datetime import date, timedelta

from kade.domain.core.walltime import Clock
from kade.language.common_patterns import WHATS
from kade.language.guards import has_second_request, is_plain
from kade.language.intents.common import Intent, Show, View
from kade.language.intents.events import (
    ClearOverdue,
    PlanDay,
    Search,
    ShowDays,
    ShowFree,
    ShowMore,
    ShowNextEvent,
    ShowOverdue,
    WhatNow,
)
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.days import one_day
from kade.language.times.phrase import Phrase
from kade.language.times.ranges import days_in, hours_in
from kade.language.words import Words, bare, spelled, vocabulary

rule = Rulebook[Intent]()

_PLANS = "(calendar | schedule | agenda | plans | plan | events | appointments | meetings)"
_ON = "[going on | on | up | happening | planned | scheduled | coming up | due | to do]"
_IN_MY_CALENDAR = f"[(on | in) (my | the) ({_PLANS} | plate | list)]"
_THINGS = "(events | meetings | appointments | plans | reminders | deadlines | bills)"
_OVERDUE = "[all [of]] [the | my] (overdue [stuff | things | todos | items | ones] | everything [thats] overdue)"
_ALL_DONE = "(its | theyre) [all] done"
_WHAT_FITS = "[[so] (what (can | should) i (do | knock out | get done) | what now | give me something | what fits)]"
_I_HAVE = "(i [only] (have | have got | got) | ive [only] got)"
_OF_MEDS = vocabulary("dose doses med meds pill pills refill reminder reminders")


@rule(
    f"({WHATS} | what (do i have | have i got)) {_ON} {_IN_MY_CALENDAR} <lead>",
    f"(what (am i doing | do i (need | have) to do) | [(do i have | is there | have i got)] anything {_ON}) <lead>",
    f"(what | which | how many) {_THINGS} (do i have | have i got | are [there | due]) {_ON} <lead>",
    f"[do i have | are there] any {_THINGS} {_ON} <lead>",
    f"[show [me] | tell me | give me | check | list | {WHATS}] [my | the] {_PLANS} [look like | like] <lead>",
    f"(what | how) does [my {_PLANS} | my day] <lead> look [like]",
    f"(what | how) does my ({_PLANS} | day) look [like] <lead>",
    f"(hows | how is | {WHATS}) <lead> (looking [like] | look like | like)",
    "show [me] <lead>",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)
def whats_on(clock: Clock, lead: Words) -> Intent:
    first, last = days_in(lead, clock)
    return Show(view=View.TODAY) if first == last == clock.today else ShowDays(first=first, last=last)


@rule("<lead>", mood=Mood.QUESTION, priority=Priority.LAST_RESORT)
def just_a_day(clock: Clock, lead: Words) -> Intent | None:
    """ "Tomorrow?" asks what is on."""
    return whats_on(clock, lead) if "?" in lead[-1].after else None


@rule(f"[show [me] | {WHATS}] <whose> {_PLANS}", mood=Mood.QUESTION)
def its_agenda(clock: Clock, whose: Phrase) -> Intent:
    day = one_day(whose, clock)
    return Show(view=View.TODAY) if day == clock.today else ShowDays(first=day, last=day)


@rule(
    "[show [me]] (this week | my week | [the] week ahead) | week",
    f"{WHATS} (coming [up] | ahead | due [soon]) | anything coming up | upcoming",
    f"{WHATS} (on | in) (my | the) calendar",
    "[show [me] | check] [my] (calendar | [upcoming] (events | appointments))",
    mood=Mood.QUESTION,
)
def week_ahead(clock: Clock) -> ShowDays:
    return ShowDays(first=clock.today, last=clock.today + timedelta(6))


@rule(
    "what (did | have) i [actually] (get done | got done | gotten done | finish | finished | complete | completed"
    " | accomplish | accomplished | done) [so far] [<lead>] [so far]",
    "what did i do <lead> | what got done [<lead>] | show [me] what i (did | got done | finished) [<lead>]",
    mood=Mood.QUESTION,
)
def what_got_done(clock: Clock, lead: Words = ()) -> ShowDays:
    first, last = days_in(lead, clock, -1) if lead else (clock.today, clock.today)
    return ShowDays(first=first, last=last, done=True)


@rule(
    "[when] am i (free | busy | available | booked) [<lead>]",
    "(do i have | have i got) [any] [free] time <lead> | is <lead> (free | clear | open)",
    mood=Mood.QUESTION,
)
def am_i_free(clock: Clock, lead: Words = ()) -> ShowFree:
    if not lead or lead[-1].key == "now":
        return ShowFree(start=clock.now, end=clock.span_of(clock.today)[1] - timedelta(hours=4))
    start, end = hours_in(lead, clock)
    return ShowFree(start=start, end=end)


rule.fixed(
    Show(view=View.REMINDERS),
    "how (long | much (time | longer)) [is] [left] (on | until) (the | my) timer | how long [is] left",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)
rule.fixed(
    ShowNextEvent(),
    f"(whens | when is | {WHATS} | how long (until | before) | what time is) my next (meeting | event | appointment)",
    "[my] next (meeting | event | appointment) | when do i (need | have) to leave",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)


@rule(
    "search [for] <body>",
    "(show | list) [me] [my | the] <body> (notes | readings)",
    "(do i have | have i got | is there) anything about [the | my] <body>",
    mood=Mood.QUESTION,
    priority=Priority.LOOSE,
)
def search(body: Words) -> Search | None:
    """Words lose their edges, and "#482" or "C++" may matter."""
    return None if has_second_request(body) else Search(query=spelled(body), guessed=len(body) > 3)


@rule(
    "(whens | when is | what (time | day) is | how long until) [the | my | our] [next] <body> [again | due]",
    "find [my | the] <body>",
    mood=Mood.QUESTION,
    priority=Priority.GUESS,
)
def when_is(body: Words) -> Search | None:
    about_meds = any(word.key in _OF_MEDS for word in body)
    named = is_plain(body) and body[0].key not in ("it", "that", "a", "out")
    return Search(query=bare(body), guessed=True) if named and not about_meds and len(body) <= 4 else None


rule.fixed(
    ShowMore(),
    "[show [me] | see] (more | the rest) | what else | next page",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)
rule.fixed(
    WhatNow(another=True),
    "[no | nah | nope] [give me | pick | try | how about] something (else | different)",
    "[no | nah | nope] [give me | pick | try | how about] (another | a different) (one | thing)",
    "not (that | this) [one] [something (else | different | easier | smaller)] | anything else",
    "[give me] something (easier | smaller | quicker)",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)
rule.fixed(
    WhatNow(minutes=15),
    "((give me | pick) something | [is there] anything) (quick | small | short | easy) [i can do | to do]",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)


@rule(
    f"{_I_HAVE} [about | like | only] <minutes> [free | to spare | left] {_WHAT_FITS}",
    "what can i (do | knock out | get done | finish) in [the next] <minutes>",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)
def what_fits(minutes: float) -> WhatNow | None:
    return WhatNow(minutes=round(minutes)) if 1 <= minutes <= 12 * 60 else None


rule.fixed(
    PlanDay(),
    "[help me | lets] (plan [out] | organize | organise) ([the rest of] (my | the) day | today) [for me]",
    "[help me | lets] plan (my | the | this) (afternoon | evening) [for me]",
    "(make | give) me a plan [for (today | the day)] | (pick | choose | suggest) (my | a) (top 3 | top3) [for me]",
    priority=Priority.SPECIAL,
)
rule.fixed(
    ShowOverdue(),
    f"[show [me] | list | {WHATS} | [is] anything] {_OVERDUE} | what am i behind on",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)


@rule(f"(move | push | reschedule | bump | postpone) {_OVERDUE} (to | for | until) <lead>", priority=Priority.SPECIAL)
def reschedule_overdue(clock: Clock, lead: Words) -> ClearOverdue:
    day: date = days_in(lead, clock)[0]
    return ClearOverdue(day=day)


@rule("(move | push | bump) (the rest | them all | all of (them | those)) (to | until) <lead>")
def reschedule_those(clock: Clock, lead: Words) -> ClearOverdue:
    return ClearOverdue(day=days_in(lead, clock)[0], guessed=True)


rule.fixed(
    ClearOverdue(),
    f"let {_OVERDUE} go | let them [all] go",
    f"(let go of | clear | drop | forget | dismiss) ({_OVERDUE} | [all] [the | those] old reminders) [{_ALL_DONE}]",
    priority=Priority.SPECIAL,
)
