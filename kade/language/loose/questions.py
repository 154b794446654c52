"""Fills in a question: the days, the list or the thing that it asks about."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from kade.domain.core.medicines import COMMON
from kade.language import word_classes as classes
from kade.language.intents.common import Adherence, DidITake, NextDose, Show, Stock, View
from kade.language.intents.events import PlanDay, ShowDays, ShowFree, ShowOverdue, WhatNow
from kade.language.intents.lists import ShowList
from kade.language.loose.destinations import destination_in
from kade.language.loose.intents import AskAboutDosing, LookUp, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Reading, Said
from kade.language.times.ranges import hours_in
from kade.language.times.time_spans import days_among, minutes_among, runs_of_days
from kade.language.words import vocabulary

_FREE = vocabulary("free busy available clear")
_SHOPS = classes.SHOPPING | classes.SHOPS | vocabulary("buy shop")


def agenda(said: Said) -> Iterator[Reading]:
    today = said.clock.today
    if said.keys & {"overdue", "miss", "missed", "behind"}:
        yield (ShowOverdue(),)
    for run in runs_of_days(said.words) if said.keys & _FREE else ():
        with suppress(ValueError, OverflowError):
            start, end = hours_in(run, said.clock)
            yield (ShowFree(start=start, end=end),)
    days = days_among(said.words, said.clock)
    if days is None and (terms := said.terms()):
        yield (LookUp(question=said.text, terms=terms, loosely=False),)
    looks_ahead = said.keys & (classes.CALENDARS | classes.HAPPENINGS | {"coming", "upcoming", "soon", "deadlines"})
    first, last = days or (today, today + timedelta(6 if looks_ahead else 0))
    yield (Show(view=View.TODAY),) if first == last == today else (ShowDays(first=first, last=last),)


def todos(said: Said) -> Iterator[Reading]:
    place = destination_in(said.words)
    if name := (place and place.name) or ("shopping" if said.keys & _SHOPS else ""):
        yield (ShowList(name=name),)
    if days_among(said.words, said.clock):
        yield from agenda(said)
    yield (Show(view=View.TODOS),)


def reminders(said: Said) -> Iterator[Reading]:
    yield (Show(view=View.REMINDERS),)


def lookup(said: Said) -> Iterator[Reading]:
    place = destination_in(said.words)
    if place and place.name:
        yield (ShowList(name=place.name),)
    if terms := said.terms():
        yield (LookUp(question=said.text, terms=terms),)
    if said.times or not terms:
        yield from todos(said) if place and not said.keys & classes.CALENDARS else agenda(said)
    yield (Respond(kind=Kind.LOOKUP),)


def progress(said: Said) -> Iterator[Reading]:
    first, last = days_among(said.words, said.clock, -1) or (said.clock.today, said.clock.today)
    yield (ShowDays(first=first, last=last, done=True),)


def next_thing(said: Said) -> Iterator[Reading]:
    if said.keys & {"plan", "prioritise", "prioritize", "organise", "organize"}:
        yield (PlanDay(),)
    yield (WhatNow(minutes=minutes_among(said.words)),)


def how_to_use(said: Said) -> Iterator[Reading]:
    yield (Show(view=View.HELP),)


def world(said: Said) -> Iterator[Reading]:
    """What sounds like a question about the world may still be about a note."""
    if terms := said.terms():
        yield (LookUp(question=said.text, terms=terms, loosely=False),)
    yield (Respond(kind=Kind.WORLD),)


def dosing(said: Said) -> Iterator[Reading]:
    yield (AskAboutDosing(name=said.med),)


def dose_log(said: Said) -> Iterator[Reading]:
    if not said.med and said.keys & COMMON.keys():  # It is none of theirs, so it may be in a note.
        yield (LookUp(question=said.text, terms=said.terms(), loosely=False),)
    if said.keys & {"left", "refill", "out", "supply", "enough"}:
        yield (Stock(name=said.med),)
    if said.keys & {"next", "due"}:
        yield (NextDose(name=said.med),)
    days = days_among(said.words, said.clock, -1)
    if (days and days[0] < days[1]) or said.keys & {"report", "history", "lately", "consistent", "been", "adherence"}:
        yield (Adherence(name=said.med, first=days and days[0], last=days and days[1]),)
    if said.keys & {"schedule", "on"} and not said.keys & {"took", "taken", "did"}:
        yield (Show(view=View.MEDS),)
    yield (DidITake(name=said.med, past=said.past),)
