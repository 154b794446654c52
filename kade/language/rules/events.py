"""Events and calendars. Only wordings that plainly say "event" are here: "call the dentist Thursday" is a task."""

import re

from kade.domain.core.walltime import Clock
from kade.language.event_reading import event_in
from kade.language.guards import ASKING, DOUBTS, NEGATIONS
from kade.language.intents.common import Intent, SetPreferences
from kade.language.intents.events import AddEvent, CallOff, ChangeCalendar, ShowCalendars, Subscribe
from kade.language.names import Target
from kade.language.patterns import leading
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.event_times import times_in
from kade.language.word_classes import VERBS
from kade.language.words import Words, split, vocabulary

rule = Rulebook[Intent]()

_CALENDAR = "(to | on | in | into | onto) (my | the) (calendar | agenda | schedule | diary)"
_OCCASIONS = vocabulary(
    "appointment appt meeting dentist doctor therapy physio checkup haircut interview class lesson flight conference "
    "party wedding concert birthday bday anniversary standup recital funeral exam vacation parentsevening"
)
_MEALS = vocabulary("breakfast brunch lunch dinner coffee drinks")
_AWAY = "on (call | vacation | holiday | leave) | out of (office | the office | town) | off work | flying to"
_STAYING = "[is | are] (visiting | staying | in town)"
_JOURNEY = "flight to"
_KINDS_OF = _OCCASIONS | vocabulary(
    "doctors dr dental vet eye psych psychiatrist therapist hair team staff work job school board parent teacher piano"
)
_NOT_A_TITLE = ASKING | DOUBTS | NEGATIONS | vocabulary("remind reminder moved rescheduled cancelled canceled due")
_ADDRESS = re.compile(r"\bwebcals?://[^\s<>|]+|\bhttps?://[^\s<>|]+\.ics\b[^\s<>|]*", re.IGNORECASE)
_OFFERING = vocabulary("calendar subscribe sync follow add connect ics")
_HEADS_UPS = "[the | my] (heads (up | ups) | alerts | notifications | reminders)"
_EVERY_EVENT = "([all] [my] (meetings | events | appointments) | every (meeting | event | appointment))"
_WHICH_CALENDAR = "[the | my] [<project>] calendar"


@rule(
    "((add | create | make | schedule | set up) [a] [new] | [new]) [calendar] event [called | for] <body>",
    "(add [a] [new] | new) appointment <body>",
    f"(add | put) <body> {_CALENDAR} [for] [<lead>]",
    f"(add | put) {_CALENDAR} [that] <body>",
    priority=Priority.SPECIAL,
)
def add_event(clock: Clock, body: Words, lead: Words = ()) -> AddEvent | None:
    event = event_in(body + lead, clock)
    return None if event is None or leading("[a] reminder | it | that | this", split(event.title)) else event


@rule("block [off | out] <lead> for [the | my] <title>")
def block_off(clock: Clock, lead: Words, title: str) -> AddEvent | None:
    when = times_in(lead, clock)
    return AddEvent(
        title=title, starts_at=when.starts_at, ends_at=when.ends_at, all_day=when.all_day, repeat=when.repeat
    )


@rule("<body>", "schedule a <body>", mood=Mood.STATEMENT, priority=Priority.LOOSE)
def state_an_event(clock: Clock, body: Words) -> AddEvent | None:
    """As in "dentist Thursday at 2pm", and anything timed that takes a while to get to."""
    said = {word.key for word in body}
    if not said & (_OCCASIONS | _MEALS | {"there", "away", "drive", "travel"}) or body[0].key in ASKING | {"add"}:
        return None
    event = event_in(body, clock)
    title = split(event.title) if event else ()
    if event is None or any(word.key in _NOT_A_TITLE for word in title):
        return None
    if any(word.key == "to" for word in title) and not leading(_JOURNEY, title):
        return None  # "I have a meeting to book tomorrow".
    has_one = leading("(i | we) have (a | my) | ive got a", body) and any(word.key in _OCCASIONS for word in title)
    certain = not event.all_day or has_one or title[-1].key in ("birthday", "bday", "anniversary")
    return event if certain and (event.travel_minutes or has_one or _names_an_occasion(title)) else None


@rule("[im | i am | were | we are | ill be] <body>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def away(clock: Clock, body: Words) -> AddEvent | None:
    """As in "I'm on call next week" and "flying to Seattle Thursday, back Sunday"."""
    is_a_stay = leading(_AWAY, body) or any(leading(_STAYING, body[at:]) for at in (1, 2, 3))
    event = event_in(body, clock) if is_a_stay and body[0].key not in VERBS else None
    return None if event is None or any(word.key in _NOT_A_TITLE for word in split(event.title)) else event


def _names_an_occasion(title: Words) -> bool:
    """ "Leo's dentist appointment" and "meeting with Sam" do. "Book dentist" does not."""
    if leading(f"{_JOURNEY} | (breakfast | brunch | lunch | dinner | coffee | drinks) with", title):
        return True
    head = title[: next((index for index, word in enumerate(title) if word.key == "with"), len(title))]
    if len(head) == 2 and head[0].key.endswith("s") and head[1].key in ("birthday", "bday"):
        return True  # "Sams birthday", typed with no apostrophe.
    described = all(word.key in _KINDS_OF or re.search("['’]s$", word.text) for word in head)
    return bool(head) and described and head[-1].key in _OCCASIONS


@rule(
    "(set | change | make) [my | the] [event | meeting] heads (up | ups) [to] <minutes> [before]",
    "give me <minutes> [of] (notice | warning) (before | for) (meetings | events | appointments)",
    f"((remind | warn) me | [give me a] heads up) <minutes> before {_EVERY_EVENT}",
    priority=Priority.SPECIAL,
)
def set_notice(minutes: float) -> SetPreferences:
    return SetPreferences(values={"heads_up_minutes": round(minutes)})


@rule("(remove | delete | take) <name> (from | off [of]) (my | the) calendar", priority=Priority.SPECIAL)
def take_off_the_calendar(name: Target) -> CallOff:
    return CallOff(**name)


def subscription_in(text: str) -> Subscribe | None:
    """A calendar's address, alone or with a few words that offer it. The patterns cannot take an address apart."""
    found = _ADDRESS.search(text)
    if found is None:
        return None
    rest = {word.key for word in split(text.replace(found[0], " "))}
    offered = not rest or (len(rest) <= 10 and rest & _OFFERING and not rest & {"remind", "todo", "note", *NEGATIONS})
    return Subscribe(url=found[0].rstrip(".,;!?)\"'")) if offered else None


rule.fixed(
    ShowCalendars(),
    "[show [me] | list] [my] calendars | (what | which) calendars (do i have | do you (have | follow | read))",
    "[how do i] (add | connect | link | subscribe to) (a | my) [google | outlook | icloud | work] calendar",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)


@rule(
    f"(turn off | stop | no [more] | mute) {_HEADS_UPS} (for | from | on) {_WHICH_CALENDAR}",
    f"turn {_HEADS_UPS} off for {_WHICH_CALENDAR} | mute {_WHICH_CALENDAR}",
    priority=Priority.SPECIAL,
)
def mute_calendar(project: str = "") -> ChangeCalendar:
    return ChangeCalendar(name=project, heads_ups=False)


@rule(
    f"(turn [back] on | resume) {_HEADS_UPS} (for | from) {_WHICH_CALENDAR}",
    f"turn {_HEADS_UPS} [back] on for {_WHICH_CALENDAR} | unmute {_WHICH_CALENDAR}",
    priority=Priority.SPECIAL,
)
def unmute_calendar(project: str = "") -> ChangeCalendar:
    return ChangeCalendar(name=project, heads_ups=True)


@rule("(unsubscribe from | disconnect | remove | delete) (the | my) <project> calendar", priority=Priority.USUAL)
def remove_calendar(project: str) -> ChangeCalendar | None:
    return None if {word.key for word in split(project)} & {"from", "off", "on", "in"} else ChangeCalendar(name=project)
