"""The ways to take a clause, the likeliest first. Only the database knows which of them fit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from kade.domain.core.medicines import COMMON
from kade.language.grammar import limited_effort
from kade.language.guards import NEGATIONS
from kade.language.loose import adding, changes, framing, kinds, medication, questions, tasks
from kade.language.loose.destinations import destination_in
from kade.language.loose.intents import Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Reading, Said
from kade.language.word_classes import MEDICINES, VERBS, is_past
from kade.language.words import split, vocabulary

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
_OF_A_DOSE = MEDICINES | vocabulary("took taken take had gave swallowed skipped")
ONLY_A_DOSE = _OF_A_DOSE - COMMON.keys()
"""Words that speak of a dose and name no med, as all of "took the booster" do."""
_AGREEING = vocabulary("its it is thats good fine great perfect works better please")
_SURE = 0.55
_KINDS_TRIED = 4
_WORTH_TRYING = 0.03
_SURE_TO_ADD = 0.3
"""Something is stored as a clear thing only if the kinds that add, with those that did not fit, are this likely."""
_MAY_BE_WORTH_KEEPING = 0.12


@dataclass(frozen=True)
class Guess:
    said: Said

    @cached_property
    def chances(self) -> dict[Kind, float]:
        clause = self.said.clause
        if clause.idle:
            return {Kind.ASIDE: 1}
        if (place := destination_in(split(clause.heading))) and place.name:
            return {Kind.SHOPPING: 1}
        with limited_effort():
            listed = clause.listed or (bool(self.said.times) and framing.asks_for_a_reminder(split(self.said.message)))
            return kinds.chances_of(self.said.text, names_a_med=bool(self.said.med), listed=listed)
        return {Kind.UNCLEAR: 1}

    @property
    def kind(self) -> Kind:
        return next(iter(self.chances))

    @property
    def is_sure(self) -> bool:
        family = next((one for one in (kinds.ASKING, kinds.CHATTING) if self.kind in one), {self.kind})
        return sum(self.chances.get(kind, 0) for kind in family) >= _SURE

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
    def has_substance(self) -> bool:
        """Whether the user would want to hear that nothing came of it, as they would not of "ugh" or "what else"."""
        is_talk = self.kind in kinds.CHATTING and self._chance_of_adding < _MAY_BE_WORTH_KEEPING
        acts = any(key in VERBS or is_past(key) for key in self.said.keys)
        return (acts or not is_talk) and bool(self.said.terms())

    @property
    def may_report_a_dose(self) -> bool:
        if self.kind in kinds.ASKING or self.kind in (Kind.TASK, Kind.SHOPPING, Kind.ALARM, Kind.EVENT):
            return False
        return self.kind in (Kind.DONE, Kind.ASIDE, Kind.UNCLEAR, *kinds.OF_MEDS) or bool(self.said.keys & _OF_A_DOSE)

    @property
    def _chance_of_adding(self) -> float:
        return sum(self.chances.get(kind, 0) for kind in kinds.ADDING)

    def readings(self, most_kinds: int = _KINDS_TRIED) -> list[Reading]:
        """If none of them fits, the clause is unclear."""
        found: list[Reading] = []
        with limited_effort():
            for kind in self._kinds_to_try()[:most_kinds]:
                found += self._as(kind)
                if found and isinstance(found[-1][0], Respond):
                    break
        return found

    def _kinds_to_try(self) -> list[Kind]:
        said, passed_over = self.said, 0.0
        tried: list[Kind] = []
        if said.times and not kinds.is_a_question(said.words) and self._is_only_a_time():
            return [Kind.MOVE]
        for kind, chance in self.chances.items():
            too_unsure = kind in kinds.ADDING and self._chance_of_adding + passed_over < _SURE_TO_ADD
            if kind is Kind.UNCLEAR or chance < _WORTH_TRYING or too_unsure:
                break
            tried.append(kind)
            passed_over += chance * (kind not in kinds.ADDING)
        # What should have been stored is not let go as chat, only because its details could not be read.
        if tried and tried[0] in kinds.ADDING:
            return [kind for kind in dict.fromkeys([*tried[:2], Kind.TASK]) if kind in kinds.ADDING]
        return tried

    def _is_only_a_time(self) -> bool:
        """ "At 3", "it's every week" and "8:30 is good" are about whatever was last spoken of."""
        said = self.said
        words = framing.without(said.words, said.times[0].start, said.times[0].end)
        return all(word.key in _AGREEING for word in framing.without_fillers(words))

    def _as(self, kind: Kind) -> list[Reading]:
        found: list[Reading] = [*_FILLERS[kind](self.said)] if kind in _FILLERS else [(Respond(kind=kind),)]
        if self._chance_of_adding < _MAY_BE_WORTH_KEEPING:
            return found
        offered = (one.but(keepable=self.said.text) if isinstance(one, Respond) else one for one, *_ in found)
        return [(first, *reading[1:]) for first, reading in zip(offered, found, strict=True)]
