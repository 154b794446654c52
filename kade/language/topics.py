"""What a message that nothing has read yet might touch, judged by its words alone."""

import re

_DOSES = re.compile(r"\b(meds?|medic\w+|doses?|pills?|tablets?|(took|take|taken|skip\w*) (it|them))\b", re.IGNORECASE)
_REMINDERS = re.compile(r"\b(all|every|any|my) (\w+ ){0,2}(reminders|alarms|timers)\b", re.IGNORECASE)


def speaks_of_doses(text: str) -> bool:
    return bool(_DOSES.search(text))


def speaks_of_all_reminders(text: str) -> bool:
    """As "cancel all my reminders" does, which must not catch one that was set after it."""
    return bool(_REMINDERS.search(text))
