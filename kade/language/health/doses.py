"""What a piece of a message says of a dose: taken, skipped, forgotten, in doubt, or logged wrongly."""

from datetime import timedelta

from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.health.pieces import DOSE_WORDS, SOMEONE_ELSE, Found, InView, Piece, Told
from kade.language.intents import Adherence, DidITake, Intent, Show, Skip, Stock, Took, View
from kade.language.loose.questions import days_asked
from kade.language.med_intents import CorrectDose, NotAtHand, NotTaken, Recalled
from kade.language.moments import Past
from kade.language.past import past_of
from kade.language.phrase import Phrase
from kade.language.repeat_intents import SkipDays
from kade.language.words import vocabulary
from kade.models.choices import Kind
from kade.models.meds import Recall

_UNSURE = """
    [dont] think | maybe | might | probably | prob | guess | not sure | unsure | pretty sure | (cant | dont)
    remember
"""

_NO_REPORT = "except | if | almost | nearly | me off"
_SWALLOWED = """
    took | taken | tkn | tk | swallowed | popped | downed | necked | gulped [it | them] down | dosed | injected
    | (did | managed to) take
"""
_HAD = """
    had | did | done | used | applied | ate | put on | remembered | (is | are) in | (both | all | meds | pills
    | are) down | needed (a | my | some | 1 | 2) | log my | down the hatch | in my system | (taking | having
    | doing) [it | them] [right] now
"""
_SKIPPING = "[gonna | going to | ill | will | decided to | lets | want to | think ill] (skip | skipping | skipped)"
_GOING_WITHOUT = """
    (not | wont [be]) [gonna | going to] (taking | take | having | have | bothering [with] | doing) | no need [for]
    | (dont | do not | wont) (need | want) [to take] | [taking | having] [a] (break | day off | holiday) [from]
    | going without | (too late | decided not) (to take | for) | leaving | (pass | passing) on | (dont think ill
    | wont) bother
"""
_FORGOT = """
    [totally | completely] (forgot | forgotten | missed | spaced [on] | slept through | fell asleep (before | without))
    [to take | taking | about]
"""
_NOT_TAKEN = """
    (didnt | did not | havent | have not | hadnt | never) [actually | even | end up] (take | taken | taking | took
    | had)
"""
_NOT_AT_HAND = """
    (left | forgot) [it | them | my | the] [meds | pills | tablets | bottle | strip | pack] (at | in) [the | my]
    (home | work | car | office | school | house) | (dont | do not | havent) (have | got) (it | them | my (meds
    | pills | tablets)) (on me | with me | here) | (cant | cannot) (take | find) | (need | have) to eat (first
    | something) | gotta eat first | forgot to bring | havent eaten
"""
_OF_LOGGING = vocabulary("told you by way to log logged mark tell say forgot correct earlier late early on time only")
_SHADING = _OF_LOGGING | vocabulary("instead and but then plus so do did bit little ish usual normal as some")
_CIRCUMSTANCES = vocabulary("with for in on before after when while during at")
_EARLIER = """
    on time | earlier | ages ago | when i (woke | got) up | first thing | before you | at the (usual | normal
    | right) time
"""
_LONGEST_CORRECTION = timedelta(hours=12)
_ANOTHER = "another | a (extra | second | 2nd) | one more"
_NO_MERE_NAME = NEGATIONS | vocabulary("have got is its was do did late early")
_TAKING_IT_BACK = NEGATIONS | DOUBTS - {"going", "getting", "half"}
_CORRECTING = "actually | was | meant | mean | only | make that | more like | no | not | sorry"


def told(piece: Piece) -> Told | None:
    """Raises ValueError where its time cannot be that of a dose."""
    if not piece.known.meds or len(piece.drugs) > 1 or piece.find(_NO_REPORT):
        return None
    readers = (_in_doubt, _not_at_hand, _not_taken, _taken, _skipped, _taken_back, _corrected)
    return next(filter(None, (reader(piece) for reader in (*readers, _was_another_amount, _only_named))), None)


def asked(piece: Piece) -> Intent | None:
    """Questions that the exact rules leave: when a med is taken, and how many are left or were missed."""
    if not piece.known.meds or piece.other_drugs:
        return None
    what_is_prescribed = piece.find("do i take | am i (on | taking | meant to take) | whats my | what is my")
    is_advice = piece.find("if | with | should | can | next | last | more")
    if what_is_prescribed and not is_advice and (piece.own_meds or piece.words[0].key in ("what", "which")):
        return Show(view=View.MEDS) if piece.own_meds or "take" in piece.keys else None
    if piece.find("(still | left) to take"):
        return DidITake()
    if piece.own_meds and piece.find("how (many | much)") and piece.find("have i got | do i have | left"):
        return Stock(name=_name(piece))
    if piece.find("how (many | often) | any") and piece.keys & {
        "miss",
        "missed",
        "skip",
        "skipped",
        "forget",
        "forgot",
    }:
        first, last = days_asked(piece.words, piece.clock, -1) or (None, None)
        of_doses = _names_a_dose(piece) or (piece.find("day | any") and not piece.known.habits)
        return Adherence(name=_name(piece), first=first, last=last) if of_doses else None
    return None


def _name(piece: Piece) -> str:
    return piece.drugs[0].text if piece.drugs else ""


def _names_a_dose(piece: Piece) -> bool:
    return bool(piece.drugs or piece.keys & DOSE_WORDS)


def _is_about_a_dose(piece: Piece) -> bool:
    return _names_a_dose(piece) or bool(piece.label) or piece.known.in_view in (InView.OPEN_DOSE, InView.OLDER_DOSE)


def _stray_words(piece: Piece, *verbs: Found) -> list[int]:
    """The words that are not accounted for, leaving out a closing circumstance such as "for my headache"."""
    places = range(verbs[0].end, len(piece.words))
    end = next((at for at in places if piece.words[at].key in _CIRCUMSTANCES), len(piece.words))
    is_of_something_else = not _names_a_dose(piece) and "for" in piece.keys  # "Took it in for repair".
    if is_of_something_else or any(word.key in _TAKING_IT_BACK for word in piece.words[end:]):
        end = len(piece.words)
    return [at for at in piece.leftover(*verbs, besides=_SHADING) if at < end]


def _in_doubt(piece: Piece) -> Told | None:
    """As in "I think I took it". It is answered from the log."""
    doubt, verb = piece.find(_UNSURE), piece.find(f"{_SWALLOWED} | had | forgot | missed")
    others = vocabulary("if whether or not have")
    if doubt and verb and not piece.other_drugs and not piece.leftover(doubt, verb, besides=others):
        return Told(DidITake(name=_name(piece), label=piece.label.text, past=piece.past))
    return None


def _not_at_hand(piece: Piece) -> Told | None:
    verb = piece.find(_NOT_AT_HAND)
    if verb and piece.known.in_view is InView.OPEN_DOSE and not (piece.times or _stray_words(piece, verb)):
        return Told(NotAtHand())
    return None


def _not_taken(piece: Piece) -> Told | None:
    """A dose that was forgotten, or is said not to have been taken."""
    forgot, denied = piece.find(_FORGOT), piece.find(_NOT_TAKEN)
    verb = forgot or denied
    only_the_log = piece.find("(forgot | forgotten) to (log | say | tell | mark | answer | reply | press)")
    if not verb or only_the_log or piece.other_drugs or piece.amounts:
        return None
    says_take = piece.keys & {"take", "taken", "took"}
    if not (says_take or _is_about_a_dose(piece) or piece.known.in_view is InView.LOGGED_DOSE):
        return None
    if piece.leftover(verb, besides=vocabulary("and but no nope yet still after entirely lied said mistake")):
        return None
    which = {"name": _name(piece), "label": piece.label.text, "past": piece.past}
    if forgot:
        is_clear = _names_a_dose(piece) or piece.known.in_view is InView.OPEN_DOSE
        return Told(Recalled.model_validate(which | {"recall": Recall.FORGOTTEN}), sure=is_clear)
    return Told(NotTaken.model_validate(which))


def _taken(piece: Piece) -> Told | None:
    plain, vague = piece.find(_SWALLOWED), piece.find(_HAD)
    verb = plain or vague
    if not verb or piece.keys & SOMEONE_ELSE or _is_negated(piece, verb) or len(_amounts(piece)) > 1:
        return None
    another = piece.find(_ANOTHER)
    stray = _stray_words(piece, verb, another, piece.find(_EARLIER))
    if _is_about_a_dose(piece):
        if stray and not (plain and _names_a_dose(piece)):
            return None
    elif not plain or stray:
        return None
    if verb.text.lower() in ("did", "done") and piece.amounts and not _names_a_dose(piece):
        return None  # "Did 20", "about half done".
    report = _report(piece).but(another=bool(another))
    is_only_begun = piece.find("remembered | needed | taking | having | doing")
    is_clear = piece.known.in_view is InView.OPEN_DOSE or _is_clear_by_itself(piece, report)
    return Told(report, sure=is_clear and not (stray or is_only_begun or report.amount.isdecimal()))


def _is_clear_by_itself(piece: Piece, report: Took) -> bool:
    """With no prompt just before it, "had it" may be about anything, and "after lunch" may be hours ago."""
    verb = piece.find(_SWALLOWED)
    is_of_a_dose = _names_a_dose(piece) or (verb and not piece.leftover(verb, piece.find(_EARLIER), besides=_SHADING))
    return bool(is_of_a_dose) and not (piece.keys & {"before", "after", "when", "while", "during"} and not report.past)


def _is_negated(piece: Piece, verb: Found) -> bool:
    """Whether the words before the verb make it something that did not happen, or has yet to."""
    before = {word.key for word in piece.words[: verb.start]}
    unreal = vocabulary("should would could wish will ill gonna think maybe might probably thought")
    return bool(before & ((NEGATIONS - {"no", "nope", "forgot"}) | unreal)) or "yet" in piece.keys


def _amounts(piece: Piece) -> list[Found]:
    """The amounts, but for the 40 of "20, not 40" and the 20 of "20 minutes"."""
    rejected = ("not", "of", "usual")
    return [one for one in piece.amounts if not (one.start and piece.words[one.start - 1].key in rejected)]


def _report(piece: Piece) -> Took:
    amount = next((one.text for one in _amounts(piece)), "")
    return Took(name=_name(piece), label=piece.label.text, amount=amount, past=_when_taken(piece))


def _when_taken(piece: Piece) -> Past | None:
    """None for now. A whole day stands for the time at which its dose was due."""
    clock, past = piece.clock, piece.past or _at_a_meal(piece)
    if past is None and piece.find(_EARLIER):
        start, end = clock.span_of(clock.today)
        return Past(start=start, end=end)
    if past and past.start > clock.now:
        raise ValueError("it is still to come")
    says_only_today = past and (past.start, past.end) == clock.span_of(clock.today)
    just_now = piece.keys & {"just", "now", "late"} or piece.known.in_view is InView.OPEN_DOSE
    return None if says_only_today and just_now and not piece.find(_EARLIER) else past


def _at_a_meal(piece: Piece) -> Past | None:
    """ "With breakfast" says when, once breakfast time is over. In answer to a prompt, it means now."""
    meal = piece.find("(at | with | after | before) (breakfast | lunch | dinner)")
    if not meal or (piece.known.in_view is InView.OPEN_DOSE and not piece.drugs):
        return None
    past = past_of(Phrase(daypart=piece.words[meal.end - 1].key), piece.clock)
    return past if past.end and past.end <= piece.clock.now else None


def _skipped(piece: Piece) -> Told | None:
    """Only the word "skip" is sure. "Not taking it" and "don't need it today" wait for a yes."""
    plain = piece.find(_SKIPPING)
    verb = plain or piece.find(_GOING_WITHOUT) or (piece.find("no") if _names_a_dose(piece) and piece.times else None)
    if not verb or not _is_about_a_dose(piece) or piece.other_drugs or piece.amounts:
        return None
    if not (plain or _names_a_dose(piece) or piece.find("it | them | taking | without | need | bother")):
        return None  # "Leaving now", "on a break".
    if piece.leftover(verb, besides=vocabulary("and but so for time nah no nope on")):
        return None
    name = _name(piece)
    days = days_asked(piece.words, piece.clock)
    if days and days[1] > piece.clock.today and "skipped" not in piece.keys and not piece.phrase.repeats:
        return Told(SkipDays(name=name, kind=Kind.MED, first=days[0], last=days[1]), sure=False)
    skip = Skip(name=name, kind=Kind.MED if name else Kind.DOSE, label=piece.label.text, past=piece.past)
    return Told(skip, sure=bool(plain) and (_names_a_dose(piece) or piece.known.in_view is InView.OPEN_DOSE))


def _taken_back(piece: Piece) -> Told | None:
    """As in "oops, no I didn't"."""
    return Told(NotTaken()) if piece.known.in_view is InView.LOGGED_DOSE and piece.is_only_a_denial else None


def _was_another_amount(piece: Piece) -> Told | None:
    """As in "this morning's was only 30mg", of a dose logged a while ago."""
    says_which = piece.label or any(piece.words[span.end - 1].key.endswith("s") for span in piece.times)
    if says_which and "was" in piece.keys and len(_amounts(piece)) == 1 and not piece.leftover(besides=_SHADING):
        return Told(_report(piece), sure=False)
    return None


def _corrected(piece: Piece) -> Told | None:
    """Just after a dose was logged: "that was only half", "actually at 7:45", "no, that was the 10am one"."""
    if piece.known.in_view is not InView.LOGGED_DOSE or piece.other_drugs or piece.keys & {"is", "its"}:
        return None
    amounts, cue = _amounts(piece), piece.find(_CORRECTING)
    if not (cue or piece.phrase.times) or piece.leftover(besides=vocabulary("no not only meant mean make more but")):
        return None
    past, amount = piece.past, amounts[0].text if amounts else ""
    if not (past or amount or piece.label or piece.drugs) or (past and past.end):
        return None
    if past and piece.clock.now - past.start > _LONGEST_CORRECTION:
        return None  # "Actually 4pm", said at 2pm, is about something else.
    correction = CorrectDose(name=_name(piece), label=piece.label.text, past=past, amount=amount)
    # With no cue, "at 3" may be the start of something else.
    return Told(correction, sure=bool(cue) and not amount.isdecimal() and "not" not in piece.keys)


def _only_named(piece: Piece) -> Told | None:
    """A med with no verb, as in "2 Advil", "melatonin 3mg just now" and, after a prompt, "only the Elvanse"."""
    if not piece.drugs or len(piece.amounts) > 1 or piece.leftover(besides=vocabulary("and plus only")):
        return None
    if piece.keys & _NO_MERE_NAME:
        return None
    is_counted = any(_is_how_many(one, piece.drugs[0]) for one in piece.amounts)
    picks_one = piece.known.in_view is InView.OPEN_DOSE and piece.words[0].key in ("just", "only")
    if piece.find("just now | ago | earlier") or (piece.own_meds and (is_counted or picks_one)):
        return Told(_report(piece), sure=False)
    return None


def _is_how_many(amount: Found, drug: Found) -> bool:
    """As in "2 Advil", "1g paracetamol" and "Advil x2". "Vyvanse 30mg" only says what it is."""
    return not amount.text.isdecimal() if amount.start < drug.start else amount.text.endswith("x")


def like(piece: Piece, earlier: Told) -> Told | None:
    """A further med under the same verb, as in "took my Vyvanse and 2 Advil for my head"."""
    if not isinstance(earlier.intent, Took) or len(piece.drugs) != 1 or len(piece.amounts) > 1:
        return None
    if piece.joint not in ("", "and", "plus") or _stray_words(piece, Found()) or piece.keys & _NO_MERE_NAME:
        return None
    report = _report(piece)
    return earlier._replace(intent=report.but(past=report.past or earlier.intent.past))
