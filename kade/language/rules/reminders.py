"""Setting a reminder. With no time it is a todo."""

from dataclasses import replace
from datetime import timedelta

from kade.domain.core.walltime import Clock
from kade.language.common_patterns import CAN_YOU
from kade.language.guards import ASKING, NEGATIONS, has_second_request, has_tag, is_background
from kade.language.intents.common import AddTodo, Intent, Nag, Remind
from kade.language.names import IT, Target
from kade.language.patterns import fits, leading
from kade.language.reminder_terms import NAG, UNTIL_DONE, as_pace
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.days import DAY_FIELDS
from kade.language.times.extract_time import Lifted, lift, on_waking
from kade.language.times.grammar import phrase_of
from kade.language.times.length import Length
from kade.language.times.moments import When
from kade.language.times.phrase import Phrase
from kade.language.times.spreading import with_set_times
from kade.language.times.time_spans import spans
from kade.language.times.when import separately, when_of
from kade.language.word_classes import HESITATIONS
from kade.language.words import Word, Words, is_set_off, spelled, split
from kade.models.choices import Bucket

rule = Rulebook[Intent]()

_I_WANT = "(i | we) ([will] need | want | would like) | id like | ill need | i wanna | need"
_PREAMBLE = """
    alexa | siri | google | cortana | olly | computer | assistant | please | i said | do me a (favor | favour) [and]
    | do you think you (can | could) | be able to | (can | could | would | will) you | you (can | could | will | would)
    | (i (need | want | would like) | id like) [for] you to | (remember | be sure | make sure | dont forget) to
    | make sure you
"""
REMIND_ME = f"""
    (remind | alert | ping | notify | nudge | poke | bug | reminder) (me | myself | us) [(with | by) a reminder]
    | ({_I_WANT}) (to be reminded | reminding) | ((can | could) i be | make sure (im | i am | i get)) reminded
    | [start] reminding me
"""
_DONT_FORGET = """
    (dont | do not) let me forget | [i] (must not | mustnt | cant) forget | (dont | do not) forget
    | help me [to] remember | i (dont | do not) (want to | wanna) forget
    | make sure [that] i (remember | dont forget) | [i] (need to | have to | must | gotta) remember
"""
_ADD = "(set [up] | setup | create | add | make | schedule | put [in] | place)"
_A_NEW = "[up] [a | one | another | the | my] [new | quick | calendar | recurring | repeating | one (time | off)]"
_SET = f"""
    [({_I_WANT}) [you] [to] | can i | lets | help me]
    [{_ADD} [me] | (give | send | text | get) me | (get | have) a] {_A_NEW}
"""
_REMINDER = """
    [alarm [and [a]]] reminder [alert | alarm | notification] [set [up] | needed | sent [to me] | up | in]
    [for me | for myself | to myself | (on | in | to) my (calendar | phone | list)]
"""
_ASKING_AFTERWARDS = f"""
    [so] {CAN_YOU}
    ((remind | alert | notify | ping) me | ({_ADD} [me] | send me) [a] reminder [for me] | dont let me forget)
"""
_TELLING = "((to (remind | alert | notify | tell) | reminding | telling | that reminds) me | to go off)"
_NOT_FIRST = ASKING | {"again", "not", "and", "or", "off", "should"}
_THE_SAME_THING = "[[do] (it | that | this)] [again] [too | as well]"
_NAMES_NOTHING = "[do] [my] (it | that | this | something | stuff | (that | the) thing | meds | reminders | todos)"


def _reminder(
    clock: Clock, body: Words, known: Phrase | None = None, setting: bool = False, nag: bool = False, told: bool = False
) -> Intent | None:
    """Read what follows "remind me". `known`, `setting` and `told` are as for `lift`."""
    body = _without_fillers(body)
    if body and body[0].key in _NOT_FIRST and not leading("not to", body):
        return None
    lifted = lift(with_set_times(body), known, setting, told)
    if not lifted.phrase.said or _is_only_today(lifted.phrase, clock):
        return None if nag else _todo(clock, lifted, body)
    text = "" if _says_only(_THE_SAME_THING, lifted.text) else lifted.text
    first, *others = (as_pace(_set_for(one, text, clock).but(nag=nag)) for one in separately(lifted.phrase))
    return first.but(also=others)


def _set_for(phrase: Phrase, text: str, clock: Clock) -> Remind:
    """ "Every hour until 5" comes as many times as fit."""
    when = when_of(replace(phrase, stops=None), clock)
    if not phrase.stops:
        return Remind(text=text, when=when)
    count = (when_of(phrase.stops, clock).at - when.at) // timedelta(minutes=phrase.every or 1) + 1
    if count < 1:
        raise ValueError("it stops before it starts")
    return Remind(text=text, when=when, count=count)


def _is_only_today(phrase: Phrase, clock: Clock) -> bool:
    """Whether it says "today" and no time, when the usual time has passed."""
    return phrase == Phrase(days_on=0) and clock.at(clock.today, clock.preferences.default_time) <= clock.now


def _todo(clock: Clock, lifted: Lifted, body: Words) -> AddTodo | None:
    if not lifted.text or _says_only(_NAMES_NOTHING, lifted.text) or has_tag(lifted.text):
        return None
    if lifted.phrase.said:
        return AddTodo(title=lifted.text, bucket=Bucket.TODAY, due_on=clock.today)
    introduced = leading("[not] to | about | of | that | for | i | we", body) or ":" in body[0].before
    return AddTodo(title=lifted.text) if introduced else None


def _says_only(pattern: str, text: str) -> bool:
    return bool(words := split(text)) and fits(pattern, words)


def _without_fillers(body: Words) -> Words:
    """Drops "um", a "please" before the thing to do, and a closing ", will you?"."""
    if body[2:] and is_set_off(body[-2]) and fits("(will | would | can | could) you", body[-2:]):
        body = body[:-2]
    return tuple(
        word
        for at, word in enumerate(body)
        if word.text not in HESITATIONS
        and not (word.key == "please" and (not at or leading("to | at | for | about | that", body[at + 1 :])))
    )


def _leading_time(lead: Words | None) -> Phrase | None:
    """The time in the words before a request, which may hold nothing else but a preamble."""
    lead = lead or ()
    while size := leading(_PREAMBLE, lead):
        lead = lead[size:]
    while size := next((size for size in range(len(lead), 0, -1) if fits(_PREAMBLE, lead[-size:])), 0):
        lead = lead[:-size]
    if not lead:
        return None
    if (phrase := phrase_of(lead[leading("for", lead) :])) and (phrase.ahead or not phrase.loose):
        return phrase
    raise ValueError("not a time")


@rule(f"{NAG} [me] [about <name>] [{UNTIL_DONE}]", priority=Priority.SPECIAL)
def nag(name: Target = IT) -> Nag:
    return Nag(**name)


@rule("(stop | quit | no more) (nagging | bugging) [me] [about <name>]")
def stop_nagging(name: Target = IT) -> Nag:
    return Nag(**name, on=False)


@rule(f"[<lead>] {NAG} me <body> [{UNTIL_DONE}]")
def remind_until_answered(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead), nag=True)


@rule(f"[<lead>] ({REMIND_ME}) <body>", f"<lead> ({REMIND_ME})", mood=Mood.QUESTION)
def remind(clock: Clock, body: Words = (), lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead))


@rule(f"({REMIND_ME}) <note> and [then] <phrase> to <body>", priority=Priority.LOOSE)
def remind_of_two(clock: Clock, note: Words, phrase: Phrase, body: Words) -> Remind | None:
    """As in "remind me Friday to pay Jo and Saturday to call Dad". A second hour alone keeps the first one's day."""
    first = _reminder(clock, note)
    if not (isinstance(first, Remind) and first.text) or first.when.repeat or phrase.loose:
        return None
    if first.when.day and phrase.said <= {"times", "daypart"}:
        phrase += Phrase(days_on=(first.when.day - clock.today).days)
    second = _reminder(clock, (Word("to", ""), *body), phrase)
    return (
        first.but(also=(*first.also, second.but(also=()), *second.also))
        if isinstance(second, Remind) and second.text
        else None
    )


@rule(
    f"({_SET} | start a) ((timer | alarm) (for | in) <duration> [from now] | <duration> timer)",
    priority=Priority.SPECIAL,
)
def bare_timer(clock: Clock, duration: Length) -> Remind:
    """It has words of its own, or it would snooze whatever was just raised, as "remind me in 5 minutes" does."""
    return Remind(text="Timer", when=when_of(Phrase(ahead=duration), clock))


@rule(
    f"{_SET} ({_REMINDER} | timer | alarm) (for | in) <duration> [from now] (to | about | for | that) <body>",
    f"({_SET} | start a) <duration> (reminder | timer) (to | about | for | that) <body>",
    f"{_SET} ({_REMINDER} (for | in) <duration> [from now] | <duration> reminder)",
    priority=Priority.SPECIAL,
)
def timer(clock: Clock, duration: Length, body: Words = ()) -> Intent | None:
    return _reminder(clock, (Word("to", ""), *body) if body else (), Phrase(ahead=duration))


@rule(
    f"[<lead>] {_SET} {_REMINDER} [{_TELLING}] <body>",
    f"{_SET} <lead> {_REMINDER} [<body>]",
    f"{_SET} (alarm | alert | notification) (to remind | reminding) me <body>",
)
@rule(f"(set [up] | create | add | make) {_A_NEW} {_REMINDER} <body>", mood=Mood.QUESTION)
def set_reminder(clock: Clock, body: Words = (), lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead), setting=True)


@rule(
    "(set [up] | create | add | make) [me] [a] (alarm | alert | notification) <body>",
    "[(send | give) me] a (alert | notification | heads up | nudge | ping | shout) <body>",
)
def set_alarm(clock: Clock, body: Words) -> Intent | None:
    """An alarm with a purpose: "set an alarm for 5 to call mom"."""
    intent = _reminder(clock, body, setting=True) if any(word.key == "to" for word in body) else None
    return intent if isinstance(intent, Remind) and intent.text and (intent.when.times or not intent.when.day) else None


@rule(
    f"[<lead>] {_SET} [wake up | morning] alarm [set] [for me] [for] <phrase> [to wake (me [up] | up)]",
    f"{_SET} <phrase> [wake up] alarm [[for] <lead>]",
    f"[<lead>] (wake me [up] | get me up | ({_I_WANT}) to (be woken [up] | wake up | be up | get up)) <phrase>",
    priority=Priority.SPECIAL,
)
def wake_up(clock: Clock, phrase: Phrase, lead: Words | None = None) -> Remind | None:
    phrase = on_waking(phrase + (_leading_time(lead) or Phrase()))
    return Remind(text="Alarm", when=when_of(phrase, clock)) if len(phrase.times or ()) == 1 else None


@rule(f"{_SET} {_REMINDER} <lead> {_TELLING} <body>")
def set_reminder_to_remind(clock: Clock, lead: Words, body: Words) -> Intent | None:
    return set_reminder(clock, body, lead)


@rule(
    f"[({_I_WANT}) to] (set [up] | create | add | make | schedule) [me] [a] <project> reminder [for] <when>",
    priority=Priority.LOOSE,
)
def set_named_reminder(project: str, when: When) -> Remind | None:
    return None if len(when.times) > 1 and not when.repeat else Remind(text=project, when=when)


@rule(f"[<lead>] ({_DONT_FORGET}) <body>")
def do_not_forget(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, body, _leading_time(lead))


@rule(
    "[<lead>] (remember | remind | tell me | let me know) to <body>",
    "remind (about | of) <body>",
    "make sure [that] i <body>",
)
def remember_to(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, (Word("to", ""), *body), _leading_time(lead))


@rule("remind that <body>")
def remind_that(clock: Clock, body: Words) -> Intent | None:
    return _reminder(clock, (Word("that", ""), *body))


@rule(
    "(remind | tell me | let me know | remember) <lead> (to | that i (need | have) to) <body>", priority=Priority.LOOSE
)
def remember_at(clock: Clock, lead: Words, body: Words) -> Intent | None:
    return remember_to(clock=clock, body=body, lead=lead)


@rule(f"{_ADD} <body> (to | in | on) (my | the) reminders [<lead>]")
def add_to_reminders(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    return _reminder(clock, (Word("to", ""), *body), _leading_time(lead))


@rule(
    f"<body> {_ASKING_AFTERWARDS} [(about | of | for) (it | that)] [<lead>]",
    mood=Mood.QUESTION,
    priority=Priority.LOOSE,
)
def remind_afterwards(clock: Clock, body: Words, lead: Words | None = None) -> Intent | None:
    """As in "call mom, remind me at 5" and "dentist tomorrow at 3, remind me"."""
    told = body[-1].after.strip() or leading("i (have | need to) | there is", body)
    if not told or any(word.key in NEGATIONS | {"did", "can", "took", "skip", "done"} for word in body):
        return None
    if lead and body[1:] and body[-1].key == "later":
        body = body[:-1]
    phrase = _leading_time(lead)
    if phrase and phrase.said & DAY_FIELDS and any(span.phrase.said & DAY_FIELDS for span in spans(body)):
        # Each has its own day: "the clocks change on Sunday, remind me Saturday night".
        return None if has_second_request(body) else Remind(text=spelled(body), when=when_of(phrase, clock))
    intent = _reminder(clock, (Word("that", ""), *body), phrase, told=True)
    return intent if isinstance(intent, Remind) and intent.text else None


@rule(f"<lead> {_ASKING_AFTERWARDS} <body>", mood=Mood.QUESTION, priority=Priority.GUESS)
def remind_with_background(clock: Clock, lead: Words, body: Words) -> Remind | None:
    """As in "we are out of milk, remind me to shop at 5". The background is kept, since "it" may point there."""
    if not (lead[-1].after.strip() and is_background(lead)):
        return None
    intent = _reminder(clock, body, setting=True)
    if not (isinstance(intent, Remind) and intent.text):
        return None
    scene = lift((Word("that", ""), *lead)).phrase
    if scene.said and not (intent.when.times and (intent.when.day or scene.said == {"times"})):
        if scene.days_on != 0 or scene.times or not intent.when.times:
            return None  # The background's day may be the reminder's too.
        intent = _reminder(clock, body, scene, setting=True)
    return intent.but(text=f"{intent.text} ({spelled(lead)})") if isinstance(intent, Remind) else None
