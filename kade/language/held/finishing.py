"""Saying that a todo is done, started or not done yet, and asking when it was."""

from kade.language.held.intents import (
    ClearFinished,
    Did,
    NotFinished,
    WhenDone,
)
from kade.language.held.wording import WE_HAVE, a_todo
from kade.language.intents.common import Done, Intent, Reopen
from kade.language.loose.intents import OfSomethingKnown, Perhaps
from kade.language.names import IT, Target, target_of
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.word_classes import VERBS, is_past
from kade.language.words import Words, vocabulary

rule = Rulebook[Intent]()

_STATES = vocabulary("out clean tidy empty back away in")
"""Those that finish a todo which has the word in it: "the trash is out"."""
_DONE_BY_OTHERS = vocabulary("called rang phoned texted emailed messaged replied asked visited")
"""In "the dentist called", it was not the user who did."""


def _is_past(key: str) -> bool:
    return is_past(key) or key.removesuffix("d") in VERBS - {key}  # "Rsvpd".


@rule(
    f"{WE_HAVE} <body> [back] [already | today | just now | this morning]", mood=Mood.STATEMENT, priority=Priority.LOOSE
)
def did(body: Words) -> Did | None:
    name = target_of(body[1 + (len(body) > 2 and body[1].key in ("up", "off", "out", "in")) :]) if body[1:] else IT
    if name is None or not _is_past(body[0].key) or (body[1:] and not name["name"]):
        return None
    return Did(verb=body[0].key, name=name["name"])


@rule(
    "<name> [is | are | has been | have been | got] [all | now | finally] <lead> [up | off | in] [now | already]",
    "<name> (was | were) <lead> (yesterday | last week | (days | weeks | ages) ago)",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
def was_done(name: Target, lead: Words) -> Did | None:
    verb = lead[0].key
    finishes = len(lead) == 1 and (_is_past(verb) or verb in _STATES) and verb not in _DONE_BY_OTHERS
    return Did(verb=verb, name=a_todo(name)["name"]) if finishes else None


@rule(
    f"{WE_HAVE} (wrapped up | knocked out | took care of | taken care of | dealt with) <name> [already | today]",
    "<name> [is | are] [all | now] (ready | taken care of | dealt with | wrapped up | out of the way)",
    mood=Mood.STATEMENT,
)
def dealt_with(name: Target) -> Did:
    return Did(verb="done", name=a_todo(name)["name"])


@rule("<name> [is | are] (also | both) done | <name> [is | are] done (too | as well)", mood=Mood.STATEMENT)
def done_too(name: Target) -> Intent | None:
    return dealt_with(name)


@rule(f"{WE_HAVE} (spoke | spoken | talked) (to | with) <name> [already | today]", mood=Mood.STATEMENT)
def spoke_to(name: Target) -> Did:
    return Did(verb="call", name=a_todo(name)["name"])


@rule("(tick | you can (cross | tick | check) off) <name>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def ticked(name: Target) -> Done:
    return Done(**a_todo(name), guessed=True)


@rule(
    f"{WE_HAVE} (started | began | made a start | made [some] progress) [on | with] <name>",
    "[im | i am] [about] ((halfway | half way | partway) (through | done with) | (almost | nearly) done with) <name>",
    "<name> [is | are] [about] (half | halfway | almost | nearly | mostly | partly) (done | finished)",
    "<name> [is | are] in progress | [im | i am] still (working on | doing | on) <name>",
    mood=Mood.STATEMENT,
)
def started(name: Target) -> NotFinished:
    return NotFinished(**a_todo(name), started=True, guessed=True)


@rule(
    "[i] [still] (havent | have not | didnt | did not) [done | do | finished | finish | started] <name> [yet]",
    "<name> (is not | isnt | not) (done | finished) [yet]",
    mood=Mood.STATEMENT,
)
def not_yet(name: Target) -> NotFinished:
    return NotFinished(**a_todo(name), guessed=True)


@rule("[i] [actually] (didnt | did not | never) [actually] [get | buy | do | finish] <name>", priority=Priority.LOOSE)
def not_done_after_all(name: Target) -> Perhaps:
    return Perhaps.of(Reopen(**a_todo(name), guessed=True))


@rule(
    "(did | have) (i | we) [already | ever] [do | done] <name> [yet | already | today | this week]",
    "when did (i | we) [last] [do] <name> [last] | when was the last time (i | we) [did] <name>",
    "how long (since | ago did | has it been since) (i | we) [last] [did | do] <name>",
    "when (was | were) <name> last [done] | (is | are) <name> (done | finished) [yet]",
    mood=Mood.QUESTION,
)
def when_done(name: Target) -> WhenDone | None:
    return WhenDone(name=name["name"]) if name["name"] else None


rule.fixed(
    OfSomethingKnown.of(Done(), (), everything=True),
    "[mark] everything [(on | for) today] [is | as] done | [i] (did | finished) everything (on | for) today",
    mood=Mood.STATEMENT,
)
rule.fixed(
    ClearFinished(),
    "(clear | delete | remove | hide) [all] [the | my] (done | completed | finished) [todos | ones | items | stuff]",
    priority=Priority.SPECIAL,
)
