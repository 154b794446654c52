"""What is said of a todo that Kade holds. Each is unread unless the name fits one."""

from datetime import date, time
from typing import Any

from kade.language.intents.common import About, Intent
from kade.models.choices import Bucket, Kind


class Did(Intent):
    """ "Rang the vet", "rent paid". It finishes a thing only if that is what the thing asks to be done."""

    verb: str
    name: str = ""


class NotFinished(About):
    """ "Started on the garage", "haven't called the vet yet"."""

    started: bool = False


class WhenDone(Intent):
    """ "Did I pay the rent?", "when did I last water the plants?"."""

    name: str


class Reword(About):
    """Put `new` where the name stands in the title: "it's the gas bill, not the water bill"."""

    new: str


class ClearDueDate(About):
    pass


class Pick(Intent):
    """Put these in a bucket, and add those that are new."""

    titles: tuple[str, ...]
    bucket: Bucket


class WhatToDrop(Intent):
    pass


class IsListed(Intent):
    """ "Do we need milk?". With `as_news` it is no question: "they had no milk"."""

    item: str
    as_news: bool = False


class ClearFinished(Intent):
    """There is nothing to do for it, since no list shows them."""


class OfTheOne(Intent):
    """Aim `request` at the thing that has all of the `terms`, and is on that `day` at one of those `hours`."""

    request: dict[str, Any]
    terms: tuple[str, ...] = ()
    day: date | None = None
    hours: tuple[time, ...] = ()
    kind: Kind | None = None
