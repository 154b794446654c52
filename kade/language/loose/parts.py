"""A whole message as guesses, one for each of its parts."""

from collections.abc import Iterator, Sequence

from kade.domain.core.medicines import COMMON
from kade.domain.core.walltime import Clock
from kade.language.dictation import punctuated
from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.intents import common as intents
from kade.language.intents import events as event_intents
from kade.language.intents import lists as list_intents
from kade.language.loose import adding, background, kinds, tasks
from kade.language.loose.clauses import Clause, clauses_of, day_in
from kade.language.loose.forms import Form
from kade.language.loose.intents import Perhaps, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.reader import Guess
from kade.language.loose.said import Reading, Said
from kade.language.patterns import fits
from kade.language.reader import read
from kade.language.times.grammar import limited_effort
from kade.language.word_classes import MEDICINES
from kade.language.words import vocabulary
from kade.models.choices import Kind as RowKind

LONGEST_MESSAGE = 6000
MOST_PARTS = 50
_LONGEST_PART = 600
_ADDING = (intents.AddTodo, intents.Remind, intents.AddNote, event_intents.AddEvent, list_intents.AddToList)
_SHOWING = (
    intents.Show,
    intents.Recall,
    intents.DidITake,
    event_intents.ShowDays,
    event_intents.Search,
    list_intents.ShowList,
)
_OF_A_DOSE = MEDICINES | vocabulary("took taken take swallowed skipped")
ONLY_A_DOSE = (_OF_A_DOSE | {"had", "gave"}) - COMMON.keys()
"""Words that speak of a dose and name no med, as all of "took the booster" do."""
_MAY_ANSWER_A_PROMPT = kinds.OF_MEDS | {Kind.DONE, Kind.STARTING, Kind.ASIDE, Kind.UNCLEAR}
_HEDGES = (NEGATIONS | DOUBTS | {"if", "said", "says", "wrong"}) - {"gonna", "going", "will", "ill", "getting"}


def guesses(text: str, clock: Clock, med_names: Sequence[str] = (), in_view: str = "") -> list[Guess]:
    """Empty for what is best kept whole: a forward, a long paste, or a message with no words.

    `in_view` names the thing last spoken of, which explains a todo as bare as "pick it up".
    """
    if len(text) > LONGEST_MESSAGE or any(line.lstrip().startswith(">") for line in text.splitlines()):
        return []
    clauses: list[Clause] = []
    with limited_effort():
        clauses = clauses_of(punctuated(text))
    if len(clauses) > MOST_PARTS or any(len(clause.text) > _LONGEST_PART for clause in clauses):
        return []
    found = background.joined([Said(clause, clock, med_names, text) for clause in clauses], in_view)
    if any(fits("undo [that | it]", guess.said.words) for guess in found):  # The rest only says what was wrong.
        return [guess for guess in found if guess.odds.is_plainly_new or "undo" in guess.said.keys]
    return found


def may_report_a_dose(among: Sequence[Guess]) -> bool:
    """Whether the user might think that it logged one. Beside a todo or a feeling, a part must speak of a dose."""
    news = [guess for guess in among if guess.kind not in kinds.ASKING | kinds.ADDING - {Kind.FACT}]
    is_bare = all(guess.kind in _MAY_ANSWER_A_PROMPT for guess in among)
    return any(is_bare or guess.said.keys & _OF_A_DOSE or guess.kind in kinds.OF_MEDS for guess in news)


def is_about_something_else(text: str, clock: Clock) -> bool:
    """Whether it plainly asks for something, or tells of a feeling, and so is no garbled answer to Kade's question."""
    for guess in guesses(text, clock):
        asks_to_keep = guess.odds.is_plainly_new and guess.said.form in (Form.REQUEST, Form.COMMAND, Form.NEED)
        is_dated = guess.kind is Kind.EVENT and guess.odds.is_plainly_new and bool(day_in(guess.said.words))
        if asks_to_keep or is_dated or guess.is_heartfelt or guess.said.form is Form.QUESTION:
            return True
    return False


def readings(guess: Guess, among: Sequence[Guess], *, prompted: bool = False) -> Iterator[Reading]:
    """The exact rules' reading of the part, if they have one, and then the guesses.

    What is said when Kade has just `prompted`, or beside a feeling, is likely about that. It takes more to store it.
    """
    is_unread = len(among) > 1 or guess.said.text != guess.said.message.strip()
    if is_unread and (exact := _exactly(guess, [other for other in among if other is not guess])):
        yield exact
    is_a_chore = guess.kind is Kind.TASK and guess.said.form is Form.PHRASE
    is_venting = not is_a_chore and any(other.is_heartfelt for other in among)
    yield from guess.readings(wary=prompted or is_venting)


def readings_as(kind: RowKind, text: str, clock: Clock) -> list[Reading]:
    """The ways to store the text as that kind of thing. A todo or a note can always be the text as it stands."""
    if kind is RowKind.NOTE:
        return [(intents.AddNote(text=text),)]
    asked = f"remind me {text}" if kind is RowKind.REMINDER else text
    said = Said(Clause(punctuated(asked)), clock, message=asked)
    found: list[Reading] = []
    with limited_effort():
        found += adding.event(said) if kind is RowKind.EVENT else tasks.task(said)
    return found if kind is RowKind.EVENT else [*found, (intents.AddTodo(title=text),)]


def _exactly(guess: Guess, others: list[Guess]) -> Reading | None:
    said, clause = guess.said, guess.said.clause
    intent = None if clause.idle or clause.background else read(said.text, said.clock)
    if intent is None or _is_new_after_all(guess, intent):
        return None
    if isinstance(intent, intents.SmallTalk | event_intents.ShowMore) or _only_repeats(intent, others):
        return (Respond(kind=Kind.ASIDE),)
    if isinstance(intent, _ADDING) and clause.day:
        return _with_its_day(intent, said)
    return (intent if isinstance(intent, _ADDING + _SHOWING) or _stands_alone(guess, others) else Perhaps.of(intent),)


def _only_repeats(intent: intents.Intent, others: list[Guess]) -> bool:
    """In "I messaged the doctor, tick that off", "that" is not whatever Kade last raised."""
    is_bare = isinstance(intent, intents.Done) and not intent.name
    reports = (other.said for other in others if other.kind is Kind.DONE)
    return is_bare and any(said.form is Form.PAST and said.terms()[1:] for said in reports)


def _is_new_after_all(guess: Guess, intent: intents.Intent) -> bool:
    """In a list, "cancel the gym" is an errand. Under a day of its own, "Ben's is at 4" moves nothing."""
    clause = guess.said.clause
    if not isinstance(intent, intents.About):
        return False
    return (clause.listed and guess.kind is Kind.TASK) or (intent.guessed and bool(clause.day))


def _with_its_day(intent: intents.Intent, said: Said) -> Reading | None:
    """A note has no use for the day that was said for several things, and nor need a list's item."""
    dated = None if isinstance(intent, intents.AddNote) else read(f"{said.text} {said.clause.day}", said.clock)
    if dated:
        return (dated,)
    return (intent,) if isinstance(intent, list_intents.AddToList | intents.AddNote) else None


def _stands_alone(guess: Guess, others: list[Guess]) -> bool:
    """Whether nothing else in the message could take back or qualify this part, as "not really" would."""
    clause = guess.said.clause
    qualifying = (other for other in others if other.kind not in kinds.ADDING or other.said.med)
    hedged = any(other.said.keys & _HEDGES or other.said.text.endswith("?") for other in qualifying)
    return (bool(others) or "undo" in guess.said.keys) and not (clause.day or clause.heading or hedged)
