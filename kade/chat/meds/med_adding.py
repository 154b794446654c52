"""Adding a med, and the questions that can come first."""

from kade.actions import meds
from kade.actions.asking import Ask, option
from kade.actions.med_times import schedule_arguments
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.meds import med_chains
from kade.chat.reminders import said_times
from kade.language.intents.common import AddHabit, AddMed, Remind
from kade.language.times.moments import When
from kade.language.times.phrase import likely
from kade.models.recurrence import Recurrence, Unit
from kade.models.schedule import DoseTime, Schedule


@handles
def add_med(turn: Turn, intent: AddMed) -> None:
    if not intent.sure:
        raise _is_it_a_med(turn, intent)
    if not intent.is_timed:
        raise Unread(Reply(phrases.WHEN_IS_IT.format(name=intent.name), incomplete=intent, medical=True))
    timing = {name: getattr(intent, name) for name in Schedule.model_fields.keys() - {"times", "max_unit"}}
    plan = schedule_arguments(Schedule(times=tuple(_times(turn, intent)), **timing))
    plan["max_unit"] = intent.max_unit
    details = {"name", "amount", "notes", "critical", "stock", "stock_unit"}
    perform(turn, meds.AddMed(**intent.model_dump(include=details, exclude_none=True), **plan))


def _times(turn: Turn, intent: AddMed) -> list[DoseTime]:
    """Its set times, then the dose that follows another. A cut-off is for the last of them."""
    said = tuple(likely(one, intent.daypart) for one in intent.times)
    times = said_times.certain(intent.name, said, lambda times: intent.but(times=times))
    if intent.follows:
        return [*times, med_chains.new_time(turn, intent, intent.follows, times[-1].at if times else None)]
    return [*times[:-1], *(med_chains.cut_off(one, intent.not_after) for one in times[-1:])]


def _is_it_a_med(turn: Turn, intent: AddMed) -> Exception:
    if turn.has_model:
        return Unread()
    clock = turn.scope.clock
    repeat = intent.repeat.but(times=[said.at for said in intent.times])
    if intent.every_hours:
        repeat = Recurrence(unit=Unit.MINUTE, every=min(round(intent.every_hours * 60), 10_080))
    when = When(at=clock.next_occurrence(repeat, clock.now) or clock.now, repeat=repeat)
    return Ask(
        phrases.IS_IT_A_MED.format(name=intent.name),
        option(("yes", "med", "medication", "medicine"), intent.but(sure=True)),
        option(("no", "reminder"), Remind(text=intent.name, when=when)),
        option("habit", AddHabit(title=intent.name, repeat=repeat)),
        medical=True,
    )
