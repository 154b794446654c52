"""Adding, placing and starting on todos."""

import re
from datetime import date

from kade.language.intents import AddTodo, BreakDown, Focus, FreshStart, Intent, Promote
from kade.language.names import Target
from kade.language.rulebook import Mood, Rulebook
from kade.models.choices import Bucket

rule = Rulebook[Intent]()

_DETAILS = """
    [(due | due by | by) <day>] [(to | in | for | under) (project <project> | (the | my) <project> project)]
    [(due | due by | by) <day>]
"""

rule.fixed(
    FreshStart(),
    "[give me | i need | i want | lets (do | have)] [a] (fresh start | clean slate)",
    "[lets] start (fresh | over | afresh) | (clear | reset) my day | clear (top 3 and today | today and top 3)",
)


@rule(
    "(put | move | promote | bump | demote | send | push) <name> [back | up | down] (to | on | in | into | onto) <bucket>",
    "make <name> [a | one of] <bucket>",
)
def place(name: Target, bucket: Bucket) -> Promote:
    return Promote(**name, bucket=bucket)


@rule("promote <name>")
def promote(name: Target) -> Promote:
    return Promote(**name, bucket=Bucket.TODAY)


@rule(
    "demote <name>",
    "(take | move | remove | drop) <name> (off [of] | out of | from) [my | the] (today | today's list | top 3)",
)
def demote(name: Target) -> Promote:
    return Promote(**name, bucket=Bucket.LIST)


@rule("add (it | that | this) to <bucket>")
def place_it(bucket: Bucket) -> Promote:
    return Promote(bucket=bucket)


@rule(
    f"([add | create | make] [a] [new] (todo | to do) [to | called] | add) <title> (to | on | for) <bucket> {_DETAILS}",
    f"add to <bucket> <title> {_DETAILS}",
    f"((add | create | make) [a] [new] (todo | to do) [to | called] | [new] todo | to do) <title> {_DETAILS}",
    "add <title> to (project <project> | (the | my) <project> project) [(due | due by | by) <day>]",
    "add <title> (due | due by) <day>",
    "add <title> as a (todo | to do)",
)
def add_todo(title: str, bucket: Bucket = Bucket.LIST, day: date | None = None, project: str = "") -> AddTodo:
    return AddTodo(title=title, bucket=bucket, due_on=day, project=project)


@rule("add <title> to (my | the) <project> list")
def add_to_named_list(title: str, project: str) -> AddTodo:
    return AddTodo(title=title, project=project)


@rule(
    "[help me] break (down <name> | <name> down) [into [tiny | small | smaller] steps] [for me]",
    "(break | split) <name> [up] into [tiny | small | smaller] steps",
    "(break (down <name> | <name> down) | (break | split) <name>) into <text>",
    "[add] steps (for | to) <name> are <text>",
)
def break_down(name: Target, text: str = "") -> BreakDown | None:
    steps = [step.strip() for step in re.split(r"[,;\n] *(?:and |then )*| (?:and )?then ", text) if step.strip()]
    return None if len(steps) == 1 else BreakDown(**name, steps=tuple(steps))


@rule(
    "[lets | help me | i want to | time to] focus [on <name>] [[for] <minutes>]",
    "[lets] focus [for] <minutes> on <name>",
    "[start] [a] (pomodoro | focus session) [(on | for) <name>] [for <minutes>]",
    "[lets] work on <name> for <minutes>",
    mood=Mood.REQUEST,
)
def focus(name: Target | None = None, minutes: float = 25) -> Focus | None:
    return Focus(**name or {}, minutes=round(minutes)) if 1 <= minutes <= 1440 else None
