"""Intents about a habit's log, and about notes."""

from datetime import date

from kade.language.intents.common import About, Intent
from kade.models.choices import Progress
from kade.models.recurrence import Recurrence


class HabitReport(About):
    """With no `days`, it answers the open nudge, or else is about today."""

    status: Progress = Progress.DONE
    days: tuple[date, ...] = ()
    note: str = ""


class HabitRecord(About):
    """ "What's my streak?" With no name, of every habit."""


class MakeHabit(About):
    """Turn the todo or reminder just added into a habit."""

    repeat: Recurrence | None = None


class AddToNote(About):
    text: str


class ForgetThat(Intent):
    """Forget the note that shares most of these words, or else the latest."""

    words: str = ""


class UpdateNote(Intent):
    """Give the note "SUBJECT is ..." a new value. With no subject, it is the note just taken."""

    subject: str = ""
    value: str
