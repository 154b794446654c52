"""The answer to "what now?": one thing, and how long there is for it."""

from dataclasses import dataclass

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import occurrences, wording
from kade.domain.todos import tiny_steps, todo_lists
from kade.domain.views import today
from kade.domain.views.sections import joined
from kade.domain.views.today import Thing, Today
from kade.models.meds import Dose
from kade.models.reminders import Reminder

_GETTING_READY = 10
"""With this many minutes or fewer before an event, the event is the thing."""
_WORTH_SAYING = 4 * 60


@dataclass(frozen=True)
class Suggestion:
    text: str
    thing: Thing | None = None


def suggest(scope: Scope, minutes: int | None = None, passed: int = 0) -> Suggestion:
    """`minutes` is the time that the user says they have, and `passed` how many suggestions they have turned down."""
    day = today.rollup(scope)
    things, event = today.things_to_do(scope, day, minutes), today.next_event(scope, day)
    thing = things[passed] if passed < len(things) else None
    pressed = event and (today.minutes_free(scope, day) or 0) <= _GETTING_READY
    if event and pressed and not (passed or minutes or isinstance(thing, Dose)):
        return Suggestion(f"Just this: get ready. {wording.heads_up(scope.clock, event)}")
    offer = _offer(scope, thing) if thing else _nothing(scope, minutes, passed)
    return Suggestion(joined(offer, _time_left(scope, day)), thing)


def next_event(scope: Scope) -> str:
    timed = (one for one in occurrences.each_next(scope, 50) if not one.event.all_day)
    if (one := next((one for one in timed if one.start > scope.now), None)) is None:
        return "No events are coming up."
    return f"Next: {wording.whole(scope.clock, one)}{wording.how_soon(scope.clock, one)}"


def _offer(scope: Scope, thing: Thing) -> str:
    if isinstance(thing, Dose):
        return f"Just this: {describe.dose(scope.clock, thing)} is not logged yet. Say “took it” or “skip”."
    if isinstance(thing, Reminder):
        return f"Just this: {thing.text}"
    title = describe.shortened(thing.title, 200)
    if step := thing.next_step:
        return f"Just this: {step} (from {title})"
    if thing.estimate_minutes:
        title += f" (about {describe.minutes(thing.estimate_minutes)})"
    if steps := tiny_steps.fitting(title):
        return f"Just this: {title}. {steps[0]}, and see how it goes."
    return f"Just this: {title}. Give it two minutes."


def _nothing(scope: Scope, minutes: int | None, passed: int) -> str:
    if passed:
        return "That's everything I would suggest. A short break counts too."
    if minutes and todo_lists.count_open(scope):
        return f"Nothing on your list fits in {describe.minutes(minutes)}. Take the breather."
    if todo_lists.vague(scope, 1):
        return "Nothing clear needs you right now. If you have a minute, say “show vague” and sharpen one."
    return "Nothing needs you right now. Enjoy it."


def _time_left(scope: Scope, day: Today) -> str:
    clock = scope.clock
    if now_on := next((one for one in day.events if one.takes_time and one.end and one.start <= scope.now), None):
        return f"{wording.title(now_on)} runs until {describe.hour(clock, now_on.over_at)}."
    event, free = today.next_event(scope, day), today.minutes_free(scope, day)
    if event is None or free is None or free > _WORTH_SAYING:
        return ""
    what = f"you leave for {wording.title(event)}" if event.event.travel_minutes else wording.title(event)
    left = describe.minutes(free)
    return f"You have {left} until {what} at {describe.hour(clock, event.leave_at)}."
