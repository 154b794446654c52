"""Phrases that mean something else just after Kade has spoken of a list, a project or a routine.

They are read before the exact rules. The name of the thing at hand is filled in by the conversation.
"""

from kade.domain.core.walltime import Clock
from kade.language.guards import is_plain
from kade.language.held.intents import Reword
from kade.language.intents.common import Done, Intent
from kade.language.intents.lists import AddToList, ClearList, NextStep, RunRoutine, SkipRoutine, TakeOffList
from kade.language.intents.projects import GotEverything, RenameProject, ShowProject
from kade.language.listing import errands_in, is_an_errand, things
from kade.language.loose.intents import Perhaps
from kade.language.patterns import leading
from kade.language.rulebook import Mood, Rulebook
from kade.language.words import Words

of_a_list = Rulebook[Intent]()
of_a_project = Rulebook[Intent]()
of_a_routine = Rulebook[Intent]()
of_what_was_shown = Rulebook[Intent]()

_IT = "(it | that | there | (the | that) (list | project))"


for _book in (of_a_list, of_a_project):
    _book.fixed(
        ShowProject(name=""),
        f"(whats | what is | what else is) [left] (on | in) {_IT} [now] | (show [me] | read [me]) {_IT} [back | again]",
        "(whats | what is) left | what else do (i | we) need",
        mood=Mood.QUESTION,
    )


@of_a_list("(call | name) it <title>", "rename it (to | as) <title>")
@of_a_project("(call | name) it <title>")
def rename(title: str) -> RenameProject | None:
    is_an_idiom = title.lower() in ("a day", "a night", "quits", "off", "done", "in")
    return None if is_an_idiom else RenameProject(name="", title=title)


@of_a_list(
    f"(add | put) <body> [back] (to | on) {_IT} [too | as well]",
    "[oh] (and | also | plus | and also) <body> [too | as well] | <body> (too | as well)",
)
def more_items(body: Words) -> AddToList:
    return AddToList(name="", items=things(body[leading("[oh | and | also] (add | put)", body[:-1]) :]))


@of_a_project(f"(add | put) <body> [(to | in) {_IT}] [too | as well]", "[the] 1st (thing | step | todo) is [to] <body>")
def more_todos(body: Words) -> AddToList | None:
    todos = errands_in(body)
    goes_elsewhere = any(word.key in ("list", "project", "todo", "todos", "top", "chores") for word in body)
    is_to_do = is_plain(body) and all(map(is_an_errand, todos)) and not goes_elsewhere
    return AddToList(name="", items=todos) if is_to_do else None


@of_a_list("[actually | wait | oh] (no | not | minus | scratch | forget) <body>", mood=Mood.STATEMENT)
def fewer_items(body: Words) -> TakeOffList:
    return TakeOffList(name="", items=things(body))


@of_a_list("[actually | no] (make (that | it) | i meant) <body>")
def corrected_item(body: Words) -> Reword | None:
    (item,) = things(body)
    return None if body[0].is_number and len(body) == 1 else Reword(new=item, guessed=True)


of_a_list.fixed(ClearList(name=""), f"(clear | empty | wipe) {_IT}")
of_a_list.fixed(
    GotEverything(),
    "[i | ive] (got | bought | packed) (the lot | the rest | everything [else] | it all | them all | all of it)",
    mood=Mood.STATEMENT,
)


@of_a_routine(
    "[no | nah | nope] (not | (skip | skipping | not doing) [it | this | that] [for]) (today | tonight | this morning)",
    "[no | nah] [i] cant (today | tonight) | day off [today] | not happening [today] | skip (it all | the rest | all)",
    mood=Mood.STATEMENT,
)
def not_today(clock: Clock) -> SkipRoutine:
    return SkipRoutine(day=clock.today)


of_a_routine.fixed(RunRoutine(do="stop"), "(stop | cancel | quit | enough | thats enough | end it) [for (now | today)]")
of_a_routine.fixed(RunRoutine(do="next"), "[ok] (done [and] next | done whats next | next one)", mood=Mood.QUESTION)
of_a_routine.fixed(RunRoutine(do="skip"), "skip [this | that | the] (step | one) | pass")
of_a_routine.fixed(RunRoutine(do="back"), "go back [a step | one] | back (a step | one) | previous [step]")
of_a_routine.fixed(RunRoutine(do="start"), "start (over | again | from the (top | beginning)) | restart")
of_a_routine.fixed(
    RunRoutine(do="finish"),
    "[i | ive] [already] (did | done | finished) ((them | it) all | everything | the rest | all of it) [already]",
    "[i | ive] [already] (did | done | finished) (all the steps | all of them | the (whole thing | lot))",
    mood=Mood.STATEMENT,
)
of_a_routine.fixed(NextStep(), "how many [more] (steps [are] [left] | left | more) | which step", mood=Mood.QUESTION)

of_what_was_shown.fixed(
    Perhaps.of(Done(name="all of them")),
    "[those | these | theyre | they] [are] (all | both) done | [i | ive] got (them all | it all | everything) done",
    "[i | ive] (did | finished) (both | all | everything)",
    mood=Mood.STATEMENT,
)
