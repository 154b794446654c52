"""Editing a message earns an offer to apply the edit."""

from datetime import timedelta

from kade.models.reminders import Reminder
from kade.models.todos import Todo
from tests.servers.slack import shown


def settle(rig, slack):
    """The words of an applied edit are answered after the yes."""
    slack.wait_acked()
    rig.answer()
    rig.answer()
    return shown(slack.posts[-1])


def times(rig):
    return [f"{row.due_at.astimezone(rig.zone):%a %H:%M}" for row in rig.rows(Reminder)]


def test_a_corrected_time_replaces_the_first_on_a_yes_and_can_be_corrected_again(on_slack, slack):
    message = slack.say("remind me at 3pm to call mom")
    settle(on_slack, slack)
    for typed, before, after in (("4pm", "Tue 15:00", "Tue 16:00"), ("5pm", "Tue 16:00", "Tue 17:00")):
        slack.edit(message, f"remind me at {typed} to call mom")
        offer = settle(on_slack, slack)
        assert f"at {typed} to call mom" in offer and "Apply the edit?" in offer
        assert times(on_slack) == [before]
        slack.say("yes")
        assert "Reminder set" in settle(on_slack, slack)
        assert times(on_slack) == [after]
    posts = len(slack.posts)
    on_slack.channels.catch_up()
    settle(on_slack, slack)
    assert len(slack.posts) == posts


def test_a_no_changes_nothing_and_a_links_preview_is_no_edit(on_slack, slack):
    message = slack.say("remind me at 3pm to read example.com")
    settle(on_slack, slack)
    slack.unfurl(message)
    settle(on_slack, slack)
    assert len(slack.posts) == 1
    slack.edit(message, "remind me at 4pm to read example.com")
    settle(on_slack, slack)
    slack.say("no")
    settle(on_slack, slack)
    assert times(on_slack) == ["Tue 15:00"]


def test_an_edit_made_while_kade_was_off_is_offered_and_means_the_day_it_first_meant(kade, slack):
    rig = kade(slack, slack_app_token=None)
    rig.channels.start()
    message = slack.say("remind me tomorrow at 3pm to call mom")
    rig.channels.catch_up()
    rig.answer()
    rig.now += timedelta(days=1)
    slack.edit(message, "remind me tomorrow at 4pm to call mom")
    slack.edit(slack.say("remind me to buy milk"), "remind me to buy bread")
    rig.channels.catch_up()
    rig.answer()
    assert [todo.title for todo in rig.rows(Todo)] == ["buy bread"]
    assert sum("Apply the edit?" in shown(post) for post in slack.posts) == 1
    slack.edit(message, "remind me tomorrow at 5pm to call mom")
    rig.channels.catch_up()
    rig.answer()
    rig.tell("yes")
    rig.answer()
    assert times(rig) == ["Wed 17:00"]


def test_a_message_that_changed_nothing_is_read_again_on_a_yes(on_slack, slack):
    message = slack.say("thanks")
    settle(on_slack, slack)
    slack.edit(message, "thanks, remind me at 4pm to call mom")
    settle(on_slack, slack)
    slack.say("yes")
    settle(on_slack, slack)
    assert shown(slack.posts[-2]) == "✏️ Reading your edited message." and times(on_slack) == ["Tue 16:00"]


def test_an_edit_is_not_applied_over_newer_work(on_slack, slack):
    message = slack.say("remind me to buy milk")
    settle(on_slack, slack)
    on_slack.tell("buy milk done")
    slack.edit(message, "remind me to buy bread")
    settle(on_slack, slack)
    slack.say("yes")
    assert "since" in settle(on_slack, slack)
    assert [(todo.title, todo.status) for todo in on_slack.rows(Todo)] == [("buy milk", "done")]


def test_an_edit_on_discord_is_offered_too(kade, discord):
    rig = kade(discord)
    rig.channels.start()
    discord.wait_connected()
    message = discord.say("remind me at 3pm to call mom")
    rig.hear(1)
    discord.edit(message, "remind me at 4pm to call mom")
    rig.hear(2)
    assert "Apply the edit?" in discord.posts[-1]["content"]
    discord.say("yes")
    rig.hear(3)
    rig.channels.catch_up()
    rig.answer()
    assert times(rig) == ["Tue 16:00"]
    assert sum("Apply the edit?" in post["content"] for post in discord.posts) == 1
