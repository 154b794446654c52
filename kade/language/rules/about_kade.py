"""What a newcomer asks about Kade itself."""

from enum import StrEnum

from kade.language.intents.common import Intent
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.words import Words


class Matter(StrEnum):
    NATURE = "nature"
    PRIVACY = "privacy"
    CALENDAR = "calendar"
    DELETING = "deleting"
    SILENCING = "silencing"
    DOWNTIME = "downtime"
    TOP3 = "top3"
    LAST_SENT = "last_sent"
    LAST_SAVED = "last_saved"
    NOW = "now"


class Explain(Intent):
    matter: Matter


rule = Rulebook[Intent](priority=Priority.SPECIAL)

_HOW = "how (do | can) i"
_MY_DATA = "(my (data | messages | info | information | stuff) | what i (tell you | say | type))"
_A_CALENDAR = "[my | a] [google | outlook | apple | icloud | work] calendar"
_WORDINGS = {
    # The reader takes "can you" and "will you" off the front.
    Matter.NATURE: "(are you | is this | am i talking to) [a] ([real] (person | human) | ai | bot | robot | chatgpt)",
    Matter.PRIVACY: f"""
        who (can (see | read) | sees | reads) ({_MY_DATA} | this) | is (this | {_MY_DATA}) (private | secure)
        | where (is {_MY_DATA} (stored | kept) | does {_MY_DATA} go)
    """,
    Matter.CALENDAR: f"[{_HOW} | can i] (connect [to] | sync [with] | link) {_A_CALENDAR}",
    Matter.DELETING: f"{_HOW} (delete | remove | undo) (something | things | stuff | a (todo | reminder))",
    Matter.SILENCING: f"{_HOW} (turn you off | turn off (reminders | notifications) | mute you | make you stop)",
    Matter.DOWNTIME: """
        ([still] (remind me | work) | (do you | does this) [still] work | what happens) (if | when)
        (my | the) (laptop | computer) is (closed | off | asleep)
    """,
    Matter.TOP3: "(whats | what is) a top 3 | what does top 3 mean",
    Matter.LAST_SAVED: """
        what did you [just] (save | add | do | change | put [down]) | did (that | it) (save | work | go in)
        | did (i | you) [already] (add | save | get) that
    """,
    Matter.NOW: """
        what (time | day | date) is it [today | now | right now] | what day (is today | of the week is it)
        | (whats | what is) (the time | the date | today's date) [today | now]
    """,
}


@rule(
    "why (did | do | are) you [just | keep] (message | msg | text | ping | buzz | nudge | wake | send | remind"
    " | messaging | texting | pinging | sending | reminding) [<body>]",
    "(what was | why did i get) that (message | ping | notification | reminder) [for | about]",
    mood=Mood.QUESTION,
)
def why_sent(body: Words = ()) -> Explain:
    return Explain(matter=Matter.LAST_SENT)


for _matter, _wording in _WORDINGS.items():
    rule.fixed(Explain(matter=_matter), _wording, mood=Mood.QUESTION)
