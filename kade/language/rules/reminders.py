"""Setting a reminder. With no time it is a todo."""

from dateutil.relativedelta import relativedelta

from kade.domain.walltime import Clock
from kade.language.grammar import phrase_of
from kade.language.guards import ASKING
from kade.language.intents import AddTodo, Intent, Nag, Remind
from kade.language.lifting import lift
from kade.language.names import Target
from kade.language.patterns import leading
from kade.language.phrase import Phrase
from kade.language.rulebook import Mood, Rulebook
from kade.language.when import when_of
from kade.language.words import Word, Words
from kade.models.choices import Bucket

rule = Rulebook[Intent]()

_I_WANT = "(i | we) (need | want | would like) | id like | i wanna | need"
_REMIND_ME = f"""
    [(i need | i want | id like) you to | remember to | be sure to | make sure (to | you) | dont forget to]
        (remind | alert | ping | notify | nudge | poke) (me | myself | us)
    | ({_I_WANT}) (to be reminded | reminding) | can i be reminded | start reminding me
"""
_DONT_FORGET = """
    (dont | do not) let me forget | [i] (must not | mustnt | cant) forget | (dont | do not) forget | help me remember
    | make sure [that] i (remember | dont forget) | [i] (need to | have to | must | gotta) remember
"""
_SET = f"""
    [({_I_WANT}) [you] [to] | can i | lets | help me]
    [set [up] | setup | create | add | make | schedule | put [in] | place | give | send | get | have | program] [me]
    [up] [a | one | another | the | my] [new | quick | calendar | recurring | repeating]
"""
_REMINDER = "reminder [set] [for me | for myself]"
_NAGGING = "[and] (keep (nagging | reminding | bugging) [me] | nag me) [about it] [until [i do it | its done | done | i answer]]"


def _reminder(
    clock: Clock, body: Words, known: Phrase | None = None, setting: bool = False, nag: bool = False
) -> Intent | None:
    if body and (body[0].key in ASKING or body[0].key in ("again", "not", "and", "or", "off")):
        return None
    lifted = lift(body, known, setting)
    phrase, text = lifted.phrase, lifted.text
    if not phrase.said:
        introduced = leading("to | about | of | that | for | i | we", body) or (body and ":" in body[0].before)
        return AddTodo(title=text) if introduced and not nag and not _is_vague(text) else None
    if (
        phrase == Phrase(days_on=0, loose=phrase.loose)
        and clock.at(clock.today, clock.preferences.default_time) <= clock.now
    ):
        return None if nag or _is_vague(text) else AddTodo(title=text, bucket=Bucket.TODAY, due_on=clock.today)
    when = when_of(phrase, clock)
    return None if len(when.times) > 1 and not when.repeat else Remind(text=text, when=when, nag=nag)


def _is_vague(text: str) -> bool:
    """Also "remind me of my meds", which asks to be told."""
    return text.lower().removeprefix("do ").removeprefix("my ") in (
        "",
        "it",
        "that",
        "this",
        "something",
        "stuff",
        "that thing",
        "the thing",
        "meds",
        "reminders",
        "todos",
        "tasks",
    )


def _leading_time(lead: Words | None) -> Phrase | None:
    if lead is None:
        return None
    lead = lead[: len(lead) - leading("please | you can | you could", lead[::-1])]
    if (phrase := phrase_of(lead[leading("for", lead) :])) and not phrase.loose:
        return phrase
    raise ValueError("not a time")


@rule("(keep (nagging | reminding | bugging) | nag) [me] [about <name>] [until (i do it | its done | done | i answer)]")
def nag(name: Target | None = None) -> Nag:
    return Nag(**name or {})


@rule("(stop | quit | no more) (nagging | bugging) [me] [about <name>]")
def stop_nagging(name: Target | None = None) -> Nag:
    return Nag(**name or {}, on=False)


@rule(f"[<lead>] ({_REMIND_ME}) <body> {_NAGGING}", "[<lead>] (nag me | keep (nagging | reminding) me) <body>")
def remind_until_answered(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead), nag=True)


@rule(f"[<lead>] ({_REMIND_ME}) <body>", f"<lead> ({_REMIND_ME})", mood=Mood.QUESTION)
def remind(clock: Clock, body: Words = (), lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead))


@rule(f"[<lead>] ({_DONT_FORGET}) <body>")
def do_not_forget(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead))


@rule("[<lead>] (remember | remind | tell me) to <body>", "remind (about | of) <body>")
def remember_to(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, (Word("to", ""), *body), _leading_time(lead))


@rule("(remind | tell me | remember) <lead> to <body>")
def remember_at(clock: Clock, lead: Words, body: Words) -> Intent | None:
    return remember_to(clock=clock, body=body, lead=lead)


@rule(
    f"{_SET} ({_REMINDER} | timer | alarm) (for | in) <duration> [from now] [(to | about | for | that) <body>]",
    f"{_SET} <duration> (reminder | timer) [(to | about | for | that) <body>]",
    "start a (timer for <duration> | <duration> timer)",
)
def timer(clock: Clock, duration: relativedelta, body: Words = ()) -> Intent | None:
    return _reminder(clock, (Word("to", ""), *body) if body else (), Phrase(ahead=duration))


@rule(
    f"[<lead>] {_SET} {_REMINDER} [to remind me] <body>",
    f"{_SET} <lead> {_REMINDER} [<body>]",
    f"{_SET} (alarm | alert) to remind me <body>",
)
def set_reminder(clock: Clock, body: Words = (), lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead), setting=True)


@rule("<body> (remind me | set a reminder) <lead>", mood=Mood.QUESTION)
def remind_afterwards(clock: Clock, body: Words, lead: Words) -> Intent | None:
    """ "Call mom, remind me at 5"."""
    if not body[-1].after.strip() or body[0].key in ("dont", "no", "did", "can", "could"):
        return None
    return _reminder(clock, body, _leading_time(lead))
