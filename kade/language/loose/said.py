"""One clause, with all that its readers need to know."""

from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from kade.domain.core import names
from kade.domain.core.medicines import can_mean
from kade.domain.core.walltime import Clock
from kade.language import word_classes as classes
from kade.language.intents.common import Intent
from kade.language.loose.clauses import Clause
from kade.language.loose.forms import Form, form_of
from kade.language.times.moments import Past
from kade.language.times.past import past_of
from kade.language.times.time_spans import Span, spans
from kade.language.words import Words, split, vocabulary, without_possessive

Reading = tuple[Intent, ...]
"""One way to take a clause. Nearly always it is a single intent."""

_EMPTY = vocabulary("""
    a about actually add added after again ago all already also am and any anymore anything are as at back be been
    before but by called can cant check could date day did didnt do does doing done dont due else event ever find for
    forget from get give go going got had has have he her him his how i id if ill im in instead into is it item items
    its ive just know last let like listed long look made many me mean meant much my name need needed needs no not note
    notes now of off oh ok on one oops or our out please put really remember remind reminder reminders right said say
    search see set she should show so some something sorry still stuff supposed sure tell than thanks that thats the
    their them then there these they thing things this those time to too until up us wait want was we were whether will
    with would yes yet you your finally gonna gotta wanna
""")
_ABOUT_KADE = classes.QUESTION_WORDS | classes.LISTS | classes.CALENDARS


@dataclass(frozen=True)
class Said:
    clause: Clause
    clock: Clock
    med_names: Sequence[str] = ()
    message: str = ""
    """The whole message, of which one part may name the list that another part is about."""

    @property
    def text(self) -> str:
        return self.clause.text

    @cached_property
    def words(self) -> Words:
        return split(self.text)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.words)

    @cached_property
    def times(self) -> list[Span]:
        return spans(self.words)

    @property
    def has_an_hour(self) -> bool:
        return any(span.phrase.is_exact for span in self.times)

    @cached_property
    def form(self) -> Form:
        return form_of(self.words)

    @cached_property
    def dated_words(self) -> Words:
        """The words, with the day that they share with other clauses."""
        return split(f"{self.text} {self.clause.day}") if self.clause.day else self.words

    @cached_property
    def med(self) -> str:
        """The word that names one of the user's meds, or "" if none does."""
        own = [term for name in self.med_names for term in names.terms(name) if len(term) > 3 and term.isalpha()]
        said = (word.text for word in self.words if len(word.text) > 3 and word.key not in _EMPTY)
        return next((text for text in said if names.best(text, own, str) or self._is_another_name(text)), "")

    def _is_another_name(self, text: str) -> bool:
        return any(can_mean(text, name) for name in self.med_names)

    def terms(self, leaving_out: Set[str] = frozenset()) -> tuple[str, ...]:
        """The words that say what it is about: no times, and none that any sentence might have."""
        timed = {at for span in self.times for at in range(span.start, span.end)}
        empty = _EMPTY | _ABOUT_KADE | leaving_out
        telling = (word for at, word in enumerate(self.words) if at not in timed and word.key not in empty)
        return tuple(without_possessive(word.text) for word in telling if len(word.text) > 1)

    @cached_property
    def past(self) -> Past | None:
        """When it says that something happened."""
        with suppress(ValueError, OverflowError):
            return past_of(self.times[0].phrase, self.clock) if self.times else None
        return None
