"""A whole message as guesses, one for each of its parts."""

from collections.abc import Iterator, Sequence

from kade.domain.core.walltime import Clock
from kade.language import event_intents, intents, list_intents
from kade.language.grammar import limited_effort
from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.loose import kinds
from kade.language.loose.clauses import Clause, clauses_of
from kade.language.loose.intents import Perhaps, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.reader import Guess
from kade.language.loose.said import Reading, Said
from kade.language.reader import read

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
_HEDGES = (NEGATIONS | DOUBTS | {"if", "said", "says", "wrong"}) - {"gonna", "going", "will", "ill", "getting"}


def guesses(text: str, clock: Clock, med_names: Sequence[str] = ()) -> list[Guess]:
    """Empty for what is best kept whole: a forward, a long paste, or a message with no words."""
    if len(text) > LONGEST_MESSAGE or any(line.lstrip().startswith(">") for line in text.splitlines()):
        return []
    clauses: list[Clause] = []
    with limited_effort():
        clauses = clauses_of(text)
    if len(clauses) > MOST_PARTS or any(len(clause.text) > _LONGEST_PART for clause in clauses):
        return []
    return [Guess(Said(clause, clock, med_names, text)) for clause in clauses]


def readings(guess: Guess, among: Sequence[Guess]) -> Iterator[Reading]:
    """The exact rules' reading of the part, if they have one, and then the guesses."""
    if len(among) > 1 or guess.said.text != guess.said.message.strip():
        yield from _exactly(guess, [other for other in among if other is not guess])
    yield from guess.readings()


def _exactly(guess: Guess, others: list[Guess]) -> Iterator[Reading]:
    said, clause = guess.said, guess.said.clause
    intent = read(said.text, said.clock)
    if (
        intent is None
        or clause.idle
        or (clause.listed and guess.kind is Kind.TASK and isinstance(intent, intents.About))
    ):
        return
    if isinstance(intent, intents.SmallTalk | event_intents.ShowMore):
        yield (Respond(kind=Kind.ASIDE),)
    elif isinstance(intent, _ADDING) and clause.day:
        dated = read(f"{said.text} {clause.day}", said.clock)
        if dated or isinstance(intent, list_intents.AddToList | intents.AddNote):
            yield (dated if dated and not isinstance(intent, intents.AddNote) else intent,)
    elif isinstance(intent, _ADDING + _SHOWING) or _stands_alone(guess, others):
        yield (intent,)
    else:
        yield (Perhaps.of(intent),)


def _stands_alone(guess: Guess, others: list[Guess]) -> bool:
    """Whether nothing else in the message could take back or qualify this part, as "not really" would."""
    clause = guess.said.clause
    qualifying = (other for other in others if other.kind not in kinds.ADDING or other.said.med)
    hedged = any(other.said.keys & _HEDGES or other.said.text.endswith("?") for other in qualifying)
    return bool(others) and not (clause.day or clause.heading or hedged)
