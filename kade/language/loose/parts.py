"""A whole message as guesses, one for each of its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kade.domain.core.walltime import Clock
from kade.language import event_intents, intents, list_intents
from kade.language.dictation import punctuated
from kade.language.grammar import limited_effort
from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.loose import adding, framing, kinds, tasks
from kade.language.loose.clauses import Clause, clauses_of, day_in, is_due_by_then
from kade.language.loose.forms import Form
from kade.language.loose.intents import Perhaps, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.reader import Guess
from kade.language.loose.said import Reading, Said
from kade.language.patterns import anywhere, leading
from kade.language.reader import read
from kade.language.word_classes import VERBS
from kade.language.words import bare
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
_POINTING_BACK = "it | them | someone | a new one | if (he | she | they)"
_MAY_EXPLAIN = kinds.ADDING | {Kind.DONE, Kind.ASIDE, Kind.SYMPTOM, Kind.LATER}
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
    found: list[Guess] = []
    for clause in clauses:
        said = Said(clause, clock, med_names, text)
        if not found and framing.is_owed(said.words) and anywhere("it | them", said.words) and not said.terms(VERBS):
            said = replace(said, clause=replace(clause, background=in_view))
        guess = Guess(said)
        found = [*found[:-1], *_related(found[-1], guess)] if found and not clause.listed else [*found, guess]
    return found


def _related(earlier: Guess, guess: Guess) -> list[Guess]:
    """Two parts in a row. In "the sink leaks, call someone about it", the first is only background to the second."""
    is_a_noun = earlier.kind is Kind.TASK and earlier.said.form is Form.PHRASE and not earlier.said.times
    if is_a_noun and {*earlier.said.terms()} < {*guess.said.terms()}:
        return [guess]  # "The passport. I need to find the passport".
    if not _leans_on(earlier, guess):
        return [earlier, guess]
    said = guess.said
    day = said.clause.day or ("" if said.times else _shared_time(earlier, said))
    stays = earlier.kind in (Kind.DONE, Kind.EVENT) or earlier.said.form is Form.REQUEST
    clause = replace(said.clause, day=day, background=earlier.said.text)
    return [*[earlier] * stays, Guess(replace(said, clause=clause))]


def _shared_time(earlier: Guess, said: Said) -> str:
    """The earlier part's day or time, if it holds for this part too."""
    words = earlier.said.words
    if is_due_by_then(said.words):
        return day_in(words)
    if said.words[-1].key == "then" or earlier.kind is Kind.TASK:
        return " ".join(bare(words[start:end]) for start, end, phrase in earlier.said.times if not phrase.ago)
    return ""


def _leans_on(earlier: Guess, guess: Guess) -> bool:
    if guess.kind not in (Kind.TASK, Kind.EVENT, Kind.FACT) or earlier.kind not in _MAY_EXPLAIN:
        return False
    if earlier.said.clause.background or not earlier.said.terms() or earlier.said.form is Form.COMMAND:
        return False
    said = guess.said
    is_called_for = said.clause.follows_from and earlier.said.form is not Form.REQUEST and guess.kind is Kind.TASK
    if is_called_for or is_due_by_then(said.words) or (said.words[-1].key == "then" and earlier.said.times):
        return True
    pointing = leading("it | its | they | theyre", guess.said.words) or anywhere(_POINTING_BACK, guess.said.words)
    is_a_remark = earlier.kind in (Kind.TASK, Kind.FACT) and not earlier.is_plainly_new
    if guess.kind is Kind.FACT:
        return bool(pointing) and earlier.kind is Kind.FACT
    return (bool(pointing) and earlier.said.form is not Form.REQUEST) or (
        is_a_remark and earlier.said.form is Form.STATEMENT
    )


def is_about_something_else(text: str, clock: Clock) -> bool:
    """Whether it plainly asks for something, or tells of a feeling, and so is no garbled answer to Kade's question."""
    for guess in guesses(text, clock):
        asks_to_keep = guess.is_plainly_new and guess.said.form in (Form.REQUEST, Form.COMMAND, Form.NEED)
        is_dated = guess.kind is Kind.EVENT and guess.is_plainly_new and bool(day_in(guess.said.words))
        if asks_to_keep or is_dated or guess.is_heartfelt or guess.said.form is Form.QUESTION:
            return True
    return False


def readings(guess: Guess, among: Sequence[Guess], *, prompted: bool = False) -> Iterator[Reading]:
    """The exact rules' reading of the part, if they have one, and then the guesses.

    What is said when Kade has just `prompted`, or beside a feeling, is likely about that. It takes more to store it.
    """
    if len(among) > 1 or guess.said.text != guess.said.message.strip():
        yield from _exactly(guess, [other for other in among if other is not guess])
    is_venting = guess.said.form is not Form.PHRASE and any(other.is_heartfelt for other in among)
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


def _exactly(guess: Guess, others: list[Guess]) -> Iterator[Reading]:
    said, clause = guess.said, guess.said.clause
    intent = read(said.text, said.clock)
    is_an_errand = clause.listed and guess.kind is Kind.TASK and isinstance(intent, intents.About)
    if intent is None or clause.idle or clause.background or is_an_errand:
        return
    if isinstance(intent, intents.SmallTalk | event_intents.ShowMore):
        yield (Respond(kind=Kind.HELLO if guess.kind is Kind.HELLO else Kind.ASIDE),)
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
