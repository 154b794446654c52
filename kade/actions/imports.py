"""Answering an import: its preview, and then each of its meds."""

from kade.actions.base import Action
from kade.actions.turn import Turn
from kade.domain.changes import imports
from kade.models.imports import Import


class AnswerImport(Action):
    """Accept or decline the preview of an import."""

    id: int
    accept: bool

    def run(self, turn: Turn) -> Import:
        job = turn.scope.get(Import, self.id)
        imports.answer(job, accept=self.accept)
        return job


class AnswerImportedMed(Action):
    """Confirm or decline one med of a finished import. No other answer adds one."""

    id: int
    name: str
    accept: bool

    def run(self, turn: Turn) -> Import:
        job = turn.scope.get(Import, self.id)
        imports.answer_med(turn.scope, job, self.name, accept=self.accept)
        return job
