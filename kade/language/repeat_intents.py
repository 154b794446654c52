"""Changes to a reminder that leave its time alone."""

from datetime import date

from kade.language.intents import About


class SkipDays(About):
    """Leave out a repeat from `first` to `last`."""

    first: date
    last: date


class SetTerms(About):
    """Fields left as None stay as they are. A `count` of 0 takes the count off."""

    important: bool | None = None
    count: int | None = None
    from_done: bool | None = None
    ends_on: date | None = None
