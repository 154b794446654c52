"""Named lists and routines."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from kade.actions.arguments import Hidden, TimeOfDay, Weekdays
from kade.actions.asking import Ask, option
from kade.actions.base import Action
from kade.actions.perform import MOST_REMOVED_UNASKED
from kade.actions.repeats import Repeat, changed
from kade.actions.turn import Turn
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.todos import named_lists, routines, todo_lists
from kade.models.recurrence import EVERY_DAY, Recurrence
from kade.models.todos import Project, Routine

_CLEAR_IT = "That takes {count} off the {title}. Go ahead?"
_REPLACE_IT = "{twin} Replace its steps?"
RoutineVerb = Literal["start", "next", "skip", "back", "finish", "stop", "pause", "resume"]
_ROUTINE_VERBS: dict[RoutineVerb, Callable[[Scope, Routine], None]] = {
    "start": routines.start,
    "next": partial(routines.advance, done=True),
    "skip": partial(routines.advance, done=False),
    "back": routines.go_back,
    "finish": routines.finish,
    "stop": routines.stop,
    "pause": routines.pause,
    "resume": routines.resume,
}


class SaveList(Action):
    """Add single items to a named list (grocery), or clear it."""

    tool = "save_list"

    name: str
    add: tuple[str, ...] = ()
    clear: bool = False

    def removes(self) -> bool:
        return self.clear

    def run(self, turn: Turn) -> Project | None:
        scope = turn.scope
        only_starts = not (self.add or self.clear)
        project = None if only_starts else named_lists.meant_by(scope, self.name)
        if self.clear:
            if project is None:
                raise Refusal(Reason.NOT_FOUND, f"You have no {describe.shortened(self.name)} list.", "name")
            confirm_emptying(self, turn, project)
            named_lists.clear(scope, project)
        if self.add or only_starts:
            named_lists.add_items(scope, project.name if project else self.name, self.add)
        return project or named_lists.named(scope, self.name)


def confirm_emptying(action: Action, turn: Turn, project: Project) -> None:
    """Ask before a long list is cleared or deleted."""
    if (count := len(todo_lists.in_project(turn.scope, project))) > MOST_REMOVED_UNASKED:
        question = _CLEAR_IT.format(count=describe.count(count, "thing"), title=named_lists.title(project))
        action.confirm(turn, "clear", question)


class _RoutineFields(Action):
    tool = "save_routine"

    times: tuple[TimeOfDay, ...] = ()
    weekdays: Weekdays = EVERY_DAY
    repeat: Hidden[Repeat | None] = None

    def _repeat(self, scope: Scope, old: Recurrence | None) -> Recurrence | None:
        """With an empty list of times, it starts only by name."""
        if self.given("times") and not (self.times or self.repeat):
            return None
        pattern = self.repeat or (Repeat(weekdays=self.weekdays) if self.given("weekdays") else None)
        return changed(scope.clock, old, pattern, self.times) or old


class AddRoutine(_RoutineFields):
    """A reusable run of steps, given one at a time."""

    name: str
    steps: tuple[str, ...]

    def run(self, turn: Turn) -> Routine:
        try:
            return routines.add(turn.scope, self.name, self.steps, self._repeat(turn.scope, None))
        except Refusal as refusal:
            if refusal.reason is not Reason.DUPLICATE:
                raise
            replace = EditRoutine(id=refusal.rows[0].id, **self.given("steps", "times", "weekdays", "repeat"))
            question = _REPLACE_IT.format(twin=refusal.message)
            raise Ask(question, option(("yes", "replace"), replace), option("no"), field="name") from None


class EditRoutine(_RoutineFields):
    id: int
    name: str = ""
    steps: tuple[str, ...] = ()
    do: Literal[RoutineVerb, "delete"] | None = None

    def removes(self) -> bool:
        return self.do == "delete"

    def run(self, turn: Turn) -> Routine | None:
        scope = turn.scope
        routine = scope.get(Routine, self.id)
        if self.do == "delete":
            routines.delete(scope, routine)
            return None
        steps = self.steps if self.given("steps") else routine.steps
        routines.update(scope, routine, self.name or routine.name, steps, self._repeat(scope, routine.repeat))
        if self.do:
            _ROUTINE_VERBS[self.do](scope, routine)
        return routine
