"""Calendar files as the big providers write them, read for a user in Chicago."""

import sys
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from kade.calendars import reading
from kade.calendars.errors import MAX_BYTES, BadCalendar
from kade.calendars.outline import outline
from kade.calendars.unrolling import Unroller
from kade.domain.events.calendars import Window
from tests.servers.calendar import event, ics, meeting

ZONE = ZoneInfo("America/Chicago")
YEAR = Window(date(2027, 1, 1), date(2027, 12, 31), ZONE.key)
BERLIN = ";TZID=Europe/Berlin:"
THREE_DAYS = meeting("a", "Standup", "20270111T0930", "RRULE:FREQ=DAILY;COUNT=3")
SECOND = "RECURRENCE-ID;TZID=America/Chicago:20270112T093000"
DECLINED = "ATTENDEE;CN=Ann;PARTSTAT=DECLINED:mailto:ann@example.com"
ACCEPTED = "ATTENDEE;PARTSTAT=ACCEPTED:mailto:bob@example.com"


def custom_zone(offset):
    rule = f"BEGIN:STANDARD\r\nDTSTART:16010101T000000\r\nTZOFFSETFROM:{offset}\r\nTZOFFSETTO:{offset}\r\nEND:STANDARD"
    return f"BEGIN:VTIMEZONE\r\nTZID:Customized Time Zone\r\n{rule}\r\nEND:VTIMEZONE"


def unrolled(data):
    return Unroller(outline(data), YEAR.first_day, YEAR.last_day, ZONE, "").run(lambda: None)


def starts(data):
    found = sorted(unrolled(data).found, key=lambda one: one.start)
    return [f"{datetime.fromtimestamp(one.start, ZONE):%m-%d{'' if one.all_day else ' %H:%M'}}" for one in found]


CASES = {
    "UTC": ([event("a", "X", ":20270112T150000Z")], ["01-12 09:00"]),
    "floating": ([event("a", "X", ":20270112T150000")], ["01-12 15:00"]),
    "floating, repeating": (
        [event("a", "X", ":20270313T090000", "RRULE:FREQ=DAILY;COUNT=2")],
        ["03-13 09:00", "03-14 09:00"],
    ),
    "all day": ([event("a", "X", ";VALUE=DATE:20270112")], ["01-12"]),
    "all day, as Outlook writes it": (
        [event("a", "X", f"{BERLIN}20270112T000000", "DURATION:P1D", "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE")],
        ["01-12"],
    ),
    "a birthday since 1985": ([event("a", "X", ";VALUE=DATE:19850309", "RRULE:FREQ=YEARLY")], ["03-09"]),
    "a Windows zone, undefined": ([event("a", "X", ";TZID=W. Europe Standard Time:20270712T150000")], ["07-12 08:00"]),
    "a quoted Windows zone, repeating": (
        [event("a", "X", ';TZID="Pacific Standard Time":20270312T090000', "RRULE:FREQ=WEEKLY;COUNT=2")],
        ["03-12 11:00", "03-19 11:00"],
    ),
    "clocks change on other days": (
        [event("a", "X", f"{BERLIN}20270310T150000", "RRULE:FREQ=WEEKLY;COUNT=4")],
        ["03-10 08:00", "03-17 09:00", "03-24 09:00", "03-31 08:00"],
    ),
    "moved": (
        [THREE_DAYS, meeting("a", "Standup", "20270115T1400", SECOND)],
        ["01-11 09:30", "01-13 09:30", "01-15 14:00"],
    ),
    "moved, its id in UTC": (
        [meeting("a", "Standup", "20270112T1400", "RECURRENCE-ID:20270112T153000Z"), THREE_DAYS],
        ["01-11 09:30", "01-12 14:00", "01-13 09:30"],
    ),
    "one cancelled": (
        [THREE_DAYS, meeting("a", "Standup", "20270112T0930", SECOND, "STATUS:CANCELLED")],
        ["01-11 09:30", "01-13 09:30"],
    ),
    "one excluded": (
        [meeting("a", "X", "20270111T0930", "RRULE:FREQ=DAILY;COUNT=2", "EXDATE:20270111T153000Z")],
        ["01-12 09:30"],
    ),
    "one declined": (
        [THREE_DAYS, meeting("a", "Standup", "20270112T0930", SECOND, DECLINED, ACCEPTED)],
        ["01-11 09:30", "01-13 09:30"],
    ),
    "cancelled by Outlook": ([meeting("a", "Canceled: Budget", "20270112T0930")], []),
    "the later version wins": (
        [meeting("a", "X", "20270112T1000", "SEQUENCE:2"), meeting("a", "X", "20270112T0900", "SEQUENCE:1")],
        ["01-12 10:00"],
    ),
    "spaces in the rule": (
        [meeting("a", "X", "20270111T0930", "RRULE:FREQ=DAILY;COUNT=2;BYDAY=MO, WE;")],
        ["01-11 09:30", "01-13 09:30"],
    ),
    "until a date": (
        [meeting("a", "X", "20270111T2000", "RRULE:FREQ=DAILY;UNTIL=20270112")],
        ["01-11 20:00", "01-12 20:00"],
    ),
    "an extra date with no time": (
        [meeting("a", "X", "20270111T0930", "RDATE;VALUE=DATE:20270115,20270701")],
        ["01-11 09:30", "01-15 09:30", "07-01 09:30"],
    ),
    "all day, repeating, with a time on its end": (
        [event("a", "X", ";VALUE=DATE:20270112", "DTEND:20270113T000000Z", "RRULE:FREQ=WEEKLY;COUNT=2")],
        ["01-12", "01-19"],
    ),
    "an alarm's own lines": (
        [meeting("a", "X", "20270112T0930", "BEGIN:VALARM", "STATUS:CANCELLED", DECLINED, "END:VALARM")],
        ["01-12 09:30"],
    ),
}


@pytest.mark.parametrize(("events", "expected"), CASES.values(), ids=CASES)
def test_each_occurrence_comes_out_at_its_time(events, expected):
    assert starts(ics(*events, name="ann@example.com")) == expected


def test_only_the_users_own_no_leaves_a_meeting_out():
    lunch = meeting("a", "Lunch", "20270112T1200", DECLINED, ACCEPTED)
    assert starts(ics(lunch, name="ann@example.com")) == []
    assert starts(ics(lunch, name="bob@example.com")) == starts(ics(lunch)) == ["01-12 12:00"]
    ann = DECLINED.replace("DECLINED", "ACCEPTED")
    others = [meeting(n, "1:1", f"2027011{n}T0900", ann, f"ORGANIZER:mailto:boss{n}@example.com") for n in (3, 4)]
    assert starts(ics(lunch, *others)) == ["01-13 09:00", "01-14 09:00"]


def test_a_file_reads_the_same_however_it_was_saved():
    clean = ics(meeting("a", "Café\\, then Zoë", "20270112T0930", "LOCATION:Room 4\\nFloor 2"))
    split_in_a_letter = clean.replace("é".encode(), b"\xc3\r\n \xa9")
    lower = clean.replace(b"DTSTART", b"dtstart").replace(b"BEGIN:VEVENT", b"begin:vevent")
    (one,) = unrolled(clean).found
    assert (one.title, one.place) == ("Café, then Zoë", "Room 4, Floor 2")
    for saved in (b"\xef\xbb\xbf" + clean, clean.replace(b"\r\n", b"\n\n"), split_in_a_letter, lower):
        assert unrolled(saved).found == [one]


def test_a_damaged_event_is_counted_and_the_rest_are_read():
    found = unrolled(
        ics(
            event("a", "X", ":soon"),
            meeting("b", "Y", "20270112T0930", "RRULE:FREQ=OFTEN"),
            THREE_DAYS.replace("UID:a", "UID:c"),
        )
    )
    assert (len(found.found), found.unreadable) == (3, 2)


def test_two_files_may_give_one_zone_name_different_meanings():
    def hour(offset):
        data = ics(custom_zone(offset), event("a", "X", ";TZID=Customized Time Zone:20270112T120000"))
        return reading.read(data, YEAR).entries[0].starts_at.hour

    assert (hour("+0200"), hour("-0300")) == (10, 15)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<!DOCTYPE html><html>Sign in</html>", "login page"),
        (b"", "not a calendar"),
        (ics(THREE_DAYS)[:-20], "cut off"),
        (ics() + b" " * MAX_BYTES, "limit of 25 MB"),
    ],
    ids=["login page", "empty", "cut off", "too big"],
)
def test_what_is_no_whole_calendar_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadCalendar, match=cause):
        reading.read(data, YEAR)


def test_a_repeat_that_runs_away_is_stopped(monkeypatch):
    impatient = "from kade.calendars import worker; worker._SECONDS_AN_EVENT = 0.1; worker.main()"
    monkeypatch.setattr(reading, "_WORKER", (sys.executable, "-c", impatient))
    with pytest.raises(BadCalendar, match="limit of 50,000 occurrences"):
        reading.read(ics(meeting("a", "X", "19900101T0000", "RRULE:FREQ=SECONDLY")), YEAR)
