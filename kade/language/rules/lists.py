"""Named lists, and a todo's details, estimate and shelf."""

import re
from datetime import date

from kade.domain.todos.named_lists import is_for_shopping
from kade.language.common_patterns import MY
from kade.language.intents.common import AddTodo, Intent
from kade.language.intents.lists import (
    AddDetails,
    AddToList,
    ClearList,
    Estimate,
    Shelve,
    ShowDetails,
    ShowList,
    ShowShelf,
    TakeOffList,
)
from kade.language.listing import list_name, plain_items
from kade.language.names import Target
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.words import Words, is_under_a_heading, spelled
from kade.models.todos import Shelf

rule = Rulebook[Intent]()

_NAMED = "(<project> list | list (called | named | of | for) <project>)"
_LIST = f"{MY} {_NAMED}"
_ADD = "[i (need | want) to] (add | put | stick | throw | include | write [down] | append)"
_ONTO = "(to | on | onto | in | into | on to)"
_READ = """
    [i (want | need) to | id like to]
        (hear | know | show [me] | read [me] [out | back | off] | list [out] | go over | tell me | give me | send me
            | open | check | view | display | pull up | [let me] see)
        [(whats | what is | what i have | everything | [all] the (items | things)) (on | in)]
    | (whats | what is | what else is | what [all | else] do (i | we) have | what (items | things) are
        | anything [else])
        [left] (on | in)
    | (whats | what is) | what do (i | we) need (on | from)
"""
_SOMEDAY = f"{MY} (someday | some day | someday maybe) [list | pile]"
_WAITING = f"{MY} waiting [for | on] [list]"


@rule(
    f"{_ADD} <body> [back] {_ONTO} {_LIST} [too | as well | again]",
    f"{_ADD} {_ONTO} {_LIST} <body>",
    f"(i | we) need <body> on {_LIST}",
)
def add_items(body: Words, project: str) -> AddToList:
    return AddToList(name=list_name(project), items=plain_items(body))


@rule(f"{_ADD} <title> {_ONTO} {_LIST} (due | due by | by) <day>", priority=Priority.SPECIAL)
def add_with_a_due_date(title: str, project: str, day: date) -> AddTodo:
    return AddTodo(title=title, project=list_name(project), due_on=day)


@rule(f"[(start | make | create) [a] [new] | new] {_LIST} [with | of] <body>", priority=Priority.LOOSE)
def list_with_items(body: Words, project: str) -> AddToList | None:
    return AddToList(name=list_name(project), items=plain_items(body)) if is_under_a_heading(body) else None


@rule("(start | make | create) a [new] <project> list (with | of) <body>")
def new_list_with_items(body: Words, project: str) -> AddToList:
    return AddToList(name=list_name(project), items=plain_items(body))


@rule(f"((start | make | create | add) [me] (a [new] | new) | new) {_NAMED}")
def new_list(project: str) -> AddToList:
    return AddToList(name=list_name(project))


@rule(f"(add | put) <body> (to | on) {MY} <project>", priority=Priority.LAST_RESORT)
def add_to_a_bare_name(body: Words, project: str) -> AddToList:
    is_surely_a_list = is_for_shopping(project) or project.lower().endswith(("watchlist", "wishlist", "checklist"))
    return AddToList(name=list_name(project), items=plain_items(body), guessed=not is_surely_a_list)


@rule(f"(remove | delete | take | drop | erase | scratch | get rid of) <body> (off [of] | from | out of) {_LIST}")
def take_off(body: Words, project: str) -> TakeOffList:
    return TakeOffList(name=list_name(project), items=plain_items(body))


@rule(f"(cross | tick | check) (<body> off [of | on] | (off | out) <body> (on | from)) {_LIST}")
def cross_off(body: Words, project: str) -> TakeOffList:
    return TakeOffList(name=list_name(project), items=plain_items(body), done=True)


@rule(
    f"({_READ}) {_LIST} [items] [to me | back | out loud | again | [right] now | at the moment]",
    f"((is | are) [there] | do (i | we) have | did (i | we) (put | add)) <title> (on | to) {_LIST} [already | yet]",
    mood=Mood.QUESTION,
)
def show_list(project: str, title: str = "") -> ShowList:
    return ShowList(name=list_name(project))


@rule("(the | my | our) <project> list", mood=Mood.QUESTION, priority=Priority.GUESS)
def name_a_list(project: str) -> ShowList:
    return ShowList(name=list_name(project))


rule.fixed(ShowList(name="grocery"), "grocery list | groceries list", mood=Mood.QUESTION)
rule.fixed(ShowList(name="shopping"), "shopping list", mood=Mood.QUESTION)
rule.fixed(
    ShowList(),
    "[show [me] | list | read [me] | tell me | what are] [all [of] | both] [my | the] lists",
    "(what | which | how many) lists (do i have | are there | have i (got | made))",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)


@rule(
    f"(clear [out] | empty | wipe | reset) {_LIST}",
    f"(clear | remove | delete | take) (everything | all [the] items) (off [of] | from | on | in) {_LIST}",
    priority=Priority.SPECIAL,
)
def clear_list(project: str) -> ClearList:
    return ClearList(name=list_name(project))


@rule(f"(delete | remove | get rid of) {_LIST}", priority=Priority.SPECIAL)
def remove_list(project: str) -> ClearList:
    if re.search(r"\b(off|from)\b", project):
        raise ValueError("an item of the list")
    return ClearList(name=list_name(project), remove=True)


@rule(
    f"(move | put | park | push | add) <name> (to | on | in | into | under) {_SOMEDAY}",
    "(mark <name> [as] | <name> is (for | a)) someday",
    priority=Priority.SPECIAL,
)
def for_someday(name: Target) -> Shelve:
    return Shelve(**name, shelf=Shelf.SOMEDAY, or_add=True)


@rule("[maybe] someday [maybe] [i (want | would like) to | id like to] <title>")
def add_for_someday(title: str) -> Shelve:
    return Shelve(name=title, shelf=Shelf.SOMEDAY, or_add=True)


@rule(
    f"(move | put | add) <name> (to | on | in | into | under) {_WAITING}",
    "mark <name> [as] (waiting | blocked)",
    priority=Priority.SPECIAL,
)
def waiting(name: Target) -> Shelve:
    return Shelve(**name, shelf=Shelf.WAITING, or_add=True)


@rule("<name> is (waiting | blocked)", "[im | still] waiting (on | for) <name>", priority=Priority.GUESS)
def is_waiting(name: Target) -> Shelve:
    return Shelve(**name, shelf=Shelf.WAITING, guessed=True)


@rule(
    "<name> is ((no longer | not) (waiting | blocked) [anymore] | unblocked)",
    f"(take | move) <name> (off [of] | out of) ({_SOMEDAY} | {_WAITING})",
    priority=Priority.SPECIAL,
)
def back_in_play(name: Target) -> Shelve:
    return Shelve(**name, shelf=Shelf.ACTIVE, guessed=True)


rule.fixed(
    ShowShelf(shelf=Shelf.SOMEDAY), f"[{_READ}] {_SOMEDAY} [todos]", mood=Mood.QUESTION, priority=Priority.SPECIAL
)
rule.fixed(
    ShowShelf(shelf=Shelf.WAITING),
    f"({_READ}) {_WAITING} [todos] | {MY} waiting list | (what | who) am i waiting (for | on)",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)


@rule(
    "<name> (takes | will take | should take | is going to take) [about | around | like | maybe] <minutes>",
    "estimate [for] <name> [at | is | as] <minutes>",
    "set [the] estimate (for | of | on) <name> to <minutes>",
    priority=Priority.GUESS,
)
def estimate(name: Target, minutes: float) -> Estimate | None:
    return Estimate(**name, minutes=round(minutes), guessed=True) if minutes >= 1 else None


@rule("[add] (details | detail) (to | for | on) <name> <body>", "add [a] note to <name> <body>")
def add_details(name: Target, body: Words) -> AddDetails | None:
    return AddDetails(**name, text=spelled(body)) if is_under_a_heading(body) else None


@rule("[show [me] | what are] [the] details (for | of | on) <name>", mood=Mood.QUESTION, priority=Priority.LOOSE)
def show_details(name: Target) -> ShowDetails:
    return ShowDetails(**name, guessed=True)
