"""Lists, undo and small talk: the messages with nothing to fill in."""

from kade.language.intents import Intent, Remark, Show, SmallTalk, Undo, View
from kade.language.names import Dose
from kade.language.rulebook import Mood, Rulebook

rule = Rulebook[Intent]()

YES = """
    yes | yeah | yep | yup | yea | ya | yah | ye | y | yess | aye | sure [thing] | ok | k | correct | [thats] right
    | thats correct | exactly | absolutely | definitely | of course | please [do] | do it | go ahead | go for it
    | sounds good | confirm | confirmed | it is | affirmative | uh huh
"""
NO = """
    no | nope | nah | naw | n | no way | negative | not really | [please] (dont | do not) [do (it | that)]
    | [thats] wrong | it (isnt | is not) | its not
"""
_SHOW = "[show [me] | list | (let me | can i | i want to | i wanna) see | see | view | give me | tell me | read [me] | display | check | what are | whats | what is | remind me of] [all [of]] [my | the]"
_HAVE = "(do i have | have i got | are there | are set) [set]"
_VIEWS = {
    View.TODAY: f"""
        (whats | what is | what do i have | what have i got) [on | up | left | due | planned | on my (list | plate) | on the (list | agenda) | to do] [for] today
        | {_SHOW} (today | today's (list | plan | todos) | day | agenda | plan [for today] | top 3 | overdue | schedule [for today | today] | (todos | list) for today)
        | whats (on | left | on my plate | due | on today's list | in my top 3) | what do i (need | have) to do [today] | (hows | how is) my day [looking]
        | what does (my day | today) look like | what (meds | doses) (are | do i have) (left | due) [today]
    """,
    View.NEXT: """
        what (now | next) | now what | (whats | what is) next | next [todo | step] | what (should | do | can) i (do | work on) [now | next | first | right now]
        | where (do | should) i start | give me (one thing | something) [to do] | (im | i am) (stuck | overwhelmed)
    """,
    View.TODOS: f"{_SHOW} [open] (todos | to dos | (todo | to do) list | list | backlog) | (whats | what is) on my [todo | to do] list | what todos {_HAVE}",
    View.VAGUE: f"{_SHOW} (vague | unclear) [todos | queue | ones | items | list]",
    View.SNOOZED: f"{_SHOW} snoozed (todos | ones | items | list) | (show | list | whats | what is) snoozed | what (did i snooze | have i snoozed)",
    View.PROJECTS: f"{_SHOW} projects | what projects {_HAVE}",
    View.MEDS: f"{_SHOW} [active | current] (meds | med (list | schedule) | prescriptions) | (what | which) (meds | med | pills) (am i (on | taking) | do i take | {_HAVE}) | what am i taking",
    View.REMINDERS: f"{_SHOW} [upcoming | list of] reminders | (what | which | how many) reminders {_HAVE} | [do i have] any reminders [set] | (whens | when is | whats) my next reminder",
    View.HABITS: f"{_SHOW} (habits | action items) | what habits ({_HAVE} | am i tracking) | how are my habits [going | doing]",
    View.NOTES: f"{_SHOW} [recent | latest] notes | what notes {_HAVE} | what do you (remember | know about me)",
    View.PREFERENCES: f"{_SHOW} (settings | preferences | prefs | quiet hours)",
    View.COST: f"""
        (what | how much) (have you cost | do you cost | are you costing | did you cost) [me] [so far | this month]
        | how much have (i | you | we) spent [so far | this month] | {_SHOW} (cost | costs | spend | spending | usage | budget)
    """,
    View.HELP: "help [me] | what can (you do | i (say | do here | ask)) | how (do you | does this) work | commands | who are you",
}
_REMARKS = {
    Remark.HELLO: "(hi | hello | hey | heya | hiya | yo | howdy | gm | [good] morning | good (afternoon | evening)) [there] [kade]",
    Remark.THANKS: "[ok | great | cool | perfect | awesome | nice | got it] ([many] thanks [so much | a lot | very much] | ta | [i] appreciate it) [kade]",
    Remark.OK: f"{YES} | {NO} | no thanks | yes please | [ok] (cool | great | nice | good | perfect | awesome | fine | got it) | gotcha | noted | lol | haha | bye | good night | goodnight",
    Remark.NEVER_MIND: "nevermind [that] | forget it | cancel | leave it | ignore that",
    Remark.NOT_YET: "[no | nope] not yet | [ok] (will do | on it | in a (second | minute | moment) | one (second | minute | moment) | hold on | hang on | soon) | not (done | taken | finished) [yet] | [im] working on it",
}

rule.fixed(Undo(), "(undo | revert) [that | it | this | [the | my] last [one | change | thing]] | take that back")
for _view, _pattern in _VIEWS.items():
    rule.fixed(Show(view=_view), _pattern, mood=Mood.QUESTION)
for _remark, _pattern in _REMARKS.items():
    rule.fixed(SmallTalk(remark=_remark), _pattern, mood=Mood.QUESTION if _remark is Remark.HELLO else Mood.REQUEST)

_IT = "(it | them | that | my (meds | pills | med | pill))"
rule.fixed(
    SmallTalk(remark=Remark.NOT_YET),
    f"[i] [still] (havent | have not | didnt | did not) [(taken | take | done | do) {_IT}] [yet]",
    f"([i] will | ill | [im | i am] (gonna | going to | about to)) (take | do) {_IT} [soon | later | now | shortly | in a (bit | second | minute | moment)]",
)


@rule("[i] [still] (havent | have not) taken <dose> [yet]", "[i] (didnt | did not) take <dose> yet")
def not_yet(dose: Dose) -> SmallTalk:
    return SmallTalk(remark=Remark.NOT_YET)
