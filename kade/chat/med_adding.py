"""Adding a med, and the questions that can come first."""

from kade.actions import meds
from kade.actions.asking import Ask, option
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import phrases, said_times
from kade.chat.handlers import Reply, Unread, handles
from kade.language.intents import AddHabit, AddMed, Remind
from kade.language.moments import When
from kade.models.recurrence import Recurrence, Unit
from kade.models.schedule import Schedule


@handles
def add_med(turn: Turn, intent: AddMed) -> None:
    if not intent.sure:
        raise _is_it_a_med(turn, intent)
    if not intent.is_timed:
        raise Unread(Reply(phrases.WHEN_IS_IT.format(name=intent.name), incomplete=intent, medical=True))
    times = said_times.certain(intent.name, intent.times, lambda times: intent.but(times=times))
    plan = Schedule(times=tuple(times), **{k: v for k, v in intent if k in Schedule.model_fields and k != "times"})
    details = intent.model_dump(include={"name", "amount", "notes", "critical", "stock"}, exclude_none=True)
    perform(turn, meds.AddMed(**details, **meds.schedule_arguments(plan)))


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
