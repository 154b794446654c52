"""News that something has moved or is off, and moves that are for one occurrence only."""

from datetime import date, timedelta

from kade.domain.core.walltime import Clock
from kade.language.guards import has_second_request, has_time
from kade.language.intents.common import Intent, Move
from kade.language.intents.events import BookAgain, CallOff, Shift
from kade.language.intents.repeats import SkipDays
from kade.language.loose.intents import Perhaps
from kade.language.names import IT, Target, target_of
from kade.language.patterns import runs
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.rules import moves
from kade.language.times.length import Length
from kade.language.times.moments import SaidTime, When
from kade.language.times.phrase import Phrase, window_of
from kade.language.times.ranges import Days, days_in
from kade.language.times.when import when_of
from kade.language.words import Words, bare, split, without_possessive
from kade.models.choices import Kind

rule = Rulebook[Intent](priority=Priority.LOOSE)

_HAS_BEEN = "[got | was | is | has | been | has been | is being | is getting | just got]"
_MOVED = """(
    moved | rescheduled | pushed | changed | switched | shifted | bumped | postponed | preponed | rebooked
    | brought
) [back | up | forward | out]"""
_AS_BEFORE = "[[at] [the] same (time | timing) | now | instead | from now on]"
_EVERY_TIME = "[every (day | night | week | time) | from now on]"
_OFF = "(cancelled | canceled | called off)"
_JUST_THEN = """
    [just | only] [for] ((this | next) (week | weeks | week's) | today | tonight | today's | tonight's | tomorrow's
    | this (once | time)) [only] | just (once | tomorrow)
"""


@rule(
    "<name> [day | night | time] (is (moving | changing) | moves | changes | [has] changed) to <when> [from now on]",
    f"<name> {_HAS_BEEN} {_MOVED} (to | for | until) <when> {_AS_BEFORE}",
    f"swap <name> (to | for) <when> {_AS_BEFORE}",
    f"(they | she | he | theyve) [have | just] {_MOVED} <name> (to | until) <when> {_AS_BEFORE}",
    f"<name> [day | night] (is | will be) (now | actually) <when> {_AS_BEFORE}",
    "<name> (is | will be) <when> (now | after all)",
    mood=Mood.STATEMENT,
)
def was_moved(name: Target, when: When) -> Move | None:
    """The hour of "it's an hour later now" counts from the event, and not from now."""
    is_a_distance = not (when.day or when.times or when.daypart or when.repeat)
    return None if is_a_distance else Move(**_without_has(name), when=when, guessed=True)


@rule("<name> (is | starts) <time>", mood=Mood.STATEMENT, priority=Priority.USUAL)
def is_at(clock: Clock, name: Target, time: SaidTime) -> Move | None:
    """An hour with no day, said of an event that Kade holds, corrects it."""
    if name["kind"] or not 0 < len(name["name"].split()) <= 3:
        return None
    when = when_of(Phrase(times=(time,)), clock)
    return Move(name=name["name"], kind=Kind.EVENT, when=when, guessed=True)


@rule("(its | it is | thats) [from] <time> (to | until) <end>", mood=Mood.STATEMENT, priority=Priority.USUAL)
def is_between(clock: Clock, time: SaidTime, end: SaidTime) -> Move:
    return Move(kind=Kind.EVENT, when=when_of(Phrase(window=window_of(time, end)), clock), guessed=True)


def _without_has(name: Target) -> Target:
    """The name in "the dentist's been moved"."""
    return Target(name=without_possessive(name["name"]), kind=name["kind"])


@rule(
    f"(push | move | bump | shift | delay) <name> [back] [by] <duration> [later] {_EVERY_TIME}",
    f"[<name> is too early] make (it | that) <duration> later {_EVERY_TIME}",
    "add [another] <duration> [to <name>]",
)
@rule(
    "<name> (is | starts | will be) [now | running] <duration> (later | late) [now | today]",
    f"<name> {_HAS_BEEN} (delayed | postponed) [by] <duration>",
    mood=Mood.STATEMENT,
)
def push_back(duration: Length, name: Target = IT) -> Shift:
    return Shift(**name, minutes=round(duration.minutes), guessed=bool(name["name"]))


@rule(
    f"<name> is too late make (it | that) <duration> (earlier | sooner) {_EVERY_TIME}",
    f"(move | bring | shift | make) <name> [by] <duration> (earlier | sooner) {_EVERY_TIME}",
    "<duration> (earlier | sooner)",
    "(move | bring) <name> (up | forward) [by] <duration>",
    "<name> (is | starts | will be) [now] <duration> (earlier | early) [now | today]",
    priority=Priority.USUAL,
)
def bring_forward(duration: Length, name: Target = IT) -> Shift:
    return Shift(**name, minutes=-round(duration.minutes), guessed=bool(name["name"]))


@rule("(move | push | bump | reschedule) <name> to the (week after | following week)")
def a_week_on(name: Target) -> Intent | None:
    return push_back(Length(days=7), name)


@rule(
    f"<name> [<lead>] (got | was | is | has been | been) {_OFF}",
    f"<name> (got | was | is | has been | been) {_OFF} <lead>",
    "<name> (is off | (is not | isnt) (on | happening)) <lead>",
    "they (cancelled | canceled) <name> [<lead>]",
    mood=Mood.STATEMENT,
    priority=Priority.USUAL,
)
def called_off(clock: Clock, name: Target, lead: Words = ()) -> CallOff:
    first, last = days_in(lead, clock) if lead else (None, None)
    days = {"day": first} if first == last else {"during": (first, last)}
    return CallOff.model_validate({**_without_has(name), **days, "guessed": True})


@rule("[i | we] (cant | cannot | wont) make [it to] <name> [<day>]", mood=Mood.STATEMENT, priority=Priority.GUESS)
def cannot_go(name: Target, day: date | None = None) -> Perhaps | None:
    return Perhaps.of(CallOff(**name, day=day, guessed=True)) if name["name"] else None


@rule(
    "(cancel | clear) (everything | all [my] (events | meetings | appointments | plans) | my (calendar | day)) <lead>"
)
@rule("clear [my] <lead>", mood=Mood.STATEMENT)
def clear_days(clock: Clock, lead: Words) -> Perhaps | None:
    """ "Clear today" is about the todos picked for it."""
    days = days_in(lead, clock)
    return None if days == (clock.today, clock.today) else Perhaps.of(CallOff(name="everything", during=days))


_this_once = Rulebook[Intent](priority=Priority.LAST_RESORT)


@_this_once("<name> [is | will be] <when> [instead]")
def _is_then(name: Target, when: When) -> Move:
    return Move(**name, when=when, guessed=True)


@rule("<body>", priority=Priority.USUAL)
def moved_this_once(clock: Clock, body: Words) -> Move | None:
    """As in "therapy got moved to 5 this week" and "move stretch to 9, just for today"."""
    for start, end, _ in runs(_JUST_THEN, body, widest=0):
        said, rest = body[start:end], body[:start] + body[end:]
        days = _days_of(said, clock)
        is_marked = len(said) > 1 or said[0].key.endswith("'s")
        if not (rest and is_marked):
            return None
        is_news = any(word.key in ("is", "be", "instead") for word in rest)
        move = moves.rule.read(rest, clock) or rule.read(rest, clock) or (is_news and _this_once.read(rest, clock))
        if not isinstance(move, Move) or move.when.repeat or move.during:
            return None
        return move.but(during=days)
    return None


def _days_of(said: Words, clock: Clock) -> Days:
    """ "This once" is whenever it next comes."""
    keys = [word.key.removesuffix("'s") for word in said if word.key not in ("just", "only", "for")]
    if keys[-1] in ("once", "time"):
        return clock.today, clock.today + timedelta(31)
    return days_in(split(" ".join(keys)), clock)


@rule("[theres | there is] no <name> <lead>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def not_on(clock: Clock, name: Target, lead: Words) -> SkipDays | None:
    """A day with no school or work is an event of its own."""
    first, last = days_in(lead, clock)
    is_a_day_off = name["name"].lower() in ("", "school", "work")
    return None if is_a_day_off or name["kind"] else SkipDays(**name, first=first, last=last, guessed=True)


@rule(
    "<body> [has | is] (been | got | was) (put | pushed | moved) back [by] <duration>",
    mood=Mood.STATEMENT,
    priority=Priority.GUESS,
)
def was_put_back(body: Words, duration: Length) -> Shift | None:
    """A reason may come first: "she's ill, the meeting's been put back a week"."""
    start = max((at for at, word in enumerate(body) if "," in word.before), default=0)
    name = target_of(split(without_possessive(bare(body[start:]))))
    if name is None or has_time(body) or (start and has_second_request(body[:start])):
        return None
    return Shift(**name, minutes=round(duration.minutes), guessed=True)


@rule(
    "<day> [at] [the] same time [too | as well] | same [time | again] <day> (too | as well)",
    mood=Mood.STATEMENT,
    priority=Priority.GUESS,
)
def also_on(clock: Clock, day: date) -> Perhaps:
    return Perhaps.of(BookAgain(when=When(at=clock.start_of(day), day=day), guessed=True))
