"""Adding a med, and changing what is not its time."""

from kade.domain.walltime import Clock
from kade.language.intents import AddMed, EditMed, Intent, SaidTime
from kade.language.names import Dose
from kade.language.prescription import A_DAY, read_med
from kade.language.rulebook import Mood, Rulebook
from kade.language.words import Words, keys

rule = Rulebook[Intent]()

_SET = "(set | change | update | make)"


@rule(
    "(add | create | track | start | set up) [a] [new] (med | meds | prescription | supplement) [called | named] <body>",
    "new (med | prescription) <body>",
    "add to my meds <body>",
)
def add_med(clock: Clock, body: Words) -> AddMed:
    return read_med(body, clock)


@rule("add <lead> (to my meds | as a med) <body>")
def add_to_meds(clock: Clock, lead: Words, body: Words) -> AddMed:
    return read_med(lead + body, clock)


@rule(
    "add (a | another) [second | 2nd | 3rd] [<amount>] (dose | time) (of | for | to) <dose> <times>",
    "add (a | another) [<amount>] <time> dose (of | for | to) <dose>",
    "add (another | a (second | 2nd | 3rd)) <dose> (dose | time) <times>",
    "[i] also take <dose> <times>",
)
def add_time(dose: Dose, times: tuple[SaidTime, ...] = (), time: SaidTime | None = None, amount: str = "") -> EditMed:
    return EditMed(name=dose.name, add_times=tuple(said.but(amount=amount) for said in ((time,) if time else times)))


@rule("(add | i take | (im | i am) (taking | on) | [i] (started | start) taking) <body>")
def add_perhaps_a_med(clock: Clock, body: Words) -> AddMed | None:
    """A strength or "with food" settles it. Otherwise it may be a habit, and Kade asks."""
    med = read_med(body, clock)
    said = f" {keys(body)} "
    sure = any(f" {sign} " in said for sign in ("mg", "mcg", "iu", "milligrams", "with food", "empty stomach", "prn"))
    regular = any(
        sign in said for sign in (" daily ", " every", " weekly ", "days ", " a day ", " nightly ", " needed ")
    )
    other = body[0].key in ("a", "habit", "reminder", "todo", "note", "alarm", "event")
    return med.but(sure=sure) if (sure or regular) and not other else None


@rule(
    "(drop | remove | delete | stop | cancel) (the | my) (<label> | <time>) (dose [(of | from | for) <dose>] | <dose> dose)",
    "(drop | remove | delete | stop | cancel | deactivate) (the | my) <dose> <label> dose",
)
def drop_time(dose: Dose | None = None, label: str = "", time: SaidTime | None = None) -> EditMed:
    return EditMed(name=dose.name if dose else "", drop_label=label, drop_time=time)


@rule(
    f"({_SET} | increase | decrease | lower | raise | reduce | up | bump) [the (dose | amount) (of | for)] <dose> [amount | dosage] [to] <amount>",
    "<dose> is (now <amount> | <amount> now)",
)
def change_amount(dose: Dose, amount: str) -> EditMed:
    return EditMed(**dose._asdict(), amount=amount)


@rule(
    "(mark | make | set | flag) <dose> [as] (not | non) critical",
    "<dose> (is (not | no longer) | isnt) critical [anymore]",
    "unmark <dose> [as] critical",
)
def not_critical(dose: Dose) -> EditMed | None:
    return None if dose.label else EditMed(name=dose.name, critical=False)


@rule("(mark | make | set | flag) <dose> [as | to] critical", "<dose> is [a] critical [med]")
def critical(dose: Dose) -> EditMed | None:
    return None if dose.label else EditMed(name=dose.name, critical=True)


@rule(f"[{_SET}] (<dose> [minimum | min] gap | [the] [minimum | min] gap (for | of | on) <dose>) [to | is] <minutes>")
def change_gap(dose: Dose, minutes: float) -> EditMed:
    return EditMed(name=dose.name, min_gap_hours=minutes / 60)


@rule(
    f"[{_SET}] (<dose> (max | maximum | limit) | [the] (max | maximum) (for | of | on) <dose>) [to | is] <count> [doses] [{A_DAY}]",
    f"limit <dose> to <count> [doses | times] {A_DAY}",
)
def change_maximum(dose: Dose, count: int) -> EditMed:
    return EditMed(name=dose.name, max_per_day=count)


@rule(f"{_SET} <dose> notes to <text>", f"{_SET} [the] notes (for | on) <dose> to <text>", mood=Mood.REQUEST)
def change_notes(dose: Dose, text: str) -> EditMed:
    return EditMed(name=dose.name, notes=text)


@rule("(clear | remove | delete) ([the] notes (for | on | from) <dose> | <dose> notes)")
def clear_notes(dose: Dose) -> EditMed:
    return EditMed(name=dose.name, notes="")
