"""Cutting a calendar file down to the lines that Kade uses, before the far slower work of parsing them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kade.calendars.errors import BadCalendar

_FOLD = re.compile(rb"\n[ \t]")
_NAME = re.compile(r"[A-Za-z-]*")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w.-]{1,255}")
OUTLOOK_ALL_DAY = "X-MICROSOFT-CDO-ALLDAYEVENT"
_KEPT = {OUTLOOK_ALL_DAY, "UID", "SUMMARY", "LOCATION", "DTSTART", "DTEND", "DURATION", "STATUS", "TRANSP", "SEQUENCE"}
_REPEATING = {"RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"}


class Owner(NamedTuple):
    """Whose calendar it is, which no file states outright."""

    named: set[str]
    """Attendees whose address is in the calendar's name, its file's name or its URL."""
    possible: set[str]
    """Those who are on nearly every invitation."""


@dataclass
class Block:
    """One VEVENT."""

    lines: list[str] = field(default_factory=list)
    first: dict[str, str] = field(default_factory=dict)
    """The first line of each property."""
    attendees: dict[str, bool] = field(default_factory=dict)
    """Each address, and whether they declined."""
    organizer: str = ""

    @property
    def repeats(self) -> bool:
        return not _REPEATING.isdisjoint(self.first)

    def take(self, name: str, line: str) -> None:
        if name in _REPEATING or (name in _KEPT and name not in self.first):
            if line.partition(":")[2].strip():
                self.lines.append(line)
                self.first.setdefault(name, line)
        elif name == "ATTENDEE":
            self.attendees[_address(line)] = "PARTSTAT=DECLINED" in line.upper().replace('"', "")
        elif name == "ORGANIZER":
            self.organizer = _address(line)

    def declined_by(self, owner: Owner) -> bool:
        """With the owner in doubt, it counts as declined only if each guest who could be them has declined."""
        if owner.named:
            return any(self.attendees.get(address) for address in owner.named)
        guests = (owner.possible or self.attendees.keys()) - {self.organizer}
        return bool(guests) and all(self.attendees.get(address) for address in guests)


@dataclass
class Outline:
    header: dict[str, str] = field(default_factory=dict)
    """The calendar's own lines, by property."""
    zones: list[str] = field(default_factory=list)
    """The lines of its VTIMEZONEs."""
    blocks: list[Block] = field(default_factory=list)

    def series(self) -> Iterator[tuple[str, list[Block]]]:
        """Each event with its changed occurrences. One with no UID is known by its title and start."""
        by_uid: dict[str, list[Block]] = defaultdict(list)
        for block in self.blocks:
            first = block.first
            by_uid[first.get("UID") or first.get("SUMMARY", "") + first.get("DTSTART", "")].append(block)
        yield from by_uid.items()

    def owner(self, hint: str) -> Owner:
        invitations = [{*block.attendees, block.organizer} - {""} for block in self.blocks if block.attendees]
        seen = Counter(address for people in invitations for address in people)
        named = _ADDRESS.findall(f"{self.header.get('X-WR-CALNAME', '')[:500]} {hint.removesuffix('.ics')}".lower())
        always = {address for address, times in seen.items() if times >= 0.9 * len(invitations)}
        return Owner(seen.keys() & named, always)


def _address(line: str) -> str:
    """iCloud gives the address as a parameter, and an opaque id as the value."""
    found = _ADDRESS.findall(line[-1000:].lower())
    return str(found[-1]) if found else line.rpartition(":")[2]


def check_whole(data: bytes) -> None:
    """Refuse a login page or a cut-off download, which would read as a calendar with events missing."""
    start, end = data[:4096].upper(), data[-4096:].upper()
    if b"BEGIN:VCALENDAR" not in start:
        page = b"<HTML" in start or b"<!DOCTYPE" in start
        raise BadCalendar(
            "That is a web page, perhaps a login page, and not a calendar. Use the calendar's private ICS address."
            if page
            else "That is not a calendar (ICS) file."
        )
    if b"END:VCALENDAR" not in end or end.rfind(b"BEGIN:") > end.rfind(b"END:VCALENDAR"):
        raise BadCalendar("That calendar is cut off before its end.")


def outline(data: bytes) -> Outline:
    # Unfolded as bytes, because some programs fold in the middle of a character.
    text = _FOLD.sub(b"", b"\n".join(filter(None, data.splitlines()))).decode("utf-8-sig", errors="replace")
    found = Outline()
    inside: list[str] = []
    for line in text.split("\n"):
        name = _NAME.match(line).group().upper()  # type: ignore[union-attr]
        if name == "BEGIN":
            inside.append(line[6:].strip().upper())
            if inside[-1] == "VEVENT":
                found.blocks.append(Block())
        if "VTIMEZONE" in inside[:2]:
            found.zones.append(line.rstrip())
        if name == "END":
            del inside[-1:]
        elif inside[-1:] == ["VEVENT"]:
            found.blocks[-1].take(name, line.rstrip())
        elif inside == ["VCALENDAR"]:
            found.header.setdefault(name, line.rstrip())
    return found
