"""Takes "no wait" as a correction of what was said just before."""

from kade.language import word_classes as classes
from kade.language.loose import framing
from kade.language.patterns import fits, leading
from kade.language.times.days import DAY_FIELDS
from kade.language.times.grammar import phrase_of
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import spans
from kade.language.words import Words, bare, is_set_off, split, vocabulary

_CORRECTING = """
    [oh | or | um | uh] (no wait | wait no | actually no | no actually | no sorry | sorry no | i mean | i meant
    | or rather | [no | actually | wait] (make (that | it) | scratch that | nevermind [that] | forget that
        | jk | just kidding))
"""
_BEFORE_A_VERB = vocabulary("dont not cant cannot mustnt never always ill will wont might to i we")
_AFTER_A_PAUSE = "no | wait | sorry | actually"
_SAYING_AGAIN = f"({_CORRECTING} | {_AFTER_A_PAUSE}) [{_CORRECTING} | actually] [its | it is | thats]"


def opens(left: Words, right: Words) -> bool:
    """Whether a correction of `left` starts at `right`."""
    if not content_of(left) or _is_mid_sentence(left, right):
        return False
    if leading(_CORRECTING, right):
        return True
    after = right[leading(_SAYING_AGAIN, right) :]
    return bool(is_set_off(right[0]) and leading(_AFTER_A_PAUSE, right) and _time_opening(after))


def _is_mid_sentence(left: Words, right: Words) -> bool:
    """ "Don't let me forget that" and "I can't make it" take nothing back."""
    is_a_verb = right[0].key in ("forget", "make", "scratch") and not is_set_off(right[0])
    return is_a_verb and (left[-1].key in _BEFORE_A_VERB or fits("let me", left[-2:]))


def content_of(words: Words) -> Words:
    """The words after any "no wait"."""
    return words[leading(_SAYING_AGAIN, words) :]


def applied(parts: list[Words]) -> list[Words]:
    """The parts, with each correction worked into the one before it."""
    done: list[Words] = []
    for part in parts:
        if done and opens(done[-1], part):
            done += _corrected(done.pop(), part[leading(_SAYING_AGAIN, part) :])
        else:
            done.append(part)
    return done


def _corrected(wrong: Words, right: Words) -> list[Words]:
    if size := _time_opening(right):
        if cannot := leading("[i] (cant | cannot) (do | make)", wrong):  # "Can't do the call at 3, make it 5".
            end = next((span.start for span in spans(wrong)), len(wrong))
            return [split(f"move {bare(wrong[cannot:end]) or 'it'} to {bare(right)}")]
        return [_with_time(wrong, right[:size]), *filter(None, [_after_the_time(right[size:])])]
    heart = framing.without_lead_in(right)
    old = framing.without_lead_in(wrong)
    if heart[1:] and old[1:] and heart[0].key in classes.VERBS and leading("it | them | him | her", heart[1:]):
        return [split(f"{heart[0].text} {bare(old[1:])} {bare(heart[2:])}")]  # "Call the vet, no wait, email them".
    if 0 < len(right) <= 2 and heart == right and heart[0].key not in classes.VERBS and not leading("i | not", right):
        return [_with_name(wrong, right)]
    return [right] if right else []


def _after_the_time(words: Words) -> Words:
    return () if leading("not | instead", words) else words


def _time_opening(words: Words) -> int:
    """How many of the first words are a time that stands alone."""
    for end in range(min(len(words), 8), 0, -1):
        alone = end == len(words) or is_set_off(words[end]) or leading("and | not | instead", words[end:])
        if alone and phrase_of(words[:end]):
            return end
    return 0


def _sort_of(phrase: Phrase | None) -> tuple[bool, bool] | None:
    """Whether it names a day, and whether a time of day."""
    return (bool(phrase.said & DAY_FIELDS), bool(phrase.said - DAY_FIELDS)) if phrase else None


def _with_time(words: Words, time: Words) -> Words:
    """Put a new day in the place of the old day, or a new hour in that of the old hour."""
    phrase = phrase_of(time)
    said = f"at {bare(time)}" if phrase and phrase.loose and phrase.said == {"times"} else bare(time)
    runs = [
        (start, end)
        for span in spans(words)
        for start in range(span.start, span.end)
        for end in range(start + 1, span.end + 1)
        if _sort_of(phrase_of(words[start:end])) == _sort_of(phrase) or _sort_of(phrase) == (True, True)
    ]
    start, end = max(runs, key=lambda run: run[1] - run[0], default=(len(words), len(words)))
    return split(f"{bare(words[:start])} {said} {bare(words[end:])}".strip())


def _with_name(words: Words, name: Words) -> Words:
    """ "Call Bob at 3, no wait, Jim" is to call Jim at 3."""
    end = next((span.start for span in spans(words) if span.start > 1), len(words))
    start = max(1, end - len(name))
    return split(f"{bare(words[:start])} {bare(name)} {bare(words[end:])}".strip())
