"""Named lists and routines."""

from datetime import datetime
from typing import Any, Self

from fastapi import APIRouter
from pydantic import Field

from kade.actions.lists import AddRoutine, EditRoutine, RoutineVerb, SaveList
from kade.actions.todos import EditProject
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.todos import named_lists, routines, todo_lists
from kade.language.listing import items_in
from kade.language.words import split
from kade.models.recurrence import EVERY_DAY, WallTime, WeekdaysMask
from kade.models.todos import Project, Routine
from kade.web.access import Me
from kade.web.api.bodies import Body
from kade.web.api.responses import Done, Page, View, do

router = APIRouter(prefix="/users/{user_id}", tags=["Lists and routines"])


class ItemView(View):
    id: int = Field(description="An item is a task, so `/tasks/{id}` completes, renames or deletes it")
    title: str


class ListView(View):
    id: int
    name: str
    items: list[ItemView]

    @classmethod
    def of(cls, scope: Scope, project: Project) -> Self:
        items = [ItemView.showing(scope, todo) for todo in todo_lists.in_project(scope, project)]
        return cls.showing(scope, project, items=items)


class Items(Body):
    items: list[str] = Field(default=[], max_length=named_lists.MAX_AT_ONCE)
    text: str | None = Field(default=None, max_length=2000, description="Several in a line: milk, eggs and bread")

    def titles(self) -> tuple[str, ...]:
        words = split(self.text or "")
        return (*self.items, *(items_in(words) if words else filter(None, [self.text])))


class NewList(Items):
    name: str


class ListEdit(Body):
    name: str


class RoutineView(View):
    id: int
    name: str
    steps: tuple[str, ...]
    at: WallTime | None
    weekdays_mask: int
    due_at: datetime | None
    step: int | None = Field(description="The index of the current step, while it runs")

    @classmethod
    def of(cls, scope: Scope, routine: Routine) -> Self:
        repeat, step = routine.repeat, routine.position if routine.open_for else None
        at, mask = (repeat.times[0], repeat.weekdays_mask) if repeat else (None, EVERY_DAY)
        return cls.showing(scope, routine, at=at, weekdays_mask=mask, step=step)


class RoutineEdit(Body):
    """Only what is sent changes. With a null `at`, it starts only when asked."""

    shown_as = RoutineView

    name: str | None = None
    steps: list[str] | None = Field(default=None, max_length=routines.MAX_STEPS)
    at: WallTime | None = None
    weekdays_mask: WeekdaysMask | None = None

    def arguments(self, was: RoutineView | None = None) -> dict[str, Any]:
        """Leave out a time or days that were only sent back, since `was` does not show every repeat in full."""
        timing: dict[str, Any] = {}
        if self.weekdays_mask and not (was and was.weekdays_mask == self.weekdays_mask):
            timing["weekdays"] = self.weekdays_mask
        if self.sent("at") and not (was and self.at and was.at == self.at):
            timing["times"] = [self.at] if self.at else []
        return self.given("name", "steps") | timing


class NewRoutine(RoutineEdit):
    name: str
    steps: list[str] = Field(max_length=routines.MAX_STEPS)


class Run(Body):
    """`next` finishes a step, and `finish` all. `stop` ends the run or, with none under way, skips the coming one."""

    do: RoutineVerb = "start"


def _list(scope: Scope, list_id: int) -> Project:
    if (project := scope.find(Project, list_id)) and project.is_list:
        return project
    raise Refusal(Reason.NOT_FOUND, f"There is no list {list_id}.", "id")


@router.get("/lists")
def list_lists(me: Me, page: Page) -> list[ListView]:
    with me.reading() as scope:
        return [ListView.of(scope, project) for project in page.slice(named_lists.every(scope))]


@router.post("/lists", status_code=201)
def add_list(me: Me, body: NewList) -> ListView:
    """A list of that name already there gets the items."""
    with me.writing() as scope:
        return ListView.of(scope, me.perform(scope, SaveList(name=body.name, add=body.titles()))).saved(scope)


@router.get("/lists/{list_id}")
def get_list(me: Me, list_id: int) -> ListView:
    with me.reading() as scope:
        return ListView.of(scope, _list(scope, list_id))


@router.put("/lists/{list_id}")
@router.patch("/lists/{list_id}")
def rename_list(me: Me, list_id: int, body: ListEdit) -> ListView:
    with me.writing() as scope:
        rename = EditProject(id=_list(scope, list_id).id, name=body.name)
        return ListView.of(scope, me.perform(scope, rename)).saved(scope)


@router.post("/lists/{list_id}/items", status_code=201)
def add_items(me: Me, list_id: int, body: Items) -> ListView:
    with me.writing() as scope:
        action = SaveList(name=_list(scope, list_id).name, add=body.titles())
        return ListView.of(scope, me.perform(scope, action)).saved(scope)


@router.delete("/lists/{list_id}/items")
def clear_list(me: Me, list_id: int) -> ListView:
    """More than five items need `?confirm=true`."""
    with me.writing() as scope:
        return ListView.of(scope, me.perform(scope, SaveList(name=_list(scope, list_id).name, clear=True))).saved(scope)


@router.delete("/lists/{list_id}")
def delete_list(me: Me, list_id: int) -> Done:
    """Its items go with it."""
    with me.writing() as scope:
        me.perform(scope, EditProject(id=_list(scope, list_id).id, delete=True))
        return Done().saved(scope)


@router.get("/routines")
def list_routines(me: Me, page: Page) -> list[RoutineView]:
    with me.reading() as scope:
        return [RoutineView.of(scope, routine) for routine in page.slice(routines.every(scope))]


@router.post("/routines", status_code=201)
def add_routine(me: Me, body: NewRoutine) -> RoutineView:
    with me.writing() as scope:
        return RoutineView.of(scope, me.perform(scope, AddRoutine(**body.arguments()))).saved(scope)


@router.get("/routines/{routine_id}")
def get_routine(me: Me, routine_id: int) -> RoutineView:
    with me.reading() as scope:
        return RoutineView.of(scope, scope.get(Routine, routine_id))


@router.put("/routines/{routine_id}")
@router.patch("/routines/{routine_id}")
def edit_routine(me: Me, routine_id: int, body: RoutineEdit) -> RoutineView:
    with me.writing() as scope:
        edit = EditRoutine(id=routine_id, **body.arguments(RoutineView.of(scope, scope.get(Routine, routine_id))))
        return RoutineView.of(scope, me.perform(scope, edit)).saved(scope)


@router.post("/routines/{routine_id}/run")
def run_routine(me: Me, routine_id: int, body: Run) -> RoutineView:
    with me.writing() as scope:
        return RoutineView.of(scope, me.perform(scope, EditRoutine(id=routine_id, do=body.do))).saved(scope)


@router.delete("/routines/{routine_id}")
def delete_routine(me: Me, routine_id: int) -> Done:
    return do(me, EditRoutine(id=routine_id, do="delete"))
