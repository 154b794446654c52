"""Adding, placing and starting on todos."""

from datetime import date

from kade.language.guards import is_plain
from kade.language.intents.common import AddTodo, BreakDown, Focus, FreshStart, Intent, Promote
from kade.language.intents.lists import ChangeTodoSteps, ShowSteps
from kade.language.listing import placed_steps, steps_in
from kade.language.names import IT, Target
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.words import Words, is_under_a_heading, split
from kade.models.choices import Bucket

rule = Rulebook[Intent]()

_A_TODO = "[a] [new] (todo | to do) [to | called]"
_BREAK_DOWN = "[help me] (breakdown <name> | break (down <name> | <name> down))"
_DETAILS = """
    [(due | due by | by) <day>] [(to | in | for | under) (project <project> | (the | my) <project> project)]
    [<tag>] [(due | due by | by) <day>]
"""

rule.fixed(
    FreshStart(),
    "[give me | i need | i want | lets (do | have)] [a] (fresh start | clean slate)",
    "[lets | i want to | i need to] start (fresh | over | afresh)",
    "(clear | reset) my day | clear today | clear (top 3 and today | today and top 3)",
)


@rule("put <title> on (my | [my | the] (todo | to do)) list", priority=Priority.SPECIAL)
def put_on_my_list(title: str) -> AddTodo | None:
    return None if title.lower().endswith(" back") or title.lower() in ("it", "that") else AddTodo(title=title)


@rule(
    "(put | move | promote | bump | demote | push) <name> [back | up | down] (to | on | in | into | onto) <bucket>",
    "make <name> [a | one of] <bucket> [todo | item | priority]",
    "<name> (is | goes) (a | in | on | to) <bucket>",
)
def place(name: Target, bucket: Bucket) -> Promote:
    return Promote(**name, bucket=bucket)


@rule("(promote | prioritize | prioritise) <name>", "promote", priority=Priority.LOOSE)
def promote(name: Target = IT) -> Promote:
    return Promote(**name, bucket=Bucket.TODAY)


@rule(
    "demote <name>",
    "(take | move | remove | drop) <name> (off [of] | out of | from) [my | the] (today | today's list | top 3)",
)
def demote(name: Target) -> Promote:
    return Promote(**name, bucket=Bucket.LIST)


@rule("add (it | that | this) to <bucket>", priority=Priority.SPECIAL)
def place_it(bucket: Bucket) -> Promote:
    return Promote(bucket=bucket)


@rule(
    f"([add | create | make] {_A_TODO} | add) <title> (to | on | onto | in | for) <bucket> {_DETAILS}",
    f"add to <bucket> <title> {_DETAILS}",
    f"((add | create | make) {_A_TODO} | [new] todo | to do) <title> {_DETAILS}",
    "add <title> to (project <project> | (the | my) <project> project) [(due | due by | by) <day>]",
    "add <title> (due | due by) <day>",
    "add <title> as a (todo | to do)",
)
def add_todo(
    title: str, bucket: Bucket = Bucket.LIST, day: date | None = None, project: str = "", tag: str = ""
) -> AddTodo | None:
    is_a_list = title.count(", ") > 1 and title.split()[0].endswith(",")  # "Laundry, dishes, taxes" is three.
    if is_a_list or (project and tag):
        return None
    return AddTodo(title=title, bucket=bucket, due_on=day, project=project or tag)


@rule(
    f"{_BREAK_DOWN} [into [tiny | small | smaller] steps] [for me]",
    "(break | split) <name> [up] into [tiny | small | smaller] steps",
)
def break_down(name: Target) -> BreakDown | None:
    return None if " into " in name["name"] or ":" in name["name"] else BreakDown(**name)


@rule(f"({_BREAK_DOWN} | (break | split) <name> [up]) into [[these] steps] <note>", "steps for <name> are <note>")
def give_steps(name: Target, note: Words) -> BreakDown | None:
    steps = steps_in(note)
    listed = len(steps) > 1 and all(is_plain(split(step), timed=True) for step in steps)
    return BreakDown(**name, steps=steps) if listed else None


@rule("(break down <name> | [the] steps [(for | to) <name>] [are] | <name> steps) <note>", priority=Priority.LOOSE)
def list_steps(note: Words, name: Target = IT) -> Intent | None:
    return give_steps(name, note) if is_under_a_heading(note) else None


@rule(
    "add [a | another] [new] (step | subtask | steps | subtasks) (to | for) <name> <body>",
    priority=Priority.SPECIAL,
)
def add_step_to(name: Target, body: Words) -> ChangeTodoSteps | None:
    return ChangeTodoSteps(**name, **placed_steps(body)) if is_under_a_heading(body) else None


@rule("add <body> (as a (step | subtask) [(to | for | of | in) <name>] | to the steps [(for | of) <name>])")
def add_as_a_step(body: Words, name: Target = IT) -> ChangeTodoSteps:
    return ChangeTodoSteps(**name, **placed_steps(body))


@rule(
    "(what are | show [me] | list | read [me]) [the | my] steps [(for | of | in | on | to) <name>] [again]",
    "what (steps are left | are the remaining steps) [(for | of | in | on) <name>]",
    mood=Mood.QUESTION,
)
def show_steps(name: Target = IT) -> ShowSteps:
    return ShowSteps(**name)


@rule("[whats | what is] [the | my] (next | 1st) step (for | of | in | on | with) <name>", mood=Mood.QUESTION)
def show_next_step(name: Target) -> ShowSteps:
    return ShowSteps(**name, next_only=True, guessed=True)


@rule(
    "[lets | help me | i want to | time to] focus [on <name>] [[for] <minutes>]",
    "[lets] focus [for] <minutes> on <name>",
    "[start] [a] (pomodoro | focus session) [(on | for) <name>] [for <minutes>]",
    "[lets | im (going to | gonna)] (work | focus) on <name> for [the next] <minutes>",
    "[im] (working | focusing) on <name> for [the next] <minutes>",
    "[start] [a] <minutes> (focus [session] | pomodoro) [(on | for) <name>]",
)
def focus(name: Target = IT, minutes: float = 25) -> Focus | None:
    return Focus(**name, minutes=round(minutes)) if 1 <= minutes <= 1440 else None
