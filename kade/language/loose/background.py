"""A clause that is only background to the next, as the first of "the sink leaks, call someone about it" is."""

from dataclasses import replace
from datetime import timedelta

from kade.language.loose import framing, kinds
from kade.language.loose.clauses import day_in
from kade.language.loose.forms import Form
from kade.language.loose.kinds import Kind
from kade.language.loose.reader import Guess
from kade.language.loose.said import Said
from kade.language.patterns import anywhere, leading
from kade.language.times.leads import Lead, leads_in
from kade.language.word_classes import VERBS
from kade.language.words import Words, bare, spelled

_POINTING_BACK = "it | them | someone | a new one | next one | if (he | she | they)"
_GETTING_THERE = "arrive | leave | be | get there | drop | pick | collect | report | check in | set off"
_MAY_EXPLAIN = kinds.ADDING | {Kind.DONE, Kind.ASIDE, Kind.SYMPTOM, Kind.LATER}


def joined(parts: list[Said], in_view: str) -> list[Guess]:
    """A guess for each part that stands by itself. `in_view` names what was last spoken of, before this message."""
    found: list[Guess] = []
    for said in parts:
        if not found:
            found = [_against(in_view, said) if _names_only_it(said) else Guess(said)]
        else:
            found += [Guess(said)] if said.clause.listed else _related(found.pop(), Guess(said))
    return found


def _names_only_it(said: Said) -> bool:
    """As "need to pick it up" and "we should start on Monday" do."""
    heart = framing.without_lead_in(said.words)
    is_bare = anywhere("it | them", heart) or leading("start | begin | finish | book | check | pay | go", heart)
    return bool(framing.is_owed(said.words) and is_bare) and not said.terms(VERBS)


def _against(background: str, said: Said, day: str = "") -> Guess:
    return Guess(replace(said, clause=replace(said.clause, background=background, day=said.clause.day or day)))


def _related(earlier: Guess, guess: Guess) -> list[Guess]:
    is_a_noun = earlier.kind is Kind.TASK and earlier.said.form is Form.PHRASE and not earlier.said.times
    if is_a_noun and {*earlier.said.terms()} < {*guess.said.terms()}:
        return [guess]  # "The passport. I need to find the passport".
    if guess.said.form in (Form.PHRASE, Form.STATEMENT) and _is_later_that_day(earlier, guess.said):
        return [earlier, _against("", guess.said, day_in(earlier.said.dated_words))]
    if counted := _counting_back(guess.said):
        is_an_event = earlier.kind is Kind.EVENT and earlier.odds.is_plainly_new  # The exact rules count from one.
        return [earlier, guess] if is_an_event else _ahead_of(earlier, guess, *counted)
    if not (_may_explain(earlier) and _leans_on(earlier, guess)):
        return [earlier, guess]
    explained = _against(
        spelled(framing.without_fillers(earlier.said.words)), guess.said, _shared_time(earlier, guess.said)
    )
    stands_too = earlier.kind in (Kind.DONE, Kind.EVENT) or earlier.said.form is Form.REQUEST
    stands_too |= _is_due_by_then(guess.said) and "due" in earlier.said.keys
    return [earlier, explained] if stands_too else [explained]


def _counting_back(said: Said) -> tuple[Lead, Words] | None:
    """The "2 days before" of "remind me 2 days before to cancel", and the other words."""
    words = said.words
    for end in (at + 1 for at, word in enumerate(words) if word.key in ("before", "beforehand")):
        for start in range(max(0, end - 4), end - 1):
            if leads := leads_in(words[start:end]):
                return leads[0], framing.without(words, start, end)
    return None


def _ahead_of(earlier: Guess, guess: Guess, lead: Lead, rest: Words) -> list[Guess]:
    """One thing, some days before the day of the earlier part, which is its background."""
    day, days = day_in(earlier.said.dated_words), timedelta(minutes=lead.minutes).days
    if not (day and days and rest):
        return [earlier, guess]
    clause = replace(guess.said.clause, text=bare(rest), day=f"{days} days before {day}")
    return [_against(spelled(earlier.said.words), replace(guess.said, clause=clause))]


def _may_explain(earlier: Guess) -> bool:
    said = earlier.said
    if said.clause.background or said.form is Form.COMMAND:
        return False
    return earlier.kind in _MAY_EXPLAIN and bool(said.terms())


def _leans_on(earlier: Guess, guess: Guess) -> bool:
    said, form = guess.said, earlier.said.form
    points_back = bool(leading("it | its | they | theyre", said.words)) or anywhere(_POINTING_BACK, said.words)
    if guess.kind is Kind.FACT:
        return (points_back and earlier.kind is Kind.FACT) or (said.clause.runs_on and form is Form.STATEMENT)
    if guess.kind not in (Kind.TASK, Kind.EVENT):
        return False
    if earlier.said.times and (_is_due_by_then(said) or said.words[-1].key == "then"):
        return True
    if _is_later_that_day(earlier, said) and leading(_GETTING_THERE, framing.without_lead_in(said.words)):
        return True
    is_a_remark = form is Form.STATEMENT and earlier.kind in (Kind.TASK, Kind.FACT) and not earlier.odds.is_plainly_new
    return form is not Form.REQUEST and (points_back or said.clause.follows_from or is_a_remark)


def _is_later_that_day(earlier: Guess, said: Said) -> bool:
    """It names only an hour, after an event that has a day: "physio Monday at 9 and the optician at 2"."""
    only_an_hour = bool(said.times) and all(span.phrase.said == {"times"} for span in said.times)
    return only_an_hour and earlier.kind is Kind.EVENT and bool(day_in(earlier.said.dated_words))


def _is_due_by_then(said: Said) -> bool:
    calls_in = leading("(stop | swing | drop | come) by", said.words[-2:])
    return framing.without_ending(framing.BY_THEN, said.words) != said.words and not calls_in


def _shared_time(earlier: Guess, said: Said) -> str:
    """The earlier part's day or time, if it holds for this part too."""
    words = earlier.said.words
    if said.times:
        return day_in(words) if _is_later_that_day(earlier, said) else ""
    if _is_due_by_then(said):
        return day_in(words)
    if said.words[-1].key == "then" or earlier.kind is Kind.TASK:
        return " ".join(bare(words[start:end]) for start, end, phrase in earlier.said.times if not phrase.ago)
    return ""
