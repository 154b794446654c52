"""Projects, and what is said of a list without naming it."""

from kade.language.common_patterns import MY, SHOP
from kade.language.guards import is_plain
from kade.language.intents.common import Intent
from kade.language.intents.lists import AddToList, TakeOffList
from kade.language.intents.projects import (
    CloseProject,
    FileUnder,
    GotEverything,
    NewProject,
    RenameProject,
    ShowProject,
)
from kade.language.listing import errands_in, is_an_errand, list_name, plain_items
from kade.language.loose.intents import Perhaps
from kade.language.names import IT, Target
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.words import Words, is_under_a_heading, vocabulary

rule = Rulebook[Intent]()

_PROJECT = f"{MY} (<project> project | project <project>)"
_EITHER = f"({_PROJECT} | {MY} <project> list)"
_PEOPLE = vocabulary("manager lead supervisor team client contractor guy lady people office coordinator owner about")
_NEW = """
    [(start | make | create | add | set up | im starting) [a]] new project | (start | make | create | add) project
"""
_WHAT_WE_NEED = "(what [else] do (i | we) [still] need | what did (i | we) need)"
_GOT_ALL = "[i | ive | we] (got | bought | packed) (everything | it all | all of it) [else]"


@rule(
    f"({_NEW}) [called | named | for [the | my | our]] <project> [(with [the] [todos | steps]) <body>]",
    "(start | make | create | add) a project (called | named | for [the | my | our]) <project> [with [todos] <body>]",
    "(start | make | create | add) a project <project> with [the] [todos | steps] <body>",
    "(start | make | create | set up) a [new] <project> project [(with [the] [todos | steps]) <body>]",
)
def new_project(project: str, body: Words = ()) -> NewProject | None:
    """ "New project idea: an app" is a note."""
    name, todos = list_name(project), errands_in(body) if body else ()
    is_a_name = name.split()[0].lower().rstrip(":") not in ("idea", "ideas", "plan") and ":" not in name
    with_more = " with " in name or (body and not (todos[1:] or is_an_errand(todos[0])))
    return NewProject(name=name, todos=todos) if is_a_name and not with_more and (not body or is_plain(body)) else None


@rule(
    f"(({_NEW} | (start | make | create) a project) [called | named] | project) <project> <body>",
    priority=Priority.SPECIAL,
)
def new_project_with_todos(project: str, body: Words) -> Intent | None:
    return new_project(project, body) if is_under_a_heading(body) else None


@rule(f"add <body> to {_PROJECT}", priority=Priority.SPECIAL)
def add_several_todos(body: Words, project: str) -> NewProject | None:
    todos = errands_in(body)
    return NewProject(name=list_name(project), todos=todos) if todos[1:] and is_plain(body) else None


@rule(
    f"rename {_EITHER} (to | as) <title>",
    f"change the name of {_EITHER} to <title>",
    "(call | name) (the | my | our) <project> (project | list) <title>",
    priority=Priority.SPECIAL,
)
def rename_project(project: str, title: str) -> RenameProject | None:
    """ "Call the thesis project supervisor" is an errand."""
    is_a_person = title.lower().split()[0] in _PEOPLE
    return None if is_a_person else RenameProject(name=list_name(project), title=title)


@rule(
    f"(delete | remove | scrap | drop | bin | cancel | get rid of) {_PROJECT}",
    f"{_PROJECT} (is | got) (cancelled | canceled | off | dead)",
)
def delete_project(project: str) -> CloseProject:
    return CloseProject(name=list_name(project))


@rule(f"{_PROJECT} is (done | finished | over | complete)", f"(close | archive) {_PROJECT}", mood=Mood.STATEMENT)
def finish_project(project: str) -> CloseProject:
    return CloseProject(name=list_name(project), finished=True)


@rule(
    f"(show [me] | open | list | (whats | what is) [left | next] (in | on | for)) {_PROJECT}",
    mood=Mood.QUESTION,
)
def show_project(project: str) -> ShowProject:
    return ShowProject(name=list_name(project))


@rule(
    f"(whats | what is | how much is | what do i have) (left | next) [to do] (in | on | for | of) {MY} <project>",
    f"{_WHAT_WE_NEED} (at | from) <project>",
    mood=Mood.QUESTION,
    priority=Priority.GUESS,
)
def what_is_left(project: str) -> ShowProject:
    return ShowProject(name=list_name(project))


rule.fixed(
    ShowProject(name="shopping"),
    f"[im | i am] at {SHOP} {_WHAT_WE_NEED}",
    "what [else] do we [still] need",
    f"{_WHAT_WE_NEED} (to buy | [to (buy | get)] (at | from) {SHOP})",
    mood=Mood.QUESTION,
)
rule.fixed(
    ShowProject(name="packing"),
    f"({_WHAT_WE_NEED} | (whats | what is) left) to pack",
    mood=Mood.QUESTION,
)


@rule(f"((move | put | file) <name> (to | in | into | under) | <name> (is part of | belongs (to | in))) {_PROJECT}")
def file_in_a_project(name: Target, project: str) -> FileUnder:
    return FileUnder(**name, project=list_name(project), guessed=True)


@rule(f"(take | move | remove) <name> (out of | from) {_PROJECT}", priority=Priority.SPECIAL)
def take_out_of_its_project(name: Target, project: str) -> FileUnder:
    return FileUnder(**name, project="", guessed=bool(list_name(project)))


@rule(
    f"move <name> (to | onto | over to) {MY} <project> list [instead]",
    f"(put | add) <name> (on | to) {MY} <project> list instead",
    f"(put | add | move | stick) (it | that | them | those | these) [all] (on | to | onto) {MY} <project> list",
)
def move_to_a_list(project: str, name: Target = IT) -> FileUnder:
    return FileUnder(**name, project=list_name(project), is_list=True)


@rule("(put | file) <name> under <project>", priority=Priority.GUESS)
def file_under(name: Target, project: str) -> FileUnder:
    """ "Under the sink" has an article, so it names no project."""
    return FileUnder(**name, project=list_name(project), guessed=True)


@rule(f"(start | make | create) a [new] <project> list for {MY} <person>", priority=Priority.SPECIAL)
def list_for_an_occasion(project: str, person: str) -> AddToList:
    return AddToList(name=f"{list_name(person)} {list_name(project)}")


@rule("add <body> [too | as well]", priority=Priority.LAST_RESORT)
def add_more(body: Words) -> AddToList | None:
    """It goes on the list that was just changed, if it is things and not errands."""
    items = plain_items(body)
    says_more = any(word.key in ("to", "on", "in", "at", "as", "a", "med", "habit") for word in body)
    return None if says_more or any(map(is_an_errand, items)) else AddToList(name="", items=items, guessed=True)


@rule("take [the] <body> off", priority=Priority.GUESS)
def take_off_its_list(body: Words) -> TakeOffList:
    return TakeOffList(name="", items=plain_items(body))


@rule(
    f"{_GOT_ALL} [on {MY} (list | <project> list)] [(except [for] | but | apart from) [the] <body>]",
    "[i | ive | we] (got | bought | packed) (all [of them] | them all | the lot) (except [for] | but | bar) <body>",
    mood=Mood.STATEMENT,
)
def got_everything(project: str = "", body: Words = ()) -> Intent:
    """With neither a list nor an item named, it may not be about a list at all."""
    intent = GotEverything(name=project and list_name(project), left=plain_items(body) if body else ())
    return intent if project or body else Perhaps.of(intent)
