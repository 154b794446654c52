"""Looking at any day, searching, planning, and choosing the next thing to do."""

from kade.actions import planning
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.todos import routine_edits, todo_edits
from kade.domain.core.scope import Scope
from kade.domain.views import bookmarks, free_time, listings, search, what_now
from kade.language.intents import events as intents
from kade.models.bookmarks import Listing, Topic
from kade.models.meds import Dose
from kade.models.reminders import Reminder
from kade.models.todos import Todo

_NOTHING_CUT = "There's no more to show. Try “what's on today” or “show my list”."


def listed(scope: Scope, listing: Listing) -> Reply:
    return _suggested(scope, listing) if listing.topic is Topic.NEXT else Reply(listings.show(scope, listing))


def _suggested(scope: Scope, listing: Listing) -> Reply:
    """What is offered becomes what a bare "done" means."""
    if not (listing.page or listing.minutes) and (under_way := routine_edits.step_under_way(scope)):
        return under_way
    last = bookmarks.last(scope)
    if last and (passed := scope.find(Todo, last.offered)):
        passed.woke_at = None
    suggestion = what_now.suggest(scope, listing.minutes, listing.page)
    thing = suggestion.thing
    bookmarks.place(scope, listing.but(offered=thing.id if isinstance(thing, Todo) else None))
    if isinstance(thing, Todo) and any(not step.done for step in thing.steps):
        step = todo_edits.next_step(thing)
        return Reply("\n".join([step.text, *suggestion.text.splitlines()[1:]]), step.options)
    if isinstance(thing, Todo):
        thing.woke_at = scope.now
    elif isinstance(thing, Reminder):
        thing.prompted_at = scope.now
    return Reply(suggestion.text, about=[thing] if thing else [], medical=isinstance(thing, Dose))


@handles
def what_to_do(turn: Turn, intent: intents.WhatNow) -> Reply:
    last = bookmarks.last(turn.scope)
    if intent.another and last and last.topic is Topic.NEXT:
        return listed(turn.scope, last.but(page=last.page + 1))
    if intent.another and turn.has_model:
        raise Unread  # It answers something else that was said.
    return listed(turn.scope, Listing(topic=Topic.NEXT, minutes=intent.minutes, page=int(intent.another)))


@handles
def show_more(turn: Turn, intent: intents.ShowMore) -> Reply:
    if last := bookmarks.last(turn.scope):
        return listed(turn.scope, last.but(page=last.page + 1))
    raise Unread(Reply(_NOTHING_CUT))


@handles
def show_days(turn: Turn, intent: intents.ShowDays) -> Reply:
    return listed(
        turn.scope, Listing(topic=Topic.DONE if intent.done else Topic.DAYS, first=intent.first, last=intent.last)
    )


@handles
def show_free(turn: Turn, intent: intents.ShowFree) -> Reply:
    return Reply(free_time.text(turn.scope, intent.start, intent.end))


@handles
def show_next_event(turn: Turn, intent: intents.ShowNextEvent) -> Reply:
    return Reply(what_now.next_event(turn.scope))


@handles
def show_overdue(turn: Turn, intent: intents.ShowOverdue) -> Reply:
    return listed(turn.scope, Listing(topic=Topic.OVERDUE))


@handles
def find(turn: Turn, intent: intents.Search) -> Reply:
    if intent.guessed and not search.everything(turn.scope, intent.query):
        raise Unread
    return listed(turn.scope, Listing(topic=Topic.SEARCH, query=intent.query))


@handles
def plan_day(turn: Turn, intent: intents.PlanDay) -> None:
    perform(turn, planning.PlanDay())


@handles
def clear_overdue(turn: Turn, intent: intents.ClearOverdue) -> None:
    if intent.guessed and not ((last := bookmarks.last(turn.scope)) and last.topic is Topic.OVERDUE):
        raise Unread
    perform(turn, planning.ClearOverdue(day=intent.day))
