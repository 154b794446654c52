"""The ways to take a clause, the likeliest first. Only the database knows which of them fit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from kade.language.guards import NEGATIONS
from kade.language.loose import adding, changes, framing, kinds, medication, questions, tasks
from kade.language.loose.intents import Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.odds import BEYOND_DOUBT, SURE, Odds
from kade.language.loose.said import Reading, Said
from kade.language.times.grammar import limited_effort
from kade.language.words import split

_FILLERS: dict[Kind, Callable[[Said], Iterator[Reading]]] = {
    Kind.TASK: tasks.task,
    Kind.EVENT: adding.event,
    Kind.FACT: adding.fact,
    Kind.SHOPPING: adding.shopping,
    Kind.ALARM: adding.alarm,
    Kind.AGENDA: questions.agenda,
    Kind.TODOS: questions.todos,
    Kind.REMINDERS: questions.reminders,
    Kind.LOOKUP: questions.lookup,
    Kind.PROGRESS: questions.progress,
    Kind.NEXT: questions.next_thing,
    Kind.HELP: questions.how_to_use,
    Kind.WORLD: questions.world,
    Kind.DOSING: questions.dosing,
    Kind.DOSE_LOG: questions.dose_log,
    Kind.DONE: changes.done,
    Kind.MOVE: changes.move,
    Kind.REMOVE: changes.remove,
    Kind.UNDO: changes.undo,
    Kind.LATER: changes.later,
    Kind.QUIET: changes.quiet,
    Kind.FOCUS: changes.focus,
    Kind.TOOK: medication.took,
    Kind.MISSED: medication.missed,
    Kind.MED_CHANGE: medication.med_change,
    Kind.SYMPTOM: medication.symptom,
}
_KINDS_TRIED = 4


@dataclass(frozen=True)
class Guess:
    said: Said

    @cached_property
    def odds(self) -> Odds:
        said = self.said
        if said.clause.idle:
            return Odds(said, {Kind.ASIDE: 1})
        if adding.list_named_by(said.clause.heading):
            return Odds(said, {Kind.SHOPPING: 1})
        with limited_effort():
            listed = said.clause.listed or (bool(said.times) and framing.asks_for_a_reminder(split(said.message)))
            context = kinds.Context(names_a_med=bool(said.med), listed=listed, dated=bool(said.clause.day))
            return Odds(said, kinds.chances_of(said.text, said.form, context))
        return Odds(said, {Kind.UNCLEAR: 1})

    @property
    def kind(self) -> Kind:
        return self.odds.kind

    @property
    def is_sure(self) -> bool:
        family = next((one for one in (kinds.ASKING, kinds.CHATTING) if self.kind in one), {self.kind})
        return self.odds.of(family) >= SURE

    @property
    def is_a_plain_request(self) -> bool:
        """Whether it surely asks for something practical, and is not talk."""
        practical = {Kind.TASK, Kind.EVENT, Kind.SHOPPING, Kind.ALARM, Kind.AGENDA, Kind.TODOS, *kinds.OF_MEDS}
        if self.said.terms():
            practical |= {Kind.DONE, Kind.MOVE, Kind.REMOVE}
        if framing.asks_for_a_reminder(self.said.words):
            return True
        return self.kind in practical and self.is_sure and not self.said.keys & NEGATIONS

    @property
    def is_heartfelt(self) -> bool:
        return self.odds.is_talk and self.odds.tone(self.kind) in kinds.FEELING

    @property
    def has_substance(self) -> bool:
        """Whether the user would want to hear that nothing came of it, as they would not of "ugh" or "what else"."""
        is_a_stray_word = self.kind is Kind.UNCLEAR and len(self.said.terms()) == 1
        return bool(self.said.terms()) and not is_a_stray_word and self.odds.of(kinds.CHATTING) < BEYOND_DOUBT

    def readings(self, most_kinds: int = _KINDS_TRIED, *, wary: bool = False) -> list[Reading]:
        """If none of them fits, the clause is unclear. A `wary` guess stores only what is plainly new."""
        found: list[Reading] = []
        with limited_effort():
            for kind in self.odds.kinds_to_try(wary=wary)[:most_kinds]:
                found += _FILLERS[kind](self.said) if kind in _FILLERS else [(Respond(kind=self.odds.tone(kind)),)]
                if found and isinstance(found[-1][0], Respond):
                    return self._offering_to_keep(found)
            if last_word := self.odds.last_word(wary=wary):
                return self._offering_to_keep([*found, (Respond(kind=last_word),)])
        return found

    def _offering_to_keep(self, found: list[Reading]) -> list[Reading]:
        """The last reading only responds. It is given the text, if the user may want that kept after all."""
        *earlier, (response, *rest) = found
        if self.is_heartfelt or not self.odds.may_be_worth_keeping:
            return found
        return [*earlier, (response.but(keepable=self.said.text), *rest)]
