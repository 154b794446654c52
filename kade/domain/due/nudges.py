"""What Kade says unasked. Facts come from the rows, and no line blames the user or says to take a dose."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from kade.domain.core import describe
from kade.domain.core.walltime import Clock
from kade.models.meds import Dose, Med
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_FOLLOW_UP = (
    "Still not logged",
    "Circling back, since this is not logged yet",
    "No judgement, it's just not logged yet",
    "Easy to lose track. This is not logged yet",
    "A gentle poke, as this is not logged yet",
)
_REMINDER = ("Reminder", "You asked me to say", "It's time", "Heads up", "From past you")
_LATE_DOSE = "This is reaching you late. Here is what was due:"
NOTICEABLY_LATE = timedelta(minutes=1)
_DIGEST_TIMES = 4

DOWNTIME = "I was off for a while, so any buttons pressed meanwhile were not received."
AWAY = "It's been a few days, and that's fine. Nothing is waiting to scold you. Say “fresh start” for a clean slate. 🌱"


def pick(lines: Sequence[str], number: int) -> str:
    return lines[number % len(lines)]


def lateness(clock: Clock, due_at: datetime) -> str:
    late = clock.now - due_at >= NOTICEABLY_LATE
    return f" (I'm late: it was due {describe.near(clock, due_at)})" if late else ""


def _is_late(clock: Clock, dose: Dose) -> bool:
    return dose.sent_at is None and clock.now - dose.prompt_at >= NOTICEABLY_LATE


def dose_line(clock: Clock, dose: Dose, med: Med, last_taken: datetime | None) -> str:
    late = _is_late(clock, dose)
    parts = [
        f"{'late, was ' if late else ''}due {describe.near(clock, dose.due_at)}",
        dose.label,
        med.notes,
        f"last taken {describe.near(clock, last_taken)}" if last_taken else "nothing earlier in my log",
    ]
    return f"• {describe.dose_name(dose)} — {' · '.join(filter(None, parts))}"


def dose_prompt(clock: Clock, doses: Sequence[Dose], opener: str, lines: Sequence[str]) -> str:
    """Late doses get no cheery opener, which would read as advice to take them now."""
    late = all(_is_late(clock, dose) for dose in doses)
    return "\n".join([f"💊 {_LATE_DOSE if late else opener}", *lines])


def dose_follow_up(clock: Clock, doses: Sequence[Dose]) -> str:
    opener = pick(_FOLLOW_UP, clock.today.toordinal() + doses[0].follow_ups)
    return f"💊 {opener}: {describe.listed(describe.dose(clock, dose) for dose in doses)}. Taken, skip or snooze?"


def missed(clock: Clock, doses: Sequence[Dose]) -> str:
    which = describe.listed(describe.dose(clock, dose) for dose in doses)
    return f"{which}: not logged. I'll stop asking. If you did take it, tell me when and I'll fix the record."


def digest(clock: Clock, doses: Sequence[Dose]) -> str:
    by_name: dict[str, list[str]] = {}
    for dose in doses:
        by_name.setdefault(dose.name, []).append(describe.moment(clock, dose.due_at))
    lines = [
        f"• {name}: " + ("; ".join(at) if len(at) <= _DIGEST_TIMES else f"{len(at)} doses, {at[0]} to {at[-1]}")
        for name, at in by_name.items()
    ]
    tail = "If you took any, tell me when and I'll log it."
    return "\n".join(["I couldn't remind you about these, so they are not logged:", *lines, tail])


def reminder(clock: Clock, row: Reminder, due_at: datetime) -> str:
    if row.focus:
        return f"🎯 Time's up on {row.text}. How did it go? Say done, or snooze to keep going."
    return f"⏰ {pick(_REMINDER, row.id + clock.today.toordinal())}: {row.text}{lateness(clock, due_at)}"


def reminder_follow_up(row: Reminder) -> str:
    return f"⏰ Still open: {row.text}. Done, skip or snooze?"


def backlog(clock: Clock, late: Sequence[tuple[str, datetime]]) -> str:
    lines = [f"• {describe.shortened(title, 200)} (due {describe.near(clock, at)})" for title, at in late]
    return "\n".join([f"⏰ {len(late)} things came due while I couldn't tell you. One at a time is fine:", *lines])


def still_open(titles: Sequence[str]) -> str:
    return "\n".join(["⏰ Still open:", *(f"• {describe.shortened(title, 200)}" for title in titles)])


def woke(todo: Todo) -> str:
    return f"👋 Back from its snooze: {describe.shortened(todo.title, 500)}"


def habit(clock: Clock, row: Habit, opener: str, due_at: datetime) -> str:
    details = f" — {row.details}" if row.details else ""
    return f"🌱 {opener}: {row.title}{details}{lateness(clock, due_at)}"


def briefing(clock: Clock, today: str) -> str:
    greeting = "Good morning" if clock.local().hour < 12 else "Hello"
    return f"☀️ {greeting}. Here is your day.\n{today}"
