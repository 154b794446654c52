"""News of a med that the user already takes: a new amount, time or days, a pause, an end or a switch."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta

from kade.language.guards import NEGATIONS
from kade.language.health.pieces import DOSE_WORDS, ERRANDS, FILLER, SOMEONE_ELSE, Found, InView, Piece, day_and_rest
from kade.language.intents.common import Cancel, EditMed, Intent, Pause, Resume
from kade.language.intents.meds import AskNewTime, SwitchMed
from kade.language.prescription_clauses import clauses_among
from kade.language.times.days import one_day
from kade.language.times.grammar import duration_of, phrase_of
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import DAYPARTS
from kade.language.times.repeat_days import mask_of, recurrence_of
from kade.language.times.time_spans import days_among, minutes_among
from kade.language.words import Word, vocabulary
from kade.models.choices import Kind

_STOPPING = """
    stop | stopped | dropped | stopping | quit | quitting | discontinue | discontinued
    | no longer | no more | anymore | any more
    | (come | came | coming | taken me | took me | taking me | im | am) off | finished the (course | bottle | box)
"""
_RESTING = "pause | pausing | paused | break | hold | holiday | off | skip | skipping | no | not | stop | stopped"
_RESUMING = "back on | restart | restarted | restarting | resume | resuming | (start | started | starting) [it] again"
_SWITCHING = "switch | switched | switching | swap | swapped | swapping | changed | changing | replace | replaced"
_RAISING = vocabulary("""
    up upped upping increase increased increasing raise raised raising bump bumped bumping down lower lowered lowering
    decrease decreased decreasing reduce reduced reducing cut dropped dropping doubled halved dose dosage
""")
_CHANGING = vocabulary("""
    now change changed changing instead actually is its should make switch switched move moved moving going from
    starting set update be do try
""")
_OF_A_TIME = vocabulary("early earlier late later time move moved remind reminder")
_OF_A_CHANGE = (
    _RAISING
    | _CHANGING
    | _OF_A_TIME
    | vocabulary("""
    and but to on in for until not no take taking only dont doctor doc dr gp psych she he they has went goes says said
    want can you hospital day week month switching swapped
""")
)
"""With no med named, any other word suggests that it is about something else."""
_A_MED_IN_VIEW = (InView.OPEN_DOSE, InView.LOGGED_DOSE, InView.MED)
_FOR_GOOD = "now | instead | move | moved | moving | switch | switched | switching | change | changed"
_JUST_ONCE = "this (time | one | once) | tomorrow's | skip"
_OF_ITS_SCHEDULE = "from now on | every day | too (early | late) | i [only | dont] take (it | them) | (not | only) on"
_TERMS = {"notes", "critical", "min_gap_hours", "max_per_day", "max_unit"}
_UNDECIDED = vocabulary("think thinking might maybe if whether considering")


def change_in(piece: Piece) -> Intent | None:
    """The change that it tells of. Not every word is accounted for, so the caller must wait for a yes."""
    name = _med_meant(piece)
    if name is None or piece.keys & (ERRANDS | _UNDECIDED | SOMEONE_ELSE - {"he", "she"}):
        return None
    if piece.other_drugs:
        return _switched(piece, name)
    readers: list[Callable[[Piece, str], Intent | None]] = [_resumed, _new_days, _paused, _stopped]
    for reader in [*readers, _new_terms, _shifted, _new_amount, _new_time]:
        with suppress(ValueError, OverflowError):
            if intent := reader(piece, name):
                return intent
    return None


def _med_meant(piece: Piece) -> str | None:
    """The one med that it names, else the one in view. It is "" for "my meds", and None if it is about no med."""
    if piece.own_meds:
        return piece.own_meds[0].text if len({med.text.casefold() for med in piece.own_meds}) == 1 else None
    if not (piece.known.meds and _is_of_an_unnamed_med(piece)):
        return None
    is_a_group = piece.label or piece.find("meds | pills | tablets")
    return piece.known.name_in_view if piece.known.in_view in _A_MED_IN_VIEW and not is_a_group else ""


def _is_of_an_unnamed_med(piece: Piece) -> bool:
    """As "my morning meds at 9" and "the dose is 30 now" are and, with a med in view, "I'm on 50 now"."""
    if piece.label and piece.keys & DOSE_WORDS:
        return True
    if piece.leftover(piece.find(_STOPPING), piece.find(_RESTING), besides=_OF_A_CHANGE):
        return False
    if piece.names_a_dose:
        return not piece.find("i take the pill")
    is_a_strength = any(not (_is_bare(one) and _could_be_an_hour(one.text)) for one in piece.amounts)
    for_good = piece.find(_OF_ITS_SCHEDULE)
    return piece.known.in_view in _A_MED_IN_VIEW and bool(is_a_strength or for_good)


def _first_day(piece: Piece) -> date | None:
    """The day that a change starts on, if that is still to come."""
    for span in piece.times:
        phrase = span.phrase.starts or span.phrase
        days = day_and_rest(phrase)[0]
        if days.said and not phrase.repeats and not piece.keys & {"yesterday", "last", "since", "ago"}:
            day = one_day(days, piece.clock)
            return day if day > piece.clock.today else None
    return None


def _switched(piece: Piece, name: str) -> Intent | None:
    new = piece.other_drugs[0]
    if not piece.find(f"{_SWITCHING} | replacing | instead of | in place of"):
        return None
    if piece.words[new.start - 1].key in ("from", "of") and new.start:
        return None  # It is the old one that Kade does not have.
    amount = next((one.text for one in piece.amounts if one.start == new.end or one.end == new.start), "")
    return SwitchMed(name=name, kind=Kind.MED, to=new.text, amount=amount.removesuffix("x"), starting=_first_day(piece))


def _resumed(piece: Piece, name: str) -> Intent | None:
    again = piece.find(_RESUMING) or ("again" in piece.keys and piece.find("started | starting | start"))
    return Resume(name=name, kind=Kind.MED) if again and not (piece.amounts or _first_day(piece)) else None


def _new_days(piece: Piece, name: str) -> Intent | None:
    """As in "no Vyvanse on weekends" and "only weekdays"."""
    phrase = piece.phrase
    if phrase.said == {"excepted", "recurs"}:
        return EditMed(name=name, label=piece.label.text, days_off=mask_of(phrase.excepted or ()))
    if not (phrase.weekdays and phrase.repeats) or phrase.times or piece.amounts:
        return None
    days = recurrence_of(phrase, piece.clock).weekdays_mask
    edit = EditMed(name=name, label=piece.label.text)
    if piece.keys & {"only", "just"}:
        return edit.but(only_days=days)
    is_off = piece.keys & (NEGATIONS | {"skip", "off", "stop", "except", "break"})
    return edit.but(days_off=days) if is_off else None


def _paused(piece: Piece, name: str) -> Intent | None:
    if not piece.find(_RESTING) or piece.label:
        return None
    if resumes_on := end_of_a_break(piece):
        return Pause(name=name, kind=Kind.MED, resumes_on=resumes_on)
    for_now = piece.find("pause | pausing | paused | break | on hold | for (now | a (while | bit))")
    return Pause(name=name, kind=Kind.MED) if for_now and not piece.times else None


def end_of_a_break(piece: Piece) -> date | None:
    """The first day after a break that starts now: "for two weeks", "until Monday", "this week"."""
    words, today = piece.words, piece.clock.today
    if lasting := piece.find("for [the next]"):
        runs = (words[lasting.end : end] for end in range(len(words), lasting.end, -1))
        length = next(filter(None, (duration_of(run) or duration_of((Word("a", ""), *run)) for run in runs)), None)
        if length and length.is_whole_days:
            return length.after(today)
    if until := piece.find("until"):
        days = days_among(words[until.end :], piece.clock)
        return days[0] if days and days[0] > today else None
    days = days_among(words, piece.clock)
    return days[1] + timedelta(1) if days and days[0] <= today < days[1] else None


def _stopped(piece: Piece, name: str) -> Intent | None:
    verb = piece.find(_STOPPING)
    if not verb or piece.amounts or piece.find("working | reminding | never | (cant | dont | not to | shouldnt) stop"):
        return None
    if piece.label:
        return EditMed(name=name, drop_label=piece.label.text)
    if day := _first_day(piece):
        return EditMed(name=name, last_day=day if "after" in piece.keys else day - timedelta(1))
    return Cancel(name=name, kind=Kind.MED)


def _new_terms(piece: Piece, name: str) -> Intent | None:
    """As in "take Elvanse with food" and "max 3 propranolol a day"."""
    if not piece.own_meds:
        return None
    med = piece.own_meds[0]
    clauses, passed_over = clauses_among(piece.words[: med.start] + piece.words[med.end :], piece.clock)
    terms = {field: value for clause in clauses if isinstance(clause, dict) for field, value in clause.items()}
    is_all_terms = all(isinstance(clause, dict) for clause in clauses) and terms.keys() <= _TERMS
    stray = {word.key for word in passed_over} - FILLER - vocabulary("should need has to be must can")
    return EditMed(name=name, **terms) if terms and is_all_terms and not stray else None


def _shifted(piece: Piece, name: str) -> Intent | None:
    """As in "half an hour earlier"."""
    way = piece.find("earlier | later")
    minutes = minutes_among(piece.words[: way.start]) if way and not piece.find("today | tonight | took") else None
    if not minutes:
        return None
    return EditMed(name=name, label=piece.label.text, shift_minutes=minutes if way.text == "later" else -minutes)


def _new_amount(piece: Piece, name: str) -> Intent | None:
    """A number with no unit is a strength, unless a clock could show it and nothing says that it went up or down."""
    new = [one for one in piece.amounts if not (piece.is_the_old_one(one.start) or _follows_was(piece, one))]
    if len(new) != 1 or not piece.keys & (_RAISING | _CHANGING | {"not"}) or piece.keys & {"left", "took", "had"}:
        return None
    amount = new[0].text
    if amount in ("half", "quarter") or piece.phrase.repeats:
        return None
    if _is_bare(new[0]) and not any(drug.start == new[0].end for drug in piece.drugs):  # "2 melatonin" is a count.
        amount = amount.removesuffix("x")
        if _could_be_an_hour(amount) and not piece.keys & _RAISING:
            return None
    return EditMed(name=name, label=piece.label.text or _part_of_day(piece), amount=amount, starting=_first_day(piece))


def _follows_was(piece: Piece, amount: Found) -> bool:
    return amount.start > 0 and piece.words[amount.start - 1].key == "was"


def _is_bare(amount: Found) -> bool:
    return amount.end - amount.start == 1


def _could_be_an_hour(number: str) -> bool:
    return number.removesuffix("x").isdecimal() and int(number.removesuffix("x")) <= 12


def _part_of_day(piece: Piece) -> str:
    """The "night" of "100 at night", but not that of "starting tomorrow night"."""
    return next((span.phrase.daypart or "" for span in piece.times if span.phrase.said == {"daypart"}), "")


def _new_time(piece: Piece, name: str) -> Intent | None:
    if not _is_of_its_times(piece):
        return None
    edit, times = EditMed(name=name, starting=_first_day(piece)), _clock_times(piece)
    if not times:
        return _new_part_of_day(piece, name)
    if len(times) == 1 and piece.find("also | add | a second | another | as well | twice"):
        amount = next((one.text for one in piece.amounts if not _is_bare(one)), "")
        return edit.but(add_times=[times[0].but(amount=amount)])
    return edit.but(label=piece.label.text, move_to=times, weekdays=_weekdays(piece))


def _is_of_its_times(piece: Piece) -> bool:
    """With "today" or "this once", one dose is put off and the med stays as it is."""
    is_of_one_dose = any(span.phrase.days_on == 0 for span in piece.times) or piece.find(_JUST_ONCE)
    asks = piece.keys & (_CHANGING | _OF_A_TIME | {"also", "add", "second", "take", "please"})
    is_a_schedule = piece.own_meds and piece.phrase.repeats and not piece.leftover(besides=vocabulary("and on"))
    return bool(asks or is_a_schedule) and not (is_of_one_dose or piece.find("took | had"))


def _weekdays(piece: Piece) -> int | None:
    days = next((span.phrase for span in piece.times if span.phrase.weekdays and span.phrase.repeats), None)
    return recurrence_of(days, piece.clock).weekdays_mask if days else None


def _new_part_of_day(piece: Piece, name: str) -> Intent | None:
    parts = [word.key.removesuffix("s") for word in piece.words if word.key.removesuffix("s") in DAYPARTS]
    for_good = piece.phrase.repeats or piece.find(_FOR_GOOD)
    return AskNewTime(name=name, daypart=parts[0]) if parts and for_good and not piece.label else None


def _clock_times(piece: Piece) -> tuple[SaidTime, ...]:
    """The new times. In "8 is too early, make it 9", that is the number that closes the message."""
    for span in reversed(piece.times):
        if span.phrase.times and not piece.is_the_old_one(span.start) and piece.words[span.start].key != "from":
            return span.phrase.settled_times()
    starts = [at for at, word in enumerate(piece.words) if at and _may_lead_to_an_hour(piece.words[at - 1])]
    phrase = next(filter(None, (phrase_of(piece.words[at:]) for at in starts)), None)
    is_hours = phrase and all(_could_be_an_hour(one.text) for one in piece.amounts)
    return phrase.settled_times() if phrase and is_hours else ()


def _may_lead_to_an_hour(word: Word) -> bool:
    return word.key in ("to", "it") or word.after.startswith((",", ":"))
