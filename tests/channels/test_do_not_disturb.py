"""In Slack's Do Not Disturb hours a post succeeds, and the phone stays silent."""

from datetime import time

import pytest

from kade.channels import setup
from kade.cli import silent_doses
from kade.domain.meds import meds
from kade.models.choices import ChannelName, MessageKind
from kade.models.messages import Message
from kade.models.schedule import DoseTime, MedSpec, Schedule
from tests.servers.slack import OWNER, Fault, shown


@pytest.fixture
def asleep(kade, slack):
    """A Kade whose owner's Slack is silent from 10pm to 9am."""

    def make(*others):
        rig = kade(slack, *others)
        slack.do_not_disturb[OWNER] = [int(rig.at(at).timestamp()) for at in ("2027-01-11T22:00", "2027-01-12T09:00")]
        return rig

    return make


def sent(rig):
    return [message.sent_at is not None for message in rig.rows(Message, Message.kind == MessageKind.DOSE)]


def test_a_dose_in_those_hours_also_goes_to_the_next_channel_and_a_later_one_does_not(asleep, slack, ntfy):
    rig = asleep(ntfy)
    rig.tell("add med Iron at 10am daily")
    rig.dose_due()
    (push,) = ntfy.pushes(rig.topic)
    assert "Lexapro" in push["message"] and len(slack.posts) == 1
    rig.tap(push, "Taken")
    before = len(ntfy.pushes(rig.topic))
    rig.live("10:00")
    assert "Iron" in shown(slack.posts[-1]) and len(ntfy.pushes(rig.topic)) == before
    assert sent(rig) == [True, True]


def test_when_the_next_channel_fails_the_one_after_it_rings(asleep, discord, ntfy):
    rig = asleep(discord, ntfy)
    discord.fail("send", 50007)
    rig.dose_due()
    assert "Lexapro" in ntfy.pushes(rig.topic)[0]["message"]


def test_when_no_other_channel_works_the_silent_post_counts_so_follow_ups_still_come(asleep, slack, discord):
    rig = asleep(discord)
    discord.fail("send", 50007, times=20)
    rig.dose_due()
    rig.live("09:15")
    assert sent(rig) == [True]
    assert len(rig.rows(Message, Message.kind == MessageKind.FOLLOW_UP)) == 2


def test_with_slack_alone_the_user_is_told_once_and_doctor_names_the_dose(asleep, slack):
    rig = asleep()
    assert silent_doses.of_owner(rig.runtime).ok
    rig.tell("add med Iron at 10am daily")
    rig.dose_due()
    rig.live("2027-01-13T08:31")
    assert sum("stayed silent" in shown(post) for post in slack.posts) == 1
    found = silent_doses.of_owner(rig.runtime)
    assert not found.ok and "kade setup ntfy" in found.mend
    assert found.text.endswith("silent from 10:00pm to 9:00am, which covers Lexapro at 8:30am.")


def test_doctor_is_content_when_another_channel_will_ring(asleep, ntfy):
    rig = asleep(ntfy)
    rig.tell("add med Lexapro at 8:30am daily")
    found = silent_doses.of_owner(rig.runtime)
    assert found.ok and "Lexapro" in found.text and "ntfy" in found.text


def test_the_hours_last_read_stand_while_slack_will_not_say(asleep, slack, ntfy):
    rig = asleep(ntfy)
    rig.tell("remind me at 8am to stretch")
    rig.live("08:00")
    rig.tell("done")
    slack.fail("dnd.info", Fault.ERROR)
    rig.dose_due()
    assert "Lexapro" in ntfy.pushes(rig.topic)[-1]["message"]


def test_an_app_from_the_earlier_manifest_still_delivers_and_doctor_says_how_to_update_it(asleep, slack):
    slack.scopes.remove("dnd:read")
    rig = asleep()
    rig.dose_due()
    assert (len(slack.posts), sent(rig)) == (1, [True])
    findings = setup.check(rig.runtime.settings)
    assert all(found.ok for found in findings)
    assert ["manifest.json" in found.mend for found in findings if "Home tab" in found.text] == [True]


def test_doctor_names_a_member_whose_dose_would_be_silent_but_not_their_med(asleep, slack, ntfy):
    rig = asleep(ntfy)
    rig.add_member("sam")
    rig.channels.set_address("sam", ChannelName.SLACK, "U0SAM")
    slack.do_not_disturb["U0SAM"] = slack.do_not_disturb[OWNER]
    with rig.runtime.writing("sam") as scope:
        meds.add(scope, MedSpec(name="Truvada", schedule=Schedule(times=[DoseTime(at=time(at)) for at in (8, 12)])))
    [found] = silent_doses.of_members(rig.runtime)
    assert found.text.startswith("For sam") and found.text.endswith("9:00am, which covers what they take at 8:00am.")
    assert not found.ok and "Truvada" not in str(found)
    rig.channels.set_address("sam", ChannelName.NTFY)
    assert list(silent_doses.of_members(rig.runtime)) == []
