"""What the review model is shown, and what is made of its answer. It is given no tools."""

import json
from collections.abc import Iterable
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from kade.agent import endpoint, lines
from kade.agent.prompts import Prompts
from kade.agent.transport import ModelTrouble
from kade.agent.wire import Json, Request, Response
from kade.domain.core import describe
from kade.domain.core.errors import storable
from kade.domain.core.scope import Scope
from kade.domain.meds import doses, meds
from kade.domain.notes import memory, notes
from kade.domain.reminders import habits
from kade.domain.review import coaching
from kade.domain.review.coaching import Opening
from kade.domain.review.slipping import Candidate
from kade.domain.views import today
from kade.settings import Settings

OTHER = "other"
_LONGEST_NUDGE = 400
_SECTION_BYTES = 2_000
_NOTE_BYTES = 300
_MAX_CANDIDATES = 10
SCHEMA: Json = {
    "type": "object",
    "properties": {
        "nudge": {"anyOf": [{"type": "string"}, {"type": "null"}], "description": "Null to stay silent"},
        "topic": {"type": "string", "description": f"The candidate's topic, or {OTHER}"},
    },
    "required": ["nudge", "topic"],
    "additionalProperties": False,
}


class Choice(BaseModel):
    nudge: str | None
    topic: str | None = None


def request(scope: Scope, opening: Opening, hint: str | None, settings: Settings, prompts: Prompts) -> Request:
    system = prompts.for_user(scope.user.id).system(
        settings.agentic_category, settings.agentic_prompt_name, settings.agentic_mode_hint, job="review"
    )
    packet = _packet(scope, settings.agentic_notes_limit) | {
        "candidates": [{"topic": c.topic, "what": f"{c.title} {c.why}"} for c in opening.fresh[:_MAX_CANDIDATES]],
        "operator_hint": " ".join(filter(None, [settings.agentic_operator_hint, hint])),
    }
    content = json.dumps({name: part for name, part in packet.items() if part}, ensure_ascii=False)
    messages = [{"role": "user", "content": content}]
    return Request(endpoint.review_model(settings), system, messages, output_schema=SCHEMA)


def _section(rows: Iterable[str]) -> list[str]:
    return lines.fitted(rows, _SECTION_BYTES, "(and more)")


def _packet(scope: Scope, notes_limit: int) -> Json:
    day, clock = today.rollup(scope), scope.clock
    overdue = [*day.overdue_todos, *day.overdue_reminders]
    return {
        "now": describe.moment(clock, scope.now),
        "notes": [lines.clipped(notes.line(scope, one, 200), _NOTE_BYTES) for one in notes.recent(scope, notes_limit)],
        "summaries": _section(summary.text for summary in reversed(memory.summaries(scope))),
        "habits": _section(lines.habit(scope, habit) for habit in habits.active(scope)),
        "todos_today": _section(lines.todo(scope, todo) for todo in [*day.top3, *day.today, *day.due_today]),
        "overdue": _section(lines.of(scope, row) for row in overdue),
        "open_doses": _section(lines.dose(scope, dose) for dose in doses.awaiting(scope)),
        "recent_nudges": _section(f"{describe.moment(clock, m.at)}: {m.text}" for m in coaching.recent(scope, 6)),
    }


def _choice(response: Response) -> Choice:
    try:
        return Choice.model_validate_json(response.json_text)
    except ValidationError:
        mend = "If that keeps happening, name a stronger model in KADE_REVIEW_MODEL."
        raise ModelTrouble("the model's answer was not in the form asked for", mend=mend) from None


def chosen(scope: Scope, opening: Opening, response: Response) -> Candidate | None:
    """Return the nudge that the model chose. If its words repeat one or name a med, the built-in ones serve."""
    choice = _choice(response)
    if not (text := describe.shortened(storable(choice.nudge or ""), _LONGEST_NUDGE)):
        return None
    candidate = next((one for one in opening.fresh if one.topic == choice.topic), None)
    if coaching.said_before(scope, text) or meds.is_one_named(scope, text):
        return candidate
    if candidate:
        return replace(candidate, text=text)
    return Candidate(opening.hint_topic or f"{OTHER}:{opening.change_id}", title="", why="", text=text)
