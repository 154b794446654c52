"""What people say of a todo, by any of its words. Each reading is tried, since only the stored titles can choose."""

from datetime import date, timedelta

from kade.domain.core.walltime import Clock
from kade.language.event_intents import Search
from kade.language.held.intents import (
    ClearDueDate,
    ClearFinished,
    Did,
    NotFinished,
    Pick,
    RemoveAll,
    Reword,
    WhatToDrop,
    WhenDone,
)
from kade.language.intents import AddTodo, BreakDown, Cancel, Done, Intent, Move, Promote, Reopen, Show, Snooze, View
from kade.language.list_intents import AddToList, ChangeTodoSteps, Estimate, ShowDetails, TickSteps
from kade.language.listing import EVERY_STEP, is_no_sentence, items_in, placed_steps
from kade.language.loose.intents import OfSomethingKnown, Perhaps
from kade.language.moments import When
from kade.language.names import IT, Target, target_of
from kade.language.patterns import fits, leading
from kade.language.positions import positions_in
from kade.language.reader import read_when
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.word_classes import VERBS, is_past
from kade.language.words import Words, bare, spelled, vocabulary
from kade.models.choices import Bucket, Kind

rule = Rulebook[Intent]()

_I = "[i | ive | i have | we | weve] [just | already | finally]"
_STATES = vocabulary("out clean tidy empty back away in")
"""Those that finish a todo which has the word in it: "the trash is out"."""
_DONE_BY_OTHERS = vocabulary("called rang phoned texted emailed messaged replied asked visited")
"""In "the dentist called", it was not the user who did."""
_MINUTES_IN_A_WORKING_DAY = 8 * 60
_CANNOT = "[i] (cba [with] | (cant | cannot | wont) (do | face | get to | manage) | no time for)"
_NOT_TODAY = f"({_CANNOT} | [im] (not doing | not getting to | skipping))"


def _todo(name: Target) -> Target:
    """Raises ValueError for "it", which is as likely something else."""
    if not name["name"] or name["kind"] not in (None, Kind.TODO):
        raise ValueError("no todo is named")
    return Target(name=name["name"], kind=Kind.TODO)


def _is_past(key: str) -> bool:
    return is_past(key) or key.removesuffix("d") in VERBS - {key}  # "Rsvpd".


@rule(f"{_I} <body> [back] [already | today | just now | this morning]", mood=Mood.STATEMENT, priority=Priority.LOOSE)
def did(body: Words) -> Did | None:
    name = target_of(body[1 + (len(body) > 2 and body[1].key in ("up", "off", "out", "in")) :]) if body[1:] else IT
    if name is None or not _is_past(body[0].key) or (body[1:] and not name["name"]):
        return None
    return Did(verb=body[0].key, name=name["name"])


@rule(
    "<name> [is | are | has been | have been | got] [all | now | finally] <lead> [up | off | in] [now | already]",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
def was_done(name: Target, lead: Words) -> Did | None:
    verb = lead[0].key
    finishes = len(lead) == 1 and (_is_past(verb) or verb in _STATES) and verb not in _DONE_BY_OTHERS
    return Did(verb=verb, name=_todo(name)["name"]) if finishes else None


@rule(
    f"{_I} (wrapped up | knocked out | took care of | taken care of | dealt with) <name> [already | today]",
    "<name> [is | are] [all | now] (ready | taken care of | dealt with | wrapped up | out of the way)",
    mood=Mood.STATEMENT,
)
def dealt_with(name: Target) -> Did:
    return Did(verb="done", name=_todo(name)["name"])


@rule(f"{_I} (spoke | spoken | talked) (to | with) <name> [already | today]", mood=Mood.STATEMENT)
def spoke_to(name: Target) -> Did:
    return Did(verb="call", name=_todo(name)["name"])


@rule("(tick | you can (cross | tick | check) off) <name>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def ticked(name: Target) -> Done:
    return Done(**_todo(name), guessed=True)


@rule(
    f"{_I} (started | began | made a start | made [some] progress) [on | with] <name>",
    "[im | i am] [about] ((halfway | half way | partway) (through | done with) | (almost | nearly) done with) <name>",
    "<name> [is | are] [about] (half | halfway | almost | nearly | mostly | partly) (done | finished)",
    "<name> [is | are] in progress",
    mood=Mood.STATEMENT,
)
def started(name: Target) -> NotFinished:
    return NotFinished(**_todo(name), started=True, guessed=True)


@rule(
    "[i] [still] (havent | have not | didnt | did not) [done | do | finished | finish | started] <name> [yet]",
    "<name> (is not | isnt | not) (done | finished) [yet]",
    mood=Mood.STATEMENT,
)
def not_yet(name: Target) -> NotFinished:
    return NotFinished(**_todo(name), guessed=True)


@rule("[i] [actually] (didnt | did not | never) [actually] [get | buy | do | finish] <name>", priority=Priority.LOOSE)
def not_done_after_all(name: Target) -> Perhaps:
    return Perhaps.of(Reopen(**_todo(name), guessed=True))


@rule(
    "(did | have) (i | we) [already | ever] [do | done] <name> [yet | already | today | this week]",
    "when did (i | we) [last] [do] <name> [last] | when was the last time (i | we) [did] <name>",
    "how long (since | ago did | has it been since) (i | we) [last] [did | do] <name>",
    "when (was | were) <name> last [done] | (is | are) <name> (done | finished) [yet]",
    mood=Mood.QUESTION,
)
def when_done(name: Target) -> WhenDone | None:
    return WhenDone(name=name["name"]) if name["name"] else None


@rule(
    "(scratch | strike | nix | cut | nevermind | no more) <name> [off | out | needed]",
    "[i] gave up on <name> | <name> ([is] not | isnt) happening [anymore]",
    mood=Mood.STATEMENT,
)
def scratch(name: Target) -> Perhaps:
    return Perhaps.of(Cancel(**_todo(name), guessed=True))


@rule("(delete | remove | clear | get rid of) all [of] <name> [ones | stuff | things | items | todos]")
def remove_all(name: Target) -> RemoveAll:
    return RemoveAll(name=_todo(name)["name"])


@rule(
    "<name> [is | are] [really | super | very | now] (urgent | [the] most (important | urgent) [one | thing])",
    "[[i] (need to | have to | should | gotta | will) | ill] [do] <name> [comes | goes] 1st [then <body>]",
    "<name> is [my | the] (priority | number 1) [today] | bump <name> [up]",
    mood=Mood.STATEMENT,
)
def urgent(name: Target, body: Words = ()) -> Promote:
    return Promote(**_todo(name), bucket=Bucket.TOP3, guessed=True)


@rule(
    "<name> ((isnt | is not | arent | not) [that] (urgent | important | a priority) | is [a] low priority | can wait)",
    "deprioritize <name> | deprioritise <name>",
    mood=Mood.STATEMENT,
)
def not_urgent(name: Target) -> Promote:
    return Promote(**_todo(name), bucket=Bucket.LIST, guessed=True)


@rule("<name> (can | will have to | has to) wait until <when>", mood=Mood.STATEMENT)
def can_wait(name: Target, when: When) -> Snooze | None:
    return None if when.repeat else Snooze(**_todo(name), until=when.at, guessed=True)


@rule(
    "([my | today's] (top 3 | top3) [[for] today] | [my] priorities [for] today) [is | are] <body>", mood=Mood.STATEMENT
)
def top_three(body: Words) -> Pick | None:
    titles = items_in(body)
    return Pick(titles=titles, bucket=Bucket.TOP3) if all(map(is_no_sentence, titles)) else None


@rule("today i (need | have | got) to [do | work on] <name>", mood=Mood.STATEMENT)
def for_today(name: Target) -> Promote:
    return Promote(**_todo(name), bucket=Bucket.TODAY, guessed=True)


@rule(f"{_CANNOT} <name> [today] (push | move | do) (it | that) [to | until] <when>", mood=Mood.STATEMENT)
def put_off_to(name: Target, when: When) -> Move:
    return Move(**_todo(name), when=when, guessed=True)


@rule("<name> (to | into) <bucket>", mood=Mood.STATEMENT)
def to_a_bucket(name: Target, bucket: Bucket) -> Promote:
    return Promote(**_todo(name), bucket=bucket, guessed=True)


@rule("<name> <body>", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def arrow(clock: Clock, name: Target, body: Words) -> Intent | None:
    """As in "garage -> saturday"."""
    when = read_when(bare(body), clock) if body[0].before.strip() in ("->", "→", "=>") else None
    return when and Move(**_todo(name), when=when, guessed=True)


@rule(f"{_NOT_TODAY} <name> today", mood=Mood.STATEMENT)
def not_today(clock: Clock, name: Target) -> Perhaps:
    return Perhaps.of(Move(**_todo(name), when=_on(clock, clock.today + timedelta(1)), guessed=True))


@rule("(move | push | bump) (everything | it all | all my todos) [(from | for | due) today] to <day>")
def move_everything(clock: Clock, day: date) -> OfSomethingKnown:
    return OfSomethingKnown.of(Move(when=_on(clock, day)), (), everything=True)


def _on(clock: Clock, day: date) -> When:
    return When(at=clock.at(day, clock.preferences.default_time), day=day)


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
    return Reword(**_todo(name), new=title, guessed=True)


@rule(
    "<name> (is | will take | takes | will be) [about | like | probably] <number> [full] day [[of] work | job]",
    mood=Mood.STATEMENT,
)
def days_of_work(name: Target, number: float) -> Estimate | None:
    minutes = round(number * _MINUTES_IN_A_WORKING_DAY)
    return Estimate(**_todo(name), minutes=minutes, guessed=True) if 0 < number <= 12 else None


@rule("<name> (takes | will take | should take) [about | like] <minutes>", mood=Mood.STATEMENT)
def estimate(name: Target, minutes: float) -> Estimate | None:
    return Estimate(**_todo(name), minutes=round(minutes), guessed=True) if 1 <= minutes < 24 * 60 else None


@rule(
    "how long (will | does | should) <name> take | tell me [more] about <name>",
    "what do i need for <name> | what (was | is) <name> about | where (was | am) i (with | on) <name>",
    mood=Mood.QUESTION,
)
def about_it(name: Target) -> ShowDetails:
    return ShowDetails(**_todo(name), guessed=True)


@rule(
    "what (was it [that] i | did i | was i) (want | wanted | need | needed | meant | going | supposed) to <body>",
    mood=Mood.QUESTION,
)
def what_was_it(body: Words) -> Search:
    return Search(query=bare(body[:-1] if body[-1].key in ("about", "again") else body), guessed=True)


rule.fixed(
    WhatToDrop(),
    "what (can | could | should) i (drop | cut | skip | let go [of] | delete | get rid of) [from my list]",
    "whats [the] oldest [thing | todo] [on my list] | whats been (on my list | sitting) [there] [the] longest",
    "[help me] (trim | prune | shorten | clean up | declutter) my [todo] list",
    mood=Mood.QUESTION,
)


@rule(
    "(how | where) (do | should) i [even] (start | begin) [on | with] <name> | help [me] with <name>",
    "[i] dont know (where | how) to (start | begin) [on | with] <name> | <name> is too (big | much)",
    mood=Mood.QUESTION,
)
def needs_a_start(name: Target) -> BreakDown:
    return BreakDown(**_todo(name), guessed=True)


rule.fixed(BreakDown(guessed=True), "[thats | its] too big | (break it down | make it) smaller", mood=Mood.STATEMENT)
rule.fixed(Show(view=View.NEXT), "whats [up] 1st | what comes 1st", mood=Mood.QUESTION)
rule.fixed(Show(view=View.TODOS), "what (havent i | have i not) (done | finished) [yet]", mood=Mood.QUESTION)
rule.fixed(
    OfSomethingKnown.of(Done(), (), everything=True),
    "[mark] everything [(on | for) today] [is | as] done | [i] (did | finished) everything (on | for) today",
    mood=Mood.STATEMENT,
)
rule.fixed(
    ClearFinished(),
    "(clear | delete | remove | hide) [all] [the | my] (done | completed | finished) [todos | ones | items | stuff]",
    priority=Priority.SPECIAL,
)
rule.fixed(AddToList(name=""), "(make | start | create) [me] a [new] list | new list")


@rule(
    f"{_I} (did | done [with] | finished | completed | (tick | check) off) <lead> [(of | for | in | on) <name>]",
    "[mark] <lead> [(of | for | in | on) <name>] [is | are | as] (done | finished)",
    mood=Mood.STATEMENT,
    priority=Priority.SPECIAL,
)
def step_done(lead: Words, name: Target = IT) -> TickSteps:
    return TickSteps(**name, step=_step_named(lead))


@rule(
    "(remove | delete | drop | skip | cut) <lead> [(from | of | for | in | on) <name>]",
    priority=Priority.SPECIAL,
)
def drop_step(lead: Words, name: Target = IT) -> ChangeTodoSteps:
    return ChangeTodoSteps(**name, drop=(_step_named(lead),))


@rule("(change | replace | make) <lead> [(of | for | in | on) <name>] (to | with) <text>", priority=Priority.SPECIAL)
def replace_step(lead: Words, text: str, name: Target = IT) -> ChangeTodoSteps:
    return ChangeTodoSteps(**name, drop=(_step_named(lead),), add=(text,))


@rule(
    f"{_I} (did | done with | finished) <name> | <name> [is | are] (done | finished)",
    mood=Mood.STATEMENT,
    priority=Priority.GUESS,
)
def step_done_by_its_words(name: Target) -> TickSteps:
    return TickSteps(step=_todo(name)["name"], guessed=True)


@rule("(remove | delete | drop) <name>", priority=Priority.GUESS)
def drop_step_by_its_words(name: Target) -> ChangeTodoSteps:
    return ChangeTodoSteps(drop=(_todo(name)["name"],), guessed=True)


@rule("<body>", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def to_be_found(body: Words) -> AddTodo | None:
    """The exact rules have searched for it already, and found nothing."""
    is_an_errand = leading("find (the | my)", body) and 2 < len(body) <= 6 and is_no_sentence(bare(body))
    return AddTodo(title=spelled(body)) if is_an_errand and "," not in bare(body) else None


def _step_named(words: Words) -> str:
    """As in "step 2", "the last step" and "that step", which is the next one still open."""
    if not any(word.key in ("step", "steps") for word in words):
        raise ValueError("no step is spoken of")
    if fits("(that | this | the | the next) step", words):
        return ""
    if fits("[all [of]] [the] steps", words):
        return EVERY_STEP
    if not positions_in(words):
        raise ValueError("not the position of a step")
    return bare(words)


@rule("add [a | another] [new] (step | subtask) <body> [(to | for) <name>]", priority=Priority.SPECIAL)
def add_step(body: Words, name: Target = IT) -> ChangeTodoSteps:
    return ChangeTodoSteps(**name, **placed_steps(body), guessed=True)


rule.fixed(ChangeTodoSteps(drop=(EVERY_STEP,)), "clear [all] [the | its] steps")
