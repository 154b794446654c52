"""How likely a clause is to be each kind of thing, and how much it takes before Kade acts on one of them."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

from kade.language.loose import framing, kinds
from kade.language.loose.forms import Form, is_meant_for_kade
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Said
from kade.language.patterns import leading
from kade.language.times.days import PERIODS
from kade.language.word_classes import HAPPENINGS
from kade.language.words import vocabulary

_WORTH_TRYING = 0.04
_WORTH_OFFERING = 0.12
_LIKELY = 0.4
SURE = 0.55
BEYOND_DOUBT = 0.8
_ENOUGH_IF_ASKED = {Form.REQUEST: 0.25, Form.COMMAND: 0.3, Form.NEED: 0.4}
"""How likely the kinds that add must be, together, before a clause of this form is stored. Other forms take more."""
_MAY_BE_ERRANDS = frozenset({Kind.MOVE, Kind.REMOVE})
"""They count as adding: "move the sofa" is a todo, once it has turned out to move nothing that Kade holds."""
_ONLY_IF_SURE = frozenset({Kind.LATER, Kind.FOCUS, Kind.UNDO, Kind.QUIET})
"""These need nothing in the clause to fit what Kade holds, so nothing else would stop a poor guess."""
_AGREEING = vocabulary("its it is thats good fine great perfect works better please by before due for maybe say")
_NUDGING = vocabulary("nudge ping poke bug later bit while")


@dataclass(frozen=True)
class Odds:
    """`chances` has the likeliest kind first. Wherever `wary` is passed, only what is plainly new may be stored."""

    said: Said
    chances: dict[Kind, float]

    @property
    def kind(self) -> Kind:
        return next(iter(self.chances))

    def of(self, some: Collection[Kind]) -> float:
        return sum(self.chances.get(kind, 0) for kind in some)

    @property
    def is_plainly_new(self) -> bool:
        """Whether it is something to store, whatever was said around it."""
        is_a_mishap = "forgot" in self.said.keys or (self.kind is Kind.FACT and "me" in self.said.keys)
        if self.kind not in kinds.ADDING or is_a_mishap:
            return False
        is_asked_for = self.said.form in (Form.REQUEST, Form.COMMAND) and self.of(kinds.ADDING) >= SURE
        return is_asked_for or self.of({self.kind}) >= BEYOND_DOUBT

    @property
    def is_talk(self) -> bool:
        return self.of(kinds.CHATTING | {Kind.FACT}) >= SURE

    @property
    def may_be_worth_keeping(self) -> bool:
        return self.of(kinds.ADDING | {Kind.UNCLEAR}) >= _WORTH_OFFERING

    def tone(self, kind: Kind) -> Kind:
        """How to answer talk of that kind. Comfort, a cheer or a goodbye would jar if wrong, so it must be likely."""
        return kind if self.of(kinds.FEELING if kind in kinds.FEELING else {kind}) >= _LIKELY else Kind.ASIDE

    def kinds_to_try(self, *, wary: bool) -> list[Kind]:
        if self._is_only_a_time():
            return [Kind.MOVE]
        if self._is_surely_a_reminder():
            return [Kind.TASK]
        if self._is_news_of_an_event(wary):
            return [Kind.MOVE, Kind.EVENT]  # If Kade never had the meeting that has moved, it has it now.
        likelier_than_unclear = takewhile(lambda kind: kind is not Kind.UNCLEAR, self.chances)
        likely = [kind for kind in likelier_than_unclear if self.chances[kind] >= _WORTH_TRYING]
        if self._may_be_stored(self.kind, wary):
            # It is not let go as chat only because its details could not be read.
            storable = [kind for kind in likely[:2] if self._may_be_stored(kind, wary)]
            return storable if Kind.TASK in storable or self.said.form is Form.PAST else [*storable, Kind.TASK]
        return [kind for kind in likely if self._may_be_stored(kind, wary) or self._may_be_answered(kind)]

    def last_word(self, *, wary: bool) -> Kind | None:
        """What to say if no reading fits. None leaves it to the vague queue, which is for what may be a todo."""
        said = self.said
        if is_meant_for_kade(said.words) or self.kind in _MAY_BE_ERRANDS:
            return Kind.REMOVE
        if self.kind in kinds.ASKING:
            return Kind.LOOKUP
        is_a_scrap = len(said.terms()) < 2 or self.kind is not Kind.UNCLEAR
        is_a_remark = said.form in (Form.STATEMENT, Form.PAST) or (said.form is Form.PHRASE and is_a_scrap)
        may_be_a_todo = self.is_plainly_new and said.form is not Form.PAST and said.terms()
        if may_be_a_todo or not (wary or is_a_remark or self.kind in _ONLY_IF_SURE):
            return None
        return Kind.ASIDE if self.is_talk else Kind.UNCLEAR

    def _may_be_stored(self, kind: Kind, wary: bool) -> bool:
        """The less it sounds like a request, the more it takes."""
        said = self.said
        if kind not in kinds.ADDING or (wary and not self.is_plainly_new) or is_meant_for_kade(said.words):
            return False
        if said.form is Form.PHRASE and said.times and not said.terms():
            return False
        if said.form in _ENOUGH_IF_ASKED:
            return self.of(kinds.ADDING | _MAY_BE_ERRANDS) >= _ENOUGH_IF_ASKED[said.form]
        is_long = len(said.words) > 3 and not (said.times or said.clause.listed)
        enough = BEYOND_DOUBT if kind is Kind.TASK and is_long else SURE
        return self.of(kinds.ADDING) >= enough and self.of({kind}) >= self._enough_unasked(kind)

    def _enough_unasked(self, kind: Kind) -> float:
        """How likely that very kind must be. A time or a number sets a thing apart from a passing remark."""
        said = self.said
        if kind is Kind.TASK and said.form is not Form.PHRASE:
            is_timed = said.has_an_hour or any(span.phrase.days_on != 0 for span in said.times)
            return SURE if is_timed else BEYOND_DOUBT
        if kind is Kind.FACT:
            return _LIKELY if any(word.text[-1].isdecimal() for word in said.words) else SURE
        if kind is Kind.EVENT and not (said.has_an_hour or said.keys & HAPPENINGS):
            return BEYOND_DOUBT if all(span.phrase.said <= PERIODS for span in said.times) else SURE
        return _LIKELY

    def _may_be_answered(self, kind: Kind) -> bool:
        if kind in kinds.CHANGING:
            return kind not in _ONLY_IF_SURE or self.of({kind}) >= SURE
        return self.kind not in kinds.ADDING and (kind in kinds.ASKING or (kind in kinds.CHATTING and self.is_talk))

    def _is_only_a_time(self) -> bool:
        """ "At 3", "it's every week" and "8:30 is good" are about whatever was last spoken of."""
        said = self.said
        if not said.times or said.form is Form.QUESTION:
            return False
        words = framing.without(said.words, said.times[0].start, said.times[0].end)
        return all(word.key in _AGREEING for word in framing.without_fillers(words))

    def _is_surely_a_reminder(self) -> bool:
        """ "Nudge me later about the rent" names a thing, however much it sounds like putting one off."""
        said = self.said
        if self.kind in kinds.ADDING | {Kind.MOVE} or (self.kind in kinds.ASKING and "about" not in said.keys):
            return False
        if is_meant_for_kade(said.words):
            return False
        is_a_timed_duty = said.has_an_hour and leading("[i] (have | need | got) to", said.words)
        return bool((is_a_timed_duty or framing.asks_for_a_reminder(said.words)) and said.terms(_NUDGING))

    def _is_news_of_an_event(self, wary: bool) -> bool:
        said = self.said
        if self.kind is not Kind.MOVE or said.form is Form.COMMAND or leading("it | its | that | thats", said.words):
            return False
        has_moved = said.has_an_hour and said.keys & {"moved", "rescheduled"} and not wary
        return bool(said.keys & HAPPENINGS or has_moved) and not is_meant_for_kade(said.words)
