from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from kade.channels import links as tokens
from kade.channels.ntfy import Ntfy
from kade.cli.setup import trial
from kade.domain.core.errors import Reason, Refusal
from kade.domain.people import users
from kade.models.choices import ChannelName, MessageKind
from kade.models.reminders import Reminder
from kade.settings import checked
from tests.servers.loopback import wait_until


def token_of(push, index=0):
    return push["actions"][index]["url"].rpartition("/b/")[2]


@pytest.mark.parametrize("server", ["ntfy", "locked_ntfy"])
@pytest.mark.parametrize(("label", "status"), [("Taken", "taken"), ("Skip", "skipped"), ("Snooze", "pending")])
def test_a_pushs_button_answers_the_dose_and_clears_the_push(kade, request, server, label, status):
    ntfy = request.getfixturevalue(server)
    rig = kade(ntfy)
    rig.dose_due()
    (push,) = ntfy.on_screen(rig.topic)
    assert push["priority"] == 5
    rig.tap(push, label)
    assert rig.doses() == [status]
    (receipt,) = ntfy.on_screen(rig.topic)
    assert (receipt["priority"], [action["label"] for action in receipt["actions"]]) == (2, ["Undo"])


def test_a_pushs_button_answers_the_test_reminder_of_setup(kade, ntfy, monkeypatch, capsys):
    monkeypatch.setattr(trial, "ANSWER_SECONDS", 30)
    rig = kade(ntfy)
    with ThreadPoolExecutor() as pool:
        setup = pool.submit(trial._remind, rig.runtime)
        wait_until(lambda: rig.rows(Reminder))
        rig.live(seconds=1)
        rig.tap(ntfy.pushes(rig.topic)[0], "Done")
        setup.result()
    assert "It works" in capsys.readouterr().out


def test_doses_due_together_share_three_buttons(kade, ntfy):
    rig = kade(ntfy)
    rig.dose_due("Lexapro", "Vyvanse", "Zinc")
    rig.tell("skip the zinc")
    rig.send()
    (push,) = ntfy.on_screen(rig.topic)
    assert push["priority"] == 2
    assert [action["label"] for action in push["actions"]] == ["All taken", "Skip all", "Snooze all"]
    rig.tap(push, "All taken")
    assert rig.doses() == ["taken", "taken", "skipped"]


def test_a_push_has_no_buttons_when_the_phone_cannot_reach_kade(kade, ntfy):
    rig = kade(ntfy, kade_public_url=None)
    rig.dose_due()
    assert "actions" not in ntfy.pushes(rig.topic)[0]


def test_a_not_logged_notice_does_not_ring(kade, ntfy):
    rig = kade(ntfy)
    rig.dose_due()
    rig.live("10:30")
    assert [push["priority"] for push in ntfy.pushes(rig.topic)][:4] == [5, 4, 4, 2]


def test_long_and_non_ascii_text_arrives_whole(kade, ntfy):
    rig = kade(ntfy)
    rig.post(text := '薬を飲む😀"é\\n' * 1500, MessageKind.REMINDER)
    rig.send()
    assert "".join(push["message"] for push in ntfy.on_screen(rig.topic)) == text


@pytest.mark.parametrize(
    ("settings", "discreet"),
    [
        ({"ntfy_topic_template": "kade-x"}, True),
        ({"ntfy_base_url": "https://NTFY.sh/"}, True),
        ({"ntfy_base_url": "https://ntfy.sh", "ntfy_med_names": "yes"}, False),
        ({"ntfy_base_url": "http://127.0.0.1:1"}, False),
        ({"ntfy_base_url": "https://push.example.org"}, True),
        ({"ntfy_base_url": "https://push.example.org", "ntfy_auth_token": "tk_1"}, False),
        ({"ntfy_base_url": "http://pi.local"}, False),
    ],
)
def test_a_public_server_gets_none_of_the_users_words_unless_the_user_says_so(tmp_path, settings, discreet):
    assert Ntfy(checked(tmp_path, settings)).discreet is discreet


def test_a_discreet_push_never_names_the_med_from_prompt_to_receipt(kade, ntfy):
    rig = kade(ntfy, ntfy_med_names="false")
    rig.dose_due("Lexapro", "Vyvanse")
    rig.tell("skip the vyvanse")
    rig.live("08:45")
    rig.tap(ntfy.on_screen(rig.topic)[-1], "Taken")
    assert rig.doses() == ["taken", "skipped"]
    assert ntfy.pushes(rig.topic)[-1]["message"].startswith("Saved")
    everything = str(ntfy.events(rig.topic)).lower()
    assert "lexapro" not in everything
    assert "vyvanse" not in everything


def test_the_default_topic_is_random_and_outlives_a_restart(kade, ntfy):
    rig = kade(ntfy)
    topic = rig.topic
    rig.channels.sync_addresses()
    rig.add_member("sam")
    assert rig.topic == topic != rig.channels.set_address("sam", ChannelName.NTFY)
    assert len(topic) > 32


@pytest.mark.parametrize("token", [None, "tk_wrong"])
def test_a_server_that_refuses_kade_is_not_counted_as_having_the_dose(kade, locked_ntfy, token):
    rig = kade(locked_ntfy, ntfy_auth_token=token)
    rig.dose_due()
    assert "NTFY_AUTH_TOKEN" in rig.address(ChannelName.NTFY).error
    rig.until("11:00")
    assert rig.doses() == ["not_reminded"]


def test_a_link_cannot_be_altered_and_ends_with_time_or_a_new_api_token(kade, ntfy):
    rig = kade(ntfy)
    rig.dose_due()
    (push,) = ntfy.pushes(rig.topic)
    taken, skip = token_of(push), token_of(push, 1)

    def refused(token):
        with pytest.raises(Refusal) as caught, rig.runtime.database.read() as session:
            tokens.read(session, token, rig.now)
        return caught.value.reason

    spliced = f"{skip.rpartition('.')[0]}.{taken.rpartition('.')[2]}"
    assert {refused(bad) for bad in (spliced, "", ".", "é.é", "\0", taken[:-5], "x" * 10**6)} == {Reason.NOT_FOUND}
    rig.now += tokens.LASTS + timedelta(seconds=1)
    assert refused(taken) is Reason.CONFLICT
    with rig.writing() as scope:
        scope.user.token = users.new_token()
    assert refused(taken) is Reason.NOT_FOUND
