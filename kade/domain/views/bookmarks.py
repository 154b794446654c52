"""Remembering the list that "more" or "something else" would continue."""

from datetime import timedelta

from kade.domain.core.scope import Scope
from kade.models.bookmarks import Bookmark, Listing

_KEPT_FOR = timedelta(hours=12)


def place(scope: Scope, listing: Listing) -> None:
    bookmark = scope.first(scope.select(Bookmark)) or scope.add(Bookmark(user_id=scope.user.id, at=scope.now))
    bookmark.listing, bookmark.at = listing, scope.now


def last(scope: Scope) -> Listing | None:
    bookmark = scope.first(scope.select(Bookmark, Bookmark.at > scope.now - _KEPT_FOR))
    return bookmark.listing if bookmark else None
