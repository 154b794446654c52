"""Showing a list in chat, so that "more" can carry on from where it was cut."""

from collections.abc import Callable
from datetime import date

from kade.domain.core.scope import Scope
from kade.domain.views import bookmarks, days, finished, search, today, views, what_now
from kade.models.bookmarks import Listing, Topic

NO_MORE = "That's all of it."
_PAGES: dict[Topic, Callable[[Scope, Listing], str]] = {
    Topic.TODAY: lambda scope, at: views.day(scope, overdue=not today.been_away(scope), page=at.page),
    Topic.TODOS: lambda scope, at: views.todos(scope, at.page),
    Topic.VAGUE: lambda scope, at: views.vague(scope, at.page),
    Topic.SNOOZED: lambda scope, at: views.snoozed(scope, at.page),
    Topic.REMINDERS: lambda scope, at: views.reminder_list(scope, at.page),
    Topic.OVERDUE: lambda scope, at: views.overdue_list(scope, at.page),
    Topic.DUE: lambda scope, at: views.due(scope, at.page),
    Topic.DAYS: lambda scope, at: days.text(scope, *_days(scope, at), at.page),
    Topic.DONE: lambda scope, at: finished.text(scope, *_days(scope, at), at.page),
    Topic.SEARCH: lambda scope, at: search.text(scope, at.query, at.page),
    Topic.NEXT: lambda scope, at: what_now.suggest(scope, at.minutes, at.page).text,
}


def _days(scope: Scope, listing: Listing) -> tuple[date, date]:
    return listing.first or scope.clock.today, listing.last or scope.clock.today


def show(scope: Scope, listing: Listing) -> str:
    """Return a page of the list, and bookmark it. Needs a write transaction."""
    shown = _PAGES[listing.topic](scope, listing) or NO_MORE
    bookmarks.place(scope, listing)
    return shown
