"""Asking once more when the user talks past a question, and something they said would be lost with it."""

from dataclasses import replace

from kade.actions.turn import Turn
from kade.chat import phrases, understanding, welcome
from kade.chat.handlers import Reply, load
from kade.domain.core import journal
from kade.language.guards import NEGATIONS
from kade.language.patterns import fits
from kade.language.rules.chat import NO
from kade.language.words import split
from kade.models.users import Question

_BACK_TO_IT = "And from before: {question}"
_MED_NOT_SAVED = "(The med I asked about is not saved.)"
_NOT_SAVED = "(What I asked about before is not saved.)"


def passed_over(turn: Turn) -> Question | None:
    """The open question, if it should not lapse in silence and this message is no answer to it."""
    question = turn.scope.user.question
    if not (question and question.text and understanding.is_open(turn, question)):
        return None
    is_pending = _is_unsaved(question) or _holds(question, "AddMed") or _holds(question, "Welcome")
    return question if is_pending and not understanding.answers(turn, question) else None


def picked_up(turn: Turn, reply: Reply, question: Question) -> Reply:
    """The reply, with that question again. If it cannot be asked again, the reply says what was not saved."""
    if reply.alone or _is_settled(turn, question):
        return reply
    if reply.text.endswith(phrases.KEEP_IT):  # What was not understood was more likely an answer than a todo.
        reply = replace(reply, text=reply.text.removesuffix(phrases.KEEP_IT).strip(), options=())
    if reply.options or reply.incomplete or question.repeated:
        notice = _NOT_SAVED if _is_unsaved(question) else _MED_NOT_SAVED if _names_a_med(question) else ""
        return replace(reply, text=f"{reply.text}\n{notice}".strip())
    return replace(
        reply,
        text=f"{reply.text}\n{_BACK_TO_IT.format(question=_asked_in(question.text))}".strip(),
        options=question.options,
        incomplete=load(question.incomplete) if question.incomplete else None,
        medical=reply.medical or question.medical,
        repeats=True,
    )


def _asked_in(text: str) -> str:
    """The question, without what else was said in the same reply."""
    text = text[max(0, text.find(phrases.NOT_SAVED_YET)) :]
    asides = (welcome.HELLO, welcome.WHY, welcome.MISSED, _NOT_SAVED, _MED_NOT_SAVED)
    return "\n".join(line for line in text.splitlines() if line not in asides)


def _is_settled(turn: Turn, question: Question) -> bool:
    """Whether the message turned the offer down in its own words, or saw to the thing in another way."""
    edits = journal.edits_of(journal.of_turn(turn.scope))
    words = split(turn.inbound.text)
    if not _is_unsaved(question):
        return any(edit.table == "med" for edit in edits) or fits(f"{NO} | nevermind | cancel | stop", words)
    declined = not edits and any(word.key in NEGATIONS for word in words)
    return declined or any(edit.before is not None or edit.table in ("med", "dose") for edit in edits)


def _is_unsaved(question: Question) -> bool:
    return phrases.NOT_SAVED_YET in question.text


def _names_a_med(question: Question) -> bool:
    return _holds(question, "AddMed") or bool((question.incomplete or {}).get("Welcome", {}).get("med"))


def _holds(question: Question, request: str) -> bool:
    """Whether some answer to it would make a request of that name."""
    stored = [question.incomplete or {}, *(one for option in question.options for one in option.requests)]
    return any(request in one for one in stored)
