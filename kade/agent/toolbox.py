"""The list of tools, and running the calls in one response."""

import json

from kade.agent import lines
from kade.agent.tools import doses, general, meds, notes, reminders, todos
from kade.agent.tools.base import Result, Tool, Turn
from kade.agent.wire import Json, blocks_of
from kade.domain.core import journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.core.transaction import attempt
from kade.models.columns import Row

TOOLS = {
    function.__name__: Tool(function)
    for function in (
        todos.save_todo,
        todos.complete_todos,
        todos.search_todos,
        todos.create_project,
        todos.fresh_start,
        reminders.save_reminder,
        reminders.snooze,
        reminders.focus,
        reminders.save_habit,
        reminders.log_habit,
        meds.save_med,
        meds.set_stock,
        doses.log_dose,
        doses.dose_history,
        notes.save_note,
        notes.search_notes,
        notes.forget_note,
        general.set_quiet,
        general.set_timezone,
        general.move_meds_to_local_time,
        general.set_preference,
        general.undo,
        general.show,
    )
}
MAX_CALLS = 40
"""In one response. They share a transaction, which reminders wait behind."""
_RESULT_BYTES = 3000
_MORE = "(more not shown: narrow the search)"


def definitions() -> list[Json]:
    return [tool.definition for tool in TOOLS.values()]


def run(scope: Scope, turn: Turn, content: list[Json]) -> list[Json]:
    """One result for each call, in order. A call that is refused changes nothing, and the others still run."""
    results = []
    for number, call in enumerate(blocks_of(content, "tool_use"), 1):
        try:
            if number > MAX_CALLS:
                raise Refusal(Reason.INVALID, f"Not run: make {MAX_CALLS} calls at most in one response.")
            outcome = _call(scope, turn, call["name"], call.get("input", {}))
        except Refusal as refusal:
            outcome = _refused(scope, refusal)
        text = json.dumps(outcome, ensure_ascii=False, separators=(",", ":"))
        failed = {} if outcome["ok"] else {"is_error": True}
        results.append({"type": "tool_result", "tool_use_id": call["id"], "content": text, **failed})
    return results


def _call(scope: Scope, turn: Turn, name: str, arguments: object) -> Json:
    if name not in TOOLS:
        raise Refusal(Reason.NOT_FOUND, "There is no such tool.")
    changes, asked = len(journal.of_turn(scope)), len(turn.asked)
    try:
        with attempt(scope):
            result = TOOLS[name](scope, turn, arguments)
    except OverflowError:
        raise Refusal(Reason.INVALID, "A number or date is out of range.") from None
    if questions := turn.asked[asked:]:
        return {"ok": False, "error": "needs_answer", "message": "Not done.", "kade_will_ask": questions[0].text}
    receipts = [lines.clipped(change.receipt, 500) for change in journal.of_turn(scope)[changes:]]
    return {"ok": True, **_told(result, receipts)}


def _told(result: Result, receipts: list[str]) -> Json:
    if isinstance(result, str | list):
        found = result.splitlines() if isinstance(result, str) else result
        return {"data": lines.fitted((lines.clipped(line, 1200) for line in found), _RESULT_BYTES, _MORE)}
    changed = lines.fitted(receipts, _RESULT_BYTES, "(and more)") or "nothing: it was already so"
    return {**({"id": result.id} if isinstance(result, Row) else {}), "changed": changed}


def _refused(scope: Scope, refusal: Refusal) -> Json:
    rows = lines.fitted((lines.of(scope, row) for row in refusal.rows), _RESULT_BYTES, _MORE)
    details = {"field": refusal.field, "in_the_way": rows, "next": _ADVICE.get(refusal.reason)}
    message = lines.clipped(refusal.message, 700)
    return {"ok": False, "error": refusal.reason, "message": message, **{k: v for k, v in details.items() if v}}


_ADVICE = {
    Reason.BUCKET_FULL: "Ask which to demote; never choose for them.",
    Reason.VAGUE: "Ask what it is, concretely.",
    Reason.DUPLICATE: "Say so. For a todo offer to promote it; for a med ask: replace, or add a time?",
}
