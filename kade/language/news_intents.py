"""What is said in terms of something that Kade already holds. Each is unread unless there is such a thing."""

from datetime import date

from kade.language.intents import About


class NotOn(About):
    """A repeating event is off from `first` to `last`: "no soccer next week"."""

    first: date
    last: date


class AlsoOn(About):
    """An event happens on another `day` too, at the same time."""

    day: date


class RemindBefore(About):
    """A reminder timed from an event or a due date. With no `minutes`, it is the evening before."""

    text: str
    minutes: int | None = None


class DoBefore(About):
    """A todo that is due by the day of an event, or some `days` before it."""

    title: str
    days: int = 0


class SetAim(About):
    days_a_week: int
