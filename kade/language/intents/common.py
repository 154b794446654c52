"""What a message most often asks for, and the base of every intent."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from kade.language.times.moments import Past, SaidTime, When
from kade.models.choices import Bucket, Kind
from kade.models.recurrence import Recurrence, Value
from kade.models.schedule import TaperStep


class Intent(Value):
    def dump(self) -> dict[str, Any]:
        return {type(self).__name__: self.model_dump(mode="json")}


class Cue(StrEnum):
    """What the words around a name suggest. Which of them matter depends on what the name turns out to fit."""

    FOR_GOOD = "for_good"
    OF_THE_PROMPT = "of_the_prompt"
    OF_THE_TODO_LIST = "of_the_todo_list"
    OF_A_DOSE = "of_a_dose"
    THAT = "that"
    ALL_MEDS = "all_meds"
    EARLIER = "earlier"
    JUST_NOW = "just_now"
    STRENGTH = "strength"
    EVERY_ONE = "every_one"
    FINISHED = "finished"
    ONLY = "only"
    ONCE = "once"
    DUE = "due"
    BOTH = "both"
    OF_THE_SCHEDULE = "of_the_schedule"
    PART_OF_DAY = "part_of_day"


class About(Intent):
    """An intent about something that exists. An empty `name` is "it"; a name may list several ("A and B").

    `kind` is set when the words say it ("the dentist reminder"). `ids` is filled in by the conversation.
    A `guessed` one ("paid the rent", "took a nap") means this only if the name fits something; else it is unread.
    """

    name: str = ""
    guessed: bool = False
    kind: Kind | None = None
    ids: tuple[int, ...] = ()
    cues: frozenset[Cue] = frozenset()


class Done(About):
    """Also "finished X", "did X", "mark X done". `past` is an earlier day or time: "did stretch yesterday"."""

    past: Past | None = None


class Reopen(About):
    """Bring back a todo that is done or snoozed."""


class Skip(About):
    label: str = ""
    past: Past | None = None


class Snooze(About):
    until: datetime | None = None


class Cancel(About):
    """Cancel a reminder, deactivate a med, delete a todo or habit, forget a note."""


class Move(About):
    """Move a reminder, habit, dose time or due date. `old` or `label` picks one of a med's times."""

    when: When
    old: SaidTime | None = None
    label: str = ""
    was_on: date | None = None
    """Picks among the things that the last message changed."""
    during: tuple[date, date] | None = None
    """Only the occurrence in these days moves."""


class Rename(About):
    """Also corrects a note."""

    title: str


class AddTodo(Intent):
    title: str
    bucket: Bucket = Bucket.LIST
    due_on: date | None = None
    project: str = ""


class Promote(About):
    """Put a todo in a bucket, up or down."""

    bucket: Bucket


class BreakDown(About):
    steps: tuple[str, ...] = ()


class Focus(About):
    minutes: int = 25


class Remind(Intent):
    """`text` is empty for "remind me in 5 minutes". `also` are more reminders from the same words."""

    text: str
    when: When
    nag: bool = False
    nag_minutes: int | None = None
    important: bool = False
    count: int | None = None
    from_done: bool = False
    also: tuple["Remind", ...] = ()


class Nag(About):
    on: bool = True
    minutes: int | None = None


class Chain(Value):
    """A dose timed from another med's or, with no `name`, from the same med's dose before."""

    hours: float
    name: str = ""
    med_id: int | None = None


class AddMed(Intent):
    """No times and no `every_hours` needs `as_needed`. `sure` is false for "add NAME at TIME daily"."""

    name: str
    sure: bool = True
    times: tuple[SaidTime, ...] = ()
    repeat: Recurrence = Recurrence()
    every_hours: float | None = None
    first_at: datetime | None = None
    as_needed: bool = False
    min_gap_hours: float | None = None
    max_per_day: int | None = None
    max_unit: str = ""
    follows: Chain | None = None
    not_after: SaidTime | None = None
    taper: tuple[TaperStep, ...] = ()
    amount: str = ""
    notes: str = ""
    critical: bool = False
    stock: float | None = None
    stock_unit: str = ""
    daypart: str = ""
    """The "morning" of a med that has no time yet. It settles am or pm when the time is given."""

    @property
    def is_timed(self) -> bool:
        return bool(self.times or self.every_hours or self.as_needed or self.follows)


class EditMed(About):
    """Fields left as None stay as they are. `label` or `old` picks one of the med's times."""

    label: str = ""
    amount: str | None = None
    notes: str | None = None
    critical: bool | None = None
    min_gap_hours: float | None = None
    max_per_day: int | None = None
    every_hours: float | None = None
    add_times: tuple[SaidTime, ...] = ()
    drop_time: SaidTime | None = None
    drop_label: str = ""
    max_unit: str = ""
    move_to: tuple[SaidTime, ...] = ()
    shift_minutes: int = 0
    old: SaidTime | None = None
    follows: Chain | None = None
    not_after: SaidTime | None = None
    no_cut_off: bool = False
    starting: date | None = None
    weekdays: int | None = None
    only_days: int | None = None
    days_off: int | None = None
    last_day: date | None = None
    no_planned_changes: bool = False


class Pause(About):
    resumes_on: date | None = None


class Resume(About):
    """Resume a paused or deactivated med."""


class Took(About):
    """ "took it", "took my meds" (no name), "took the afternoon Adderall", "I took another".

    A `label` is a part of the day, or the dose's time: "08:00" for "my 8am dose", "08:00 20:00" for "the 8 o'clock".
    """

    label: str = ""
    past: Past | None = None
    another: bool = False
    amount: str = ""


class NextDose(About):
    """With no name, of every med."""


class DidITake(About):
    """Also "when did I last take X"."""

    label: str = ""
    past: Past | None = None


class Stock(About):
    """ "I have 20 Lexapro left"; with no count, "how many are left?". `days` is for "a week's worth"."""

    count: float | None = None
    days: int | None = None
    unit: str = ""


class Refilled(About):
    count: float | None = None
    unit: str = ""
    day: date | None = None
    supply_days: int | None = None


class Adherence(About):
    first: date | None = None
    last: date | None = None


class Quiet(Intent):
    """With no `until` Kade uses an hour. `meds_too` alone widens the quiet already on."""

    until: datetime | None = None
    start: datetime | None = None
    meds_too: bool = False


class Back(Intent):
    """ "I'm back"."""


class Travel(Intent):
    zone: str


class MoveMeds(Intent):
    """Put the meds on the user's present zone."""


class SetPreferences(Intent):
    """Keys are fields of Preferences: caps, follow-ups, quiet hours, the briefing time, the budget."""

    values: dict[str, Any]


class AddHabit(Intent):
    title: str
    repeat: Recurrence
    days_a_week: int | None = None


class AddNote(Intent):
    text: str


class Recall(Intent):
    """ "where did I put the passport?": `query` is "passport"."""

    query: str


class FreshStart(Intent):
    """Clear Top 3 and Today back to the list."""


class Undo(Intent):
    """Revert the last turn."""


class View(StrEnum):
    TODAY = "today"
    NEXT = "next"
    TODOS = "todos"
    VAGUE = "vague"
    SNOOZED = "snoozed"
    PROJECTS = "projects"
    MEDS = "meds"
    REMINDERS = "reminders"
    HABITS = "habits"
    NOTES = "notes"
    PREFERENCES = "preferences"
    COST = "cost"
    HELP = "help"


class Show(Intent):
    view: View


class Remark(StrEnum):
    HELLO = "hello"
    THANKS = "thanks"
    OK = "ok"
    NOT_YET = "not_yet"
    NEVER_MIND = "never_mind"


class SmallTalk(Intent):
    """A bare "yes" or "no" with no question open is OK. "haven't taken it", "will take it soon" are NOT_YET."""

    remark: Remark
