"""Slack's Home tab: the day with its buttons, kept current."""

import pytest

from kade.channels import boards
from kade.channels.slack import home
from kade.domain.todos import todos
from kade.domain.views import board
from kade.models.choices import ChannelName, InboundKind
from kade.models.reminders import Reminder
from kade.models.todos import Todo
from tests.servers.loopback import wait_until
from tests.servers.slack import OWNER, Fault, buttons, shown


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(boards, "_SETTLE", 0.02)
    monkeypatch.setattr(boards, "_LOOK_AGAIN", 0.1)


def labels(view):
    return [button["text"]["text"] for button in buttons(view)]


def test_it_shows_the_day_and_follows_each_press(on_slack, slack):
    slack.wait_for_home("Nothing on today")
    for text in ("add <b>taxes</b> to top 3", "add med Iron at 9pm daily", "remind me at 3pm to call mom"):
        on_slack.tell(text)
    on_slack.dose_due()
    view = slack.wait_for_home("Lexapro (8:30am): not logged")
    for words in ("Tue Jan 12", "Top 3\n&lt;b&gt;taxes", "Iron (9:00pm): still to come", "3:00pm ⏰ call mom"):
        assert words in shown(view)
    assert labels(view) == ["Taken", "Skip", "Snooze", "Done"]
    slack.press(view, "Taken")
    slack.press(view, "Done")
    on_slack.hear(2)
    assert (on_slack.doses(), on_slack.rows(Todo)[0].status) == (["taken"], "done")
    assert labels(slack.posts[0]) == []
    wait_until(lambda: not labels(slack.homes[OWNER]))
    assert "taken at 8:30am" in shown(slack.homes[OWNER])

    slack.press(view, "Skip")
    on_slack.hear(3)
    assert on_slack.doses() == ["taken"] and "already taken" in shown(slack.posts[-1])


def test_it_turns_to_the_next_day_by_itself_and_is_not_redrawn_for_nothing(on_slack, slack):
    slack.wait_for_home("Tue Jan 12")
    on_slack.tell("thanks")
    on_slack.now = on_slack.at("2027-01-13T07:00")
    slack.wait_for_home("Wed Jan 13")
    assert slack.calls.count("views.publish") == 2


def test_an_old_tab_cannot_answer_a_later_occurrence(on_slack, slack):
    on_slack.tell("remind me every day at 8am to feed the cat")
    on_slack.live("08:00")
    old = slack.wait_for_home("Overdue\nfeed the cat")
    on_slack.live("2027-01-13T08:00")
    slack.press(old, "Done")
    on_slack.hear(1)
    assert on_slack.rows(Reminder)[0].open_for == on_slack.now
    wait_until(lambda: buttons(slack.homes[OWNER]) not in ([], buttons(old)))
    slack.press(slack.homes[OWNER], "Done")
    on_slack.hear(2)
    assert on_slack.rows(Reminder)[0].open_for is None


def test_each_member_sees_and_presses_only_their_own(on_slack, slack):
    on_slack.add_member("sam")
    on_slack.channels.set_address("sam", ChannelName.SLACK, "U0SAM")
    on_slack.tell("add taxes to top 3")
    slack.open_home("U0STRANGER")
    slack.press(slack.wait_for_home("taxes"), "Done", user="U0SAM")
    slack.wait_acked()
    on_slack.answer()
    assert on_slack.rows(Todo)[0].status == "open"
    assert "taxes" not in shown(slack.wait_for_home("Nothing on today", "U0SAM"))
    assert set(slack.homes) == {OWNER, "U0SAM"}


def test_an_app_with_no_home_tab_works_and_gets_one_once_it_is_updated(kade, slack):
    slack.home_tab = False
    rig = kade(slack)
    rig.channels.start()
    wait_until(lambda: "views.publish" in slack.calls and slack.sockets)
    rig.dose_due()
    assert (len(slack.posts), slack.calls.count("views.publish")) == (1, 1)
    slack.home_tab = True
    slack.fail("views.publish", Fault.ERROR)
    slack.open_home()
    assert "Taken" in labels(slack.wait_for_home("Lexapro"))


def test_the_fullest_day_fits_slacks_limits_and_says_what_is_left_out(kade, slack):
    rig = kade(slack)
    with rig.writing() as scope:
        for number in range(15):
            todos.add(scope, f"{number} " + "&" * 400, due_on=scope.clock.today)
    for letter in "ABCDEFGHIJKL":
        rig.tell(f"remind me at 8am to water plant {letter}{letter}")
    rig.dose_due(*(f"Vitamin {letter}{number}" for number, letter in enumerate("BCDEFGHJKLMN")))
    with rig.reading() as scope:
        page = board.of(scope)
    rig.channels.get(ChannelName.SLACK).show_board(OWNER, page)
    assert slack.homes[OWNER] == home.view(page)
    assert shown(slack.homes[OWNER]).count(" more") == 3


@pytest.mark.parametrize(
    "value", ["done:todo:999:", "done:note:1:", "done:dose:x:", "eat:todo:1:", "done:dose:1:never"]
)
def test_a_button_that_leads_nowhere_changes_nothing(kade, slack, value):
    assert "No changes" in kade(slack).tell(value, kind=InboundKind.BUTTON)
