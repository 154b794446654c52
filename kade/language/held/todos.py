"""News of a todo, by any of its words: how urgent it is, when it is for, what it is called."""

from datetime import timedelta

from kade.domain.core.walltime import Clock
from kade.language.held.intents import (
    ClearDueDate,
    Pick,
    Reword,
    WhatToDrop,
)
from kade.language.held.wording import a_todo
from kade.language.intents.common import AddTodo, Cancel, Intent, Move, Promote, Show, Snooze, View
from kade.language.intents.lists import Estimate, ShowDetails
from kade.language.listing import is_no_sentence, items_in
from kade.language.loose.intents import Perhaps
from kade.language.names import IT, Target
from kade.language.patterns import leading
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.moments import When
from kade.language.words import Words, bare, spelled
from kade.models.choices import Bucket

rule = Rulebook[Intent]()

_MINUTES_IN_A_WORKING_DAY = 8 * 60
_CANNOT = "[i] ((cba | cant be bothered) [with] | (cant | cannot | wont) (do | face | get to | manage) | no time for)"
_NOT_TODAY = f"({_CANNOT} | [im] (not doing | not getting to | skipping))"


@rule(
    "(scratch | strike | nix | cut | bin | ditch | nevermind | no more) <name> [off | out | needed]",
    "([i] gave | i give | im giving) up on <name> | <name> ([is] not | isnt) happening [anymore]",
    mood=Mood.STATEMENT,
)
def scratch(name: Target) -> Perhaps:
    return Perhaps.of(Cancel(**a_todo(name), guessed=True))


@rule("<name> ([is] not | isnt) happening [anymore] [so] (drop | delete | bin | scrap) it", mood=Mood.STATEMENT)
def dropped(name: Target) -> Cancel:
    return Cancel(**a_todo(name), guessed=True)


@rule(
    "<name> [is | are] [really | super | very | now] (urgent | [the] most (important | urgent) [one | thing])",
    "[[i] (need to | have to | should | gotta | will) | ill] [do] <name> [comes | goes] 1st [then <body>]",
    "(make <name> | <name> is) [my | the | a] (top | high) priority",
    "<name> is [my | the] (priority | number 1) [today] | bump <name> [up]",
    mood=Mood.STATEMENT,
)
def urgent(name: Target, body: Words = ()) -> Promote:
    return Promote(**a_todo(name), bucket=Bucket.TOP3, guessed=True)


@rule(
    "<name> ((isnt | is not | arent | not) [that] (urgent | important | a priority) | is [a] low priority | can wait)",
    "deprioritize <name> | deprioritise <name>",
    mood=Mood.STATEMENT,
)
def not_urgent(name: Target) -> Promote:
    return Promote(**a_todo(name), bucket=Bucket.LIST, guessed=True)


@rule("<name> (can | will have to | has to) wait until <when>", mood=Mood.STATEMENT)
def can_wait(name: Target, when: When) -> Snooze | None:
    return None if when.repeat else Snooze(**a_todo(name), until=when.at, guessed=True)


@rule(
    "([my | today's] (top 3 | top3) [[for] today] | [my] priorities [for] today) [is | are] <body>", mood=Mood.STATEMENT
)
def top_three(body: Words) -> Pick | None:
    titles = items_in(body)
    return Pick(titles=titles, bucket=Bucket.TOP3) if all(map(is_no_sentence, titles)) else None


@rule(
    "today (i (need | have | got | want | plan) to | im (going to | gonna) | ill) [do | work on] <name>",
    mood=Mood.STATEMENT,
)
def for_today(name: Target) -> Promote:
    return Promote(**a_todo(name), bucket=Bucket.TODAY, guessed=True)


@rule("<name> (to | into) <bucket>", mood=Mood.STATEMENT)
def to_a_bucket(name: Target, bucket: Bucket) -> Promote:
    return Promote(**a_todo(name), bucket=bucket, guessed=True)


@rule(f"{_NOT_TODAY} <name> today", mood=Mood.STATEMENT)
def not_today(clock: Clock, name: Target) -> Perhaps:
    day = clock.today + timedelta(1)
    when = When(at=clock.at(day, clock.preferences.default_time), day=day)
    return Perhaps.of(Move(**a_todo(name), when=when, guessed=True))


@rule(
    "(remove | clear | delete | drop | take) [the] ([due] date | deadline) (from | on | for | of | off [of]) <name>",
    "no (due date | deadline) (on | for) <name> | <name> (has no | doesnt have a) (due date | deadline) [anymore]",
    "(remove | clear | delete | drop) (the | its) (due date | deadline)",
)
def no_due_date(name: Target = IT) -> ClearDueDate:
    return ClearDueDate(**name, guessed=True)


@rule(
    "(its | it is | i meant | should be | make it) [the] <title> not <name>",
    "(change | swap | replace | switch) <name> (to | for | with) <title>",
)
def reword(name: Target, title: str) -> Reword:
    return Reword(**a_todo(name), new=title, guessed=True)


@rule(
    "<name> (is | will take | takes | will be) [about | like | probably] <number> [full] day [[of] work | job]",
    mood=Mood.STATEMENT,
)
def days_of_work(name: Target, number: float) -> Estimate | None:
    minutes = round(number * _MINUTES_IN_A_WORKING_DAY)
    return Estimate(**a_todo(name), minutes=minutes, guessed=True) if 0 < number <= 12 else None


@rule(
    "how long (will | does | should) <name> take | tell me [more] about <name>",
    "what do i need for <name> | what (was | is) <name> about | where (was | am) i (with | on) <name>",
    mood=Mood.QUESTION,
)
def about_it(name: Target) -> ShowDetails:
    return ShowDetails(**a_todo(name), guessed=True)


rule.fixed(
    WhatToDrop(),
    "what (can | could | should) i (drop | cut | skip | let go [of] | delete | get rid of) [from my list]",
    "whats [the] oldest [thing | todo] [on my list] | whats been (on my list | sitting) [there] [the] longest",
    "[help me] (trim | prune | shorten | clean up | declutter) my [todo] list",
    mood=Mood.QUESTION,
)


rule.fixed(
    Show(view=View.TODOS),
    "what (havent i | have i not) (done | finished) [yet]",
    "(what | which) [ones | todos] (have | has) [a] (deadline | deadlines | due date | due dates)",
    mood=Mood.QUESTION,
)


@rule("<body>", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def to_be_found(body: Words) -> AddTodo | None:
    """The exact rules have searched for it already, and found nothing."""
    is_an_errand = leading("find (the | my)", body) and 2 < len(body) <= 6 and is_no_sentence(bare(body))
    return AddTodo(title=spelled(body)) if is_an_errand and "," not in bare(body) else None
