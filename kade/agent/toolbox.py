"""Running the tool calls in one response, and accounting for those that were refused."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress

from kade.actions.asking import Ask
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.agent import lines, tools
from kade.agent.wire import Json, blocks_of
from kade.domain.core import describe, journal, trail
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.core.trail import Trouble
from kade.models.columns import Row

MAX_CALLS = 40
"""In one response. They share a transaction, which reminders wait behind."""
_RESULT_BYTES = 2100
_MORE = "(more not shown: narrow the search)"
_ADVICE = {Reason.VAGUE: "Ask what it is, concretely."}
_NAMING = ("title", "text", "name")


def run(turn: Turn, content: list[Json]) -> list[Json]:
    """One result for each call, in order. A call that is refused changes nothing, and the others still run."""
    results = []
    for number, call in enumerate(blocks_of(content, "tool_use"), 1):
        if number <= MAX_CALLS:
            outcome = _as_a_step(turn, call["name"], call.get("input", {}))
        else:
            outcome = _refused(turn.scope, Refusal(Reason.INVALID, f"Over {MAX_CALLS} calls at once."))
        text = json.dumps(outcome, ensure_ascii=False, separators=(",", ":"))
        failed = {} if outcome["ok"] else {"is_error": True}
        results.append({"type": "tool_result", "tool_use_id": call["id"], "content": text, **failed})
    return results


def _as_a_step(turn: Turn, name: str, arguments: object) -> Json:
    """Run one call as a task of the run, which fails if refused. A made-up tool name is hidden, as private."""
    outcome: Json = {}

    def call() -> None:
        outcome.update(outcome_of(turn, name, arguments))
        if not outcome["ok"] and outcome["error"] != Reason.NEEDS_ANSWER:
            raise Trouble(f"Refused ({outcome['error']})")

    with suppress(Trouble):
        trail.step(f"tool-{name.replace('_', '-') if name in tools.every() else 'unknown'}", call)
    return outcome


def all_changed(results: Sequence[Json]) -> bool:
    """Whether every call made a change, so that nothing in the results could alter what the model had to say."""
    outcomes = (json.loads(result["content"]) for result in results)
    return all(outcome["ok"] and isinstance(outcome.get("changed"), list) for outcome in outcomes)


def outcome_of(turn: Turn, name: str, arguments: object) -> Json:
    """Run one call, and return its result for the model. Kade asks any question itself, after the reply."""
    try:
        return _call(turn, name, arguments)
    except Ask as ask:
        turn.questions.append(ask)
        return {"ok": False, "error": Reason.NEEDS_ANSWER, "message": "Not done.", "kade_will_ask": ask.message}
    except Refusal as refusal:
        return _refused(turn.scope, refusal)
    except OverflowError:
        return _refused(turn.scope, Refusal(Reason.INVALID, "A number or date is out of range."))


def _call(turn: Turn, name: str, arguments: object) -> Json:
    action = tools.action_for(turn.scope.clock, name, arguments)
    if action.topic() and any(question.topic == action.topic() for question in turn.questions):
        raise Refusal(Reason.NEEDS_ANSWER, "The user has not answered Kade's question yet. End your turn.")
    changes, asked = len(journal.of_turn(turn.scope)), len(turn.questions)
    result = perform(turn, action)
    if action.read_only:
        found = (lines.clipped(line, 1200) for line in result or ["Nothing found."])
        return {"ok": True, "data": lines.fitted(found, _RESULT_BYTES, _MORE)}
    receipts = (lines.clipped(change.receipt, 500) for change in journal.of_turn(turn.scope)[changes:])
    outcome: Json = {"ok": True, "id": result.id} if isinstance(result, Row) else {"ok": True}
    outcome["changed"] = lines.fitted(receipts, _RESULT_BYTES, "(and more)") or "nothing: it was already so"
    if questions := turn.questions[asked:]:
        outcome["kade_will_ask"] = questions[0].message
    return outcome


def _refused(scope: Scope, refusal: Refusal) -> Json:
    rows = lines.fitted((lines.of(scope, row) for row in refusal.rows), _RESULT_BYTES, _MORE)
    details = {"field": refusal.field, "in_the_way": rows, "next": _ADVICE.get(refusal.reason)}
    message = lines.clipped(refusal.message, 700)
    return {"ok": False, "error": refusal.reason, "message": message, **{k: v for k, v in details.items() if v}}


def _blocks(messages: Sequence[Json], kind: str) -> Iterator[Json]:
    return (block for message in messages for block in blocks_of(message["content"], kind))


def removals(scope: Scope, messages: Sequence[Json]) -> int:
    """How many things the calls so far ask to delete."""
    count = 0
    for call in _blocks(messages, "tool_use"):
        with suppress(Refusal):
            count += tools.action_for(scope.clock, call["name"], call.get("input", {})).removes()
    return count


def not_done(messages: Sequence[Json]) -> list[str]:
    """A line for each change that was refused, and that no later response made good."""
    calls = {call["id"]: call for call in _blocks(messages, "tool_use")}
    refused: list[tuple[Json, str]] = []
    for message in messages:
        earlier = [*refused]
        for result in _blocks([message], "tool_result"):
            call, outcome = calls[result["tool_use_id"]], json.loads(result["content"])
            if tried := _earlier_try(call, earlier):
                earlier.remove(tried)
                refused.remove(tried)
            if not outcome["ok"] and outcome["error"] != Reason.NEEDS_ANSWER and not _only_reads(call):
                refused.append((call, outcome["message"]))
    return [*dict.fromkeys(f"{_in_words(call)}. {_for_people(why)}".strip() for call, why in refused)]


def _for_people(cause: str) -> str:
    """Return the cause, or nothing if it names an argument and so is only for the model."""
    return cause if cause[:1].isupper() and "_" not in cause else ""


def _earlier_try(call: Json, refused: list[tuple[Json, str]]) -> tuple[Json, str] | None:
    """The refused call that this one tries again: to the same tool, and not about something else."""
    same_tool = (one for one in refused if one[0]["name"] == call["name"])
    return next((one for one in same_tool if _subject(one[0]) in ("", _subject(call))), None)


def _only_reads(call: Json) -> bool:
    tool = tools.every().get(call["name"])
    return tool is not None and all(action.read_only for action in tool.actions)


def _argument(call: Json, names: Sequence[str]) -> str:
    arguments = call.get("input")
    given = arguments if isinstance(arguments, dict) else {}
    return next((str(given[name]) for name in names if given.get(name)), "")


def _subject(call: Json) -> str:
    return _argument(call, ("id", "med_id", *_NAMING)).casefold()


def _in_words(call: Json) -> str:
    """As in: save reminder “call the vet”."""
    what = call["name"].replace("_", " ") if call["name"] in tools.every() else "something I have no tool for"
    name = describe.shortened(_argument(call, _NAMING))
    return f"{what} “{name}”" if name else what
