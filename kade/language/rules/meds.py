"""Adding a med, and the changes that only a med can have."""

from datetime import date, timedelta

from kade.domain.core.medicines import COMMON, is_a_medicine
from kade.domain.core.walltime import Clock
from kade.language.intents.common import AddMed, EditMed, Intent, Move
from kade.language.names import Dose
from kade.language.patterns import fits
from kade.language.prescription import read_med
from kade.language.prescription_clauses import A_DAY, AFTER, CUT_OFF, MOST, chain_of, maximum_of
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import Phrase, settle
from kade.language.times.repeat_days import recurrence_of
from kade.language.times.when import when_of
from kade.language.words import Words, keys

rule = Rulebook[Intent]()

_SET = "(set | change | update | make)"
_STOP = "(drop | remove | delete | stop | cancel | deactivate | get rid of)"
_PRESCRIBER = "([my | the] (dr | doctor | doc | psych | psychiatrist | prescriber) | they | theyre)"
_RAISED = """(
    upped | raised | increased | lowered | decreased | reduced | bumped | changed | dropped
    | [is] (upping | raising | increasing | lowering | decreasing | reducing | bumping | changing)
)"""
_RAISE = f"""(
    {_SET} | switch | increase | decrease | lower | raise | reduce | up | bump | [{_PRESCRIBER} | i | im | we] {_RAISED}
)"""
_FROM = "((starting | beginning) [on | from] | from | as of | effective) <day> [on | onwards]"
_MED = "(med | meds | prescription | rx | supplement)"


@rule(
    f"(add | create | track | start | set up) [a | my | another] [new] {_MED} [called | named] <body>",
    f"[i have a] new {_MED} [called] <body>",
    "add to my meds <body>",
    "my booster is <body>",
)
def add_med(clock: Clock, body: Words) -> AddMed:
    return read_med(body, clock)


@rule("remind me to take [my] <body>", priority=Priority.SPECIAL)
def remind_of_a_med(clock: Clock, body: Words) -> AddMed | None:
    """A known medicine at set times each day is a med, so that its doses are logged."""
    med = read_med(body, clock)
    recurs = any(word.key in ("every", "daily", "nightly", "weekdays") for word in body)
    return med if is_a_medicine(med.name) and recurs and med.times else None


@rule("add [a] [new] <lead> med <body>")
def add_kind_of_med(clock: Clock, lead: Words, body: Words) -> AddMed | None:
    return read_med(body + lead, clock) if fits("critical | as needed | prn | daily | weekly", lead) else None


@rule("add <lead> (to my (meds | med list) | as a [new] med) [<body>]")
def add_to_meds(clock: Clock, lead: Words, body: Words = ()) -> AddMed:
    return read_med(lead + body, clock)


@rule(
    "add [a | another] [second | 2nd | 3rd] [<amount>] (dose | time) (of | for | to) <dose> <times>",
    "add [a | another] [<amount>] <time> (dose | time) (of | for | to) <dose>",
    "add (a | another) [second | 2nd | 3rd | <label>] <dose> (dose | time) <times>",
    "add a <label> dose (of | for | to) <dose> <times>",
    "[i] [also] take <dose> <times> (too | as well) | ([i] also | also i) take <dose> <times>",
    "add <time> to <dose>",
)
def add_time(
    dose: Dose, times: tuple[SaidTime, ...] = (), time: SaidTime | None = None, amount: str = "", label: str = ""
) -> EditMed:
    said = (settle(each, label) if label else each for each in ((time,) if time else times))
    return EditMed(name=dose.name, add_times=tuple(each.but(amount=amount) for each in said))


@rule(
    "(add | i also have) <body>",
    "(i [also] [need to | have to] take | (im | i am) [also] (taking | on) | [i] (started | start) taking) <body>",
    priority=Priority.LOOSE,
)
def add_perhaps_a_med(clock: Clock, body: Words) -> AddMed | None:
    """A strength or "with food" settles it. Otherwise it may be a habit, and Kade asks."""
    med = read_med(body, clock)
    said = f" {keys(body)} "
    sure = any(f" {sign} " in said for sign in ("mg", "mcg", "iu", "milligrams", "with food", "empty stomach", "prn"))
    regular = any(sign in said for sign in (" daily", " every", " weekly", "days ", " a day ", " nightly", " needed"))
    other = body[0].key in ("a", "med", "habit", "reminder", "todo", "note", "alarm", "event")
    return med.but(sure=sure) if med.is_timed and (sure or regular) and not other else None


@rule(
    f"{_STOP} (the | my) (<label> | <time>) (dose [(of | from | for) <dose>] | <dose> dose)",
    f"{_STOP} (the | my) <dose> (<label> | <time>) dose",
)
def drop_time(dose: Dose | None = None, label: str = "", time: SaidTime | None = None) -> EditMed:
    return EditMed(name=dose.name if dose else "", drop_label=label, drop_time=time)


@rule("<body>", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def add_known_med(clock: Clock, body: Words) -> AddMed | None:
    """A label copied out, as in "amoxicillin 3x a day for 10 days"."""
    may_name_it = body[:4] if body[0].is_number or body[0].key == "a" else body[:1]
    if not any(word.text.casefold() in COMMON for word in may_name_it):
        return None
    med, said = read_med(body, clock), f"{keys(body)} "
    if med.name.split()[0].casefold() not in COMMON:
        return None
    # "Vyvanse 40mg 8am" may report a dose, so the words must say that it recurs.
    recurs = any(sign in said for sign in (" every ", "days ", " nightly ", " bedtime ", " needed "))
    return med if " a day " in said or " daily " in said or (recurs and med.amount and med.is_timed) else None


@rule(
    f"{_RAISE} [the (dose | amount | dosage) (of | for)] <dose> [amount | dosage | up | down] [to] <amount> [{_FROM}]",
    "<dose> is (now <amount> | <amount> now)",
    f"<dose> [is | will be | (goes | is going) [up | down] to] <amount> {_FROM}",
    f"{_FROM} ({_RAISE} <dose> to | <dose> [is | will be | goes [up | down] to] | [i] take <dose>) <amount>",
)
def change_amount(dose: Dose, amount: str, day: date | None = None) -> EditMed:
    return EditMed(**dose._asdict(), amount=amount, starting=day)


@rule(
    "<dose> (goes | is going | went) [up | down] to <amount> [[starting | from] (today | tonight | now)]",
    "<dose> (is | should be) <amount> not (<number> [<unit>])",
    priority=Priority.GUESS,
)
def amount_is_now(dose: Dose, amount: str, number: float = 0, unit: str = "") -> EditMed | None:
    return EditMed(**dose._asdict(), amount=amount, guessed=True) if dose.name else None


@rule(f"({_RAISE} <dose> to | [i] take <dose>) <amount> <phrase> [instead]", priority=Priority.GUESS)
def change_amount_on_days(clock: Clock, dose: Dose, amount: str, phrase: Phrase) -> EditMed | None:
    if not (phrase.recurs and phrase.weekdays) or phrase.said - {"recurs", "weekdays", "unit"}:
        return None
    return EditMed(**dose._asdict(), amount=amount, weekdays=recurrence_of(phrase, clock).weekdays_mask)


@rule(
    f"(move | change | switch | shift) <dose> to <times> {_FROM}",
    f"{_FROM} (move <dose> to | [i] take <dose>) <times>",
)
def move_from(dose: Dose, times: tuple[SaidTime, ...], day: date) -> EditMed:
    return EditMed(**dose._asdict(), move_to=times, starting=day)


@rule("<phrase> ([i] [want to] take | i (want | need)) <dose> <times> [instead]", priority=Priority.LOOSE)
def move_on_days(clock: Clock, phrase: Phrase, dose: Dose, times: tuple[SaidTime, ...]) -> Move | None:
    """As in "on weekends I take Vyvanse at 9 instead"."""
    if not (phrase.recurs and phrase.weekdays and dose.name):
        return None
    return Move(**dose._asdict(), when=when_of(phrase + Phrase(times=times), clock), guessed=True)


@rule(
    f"((move | change | set | make) <dose> [to] | [remind me to | i] take <dose>) <minutes> {AFTER} [{CUT_OFF} <time>]",
    f"<dose> (is | comes | should be) <minutes> {AFTER} [{CUT_OFF} <time>]",
    priority=Priority.SPECIAL,
)
def follow(dose: Dose, minutes: float, leader: Dose | None = None, time: SaidTime | None = None) -> EditMed | None:
    if not dose.name or any(word[0].isdecimal() for word in dose.name.split()[1:]):
        return None  # With an amount, it is a new med.
    return EditMed(**dose._asdict(), follows=chain_of(minutes, leader), not_after=time, guessed=True)


@rule(
    f"<dose> {CUT_OFF} <time>",
    "(no | (dont | do not | never) remind me (about | to take)) <dose> (after | past) <time>",
    f"{_SET} (<dose> (cutoff | cut off) | [the | a] (cutoff | cut off) (for | of | on) <dose>) [to] <time>",
    priority=Priority.SPECIAL,
)
def cut_off(dose: Dose, time: SaidTime) -> EditMed | None:
    return EditMed(**dose._asdict(), not_after=time, guessed=True) if dose.name else None


@rule(
    "(clear | remove | drop) ([the] (cutoff | cut off) (for | on | from) <dose> | <dose> (cutoff | cut off))",
    priority=Priority.SPECIAL,
)
def clear_cut_off(dose: Dose) -> EditMed:
    return EditMed(**dose._asdict(), no_cut_off=True)


@rule(
    "(cancel | drop | remove) [the] (planned | upcoming) (change | changes) [(to | for | of) <dose>]",
    priority=Priority.SPECIAL,
)
def cancel_planned(dose: Dose | None = None) -> EditMed:
    return EditMed(name=dose.name if dose else "", no_planned_changes=True)


@rule(f"(stop [taking] | end) <dose> {_FROM}", priority=Priority.GUESS)
def stop_from(dose: Dose, day: date) -> Intent | None:
    return stop_after(dose, day - timedelta(1))


@rule("(stop [taking] | end) <dose> after <day>", priority=Priority.GUESS)
def stop_after(dose: Dose, day: date) -> EditMed | None:
    return EditMed(name=dose.name, last_day=day, guessed=True) if dose.name and not dose.label else None


@rule(
    "(mark | make | set | flag) <dose> [as] (not | non | no longer) critical",
    "<dose> (is (not | no longer) | isnt) critical [anymore]",
    "unmark <dose> [as] critical",
)
def not_critical(dose: Dose) -> EditMed | None:
    return None if dose.label else EditMed(name=dose.name, critical=False)


@rule("(mark | make | set | flag) <dose> [as | to] [a] critical [med]", "<dose> is [a] critical [med]")
def critical(dose: Dose) -> EditMed | None:
    return None if dose.label else EditMed(name=dose.name, critical=True)


@rule(f"[{_SET}] (<dose> [minimum | min] gap | [the] [minimum | min] gap (for | of | on) <dose>) [to | is] <minutes>")
def change_gap(dose: Dose, minutes: float) -> EditMed:
    return EditMed(name=dose.name, min_gap_hours=minutes / 60)


@rule(
    f"[{_SET}] <dose> (max | maximum | limit) [to | is] {MOST} [{A_DAY}]",
    f"[{_SET}] [the] (max | maximum) (for | of | on) <dose> [to | is] {MOST} [{A_DAY}]",
    f"limit <dose> to {MOST} {A_DAY}",
)
def change_maximum(dose: Dose, count: int, unit: str = "", dose_word: str = "") -> EditMed:
    return EditMed(name=dose.name, **maximum_of(count, unit, dose_word))


@rule(f"{_SET} <dose> notes to <text>", f"{_SET} [the] notes (for | on) <dose> to <text>")
def change_notes(dose: Dose, text: str) -> EditMed:
    return EditMed(name=dose.name, notes=text)


@rule("(clear | remove | delete) ([the] notes (for | on | from) <dose> | <dose> notes)")
def clear_notes(dose: Dose) -> EditMed | None:
    return EditMed(name=dose.name, notes="", guessed=True) if dose.name else None
