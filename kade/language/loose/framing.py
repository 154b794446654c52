"""The words around a thing that are no part of it: "ok so I really need to" call the vet "please"."""

from rapidfuzz.distance import OSA

from kade.language.common_patterns import INTERJECTIONS, POLITELY
from kade.language.patterns import fits, leading
from kade.language.word_classes import HESITATIONS, VERBS
from kade.language.words import Words, is_set_off, spelled, split, vocabulary

_FILLER = f"""
    {INTERJECTIONS} | oh (no | yeah) | plus | then | but | basically | honestly | apparently | lastly | finally
    | what else | lets see | you know | the thing is | [i] reckon | one more thing | another thing | brain dump
    | first (of all | off | up) | after that | that reminds me | while i (remember | think of it)
    | [i] just (remembered | realized | realised)
"""
_SOMETIMES_A_FILLER = "right | well | like | first | next | no | nah | wait"
_POLITELY = f"""
    [maybe] ({POLITELY} | (can | could | would | will) we) | maybe we (can | could) | if you could
    | you (need | have) to | lets | help me [to] | (put | write | jot) down that
"""
_STRESSED = "[really | still | also | just | probably | definitely | seriously]"
_OWING = f"""
    [i | we | ive | weve | ill | im | i am | i was] {_STRESSED} {_STRESSED}
        ((need | needs | have | got | have got | ought | want | would like | supposed | meant | forgot) to
        | gotta | must | should | wanna | (keep (forgetting | meaning) | been meaning) to) {_STRESSED}
        [get (around | round) to]
    | i (said | promised | told (him | her | them)) (id | i would) | (id | i had | wed) better
    | (ive | weve | i should like) to | (someone | somebody) (needs | has) to
    | [it would | itd | would] be (good | nice | smart) to
    | (maybe | i (think | guess)) (i | we) (should | (need | have) to) | make a note to
    | id like to | (remember | make sure | be sure | try) to | make sure (i | we) | (i | we) {_STRESSED} need
    | [(dont | do not | cant | mustnt) [let me]] forget to | (dont | do not | cant) [let me] forget [about]
    | [new] todo | to do | ill | i will | [im | i am] (gonna | going to) (have | need) to
"""
PUT_OFF = "[but | and] (i keep | ive been) (putting (it | this | that) off | avoiding (it | this | that))"
_CLOSING = f"""
    please | thanks | lol | haha | too | as well | though | i guess | i think | or (something | whatever | so) | for me
    | instead | at some point | sometime | eventually | later | soon | ok | um | uh
    | and | so | oh | also | then | but | [because] i (always forget | keep forgetting) | (or | otherwise) ill forget
    | {PUT_OFF}
"""
INSISTING = """
    [and | so | please] ((dont | do not) let me (forget | miss) | [i] (cant | must not) (forget | miss) | dont forget)
    [it | this | that]
"""
BY_THEN = "(before | by) [then | that] | beforehand"
_REMIND_ME_TOO = "[and | so] [please | can you] (remind me | set a reminder) [(about | of) (it | that | this)]"
_A_REMINDER = vocabulary("remind reminder reminded reminding")
_REMINDING = vocabulary("nag ping poke nudge bug alert notify yell shout check")
_OF_A_REQUEST = vocabulary("""
    us a about add also and another be brand can could create do dont for forget get give help how i id if ill just like
    make maybe me my myself need new of ok one please put set setup so that the to up use want will would you
""")
_STAMMERED = vocabulary("the my i")


def without_fillers(words: Words) -> Words:
    while size := _filler(words):
        words = words[size:]
    return words


def _filler(words: Words) -> int:
    """ "Right" is one in "right, call Jo", and not in "right tire is low"."""
    if (size := leading(_FILLER, words)) or not (words[1:] and leading(_SOMETIMES_A_FILLER, words)):
        return size
    before_a_verb = words[0].key in ("like", "1st") and words[1].key in VERBS
    opens = leading(f"{_FILLER} | {_POLITELY} | {_OWING} | i | im", words[1:])
    return int(bool(before_a_verb or opens or is_set_off(words[1])))


def without_lead_in(words: Words) -> Words:
    while size := max(_filler(words), leading(f"{_POLITELY} | {_OWING}", words)):
        words = words[size:]
    return words


def greets(text: str) -> bool:
    return bool(leading("hi | hello | hey | hiya | good (morning | afternoon | evening)", split(text)))


def is_a_request(words: Words) -> bool:
    return bool(leading(_POLITELY, without_fillers(words))) or asks_for_a_reminder(words)


def is_owed(words: Words) -> bool:
    """Whether it opens as "I need to" does."""
    return bool(leading(_OWING, words))


def _reminding_at(words: Words) -> int | None:
    """Where the "remind" of a request stands, even if it is mistyped."""
    for at, word in enumerate(words):
        to_me = leading("[at | on] me | us | myself", words[at + 1 :])
        slip = word.key.startswith("r") and OSA.distance(word.key, "remind") <= 2
        as_a_noun = word.key in _REMINDING and leading("give (me | us) a", words[max(0, at - 3) : at])
        if as_a_noun or word.key in _A_REMINDER or (to_me and (slip or word.key in _REMINDING)):
            return at
        if word.key not in _OF_A_REQUEST:
            break
    return None


def asks_for_a_reminder(words: Words) -> bool:
    """ "Remind me where I parked" and "my reminder list" do not."""
    words = without_fillers(words)
    at = _reminding_at(words)
    asking = "[me] (what | whats | where | who | which | how | list | if (i | my))"
    return at is not None and not leading(asking, words[at + 1 :])


def after_the_request(words: Words) -> Words:
    """What is left after "could you set me a reminder to"."""
    words = without_fillers(words)
    while (at := _reminding_at(words)) is not None:
        words = words[at + 1 :]
        words = words[leading("[set] [up] [for] [[at | on] me | us | myself] [please] [or so] [until i]", words) :]
        words = words[leading("(later | sometime | at some point | in a (bit | while)) (about | to)", words) :]
        words = words[leading("to | about | of | for | that | so [that] i [can]", words) :]
    return without_lead_in(words)


def without_closing(words: Words) -> Words:
    while size := _closing(f"{_CLOSING} | {INSISTING} | {_REMIND_ME_TOO}", words):
        if words[-size - 1].key in ("say", "to"):
            break
        words = words[:-size]
    return words


def without_ending(pattern: str, words: Words) -> Words:
    """The words less any at their end that fit the pattern. One word always stays."""
    while size := _closing(pattern, words):
        words = words[:-size]
    return words


def insists(words: Words) -> bool:
    """As in "nag me" and "do not let me miss this"."""
    return bool(_closing(INSISTING, words) or leading("nag | bug me | keep (on | reminding)", without_fillers(words)))


def ends_with_remind_me(words: Words) -> bool:
    return bool(_closing(_REMIND_ME_TOO, words))


def only_asks_to_be_reminded(words: Words) -> bool:
    return fits(f"{INSISTING} | {_REMIND_ME_TOO}", words)


def _closing(pattern: str, words: Words) -> int:
    sizes = range(min(len(words) - 1, 8), 0, -1)
    return next((size for size in sizes if not words[-size].literal and fits(pattern, words[-size:])), 0)


def without(words: Words, start: int, end: int) -> Words:
    """The words with a run cut out, and the gap closed."""
    if not (words[:start] and words[end:]):
        return words[:start] + words[end:]
    left, right = words[start - 1], words[end]
    closing = left.after.split(" ")[0].strip(",.;:-–—(")
    opening = right.before.rpartition(" ")[2] if " " in right.before else ""
    gap = (
        closing
        + ("," if is_set_off(right) and words[start].key not in HESITATIONS | _STAMMERED else "")
        + " "
        + opening
    )
    return (*words[: start - 1], left._replace(after=gap), right._replace(before=gap), *words[end + 1 :])


def cut_at_not(words: Words) -> tuple[Words, Words]:
    """The "Sarah" and the "Sam" of "Sarah, not Sam"."""
    at = next((at for at, word in enumerate(words) if at and word.key == "not"), len(words))
    return words[:at], words[at + 1 :]


def title_of(words: Words) -> str:
    """The words as the user spelled them, less "um" and a closing "please"."""
    for at in reversed(range(len(words))):
        stammered = words[at].key in _STAMMERED and [word.key for word in words[at + 1 : at + 2]] == [words[at].key]
        if (stammered or words[at].key in HESITATIONS) and not words[at].literal:
            words = without(words, at, at + 1)
    return spelled(without_closing(words)).rstrip("?")
