"""The ways to take a clause, the likeliest first. Only the database knows which of them fit."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from kade.domain.core.medicines import COMMON
from kade.language.grammar import limited_effort
from kade.language.guards import NEGATIONS
from kade.language.loose import adding, changes, framing, kinds, medication, questions, tasks
from kade.language.loose.forms import Form, is_meant_for_kade
from kade.language.loose.intents import Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Reading, Said
from kade.language.patterns import leading
from kade.language.word_classes import HAPPENINGS, MEDICINES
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
_AGREEING = vocabulary("its it is thats good fine great perfect works better please by before due for maybe say")
_LIKELY = 0.4
_SURE = 0.55
_QUITE_SURE = 0.6
_BEYOND_DOUBT = 0.8
_KINDS_TRIED = 4
_WORTH_TRYING = 0.04
_MAY_BE_WORTH_KEEPING = 0.12
_ENOUGH_TO_ADD = {Form.REQUEST: 0.25, Form.COMMAND: 0.3, Form.NEED: 0.4}
"""How likely the kinds that add must be before a clause of this form is stored. Any other form must be sure."""
_MAY_BE_ERRANDS = frozenset({Kind.MOVE, Kind.REMOVE})
""" "Move the sofa" is a todo, once it has turned out to move nothing that Kade holds."""
_ONLY_IF_SURE = (Kind.LATER, Kind.FOCUS, Kind.UNDO, Kind.QUIET)
"""These need nothing in the clause to fit what Kade holds, so nothing else would stop a poor guess."""
_NUDGING = vocabulary("nudge ping poke bug later bit while")
_ENOUGH_TO_SAY = 0.35
"""Comfort, a cheer or a goodbye that is less likely than this would jar, so a plain "heard" is said."""


@dataclass(frozen=True)
class Guess:
    said: Said

    @cached_property
    def chances(self) -> dict[Kind, float]:
        clause = self.said.clause
        if clause.idle:
            return {Kind.ASIDE: 1}
        if adding.list_named_by(clause.heading):
            return {Kind.SHOPPING: 1}
        with limited_effort():
            listed = clause.listed or (bool(self.said.times) and framing.asks_for_a_reminder(split(self.said.message)))
            return kinds.chances_of(self.said.text, self.said.form, names_a_med=bool(self.said.med), listed=listed)
        return {Kind.UNCLEAR: 1}

    @property
    def kind(self) -> Kind:
        return next(iter(self.chances))

    @property
    def is_sure(self) -> bool:
        family = next((one for one in (kinds.ASKING, kinds.CHATTING) if self.kind in one), {self.kind})
        return self._chance_of(family) >= _SURE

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
    def is_plainly_new(self) -> bool:
        """Whether it is something to store, whatever was said around it."""
        if self.kind not in kinds.ADDING or "forgot" in self.said.keys:
            return False
        is_asked_for = self.said.form in (Form.REQUEST, Form.COMMAND) and self._chance_of(kinds.ADDING) >= _SURE
        return is_asked_for or self.chances[self.kind] >= _BEYOND_DOUBT

    @property
    def is_heartfelt(self) -> bool:
        return self._is_talk and self._response(self.kind).kind in kinds.FEELING

    @property
    def has_substance(self) -> bool:
        """Whether the user would want to hear that nothing came of it, as they would not of "ugh" or "what else"."""
        is_talk = self.kind in kinds.CHATTING and self._chance_of(kinds.CHATTING) >= _BEYOND_DOUBT
        return not is_talk and len(self.said.terms()) > (self.kind is Kind.UNCLEAR)

    @property
    def may_report_a_dose(self) -> bool:
        if self.kind in kinds.ASKING or self.kind in (Kind.TASK, Kind.SHOPPING, Kind.ALARM, Kind.EVENT):
            return False
        return self.kind in (Kind.DONE, Kind.ASIDE, Kind.UNCLEAR, *kinds.OF_MEDS) or bool(self.said.keys & _OF_A_DOSE)

    def readings(self, most_kinds: int = _KINDS_TRIED, *, wary: bool = False) -> list[Reading]:
        """If none of them fits, the clause is unclear. A `wary` guess stores only what is plainly new."""
        found: list[Reading] = []
        with limited_effort():
            for kind in self._kinds_to_try(wary)[:most_kinds]:
                found += _FILLERS[kind](self.said) if kind in _FILLERS else [(self._response(kind),)]
                if found and isinstance(found[-1][0], Respond):
                    return self._offering_to_keep(found)
            if last_word := self._instead_of_keeping(wary):
                return self._offering_to_keep([*found, (Respond(kind=last_word),)])
        return found

    def _chance_of(self, some: Collection[Kind]) -> float:
        return sum(self.chances.get(kind, 0) for kind in some)

    @property
    def _is_talk(self) -> bool:
        return self._chance_of(kinds.CHATTING | {Kind.FACT}) >= _SURE

    def _kinds_to_try(self, wary: bool) -> list[Kind]:
        said = self.said
        if said.times and said.form is not Form.QUESTION and self._is_only_a_time():
            return [Kind.MOVE]
        likelier_than_unclear = takewhile(lambda kind: kind is not Kind.UNCLEAR, self.chances)
        likely = [kind for kind in likelier_than_unclear if self.chances[kind] >= _WORTH_TRYING]
        if self._is_surely_a_reminder():
            return [Kind.TASK]
        if self.kind is Kind.MOVE and said.form is not Form.COMMAND and self._may_be_an_event(wary):
            return [Kind.MOVE, Kind.EVENT]  # If Kade never had the meeting that has moved, it has it now.
        if self.kind in kinds.ADDING and self._may_be_stored(self.kind, wary):
            # It is not let go as chat only because its details could not be read.
            return [*dict.fromkeys([*(kind for kind in likely[:2] if self._may_be_stored(kind, wary)), Kind.TASK])]
        others = kinds.CHANGING if self.kind in kinds.ADDING else {*Kind} - kinds.ADDING
        others -= {kind for kind in _ONLY_IF_SURE if self._chance_of({kind}) < _SURE}
        others -= kinds.CHATTING if not self._is_talk else set()
        return [kind for kind in likely if kind in others or self._may_be_stored(kind, wary)]

    def _may_be_an_event(self, wary: bool) -> bool:
        said = self.said
        has_moved = said.has_an_hour and said.keys & {"moved", "rescheduled"} and not wary
        return bool(said.keys & HAPPENINGS or has_moved) and not leading("it | its | that | thats", said.words)

    def _is_surely_a_reminder(self) -> bool:
        """ "Nudge me later about the rent" names a thing, however much it sounds like putting one off."""
        said = self.said
        if self.kind in kinds.ADDING | {Kind.MOVE} or (self.kind in kinds.ASKING and "about" not in said.keys):
            return False
        is_timed_duty = said.has_an_hour and leading("[i] (have | need | got) to", said.words)
        return (is_timed_duty or framing.asks_for_a_reminder(said.words)) and bool(said.terms(_NUDGING))

    def _may_be_stored(self, kind: Kind, wary: bool) -> bool:
        """Whether there is enough to store it as that kind: the less it sounds like a request, the more it takes."""
        said = self.said
        if kind not in kinds.ADDING or (wary and not self.is_plainly_new) or is_meant_for_kade(said.words):
            return False
        if said.form in _ENOUGH_TO_ADD:
            return self._chance_of(kinds.ADDING | _MAY_BE_ERRANDS) >= _ENOUGH_TO_ADD[said.form]
        return self._chance_of(kinds.ADDING) >= _SURE and self._chance_of({kind}) >= self._enough_for(kind)

    def _enough_for(self, kind: Kind) -> float:
        """How likely that very kind must be, for a clause that asks for nothing."""
        said = self.said
        if kind is Kind.TASK and said.form is not Form.PHRASE:
            return _SURE if said.has_an_hour or any(span.phrase.repeats for span in said.times) else _BEYOND_DOUBT
        if kind is Kind.FACT:  # With no number in it, a fact is worded just as a passing remark is.
            return _LIKELY if any(word.text[-1].isdecimal() for word in said.words) else _SURE
        if kind is Kind.EVENT and not (said.has_an_hour or said.keys & HAPPENINGS):
            return _QUITE_SURE
        return _LIKELY

    def _instead_of_keeping(self, wary: bool) -> Kind | None:
        """What to say if no reading fits. None leaves it to the vague queue, which is for what may be a todo."""
        if is_meant_for_kade(self.said.words) or self.kind in (Kind.MOVE, Kind.REMOVE):
            return Kind.REMOVE
        if self.kind in kinds.ASKING:
            return Kind.LOOKUP
        form = self.said.form
        is_a_scrap = len(self.said.terms()) < 2 or self._chance_of(kinds.ADDING | {Kind.UNCLEAR}) < _SURE
        is_a_remark = form in (Form.STATEMENT, Form.PAST) or (form is Form.PHRASE and is_a_scrap)
        if self.is_plainly_new or not (wary or is_a_remark):
            return None
        return Kind.ASIDE if self._is_talk else Kind.UNCLEAR

    def _response(self, kind: Kind) -> Respond:
        alike = kinds.FEELING if kind in kinds.FEELING else {kind}
        return Respond(kind=kind if self._chance_of(alike) >= _ENOUGH_TO_SAY else Kind.ASIDE)

    def _offering_to_keep(self, found: list[Reading]) -> list[Reading]:
        *earlier, (response, *rest) = found
        if self._chance_of(kinds.ADDING | {Kind.UNCLEAR}) < _MAY_BE_WORTH_KEEPING:
            return found
        return [*earlier, (response.but(keepable=self.said.text), *rest)]

    def _is_only_a_time(self) -> bool:
        """ "At 3", "it's every week" and "8:30 is good" are about whatever was last spoken of."""
        said = self.said
        words = framing.without(said.words, said.times[0].start, said.times[0].end)
        return all(word.key in _AGREEING for word in framing.without_fillers(words))
