"""Setting a reminder. With no time it is a todo."""

from kade.domain.walltime import Clock
from kade.language.grammar import phrase_of
from kade.language.guards import ASKING, NEGATIONS
from kade.language.intents import AddTodo, Intent, Nag, Remind, When
from kade.language.length import Length
from kade.language.lifting import lift
from kade.language.names import IT, Target
from kade.language.patterns import fits, leading
from kade.language.phrase import Phrase
from kade.language.rulebook import Mood, Rulebook
from kade.language.when import when_of
from kade.language.words import Word, Words, split
from kade.models.choices import Bucket

rule = Rulebook[Intent]()

_I_WANT = "(i | we) (need | want | would like) | id like | i wanna | need"
_REMIND_ME = f"""
    [(i need | i want | id like) you to | remember to | be sure to | make sure (to | you) | dont forget to]
        (remind | alert | ping | notify | nudge | poke | bug | reminder) (me | myself | us)
    | ({_I_WANT}) (to be reminded | reminding) | (can | could) i be reminded | [start] reminding me
"""
_DONT_FORGET = """
    (dont | do not) let me forget | [i] (must not | mustnt | cant) forget | (dont | do not) forget | help me remember
    | make sure [that] i (remember | dont forget) | [i] (need to | have to | must | gotta) remember
"""
_SET = f"""
    [({_I_WANT}) [you] [to] | can i | lets | help me]
    [(set [up] | setup | create | add | make | schedule | put [in] | place | get | have) [me] | (give | send) me]
    [up] [a | one | another | the | my] [new | quick | calendar | recurring | repeating]
"""
_REMINDER = "reminder [set] [for me | for myself | to myself | (on | in | to) my (calendar | phone)]"
_UNTIL_DONE = "[until (i (do it | do | answer | respond | reply) | [its | it is | im] done)]"
_NAG = "(keep [on] (nagging | reminding | bugging) | nag)"
_NAMES_NOTHING = "[do] [my] (it | that | this | something | stuff | (that | the) thing | meds | reminders | todos)"


def _reminder(
    clock: Clock, body: Words, known: Phrase | None = None, setting: bool = False, nag: bool = False
) -> Intent | None:
    if body and (body[0].key in ASKING or body[0].key in ("again", "not", "and", "or", "off")):
        return None
    lifted = lift(body, known, setting)
    phrase, text = lifted.phrase, lifted.text
    as_todo = text and not nag and not fits(_NAMES_NOTHING, split(text))
    if not phrase.said:
        introduced = leading("to | about | of | that | for | i | we", body) or (body and ":" in body[0].before)
        return AddTodo(title=text) if introduced and as_todo else None
    too_late = clock.at(clock.today, clock.preferences.default_time) <= clock.now
    if phrase.said == {"days_on"} and phrase.days_on == 0 and too_late:
        return AddTodo(title=text, bucket=Bucket.TODAY, due_on=clock.today) if as_todo else None
    when = when_of(phrase, clock)
    if len(when.times) > 1 and not when.repeat:
        return None
    return Remind(text="" if fits("[do] (it | that | this)", split(text)) else text, when=when, nag=nag)


def _leading_time(lead: Words | None) -> Phrase | None:
    if lead is None:
        return None
    lead = lead[: len(lead) - leading("[please] [you (can | could | will | would)]", lead[::-1])]
    if (phrase := phrase_of(lead[leading("for", lead) :])) and (phrase.ahead or not phrase.loose):
        return phrase
    raise ValueError("not a time")


@rule(f"{_NAG} [me] [about <name>] {_UNTIL_DONE}")
def nag(name: Target = IT) -> Nag:
    return Nag(**name)


@rule("(stop | quit | no more) (nagging | bugging) [me] [about <name>]")
def stop_nagging(name: Target = IT) -> Nag:
    return Nag(**name, on=False)


@rule(
    f"[<lead>] ({_REMIND_ME}) <body> [and] {_NAG} [me] [about it] {_UNTIL_DONE}",
    f"[<lead>] {_NAG} me <body> {_UNTIL_DONE}",
)
def remind_until_answered(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead), nag=True)


@rule(f"[<lead>] ({_REMIND_ME}) <body>", f"<lead> ({_REMIND_ME})", mood=Mood.QUESTION)
def remind(clock: Clock, body: Words = (), lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead))


@rule(f"[<lead>] ({_DONT_FORGET}) <body>")
def do_not_forget(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead))


@rule("[<lead>] (remember | remind | tell me) to <body>", "remind (about | of) <body>", "make sure [that] i <body>")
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
def timer(clock: Clock, duration: Length, body: Words = ()) -> Intent | None:
    return _reminder(clock, (Word("to", ""), *body) if body else (), Phrase(ahead=duration))


@rule(
    f"[<lead>] {_SET} {_REMINDER} [(to remind | reminding) me] <body>",
    f"{_SET} <lead> {_REMINDER} [<body>]",
    f"{_SET} (alarm | alert | notification) (to remind | reminding) me <body>",
)
def set_reminder(clock: Clock, body: Words = (), lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead), setting=True)


@rule("(set [up] | create | add | make) [me] [a] (alarm | alert) <body>")
def set_alarm(clock: Clock, body: Words) -> Intent | None:
    """Kade cannot wake anyone, so only an alarm with a purpose is a reminder."""
    intent = _reminder(clock, body, setting=True) if any(word.key == "to" for word in body) else None
    return intent if isinstance(intent, Remind) and intent.text else None


@rule(f"{_SET} {_REMINDER} <lead> (to remind | reminding) me <body>")
def set_reminder_to_remind(clock: Clock, lead: Words, body: Words) -> Intent | None:
    return set_reminder(clock, body, lead)


@rule(f"[({_I_WANT}) to] (set [up] | create | add | make | schedule) [me] [a] <project> reminder [for] <when>")
def set_named_reminder(project: str, when: When) -> Remind | None:
    return None if len(when.times) > 1 and not when.repeat else Remind(text=project, when=when)


@rule("<body> [so] [please | can you] (remind me [about it | of it] | set a reminder) [<lead>]", mood=Mood.QUESTION)
def remind_afterwards(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    """As in "call mom, remind me at 5" and "dentist tomorrow at 3, remind me"."""
    told = body[-1].after.strip() or leading("i (have | need to) | there is", body)
    if not told or any(word.key in NEGATIONS | {"did", "can", "took", "skip", "done"} for word in body):
        return None
    intent = _reminder(clock, (Word("that", ""), *body), _leading_time(lead))
    return intent if isinstance(intent, Remind) and intent.text else None
