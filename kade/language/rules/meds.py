"""Adding a med, and changing what is not its time."""

from kade.domain.core.walltime import Clock
from kade.language.intents import AddMed, EditMed, Intent
from kade.language.moments import SaidTime
from kade.language.names import Dose
from kade.language.patterns import fits
from kade.language.phrase import settle
from kade.language.prescription import read_med
from kade.language.prescription_clauses import A_DAY
from kade.language.rulebook import Priority, Rulebook
from kade.language.words import Words, keys

rule = Rulebook[Intent]()

_SET = "(set | change | update | make)"
_STOP = "(drop | remove | delete | stop | cancel | deactivate | get rid of)"
_RAISE = f"({_SET} | switch | increase | decrease | lower | raise | reduce | up | bump)"
_MED = "(med | meds | prescription | rx | supplement)"


@rule(
    f"(add | create | track | start | set up) [a | my | another] [new] {_MED} [called | named] <body>",
    f"[i have a] new {_MED} [called] <body>",
    "add to my meds <body>",
)
def add_med(clock: Clock, body: Words) -> AddMed:
    return read_med(body, clock)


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
    "(add | i [need to | have to] take | (im | i am) (taking | on) | [i] (started | start) taking) <body>",
    priority=Priority.LOOSE,
)
def add_perhaps_a_med(clock: Clock, body: Words) -> AddMed | None:
    """A strength or "with food" settles it. Otherwise it may be a habit, and Kade asks."""
    med = read_med(body, clock)
    said = f" {keys(body)} "
    sure = any(f" {sign} " in said for sign in ("mg", "mcg", "iu", "milligrams", "with food", "empty stomach", "prn"))
    regular = any(sign in said for sign in (" daily", " every", " weekly", "days ", " a day ", " nightly", " needed"))
    scheduled = med.times or med.every_hours or med.as_needed
    other = body[0].key in ("a", "habit", "reminder", "todo", "note", "alarm", "event")
    return med.but(sure=sure) if scheduled and (sure or regular) and not other else None


@rule(
    f"{_STOP} (the | my) (<label> | <time>) (dose [(of | from | for) <dose>] | <dose> dose)",
    f"{_STOP} (the | my) <dose> (<label> | <time>) dose",
)
def drop_time(dose: Dose | None = None, label: str = "", time: SaidTime | None = None) -> EditMed:
    return EditMed(name=dose.name if dose else "", drop_label=label, drop_time=time)


@rule(
    f"{_RAISE} [the (dose | amount | dosage) (of | for)] <dose> [amount | dosage | up | down] [to] <amount>",
    "<dose> is (now <amount> | <amount> now)",
)
def change_amount(dose: Dose, amount: str) -> EditMed:
    return EditMed(**dose._asdict(), amount=amount)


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
    f"[{_SET}] <dose> (max | maximum | limit) [to | is] <count> [doses] [{A_DAY}]",
    f"[{_SET}] [the] (max | maximum) (for | of | on) <dose> [to | is] <count> [doses] [{A_DAY}]",
    f"limit <dose> to <count> [doses | times] {A_DAY}",
)
def change_maximum(dose: Dose, count: int) -> EditMed:
    return EditMed(name=dose.name, max_per_day=count)


@rule(f"{_SET} <dose> notes to <text>", f"{_SET} [the] notes (for | on) <dose> to <text>")
def change_notes(dose: Dose, text: str) -> EditMed:
    return EditMed(name=dose.name, notes=text)


@rule("(clear | remove | delete) ([the] notes (for | on | from) <dose> | <dose> notes)")
def clear_notes(dose: Dose) -> EditMed | None:
    return EditMed(name=dose.name, notes="", guessed=True) if dose.name else None
