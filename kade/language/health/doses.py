"""What a piece of a message says of a dose: taken, skipped, forgotten, in doubt, or logged wrongly."""

from datetime import timedelta

from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.health.pieces import SOMEONE_ELSE, Found, InView, Piece, Told
from kade.language.intents.common import DidITake, Skip, Snooze, Took
from kade.language.intents.meds import CorrectDose, NotAtHand, NotTaken, Recalled
from kade.language.intents.repeats import SkipDays
from kade.language.times.moments import Past
from kade.language.times.past import past_of
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import days_among
from kade.language.times.when import when_of
from kade.language.words import vocabulary
from kade.models.choices import Kind
from kade.models.meds import Recall

_NO_REPORT = "except | if | almost | nearly | me off"
_UNSURE = """
    [dont] think | maybe | might | probably | prob | guess | not sure | unsure | pretty sure | (cant | dont) remember
"""
_SWALLOWED = """
    took | taken | tk | swallowed | popped | downed | necked | gulped [it | them] down | dosed | injected
    | (did | managed to) take
"""
_HAD = """
    had | did | done | used | applied | ate | put on | log my | down the hatch | in my system
    | (is | are) in | (both | all | meds | pills | are) down
"""
_ABOUT_TO = """
    remembered | needed (a | my | some | 1 | 2)
    | (taking | having | doing) [it | them | my (pill | pills | meds)] [right] now
"""
_TOOK_IT = "i (took | have taken) (it | them) (at | about) | took mine"
_ANOTHER = "another | a (extra | second | 2nd) | one more"
_EARLIER = """
    on time | earlier | ages ago | when i (woke | got) up | first thing | before you
    | at the (usual | normal | right) (time | times)
"""
_SKIPPING = "[gonna | going to | ill | will | decided to | lets | want to | think ill] (skip | skipping | skipped)"
_GOING_WITHOUT = """
    (not | wont [be]) [gonna | going to] (taking | take | having | have | bothering [with] | doing)
    | (dont | do not | wont) (need | want) [to take] | no need [for] | (dont think ill | wont) bother
    | [taking | having] [a] (break | day off | holiday) [from] | going without | leaving | (pass | passing) on
    | (too late | decided not) (to take | for)
"""
_FORGOT = """
    [totally | completely] (forgot | forgotten | missed | spaced [on] | slept through | fell asleep (before | without))
    [to take | taking | about]
"""
_FORGOT_THE_LOG = "(forgot | forgotten) to (log | say | tell | mark | answer | reply | press)"
_NOT_TAKEN = """
    (didnt | did not | havent | have not | hadnt | never) [actually | even | end up]
    (take | taken | taking | took | had)
"""
_NOT_AT_HAND = """
    (left | forgot) [it | them | em | my | the] [meds | pills | tablets | bottle | strip | pack]
        (at | in) [the | my] (home | work | car | office | school | house)
    | (is | are | theyre | its) [still] (at | in) [the | my] (home | work | car | office | locker | house)
    | (dont | do not | havent) (have | got) (it | them | my (meds | pills | tablets)) (on me | with me | here)
    | (cant | cannot) (take | find) | forgot to bring
    | ((need | have) to | gotta) eat (first | something) | havent eaten
"""
_CORRECTING = "actually | was | meant | mean | only | make that | more like | no | not | sorry"
_SHADING = vocabulary("""
    told you by way to log logged mark tell say forgot correct earlier late early on time only
    instead and but then plus so do did bit little ish usual normal as some no nope
""")
_CIRCUMSTANCES = vocabulary("with for in on before after when while during at")
_UNREAL = (NEGATIONS - {"no", "nope", "forgot"}) | vocabulary(
    "should would could wish will ill gonna think maybe might probably thought"
)
_TAKING_IT_BACK = NEGATIONS | DOUBTS - {"going", "getting", "half"}
_NO_MERE_NAME = NEGATIONS | vocabulary("have got is its was do did late early")
_UNANSWERED = (InView.OPEN_DOSE, InView.OLDER_DOSE)
_LONGEST_CORRECTION = timedelta(hours=12)


def told(piece: Piece) -> Told | None:
    """Raises ValueError where its time cannot be that of a dose."""
    if not piece.known.meds or len(piece.drugs) > 1 or piece.find(_NO_REPORT):
        return None
    readers = _in_doubt, _not_at_hand, _forgotten, _not_taken, _taken, _skipped, _put_off
    without_a_verb = _another_day_too, _corrected, _other_amount, _only_named
    return next(filter(None, (reader(piece) for reader in readers + without_a_verb)), None)


def like(piece: Piece, earlier: Told) -> Told | None:
    """A further med under the same verb, as in "took my Vyvanse and 2 Advil for my head"."""
    if not isinstance(earlier.intent, Took) or len(piece.drugs) != 1 or len(_amounts(piece)) > 1:
        return None
    if piece.joint not in ("", "and", "plus") or _stray_words(piece, Found()) or piece.keys & _NO_MERE_NAME:
        return None
    report = _report(piece)
    return earlier._replace(intent=report if piece.find("now") else report.but(past=report.past or earlier.intent.past))


def _may_be_of_a_dose(piece: Piece) -> bool:
    return piece.names_a_dose or bool(piece.label) or piece.known.in_view in _UNANSWERED


def _is_surely_of_a_dose(piece: Piece) -> bool:
    return piece.names_a_dose or piece.known.in_view is InView.OPEN_DOSE


def _stray_words(piece: Piece, verb: Found, *others: Found) -> list[int]:
    """The words that are not accounted for, leaving out a closing circumstance such as "for my headache"."""
    stray = piece.leftover(verb, *others, besides=_SHADING)
    start = next((at for at, word in enumerate(piece.words) if at >= verb.end and word.key in _CIRCUMSTANCES), None)
    if start is None or any(word.key in _TAKING_IT_BACK for word in piece.words[start:]):
        return stray
    is_of_something_else = not piece.names_a_dose and "for" in piece.keys  # "Took it in for repair".
    return stray if is_of_something_else else [at for at in stray if at < start]


def _amounts(piece: Piece) -> list[Found]:
    """The amounts of the dose: not the 40 of "20, not 40", nor the 2 of "with 2 eggs"."""
    others = piece.leftover(besides=_SHADING | _CIRCUMSTANCES)

    def counts_something_else(amount: Found) -> bool:
        return amount.end + bool(piece.words[amount.end :] and piece.words[amount.end].key == "of") in others

    return [one for one in piece.amounts if not (piece.is_the_old_one(one.start) or counts_something_else(one))]


def _in_doubt(piece: Piece) -> Told | None:
    """As in "I think I took it". It is answered from the log."""
    doubt, verb = piece.find(_UNSURE), piece.find(f"{_SWALLOWED} | had | forgot | missed")
    if not (doubt and verb) or piece.other_drugs or piece.leftover(doubt, verb, besides=vocabulary("whether or not")):
        return None
    return Told(DidITake(name=piece.drug_name, label=piece.label.text, past=piece.past))


def _not_at_hand(piece: Piece) -> Told | None:
    verb = piece.find(_NOT_AT_HAND)
    if verb and _may_be_of_a_dose(piece) and not (piece.times or _stray_words(piece, verb)):
        return Told(NotAtHand())
    return None


def _says_no_more_than(piece: Piece, verb: Found) -> bool:
    idle = vocabulary("and but so no nope nah yet still after entirely lied said mistake for time on")
    return bool(verb) and not (piece.other_drugs or piece.amounts or piece.leftover(verb, besides=idle))


def _forgotten(piece: Piece) -> Told | None:
    if not _says_no_more_than(piece, piece.find(_FORGOT)) or piece.find(_FORGOT_THE_LOG):
        return None
    if not (_may_be_of_a_dose(piece) or "take" in piece.keys):
        return None
    forgotten = Recalled(name=piece.drug_name, label=piece.label.text, past=piece.past, recall=Recall.FORGOTTEN)
    return Told(forgotten, sure=_is_surely_of_a_dose(piece))


def _not_taken(piece: Piece) -> Told | None:
    """As in "never took it" and, just after a dose was logged, "oops, no I didn't"."""
    is_just_logged = piece.known.in_view is InView.LOGGED_DOSE
    if is_just_logged and piece.is_only_a_denial:
        return Told(NotTaken())
    is_of_a_dose = _may_be_of_a_dose(piece) or is_just_logged or "had" not in piece.keys
    if is_of_a_dose and _says_no_more_than(piece, piece.find(_NOT_TAKEN)):
        return Told(NotTaken(name=piece.drug_name, label=piece.label.text, past=piece.past))
    return None


def _taken(piece: Piece) -> Told | None:
    verb = piece.find(_SWALLOWED) or piece.find(_HAD) or piece.find(_ABOUT_TO)
    if not verb or not _happened_to_them(piece, verb) or len(_amounts(piece)) > 1:
        return None
    another = piece.find(_ANOTHER)
    stray = _stray_words(piece, verb, another, piece.find(_EARLIER))
    if not _is_worth_offering(piece, verb, has_stray_words=bool(stray)):
        return None
    report = _report(piece).but(another=bool(another))
    lacks_a_unit = report.amount.isdecimal()
    is_clear = piece.known.in_view is InView.OPEN_DOSE or _is_clear_by_itself(piece, report)
    return Told(report, sure=is_clear and not (stray or lacks_a_unit or piece.find(_ABOUT_TO)))


def _happened_to_them(piece: Piece, verb: Found) -> bool:
    """Not so if it is someone else's, or the words before the verb make it a plan, a wish or a denial."""
    is_unreal = any(word.key in _UNREAL for word in piece.words[: verb.start]) or "yet" in piece.keys
    return not (is_unreal or piece.keys & SOMEONE_ELSE)


def _is_worth_offering(piece: Piece, verb: Found, *, has_stray_words: bool) -> bool:
    """A verb such as "took" needs a med, or nothing else said. One such as "had" needs a dose in play as well."""
    if piece.find(_SWALLOWED):
        says_took_it = piece.find(_TOOK_IT) and _may_be_of_a_dose(piece)
        return piece.names_a_dose or bool(says_took_it) or not has_stray_words
    counts_something = verb.text.lower() in ("did", "done") and piece.amounts and not piece.names_a_dose  # "Did 20".
    return _may_be_of_a_dose(piece) and not (has_stray_words or counts_something)


def _is_clear_by_itself(piece: Piece, report: Took) -> bool:
    """With no prompt just before it, "had it" may be about anything, and "after work" may be hours ago."""
    if piece.find("before | after | when | while | during") and not report.past:
        return False
    verb = piece.find(_SWALLOWED)
    return piece.names_a_dose or bool(verb and not piece.leftover(verb, piece.find(_EARLIER), besides=_SHADING))


def _report(piece: Piece) -> Took:
    amount = next((one.text for one in _amounts(piece)), "")
    return Took(name=piece.drug_name, label=piece.label.text, amount=amount, past=_when_taken(piece))


def _when_taken(piece: Piece) -> Past | None:
    """None for now. A whole day stands for the time at which its dose was due."""
    start, end = piece.clock.span_of(piece.clock.today)
    past, all_of_today = piece.past or _at_a_meal(piece), Past(start=start, end=end)
    if past and past.start > piece.clock.now:
        raise ValueError("it is still to come")
    if past not in (None, all_of_today):
        return past
    if piece.find(_EARLIER):
        return all_of_today
    return None if piece.find("just | now | late") or piece.known.in_view is InView.OPEN_DOSE else past


def _at_a_meal(piece: Piece) -> Past | None:
    """ "With breakfast" says when, once breakfast time is over. In answer to a prompt, it means now."""
    meal = piece.find("(at | with | after | before) (breakfast | lunch | dinner)")
    if not meal or (piece.known.in_view is InView.OPEN_DOSE and not piece.drugs):
        return None
    past = past_of(Phrase(daypart=piece.words[meal.end - 1].key), piece.clock)
    return past if past.end and past.end <= piece.clock.now else None


def _skipped(piece: Piece) -> Told | None:
    """Only the word "skip" is sure. "Not taking it", "don't need it today" and days to come wait for a yes."""
    plain = piece.find(_SKIPPING)
    if not (_may_be_of_a_dose(piece) and _says_no_more_than(piece, plain or _going_without(piece))):
        return None
    name, days = piece.drug_name, days_among(piece.words, piece.clock)
    is_all_of_today = name and not plain and not piece.label and piece.phrase == Phrase(days_on=0)
    if (
        days
        and (days[1] > piece.clock.today or is_all_of_today)
        and not ("skipped" in piece.keys or piece.phrase.repeats)
    ):
        return Told(SkipDays(name=name, kind=Kind.MED, first=days[0], last=days[1]), sure=False)
    skip = Skip(name=name, kind=Kind.MED if name else Kind.DOSE, label=piece.label.text, past=piece.past)
    return Told(skip, sure=bool(plain) and _is_surely_of_a_dose(piece))


def _going_without(piece: Piece) -> Found:
    """ "Leaving now" and "on a break" are about no dose."""
    if piece.names_a_dose:
        return piece.find(_GOING_WITHOUT) or (piece.find("no") if piece.times else Found())
    return piece.find(_GOING_WITHOUT) if piece.find("it | them | taking | without | need | bother") else Found()


def _put_off(piece: Piece) -> Told | None:
    """As in "I'll take it when I get there at nine" and "push my booster to 3 today"."""
    plan, move = piece.find("(will | ill | shall | gonna | going to) (take | have)"), piece.find("push | move | delay")
    is_of_an_open_dose = plan and piece.known.in_view in _UNANSWERED
    is_of_todays = move and piece.own_meds and piece.phrase.days_on == 0
    if not ((is_of_an_open_dose or is_of_todays) and piece.phrase.times) or piece.other_drugs:
        return None
    if piece.amounts or _stray_words(piece, plan or move) or piece.phrase.repeats:
        return None
    until, clock = when_of(piece.phrase, piece.clock).at, piece.clock
    snooze = Snooze(name=piece.drug_name, kind=None if piece.drugs else Kind.DOSE, until=until)
    return Told(snooze) if clock.day_of(until) == clock.today else None


def _another_day_too(piece: Piece) -> Told | None:
    """Just after a dose was logged: "and yesterday as well"."""
    if piece.known.in_view is not InView.LOGGED_DOSE or not (piece.times and piece.find("and | too | as well | also")):
        return None
    if piece.amounts or piece.phrase.times or piece.leftover(besides=vocabulary("and as")):
        return None
    return Told(_report(piece).but(name=piece.drug_name or piece.known.name_in_view))


def _corrected(piece: Piece) -> Told | None:
    """Just after a dose was logged: "that was only half", "actually at 7:45", "no, that was the 10am one"."""
    if piece.known.in_view is not InView.LOGGED_DOSE or not _only_corrects(piece):
        return None
    past, amount = piece.past, next((one.text for one in _amounts(piece)), "")
    if past and (past.end or piece.clock.now - past.start > _LONGEST_CORRECTION):
        return None  # "Actually 4pm", said at 2pm, is about something else.
    correction = CorrectDose(name=piece.drug_name, label=piece.label.text, past=past, amount=amount)
    # By itself, "at 3" may be the start of something else.
    return Told(correction, sure=bool(piece.find(_CORRECTING)) and not (amount.isdecimal() or "not" in piece.keys))


def _only_corrects(piece: Piece) -> bool:
    """Whether it gives a time, an amount or a dose, and no more. "It is 30mg" is about the med."""
    if piece.other_drugs or piece.find("is | its") or piece.leftover(besides=vocabulary("no not only meant make but")):
        return False
    gives_something = piece.times or piece.amounts or piece.label or piece.drugs
    return bool(gives_something and (piece.find(_CORRECTING) or piece.phrase.times))


def _other_amount(piece: Piece) -> Told | None:
    """As in "this morning's was only 30mg", of a dose logged a while ago."""
    says_which = piece.label or any(piece.words[span.end - 1].key.endswith("s") for span in piece.times)
    if says_which and "was" in piece.keys and len(_amounts(piece)) == 1 and not piece.leftover(besides=_SHADING):
        return Told(_report(piece), sure=False)
    return None


def _only_named(piece: Piece) -> Told | None:
    """A med with no verb, as in "2 Advil", "melatonin 3mg just now" and, after a prompt, "only the Elvanse"."""
    if not piece.drugs or piece.keys & _NO_MERE_NAME or piece.leftover(besides=vocabulary("and plus only")):
        return None
    picks_one = piece.known.in_view is InView.OPEN_DOSE and piece.words[0].key in ("just", "only")
    is_of_their_own = piece.own_meds and (picks_one or _says_how_many(piece))
    return Told(_report(piece), sure=False) if is_of_their_own or piece.find("just now | ago | earlier") else None


def _says_how_many(piece: Piece) -> bool:
    """As "2 Advil", "1g paracetamol" and "Advil x2" do. "Vyvanse 30mg" only says what it is."""
    match piece.amounts:
        case [amount] if amount.start < piece.drugs[0].start:
            return not amount.text.isdecimal()
        case [amount]:
            return amount.text.endswith("x")
    return False
