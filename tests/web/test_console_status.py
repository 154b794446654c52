import html
import re
from uuid import uuid4

from kade.models.choices import ChannelName
from kade.models.users import Address
from kade.web.hostview import RunLink
from tests.web.sample import PAGES


def words(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).split())


def test_status_says_what_quiet_holds_and_what_it_lets_through(kade):
    kade.post("/meds", name="Insulin", times=["08:00"], critical=True)
    kade.post("/reminders", text="stretch", at="8:30am")
    kade.post("/quiet", until="9am")
    shown = words(kade.root.get("/status"))
    assert "Insulin Dose · today, 8:00am stretch Reminder · today, 8:30am Held by quiet" in shown
    kade.until("09:00")
    assert "Held until quiet ended." in words(kade.root.get("/status"))


def test_status_lists_heads_ups_and_routines_among_what_is_scheduled(kade):
    kade.post("/events", title="dentist", starts_at="today 2pm")
    kade.post("/routines", name="lunch", steps=["cook", "eat"], at="12:00")
    assert "lunch Routine · today, 12:00pm dentist Heads-up · today, 1:45pm" in words(kade.root.get("/status"))


def test_status_names_a_failing_channel_and_does_not_call_its_message_sent(kade):
    with kade.writing() as scope:
        since = {"added_at": scope.now, "read_until": scope.now}
        address = scope.add(Address(user_id="me", channel=ChannelName.NTFY, address="secret-topic", **since))
        address.error = "It is unreachable."
    kade.post("/reminders", text="stretch", at="8am")
    kade.until("08:00")
    shown = words(kade.root.get("/status"))
    assert "ntfy It is unreachable. Trouble" in shown
    assert "waiting to go. Not sent" in shown
    assert "secret-topic" not in shown


def test_only_the_owner_is_shown_the_prefect_runs_or_let_into_them(kade):
    kade.host.runs = [RunLink("dose, Tue 8:30am", kade.now, run := str(uuid4()))]
    link = f"/status/prefect?run={run}"
    with kade.client(kade.add_user("sam")) as sam:
        assert [link in client.get("/status").text for client in (kade.root, sam)] == [True, False]
        assert sam.get(link, follow_redirects=False).status_code == 404
    assert kade.root.get(link, follow_redirects=False).headers["location"].endswith(f"/runs/flow-run/{run}")


def test_every_link_on_a_new_users_pages_leads_somewhere(kade):
    links = {link for path in PAGES for link in re.findall(r'href="(/[^"#]*)', kade.root.get(path).text)}
    inside = [html.unescape(link) for link in links if not link.startswith("/status/prefect")]
    assert [link for link in inside if kade.root.get(link).status_code != 200] == []
