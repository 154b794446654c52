"""Tells a clause that only gives a reason ("I'm still at work") from one that asks for something to be kept."""

from itertools import pairwise

from kade.language.guards import has_time
from kade.language.patterns import leading
from kade.language.word_classes import FEELINGS, HAPPENINGS, MEDICINES, VERBS, is_past
from kade.language.words import Words, is_set_off, vocabulary

_JOINS = vocabulary("but so because")
_HESITATING = "ugh | oh | ah | nah | no | nope | sorry | ok | argh | oops | yeah | but | so | because | and | just"
_EXCUSING = """
    im | i am | were | we are | its | it is | theyre | they | he | she | hes | shes | still | at | in | on | out | off
    | too | way too | not | [i | we] (cant | cannot | wont | dont | do not) | busy | stuck | closed | let me | hang on
    | hold on | no (answer | time | signal | luck | reply | one | money | energy | car) | nobody
    | [i] was | i just (got | woke | left) | [i] overslept | [i] (havent | have not) (had | eaten | left)
    | [i] (have | got) [my] hands full | with | about to | (got | went to) voicemail
    | [i] left (a | them a) (voicemail | message) | half asleep | asleep | [i] feel
    | [my] (meds | pills | tablets) are | trying to
    | [i] (tried | called | rang | phoned) | [i] (need | have) to (eat | shower | finish) | gotta (eat | shower | run)
"""
_STATE = vocabulary("is are isnt arent was were opens closed shut asleep sleeping")
_OF_BAD_TIMING = vocabulary("early late closed shut open opens asleep sleeping busy here down dead raining pouring")
_COMMENTING = "felt | feel | feels | feeling | was | that | it | all | finally | easy | phew | yay | what a | thanks"
_OWING = vocabulary("need needs gotta must should remind remember also due owe buy birthday appointment")


def cut_at_pauses(words: Words, *, open_ended: bool = False) -> list[Words]:
    """Part the words at punctuation, "but", "so" and "because".

    With `open_ended` the last is the clause that the next word is in, and so is empty if that word starts one.
    """
    starts = [at for at, word in enumerate(words) if not at or is_set_off(word) or word.key in _JOINS]
    clauses = [words[start:end] for start, end in pairwise([*starts, len(words)])]
    starts_afresh = not words or is_set_off(words[-1]._replace(before=words[-1].after))
    return [*clauses, ()] if open_ended and starts_afresh else clauses


def is_a_reason(clause: Words, *, any_opening: bool = False) -> bool:
    """As in "in a meeting", "dropping the kids off", "the shop is shut" and "7 is too early"."""
    while (size := leading(_HESITATING, clause)) and not leading(_EXCUSING, clause):
        clause = clause[size:]
    if not clause:
        return True
    said, first = {word.key for word in clause}, clause[0].key
    is_under_way = (
        any(word.key.endswith("ing") and word.key not in HAPPENINGS for word in clause[:2]) and first not in VERBS
    )
    opens_as_one = any_opening or leading(_EXCUSING, clause) or is_under_way or first in FEELINGS
    is_stated = said & _STATE or (len(clause) == 2 and first not in VERBS)  # "Website down".
    return bool(opens_as_one or "still" in said or (is_stated and said & _OF_BAD_TIMING)) and not holds_a_task(clause)


def is_a_remark(clause: Words, *, any_opening: bool = False) -> bool:
    """Whether nothing would be lost with it, as with the "felt good" of "done, felt good"."""
    opens_as_one = any_opening or leading(_COMMENTING, clause) or is_a_reason(clause)
    is_worth_keeping = any(word.is_number or word.key in MEDICINES or word.key == "took" for word in clause)
    return bool(opens_as_one) and not (is_worth_keeping or has_time(clause) or holds_a_task(clause))


def holds_a_task(clause: Words) -> bool:
    if clause and (clause[-1].key == "first" or clause[-1].key == "1st"):
        return False  # "I need to eat first".
    for left, right in pairwise(clause[leading("[im] trying to", clause) :]):
        to_do = left.key == "to" and right.key in VERBS - {"work"} and not is_past(right.key)
        if to_do or ((left.key, right.key) == ("out", "of") and not any(word.key == "stock" for word in clause)):
            return True
    return any(word.key in _OWING for word in clause)
