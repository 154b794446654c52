"""Undo and small talk."""

from kade.language.intents.common import Done, Intent, Remark, SmallTalk, Undo
from kade.language.names import Dose
from kade.language.rulebook import Mood, Priority, Rulebook

rule = Rulebook[Intent](priority=Priority.SPECIAL)

YES = """
    yes | yeah | yep | yup | yea | ya | yah | ye | y | yess | yesss | aye | sure [thing] | ok | k | correct
    | [thats] right | thats correct | exactly | absolutely | definitely | of course | please [do] | do it | go ahead
    | go on [then] | go for it | (sounds | looks) (good | right) | confirm | confirmed | it is | affirmative | uh huh
"""
NO = """
    no | nope | nah | naw | n | no way | negative | not really | [please] (dont | do not) [do (it | that)]
    | [thats] wrong | it (isnt | is not) | its not
"""
_PLEASED = "(cool | great | nice | good | perfect | awesome | sweet | fine | got it | sounds good)"
_IT = "(it | them | that | my (meds | pills | med | pill))"
_SOON = "(soon | later | now | shortly | in a (bit | second | minute | moment | few))"
_WILL = "([i] will | ill | [im | i am] (gonna | going to | about to))"

rule.fixed(
    Undo(),
    "[no | thats wrong | wrong one] (undo | revert) [that | it | this | that one]",
    "(undo | revert) [that | the | my] last [one | change | thing | action | message]",
    "take that back | ctrl z",
)
rule.fixed(
    SmallTalk(remark=Remark.HELLO),
    "(hi | hello | hey | heya | hiya | yo | howdy | gm | [good] morning | good (afternoon | evening)) [there] [kade]",
    "(are you | you) there | how are you",
    mood=Mood.QUESTION,
)
rule.fixed(
    SmallTalk(remark=Remark.THANKS),
    f"[ok] [{_PLEASED}] [many] thanks [so much | a lot | a bunch | very much | again] [kade]",
    "thanks (this | that | thats | youve) [has been | been | was | is] (a [real | big | great] help | [so] helpful)",
    "thanks for (that | the (reminder | nudge | help) | reminding me)",
    "ta | [i] appreciate (it | you) | much appreciated | youre the best",
)
rule.fixed(
    SmallTalk(remark=Remark.OK),
    f"{YES} | {NO} | no thanks | yes please | ok ok | [ok] {_PLEASED} | all good | gotcha | noted",
    "np | lol | haha | well done | good job | bye | good night | goodnight | gn | (night | nighty) night",
)
rule.fixed(
    SmallTalk(remark=Remark.NEVER_MIND),
    "nevermind [that] | forget it | cancel | leave it | (ignore | scratch) that | actually (no | dont)",
)
rule.fixed(Done(), "[ok] (now i (have | did) | i have now)", mood=Mood.STATEMENT)
rule.fixed(
    SmallTalk(remark=Remark.NOT_YET),
    "[no | nope] not [just] yet [sorry] | not (done | taken | finished) [yet] | [im] [still] working on it",
    "will do | on it | (in a | one | a) (second | minute | moment) | hold on | hang on | soon | [im] [just] about to",
    f"[no | nope] [i] [still] (havent | have not | didnt | did not) [taken | take | (done | do) [{_IT}]] [yet]",
    f"[not yet] {_WILL} (take | do) {_IT} [{_SOON}]",
)


@rule(f"{_WILL} take <dose> {_SOON}")
def not_yet(dose: Dose) -> SmallTalk:
    return SmallTalk(remark=Remark.NOT_YET)
