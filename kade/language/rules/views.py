"""Asking to see something."""

from kade.language.common_patterns import WHATS
from kade.language.intents.common import Intent, Show, View
from kade.language.loose.intents import SortQueue
from kade.language.rulebook import Mood, Priority, Rulebook

rule = Rulebook[Intent](priority=Priority.SPECIAL)

_SHOW = f"""
    [show [me] | list | [let me | can i | i want to | i wanna] see | view | give me | tell me | read [me] | display
        | check | pull up | what are | {WHATS} | remind me of] [all [of]] [my | the]
"""
_HAVE = "(do i have | have i got | are there | are set) [set | set up | coming up]"
_LATELY = "[so far] [this month] [so far]"
_VIEWS = {
    View.TODAY: (
        f"({WHATS} | what do i have | what have i got) [on | up | left | due | planned | to do] [for] today",
        f"{WHATS} on (my | the) (list | plate | agenda | schedule | docket) [for] today",
        f"{WHATS} (on | left [to do] | on (my plate | the agenda) | on today's list | (in | on) [my] top 3)",
        f"{_SHOW} (today | today's (list | plan | todos | agenda | schedule) | day | top 3 | top3)",
        f"{_SHOW} (agenda | plan | schedule) [[for] today]",
        f"{_SHOW} (todos | list) for today",
        "what (do i (need | have) to do | am i doing) [today] | anything (due | left | on) [today]",
        "(hows | how is) (my day | today) [looking] | what does (my day | today) look like",
        "(what | which | any) (meds | doses) [are | do i have] (left | due) [today]",
    ),
    View.NEXT: (
        f"what (now | next) | now what | {WHATS} [the | my] next [todo | step | thing] | next [todo | step]",
        f"{WHATS} [the] most (important | urgent) [thing] | [is there] anything urgent",
        "what (should | do | can) i (do | work on | start with | focus on) [now | next | first | right now]",
        "where (do | should) i (start | begin) | (give me | pick) (one thing | something) [to do | for me]",
        "[i] dont know (what to do | where to start)",
    ),
    View.TODOS: (
        f"{_SHOW} [open | whole | full] (todos | to dos | (todo | to do) list | list | backlog)",
        f"{WHATS} on (my | the) [todo | to do] list | what todos {_HAVE}",
        f"{WHATS} [still] (open | outstanding | pending | not done | undone) | what am i forgetting",
    ),
    View.VAGUE: (f"{_SHOW} (vague | unclear) [todos | queue | ones | items | list]",),
    View.SNOOZED: (
        f"{_SHOW} snoozed (todos | ones | items | list) | (show | list | {WHATS}) snoozed",
        "what (did i snooze | have i snoozed)",
    ),
    View.PROJECTS: (f"{_SHOW} projects | what projects {_HAVE}",),
    View.MEDS: (
        f"{_SHOW} [active | current] (meds | (med | meds) (list | schedule) | prescriptions)",
        f"(what | which) (meds | med | pills) (am i [currently] (on | taking) | do i take | {_HAVE}) [again | now]",
        "what am i (taking | on) | (what | which) meds do you (have [down | listed] for me | know about)",
    ),
    View.REMINDERS: (
        f"{_SHOW} [upcoming | active | list of] reminders | (what | which | how many) reminders {_HAVE}",
        f"[do i have] any reminders [set | coming up] | (whens | when is | {WHATS}) my next reminder",
    ),
    View.HABITS: (
        f"{_SHOW} (habits | action items | streaks) | what habits ({_HAVE} | am i tracking)",
        "how are my habits [going | doing] | how am i doing (on | with) my habits",
    ),
    View.NOTES: (f"{_SHOW} [recent | latest] notes | what notes {_HAVE} | what do you (remember | know about me)",),
    View.PREFERENCES: (f"{_SHOW} (settings | preferences | prefs | quiet hours)",),
    View.COST: (
        f"(what | how much [money]) ((have | do | did) you cost | are you costing) [me] {_LATELY}",
        f"(what | how much [money]) (have (i | you | we) spent | am i spending) [on you] {_LATELY}",
        f"{_SHOW} (cost | costs | spend | spending | usage | budget) {_LATELY} | how much budget is left",
    ),
    View.HELP: (
        "help [me] | i need help | what can (you do | i (say | do here | ask [you])) | [show | list] commands",
        "how (do you | does this) work | how do i use (you | this) | who are you | what do you do",
    ),
}

for _view, _patterns in _VIEWS.items():
    rule.fixed(Show(view=_view), *_patterns, mood=Mood.QUESTION)

rule.fixed(
    SortQueue(),
    "[lets | help me] (sort [out] | go through | triage | clean up) [my | the] (vague | unclear) [todos | queue]",
    "[lets] (sort | triage) [them | the queue | my inbox]",
    priority=Priority.SPECIAL,
)
