"""An import in chat: its preview, its receipt, and a question for each med."""

from kade.actions.asking import option
from kade.actions.imports import AnswerImport, AnswerImportedMed
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat.handlers import Reply, handles
from kade.domain.changes import imports
from kade.domain.core import journal
from kade.domain.core.scope import Scope
from kade.domain.outbox import outbox
from kade.language.intents.common import Intent
from kade.language.intents.lists import WantsImport
from kade.models.choices import MessageKind
from kade.models.imports import Import, ImportStatus
from kade.models.messages import Inbound
from kade.models.users import Question

_LEFT_OUT_SHOWN = 8
_HOW = (
    "Drop the file here, or upload it in the console under Todos, Import. I read Todoist, TickTick, todo.txt, "
    "Taskwarrior, ICS, Markdown checklists, a spreadsheet's CSV, Loop Habit Tracker, MedTimer and my own export."
)
_WORKING = "On it. I'll tell you when it's done."


class PreviewAnswer(Intent):
    import_id: int
    accept: bool


class MedAnswer(PreviewAnswer):
    name: str


def tell(scope: Scope, job: Import, *, medical: bool = False) -> None:
    """Say how an import now stands, if it came by chat."""
    if not job.in_chat:
        return
    question = _question(scope, job)
    text = "\n".join([job.summary, *imports.left_out_lines(job.left_out, _LEFT_OUT_SHOWN), question.text]).strip()
    receipts = [change for change in journal.of_turn(scope, job.turn) if change.edits][-1:]
    asked_by, medical = scope.find(Inbound, job.inbound_id), medical or question.medical
    outbox.post(scope, MessageKind.REPLY, text, about=receipts, answering=asked_by, medical=medical)
    if question.options:
        scope.user.question = Question(asked_at=scope.now, options=tuple(question.options))


def _question(scope: Scope, job: Import) -> Reply:
    if job.status is ImportStatus.PREVIEW:
        yes, no = (PreviewAnswer(import_id=job.id, accept=accept) for accept in (True, False))
        return Reply(
            "Nothing is saved yet. Import it?", [option(("yes", "import it", "import"), yes), option("no", no)]
        )
    if job.meds:
        yes, no = (MedAnswer(import_id=job.id, name=job.meds[0].spec.name, accept=accept) for accept in (True, False))
        options = [option(("yes", "add it"), yes), option("no", no)]
        return Reply(imports.med_question(scope, job.meds[0]), options, medical=True)
    return Reply()


@handles
def answer_preview(turn: Turn, intent: PreviewAnswer) -> Reply:
    job = perform(turn, AnswerImport(id=intent.import_id, accept=intent.accept))
    job.in_chat = True
    return Reply(_WORKING if intent.accept else "Okay, nothing was imported.")


@handles
def answer_med(turn: Turn, intent: MedAnswer) -> Reply:
    job = perform(turn, AnswerImportedMed(id=intent.import_id, name=intent.name, accept=intent.accept))
    return _question(turn.scope, job) if job.meds else Reply("That was the last med.", medical=True)


@handles
def wants_import(turn: Turn, intent: WantsImport) -> Reply:
    """It also takes up an import whose question has lapsed."""
    for job in imports.recent(turn.scope):
        if job.status in (ImportStatus.READING, ImportStatus.STORING):
            return Reply(f"I have {job.files[0]}, and I'm working on it.")
        if (question := _question(turn.scope, job)).options:
            preview = job.summary if job.status is ImportStatus.PREVIEW else ""
            return Reply(f"{preview}\n{question.text}".strip(), question.options, medical=True)
    return Reply(_HOW)
