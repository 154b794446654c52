"""What people say of a list, a project or a routine without calling it one, and of the things on a list."""

from kade.language.common_patterns import SHOP
from kade.language.guards import DOUBTS, NEGATIONS, is_plain
from kade.language.held.intents import IsListed
from kade.language.intents.common import Intent, Show, View
from kade.language.intents.lists import AddToList, AnswerSteps, ClearList, ShowRoutine, TakeOffList
from kade.language.intents.projects import (
    CloseProject,
    Fetched,
    FileUnder,
    GotEverything,
    RenameProject,
    ReuseList,
    ShelveProject,
    ShowProject,
)
from kade.language.listing import errands_in, is_an_errand, is_no_sentence, items_in, list_name, plain_items, things
from kade.language.loose.intents import Perhaps
from kade.language.names import Target
from kade.language.patterns import leading
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.word_classes import FEELINGS, VERBS, is_past
from kade.language.words import Words, bare, is_under_a_heading, split, vocabulary, without_possessive

rule = Rulebook[Intent]()

_THE = "[the | my | our] <project> [project | list]"
_WHAT_WE_NEED = "what [else] (do | did) (i | we) [still] (need | want) [to (get | buy)] | whats on (my | the) list"
_GOT = "[i | ive | we] [just] (got | bought | picked up | grabbed | packed)"
_NOT_TO_BE_HAD = """
    [but | and] (they ((were | are) out of | didnt have | had no) | theyd no | (couldnt | didnt) (find | get))
"""
_FOR_A_LIST = vocabulary("ideas checklist watchlist wishlist packing questions recommendations")
_ASKING_TO_SEE = vocabulary("show list whats what hows how where status progress todos")
_AROUND_A_NAME = vocabulary("""
    me the my our all is are am i we do have in on for of with at to left still next far along going coming doing
    project back again there
""")
_EDITING = vocabulary("swap change edit update switch fix move add put take remove set make do push")
_TO_A_LIST = "to (watch | read | see | try | pack | bring | ask | visit)"


def _sounds_like_a_list(name: Words) -> bool:
    """As "gift ideas", "packing for Rome" and "films to watch" do."""
    has_a_purpose = any(leading(_TO_A_LIST, name[at:]) for at in range(1, len(name)))
    return len(name) <= 6 and is_plain(name) and (has_a_purpose or any(word.key in _FOR_A_LIST for word in name))


@rule(f"{_THE} <body>", priority=Priority.SPECIAL)
def under_its_name(project: str, body: Words) -> AddToList | None:
    """As in "kitchen reno: pick tiles, order sink"."""
    if not is_under_a_heading(body):
        return None
    return AddToList(name=list_name(project), items=_entries(body), guessed=True)


def _entries(body: Words) -> tuple[str, ...]:
    items = plain_items(body)
    return errands_in(body) if is_an_errand(items[0]) and "," not in bare(body) else items


@rule("add <body> to [my | the] <lead> [list]")
def on_a_new_list(lead: Words, body: Words) -> AddToList | None:
    is_a_list = _sounds_like_a_list(lead) and is_no_sentence(bare(lead)) and ":" not in bare(lead)
    return AddToList(name=bare(lead), items=plain_items(body)) if is_a_list else None


@rule("[my | the] <lead> <body>")
def under_a_new_name(lead: Words, body: Words) -> Intent | None:
    """As in "films to watch: Dune, Alien"."""
    return on_a_new_list(lead, body) if is_under_a_heading(body) else None


@rule(
    f"[(i | we) (need | have) to | need to | gotta] <body> for {_THE}",
    f"for {_THE} (i | we) [also | still] (need | have) to <body>",
)
def for_a_project(body: Words, project: str) -> AddToList | None:
    items = errands_in(body)
    is_to_do = is_plain(body) and all(is_an_errand(item) for item in items)
    return AddToList(name=list_name(project), items=items, guessed=True, is_list=False) if is_to_do else None


@rule(
    f"[(i | we) need | need | get | buy | grab] <body> (to | on | for | from | at) {_THE}",
    priority=Priority.LOOSE,
)
def things_for_a_list(body: Words, project: str) -> AddToList:
    return AddToList(name=list_name(project), items=things(body), guessed=True, is_list=True)


@rule(
    f"for {_THE} (i | we) [will] need <body> | (in <project> buy | at <project> (buy | get)) <body>",
    mood=Mood.STATEMENT,
    priority=Priority.LAST_RESORT,
)
def things_for_an_occasion(project: str, body: Words) -> AddToList | None:
    """Several things start a list of that name."""
    items = things(body)
    return AddToList(name=list_name(project), items=items) if items[1:] and is_plain(split(project)) else None


@rule(f"((move | put | file) <name> (to | in | into | onto) | <name> (is part of | belongs (to | in))) {_THE}")
def move_into(name: Target, project: str) -> FileUnder:
    return FileUnder(**name, project=list_name(project), guessed=True, only_if_known=True)


@rule(f"{_GOT} (everything | it all | the lot) (at | from | on) {_THE}", mood=Mood.STATEMENT)
def got_everything_there(project: str) -> GotEverything:
    return GotEverything(name=list_name(project))


@rule(f"[im | i am] (at | in) <project> [now] ({_WHAT_WE_NEED})", mood=Mood.QUESTION, priority=Priority.GUESS)
def at_its_shop(project: str) -> ShowProject:
    return ShowProject(name=list_name(project))


@rule("<body>", mood=Mood.QUESTION, priority=Priority.GUESS)
def asked_about(body: Words) -> ShowProject | None:
    """Whatever is left without the words that only ask to see it may be its name: "how far along is the website"."""
    name = [word.text for word in body if word.key not in _ASKING_TO_SEE | _AROUND_A_NAME]
    is_asking = any(word.key in _ASKING_TO_SEE for word in body)
    return ShowProject(name=list_name(" ".join(name))) if is_asking and 0 < len(name) <= 4 else None


@rule(_THE, "[im | i am] at <project> [now]", mood=Mood.QUESTION, priority=Priority.GUESS)
def just_its_name(project: str) -> ShowProject:
    return ShowProject(name=list_name(project), guessed=True)


rule.fixed(
    ShowProject(name="shopping", guessed=True),
    f"[im | i am] (at | in) {SHOP} [now] [{_WHAT_WE_NEED}]",
    mood=Mood.QUESTION,
    priority=Priority.GUESS,
)


@rule(f"[im | i am] (at | in) <person> [now] ({_WHAT_WE_NEED})", mood=Mood.QUESTION, priority=Priority.LAST_RESORT)
def at_some_shop(person: str) -> ShowProject:
    return ShowProject(name="shopping", guessed=True)


@rule("[im | i am] at <person> [now] whats on (my | the) list", mood=Mood.QUESTION, priority=Priority.LAST_RESORT)
def at_a_place_with_no_list(person: str) -> Show:
    return Show(view=View.TODOS)


@rule(f"rename {_THE} (to | as) <title>")
def rename(project: str, title: str) -> RenameProject:
    return RenameProject(name=list_name(project), title=title, guessed=True)


@rule(f"(delete | remove | scrap | get rid of) {_THE}")
def remove(project: str) -> Perhaps:
    return Perhaps.of(CloseProject(name=list_name(project), guessed=True))


@rule(f"(clear [out] | empty | wipe | reset | start over (on | with)) {_THE}")
def clear(project: str) -> ClearList:
    return ClearList(name=list_name(project), guessed=True)


@rule(
    f"{_THE} [is] [all | finally] (done | finished | over | complete)",
    f"[i | we | im] [finally] (finished | done with) {_THE} | (archive | close) {_THE}",
    mood=Mood.STATEMENT,
)
def finish(project: str) -> CloseProject:
    return CloseProject(name=list_name(project), finished=True, guessed=True)


@rule(f"(put {_THE} on hold | {_THE} [is] on hold | (pause | shelve | park) {_THE}) [for now]")
def hold(project: str) -> ShelveProject:
    return ShelveProject(name=without_possessive(list_name(project)), guessed=True)


@rule(f"(resume | unpause | restart) {_THE} | take {_THE} off hold | {_THE} is back on")
def off_hold(project: str) -> ShelveProject:
    return ShelveProject(name=list_name(project), resumed=True, guessed=True)


@rule(f"(reuse | restore | (uncheck | untick) [(everything | it all | all) on]) {_THE}")
def reuse(project: str) -> ReuseList:
    return ReuseList(name=list_name(project), guessed=True)


@rule("[(dont forget | remember | [i | we] need) to] pack <body> [too | as well]", priority=Priority.GUESS)
def to_pack(body: Words) -> AddToList | None:
    is_a_chore = any(word.key in ("for", "up", "lunch", "lunches", "bag", "bags", "boxes", "car") for word in body)
    return None if is_a_chore else AddToList(name="packing", items=things(body), guessed=True, is_list=True)


@rule(f"((add | new) [a] [new] todo (to | for | in) {_THE} | add to {_THE} | {_THE} todo) <body>")
def under_a_heading(project: str, body: Words) -> Intent | None:
    return under_its_name(project, body)


rule.fixed(
    Perhaps.of(GotEverything(name="shopping")),
    f"({_GOT} [all] | [i | ive | we] (did | done | finished)) (the | my) (groceries | [food] shopping | shop)",
    "[the] (groceries | [grocery] shopping) [is | are] done",
    mood=Mood.STATEMENT,
)
rule.fixed(Perhaps.of(GotEverything(name="packing")), "[im | were] all packed", mood=Mood.STATEMENT)


@rule(f"{_GOT} <body> [({_NOT_TO_BE_HAD} | but (no | not)) <lead>]", mood=Mood.STATEMENT, priority=Priority.SPECIAL)
def fetched(body: Words, lead: Words = ()) -> Fetched | None:
    if any(word.key in (NEGATIONS | DOUBTS) - {"half"} for word in body):
        return None
    return Fetched(words=tuple(word.text for word in body if word.key not in ("and", "some", "the", "too")))


@rule(
    "do (i | we) [still] need [any | more] <title>",
    "(is | are | did (i | we) (put | add)) <title> [already] (on | to) (the | my) list",
    mood=Mood.QUESTION,
)
def is_listed(title: str) -> IsListed:
    return IsListed(item=title)


@rule(f"({_NOT_TO_BE_HAD}) [any | the] <title>", mood=Mood.STATEMENT)
def not_to_be_had(title: str) -> IsListed:
    return IsListed(item=title, as_news=True)


@rule("(we | i) (already | still) have <body>", "we have [enough | plenty of] <body> [already]", mood=Mood.STATEMENT)
def not_needed(body: Words) -> Perhaps:
    return Perhaps.of(TakeOffList(name="", items=things(body)))


@rule(
    "(put | add) <body> back (on | to) (the | my) list | [(i | we)] need [more] <body> again",
    priority=Priority.GUESS,
)
def needed_again(body: Words) -> AddToList:
    return AddToList(name="shopping", items=things(body), guessed=True)


@rule(
    "[i | ive] [already] (did | done | finished) <body> | <body> [is | are] done",
    mood=Mood.STATEMENT,
    priority=Priority.SPECIAL,
)
def steps_done(body: Words) -> AnswerSteps | None:
    return None if any(word.key in NEGATIONS | DOUBTS for word in body) else AnswerSteps(steps=items_in(body))


@rule("[i | ive | im] [already | just] <body> [already]", mood=Mood.STATEMENT, priority=Priority.SPECIAL)
def steps_told(body: Words) -> Intent | None:
    """As in "drank water" and "already showered"."""
    return steps_done(body) if is_past(body[0].key) or is_past(body[-1].key) else None


@rule("(skip | skipping | no) <name> [today | step]", priority=Priority.LOOSE)
def step_skipped(name: Target) -> AnswerSteps | None:
    return AnswerSteps(steps=(name["name"],), done=False) if name["name"] else None


@rule("<body>", mood=Mood.QUESTION, priority=Priority.LAST_RESORT)
def of_a_routine(body: Words) -> ShowRoutine | None:
    """Whatever else is said of a routine by name is no todo and no event, unless it is an errand or a feeling."""
    said = [word.key for word in body]
    is_for_something_else = said[0] in VERBS - _EDITING or not (FEELINGS | {"didnt", "remind"}).isdisjoint(said)
    if "routine" not in said[1:] or is_for_something_else:
        return None
    return ShowRoutine(name=body[said.index("routine", 1) - 1].text, to_change=True)


rule.fixed(AddToList(name=""), "(make | start | create) [me] a [new] list | new list")
