"""The grammatical form of a clause, which decides how much it takes before Kade stores it."""

from enum import StrEnum

from kade.language import word_classes as classes
from kade.language.loose import framing
from kade.language.loose.destinations import ADD_IT, destination_in
from kade.language.patterns import anywhere, leading, runs
from kade.language.times.time_spans import spans
from kade.language.words import Words, is_set_off, vocabulary


class Form(StrEnum):
    QUESTION = "question"
    REQUEST = "request"  # "Remind me to call Jo", "I need to call Jo".
    COMMAND = "command"  # "Call Jo".
    NEED = "need"  # "Jo wants a call", "the rent is due".
    PAST = "past"  # "Called Jo".
    STATEMENT = "statement"  # "Jo is away".
    PHRASE = "phrase"  # "Oil change".


_ASKS = """
    (am | are | can | could | did | do | does | has | have | is | should | was | were | will | would)
        (i | we | you | there | it | my | our | that | this | they | he | she)
    | is | are | does | was | any | anything | do (people | most) | whatll | (inform | tell) me (of | about | on)
"""
_NEEDING = """
    need | needs | due | overdue | deadline | expires | expired | expiring | (runs | run | running) out | wants
    | (asked | told | reminded) (me | us) | asked (for | if (i | we)) | (said | says) to | owe | promised | volunteered
    | (i | we) (said | agreed) (id | i would | to) | (have | has | got | supposed) to | gotta | should | must
    | still havent | (i | we) (never | havent) | waiting (on | for) (me | my) | (is | are) (broken | late)
    | better (get | call | ring | book | check) | (i | we) told | (fix | replace | renew | pay | update | cancel) it
"""
_SUBJECTS = classes.SUBJECTS | vocabulary("that thats this theres")
_FINITE = classes.AUXILIARIES - {"am", "do"} | vocabulary("""
    had isnt arent wasnt werent wont cant doesnt didnt dont goes comes says likes loves hates prefers sounds looks
    seems feels keeps lives opens closes
""")
_POINTING = vocabulary("the my our his her their a some all")
_NO_VERB = _SUBJECTS | _FINITE | classes.PREPOSITIONS | vocabulary("all both half not no such what quite only re")
_CORRECTING = """
    (no | nah | nope) (i | its | it | thats | that | the | not | like | at | make) | i (meant | said | told you)
"""
_ONLY_FOR_KADE = "delete | rm | undo | snooze | unsnooze | skip | pause | unpause | rename | promote | demote"
_EDITING = """
    cancel | remove | move | push | bump | change | make | mark | stop | clear | reschedule | leave | drop | get rid of
    | take | tick | cross
"""
_OF_KADES_WORK = """
    (not | isnt | be | thats) a (todo | event | appointment | appt | reminder | note)
    | is a (todo | event | appointment) too
    | (dont | do not | stop) (send | sending | remind | reminding) me
    | note of (that | this) | should say | one (was | is) (supposed | meant) to
"""
_OF_A_CHANGE = "instead | should be due | (is | are) still on | (put | pushed) back to | one back to"
_KADES_THINGS = """
    reminder | reminders | todo | todos | event | habit | alarm | everything | all of (it | them) | (that | this) one
    | the one (about | for | with | that) | off (my | the) list
    | rest of | overdue | one (off | on | to | from) | ones | (as | it) done | instead | for (today | now | tonight)
"""


def form_of(words: Words) -> Form:
    if is_a_question(words):
        return Form.QUESTION
    if leading("[i] (just | already | finally) (put | read | cut | set | quit | shut)", words):
        return Form.PAST
    words = framing.without_fillers(_after_the_scene(framing.without_fillers(words)))
    if not words:
        return Form.PHRASE
    if framing.is_owed(words) or framing.is_a_request(words) or wants_reminding(words) or destination_in(words):
        return Form.REQUEST
    if is_a_command(words):
        return Form.COMMAND
    if anywhere(_NEEDING, words):
        return Form.NEED
    if _opens_in_the_past(words):
        return Form.PAST
    if _states_something(words):
        return Form.STATEMENT
    return Form.NEED if names_a_deadline(words) else Form.PHRASE


def is_a_question(words: Words) -> bool:
    """ "Can you add milk?" is a request, and "when I get home, call Jo" is no question either."""
    words = framing.without_fillers(words)
    if not words or framing.is_a_request(words) or leading("(when | what | where) (i | im | we | the | if)", words):
        return False
    if anywhere(ADD_IT, words[2:]):
        return False
    marked = "?" in words[-1].after and words[0].key not in classes.VERBS
    return marked or words[0].key in classes.QUESTION_WORDS or bool(leading(_ASKS, words))


def wants_reminding(words: Words) -> bool:
    """Whether "remind me" stands anywhere in it, and is not taken back."""
    taken_back = anywhere("not | stop | never | thanks | dont remind", words)
    return anywhere("(remind | nudge | poke | ping) me", words) and not taken_back


def is_meant_for_kade(words: Words) -> bool:
    """Whether it tells Kade to change what it holds, or corrects it. That is no todo, even if it fits nothing."""
    if leading(_CORRECTING, words) and not framing.is_owed(framing.without_fillers(words)):
        is_news = leading("no (i | we) have | i said (id | i would)", words)
        return not (is_news or framing.asks_for_a_reminder(words[1:]))
    words = framing.without_fillers(words)
    if anywhere(_OF_KADES_WORK, words):
        return True
    if framing.is_owed(words):
        return False
    if _points_at_a_reminder(words) or (anywhere(_OF_A_CHANGE, words) and not _asks_for_something_new(words)):
        return True
    words = framing.without_lead_in(words)
    return bool(leading(_ONLY_FOR_KADE, words) or (leading(_EDITING, words) and anywhere(_KADES_THINGS, words)))


def _asks_for_something_new(words: Words) -> bool:
    """As "buy oat milk instead" does."""
    return wants_reminding(words) or (words[0].key in classes.VERBS and not leading(f"{_EDITING} | put", words))


def _points_at_a_reminder(words: Words) -> bool:
    """As "I still want the lunch reminder" does. "Set the reminder for 5" asks for one."""
    is_setting = leading("set | add | make | create | put", framing.without_lead_in(words))
    return not is_setting and any(runs("(the | that | those) [<which>] (reminder | reminders)", words, widest=3))


def names_a_deadline(words: Words) -> bool:
    """As in "by Friday" and "is due on the 3rd". Someone who is "coming by" has none."""
    lead_ups = (words[max(0, span.start - 2) : span.start + 1] for span in spans(words))
    return any(anywhere("by | before | due", run) and not anywhere("(coming | stopping) by", run) for run in lead_ups)


def sets_the_scene(words: Words) -> bool:
    """Whether it opens with a condition or a place for what follows, as "after lunch, call Jo" does."""
    return bool(leading("if | when | once | after | before | on (my | the) | to my | next time | for | at", words))


def _after_the_scene(words: Words) -> Words:
    """The "call Jo" of "tomorrow call Jo" and of "when I get home, call Jo"."""
    if (times := spans(words)) and times[0].start == 0:
        return words[times[0].end :]
    for at in range(2, len(words)) if sets_the_scene(words) else ():
        is_a_verb = words[at].key in classes.VERBS and words[at - 1].key not in _SUBJECTS | _POINTING
        if is_a_verb or is_set_off(words[at]) or framing.is_owed(words[at:]):
            return words[at:]
    return words


def is_a_command(words: Words) -> bool:
    """It opens with a known verb or, like "regrout the bath", with a word that takes an object."""
    first, following = words[0].key, {word.key for word in words[1:2]}
    if leading("back (from | at | home | in | to | on)", words) or following & _FINITE:
        return False
    if first in classes.VERBS or leading("top up | have (the | my) | let | see (if | about | whether)", words):
        return True
    if first == "help":
        return bool(following - _SUBJECTS - classes.PREPOSITIONS - {"me", "please"})
    is_inflected = classes.is_past(first) or first.endswith(("ing", "s"))
    return bool(following & _POINTING) and first.isalpha() and not (is_inflected or first in _NO_VERB)


def _opens_in_the_past(words: Words) -> bool:
    words = words[leading("[i | we | ive | i have] [just | already | finally]", words) :]
    return bool(words) and classes.is_past(words[0].key)


def _states_something(words: Words) -> bool:
    """It has a subject or a verb with a tense, or tells what is going on: "dropping the kids off"."""
    keys = [word.key for word in words]
    has_a_subject = keys[0] in _SUBJECTS - {"that", "this"} or "i" in keys[:3] or "im" in keys
    has_a_verb = bool(_FINITE & {*keys}) or any(map(classes.is_past, keys[1:]))
    is_going_on = keys[0].endswith("ing") and any(word.is_number or word.key in _POINTING for word in words[1:2])
    return has_a_subject or has_a_verb or is_going_on
