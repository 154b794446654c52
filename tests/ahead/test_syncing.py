"""Subscriptions, against servers on the loopback interface."""

import logging
import socket

import httpx
import pytest

from kade.admin import export, household
from kade.calendars import fetching
from kade.calendars.errors import MAX_BYTES, BadCalendar
from kade.domain.core.errors import Refusal
from kade.domain.core.trail import Trouble
from kade.models.events import Calendar, Event
from kade.steps import calendars
from tests.servers.calendar import SECRET, CalendarServer, event, ics, meeting

BUDGET = meeting("budget", "Budget review", "20270113T1000")


def subscribed(world, server, *events):
    server.body = ics(*events)
    return calendars.subscribe(world.runtime, "me", server.url)


def sync(world):
    return calendars.sync(world.runtime, "me", 1)


def test_heads_ups_move_and_vanish_with_their_meetings_and_keep_the_travel_time(stored, server):
    subscribed(stored, server, BUDGET, meeting("b", "Retro", "20270113T1500"))
    assert "leave by 9:40am" in stored.tell("it takes 20 min to get to budget review")
    assert not sync(stored) and server.answers == [200, 304]
    server.body = ics(meeting("budget", "Budget review", "20270114T1100"))
    assert sync(stored)
    assert stored.sent("event", "2027-01-16T00:00") == {
        "Thu 10:25": "📅 Leave in 15 min, by 10:40am: Budget review at 11:00am"
    }


def test_a_meeting_that_appears_just_before_it_starts_is_announced_at_once_and_once(world, server):
    subscribed(world, server)
    world.until("2027-01-13T09:52")
    server.body = ics(BUDGET)
    sync(world)
    assert world.sent("event", "09:55") == {"Wed 09:52": "📅 In 8 min: Budget review at 10:00am"}
    server.body = ics(BUDGET.replace("Budget review", "Budget"))
    sync(world)
    assert world.sent("event", "12:00") == {}


def test_a_failing_calendar_keeps_its_last_good_copy_and_the_user_hears_once_after_a_day(world, server):
    subscribed(world, server, meeting("a", "Standup", "20270112T0930", "RRULE:FREQ=DAILY;COUNT=4"))
    good, told = server.body, []
    faults = [
        {"body": b"<html>Sign in</html>"},
        {"body": good[:-30]},
        {"body": good + b"\n", "headers": {"Content-Length": len(good) + 500}},
        {"status": 500, "headers": {}},
        {"status": 404},
        {"status": 404},
    ]
    for fault in faults:
        vars(server).update(fault)
        with pytest.raises(Trouble) as failure:
            sync(world)
        assert SECRET not in str(failure.value) and len(world.rows(Event)) == 4
        told.append(sum("haven't been able" in row["text"] for row in world.outcome()["messages"]))
        world.wait(hours=7)
    assert told == [0, 0, 0, 0, 1, 1]
    vars(server).update(status=200, body=good)
    sync(world)
    assert world.rows(Calendar)[0].error is None


def test_repeats_go_on_for_years_from_an_imported_file_and_follow_the_user_abroad(world):
    world.imports(event("a", "Anniversary", ";VALUE=DATE:20200305", "RRULE:FREQ=YEARLY"))
    world.down_until("2029-03-01T09:00")
    world.tell("I'm in Tokyo")
    calendars.renew(world.runtime, "me")
    assert "Mon Mar 5\n• Anniversary, all day" in world.tell("what's on March 5")


def test_a_newer_export_replaces_the_old_but_two_invitations_with_one_file_name_both_stay(world):
    world.imports(BUDGET, meeting("b", "Retro", "20270113T1500"))
    assert world.imports(BUDGET).replaced
    world.imports(meeting("x", "Vet", "20270114T0900"), name="invite.ics")
    world.imports(meeting("y", "Haircut", "20270115T0900"), name="invite.ics")
    world.imports(meeting("x", "Vet", "20270114T1600"), name="invite (1).ics")
    assert world.events() == [("Budget review", "01-13T10:00"), ("Vet", "01-14T16:00"), ("Haircut", "01-15T09:00")]


def test_the_address_is_in_no_reply_log_or_export(world, server, caplog):
    caplog.set_level(logging.DEBUG)
    server.body = ics(BUDGET)
    said = [world.tell(f"add my calendar {server.url}")]
    assert calendars.waiting(world.runtime) == [("me", 1)] and sync(world)
    said += [world.tell(text) for text in ("show my calendars", server.url, "remove my work calendar", "yes")]
    assert "Work: read" in said[1] and "Calendar removed" in said[-1] and world.rows(Event) == []
    calendars.subscribe(world.runtime, "me", server.url)
    exported = b"".join(export.as_json(world.runtime)).decode()
    said.append(world.tell("undo"))
    assert world.rows(Calendar) == world.rows(Event) == []
    assert SECRET not in "".join([*said, caplog.text, exported, *map(bytes.decode, export.as_json(world.runtime))])


def test_webcal_reaches_the_owners_server_at_home_and_a_compressed_answer_is_bounded(server):
    server.body, server.compressed = ics(BUDGET), True
    address = server.url.replace("http", "webcal")
    assert fetching.fetch(address, fetching.Version(), private_allowed=True).data == server.body
    server.body = b" " * (2 * MAX_BYTES)
    with pytest.raises(BadCalendar, match="25 MB"):
        fetching.fetch(server.url, fetching.Version(), private_allowed=True)


def test_only_the_owners_calendar_may_be_on_a_private_network(world, server):
    household.add(world.runtime, "sam", None)
    server.body = ics(BUDGET)
    with pytest.raises(Refusal) as refusal:
        calendars.subscribe(world.runtime, "sam", server.url)
    assert "private network" in refusal.value.message and server.requests == []


def test_nor_may_anyone_elses_redirect_to_one(server, monkeypatch):
    """The first server stands in for a public one, under a name that resolves to it only once."""
    answers, resolve = iter([["127.0.0.1"]]), fetching._resolve
    monkeypatch.setattr(fetching, "_resolve", lambda url: next(answers) if url.host == "cal.test" else resolve(url))
    checked = []
    monkeypatch.setattr(fetching, "_is_public", lambda address: not checked.append(address) and len(checked) == 1)
    with CalendarServer(ics(BUDGET)) as inside:
        server.status, server.headers = 302, {"Location": inside.url}
        with pytest.raises(BadCalendar, match="private network"):
            fetching.fetch(server.url.replace("127.0.0.1", "cal.test"), fetching.Version(), private_allowed=False)
        assert server.requests[0]["Host"].startswith("cal.test:") and inside.requests == []
        assert fetching.fetch(server.url, fetching.Version(), private_allowed=True).data == inside.body


@pytest.mark.parametrize("address", ["10.0.0.7", "169.254.0.7", "100.64.0.7", "::1", "fd00::7", "::ffff:10.0.0.7"])
def test_a_name_with_any_private_address_is_refused_before_connecting(address, monkeypatch):
    resolved = [(0, 0, 0, "", (one, 0)) for one in ("93.184.216.34", address)]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: resolved)
    monkeypatch.setattr(httpx.Client, "send", lambda *_, **__: pytest.fail("It tried to connect"))
    with pytest.raises(BadCalendar, match="private network"):
        fetching.fetch("https://cal.test/a.ics", fetching.Version(), private_allowed=False)


@pytest.mark.parametrize("address", ["http://", "http://[", "http://cal.test:99999/a.ics"])
def test_what_is_no_address_is_refused_without_a_request(address, monkeypatch):
    monkeypatch.setattr(httpx.Client, "send", lambda *_, **__: pytest.fail("It tried to connect"))
    with pytest.raises(BadCalendar, match="not a web address"):
        fetching.fetch(address, fetching.Version(), private_allowed=True)
