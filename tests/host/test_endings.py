"""Each way that a run can end. The flows' bodies run with their tasks as plain calls; tests/e2e asks real Prefect."""

import errno
from datetime import timedelta
from pkgutil import resolve_name

import pytest

from kade.admin import backups
from kade.deployments.catalogue import Job, Name
from kade.domain.core import trail
from kade.domain.due import queueing
from kade.domain.people import users
from kade.domain.review.coaching import Verdict
from kade.host import lifeline
from kade.models.choices import ChannelName, DeliveryStatus, InboundKind
from kade.models.messages import Inbound
from kade.steps import daily_report, due_work, endings, inbound, memory, pending_runs, review, run_names, voice
from kade.steps.endings import Copy
from kade.steps.faults import StepFailed

SECRET = "my diagnosis"


@pytest.fixture
def run(world, monkeypatch):
    # Prefect takes seconds to import, and every process of the suite collects this file.
    from prefect import Task
    from prefect.states import Completed, Failed

    from kade.flows import outcomes
    from kade.tasks import base, upkeep

    def plainly(task, *arguments, return_state=False):
        try:
            result = task.fn(*arguments)
        except StepFailed:
            if return_state:
                return Failed()
            raise
        return Completed() if return_state else result

    def run(job, *arguments):
        flow = resolve_name(Job(job).entrypoint)
        with trail.following(pending_runs.noting(f"run at {world.now}", [])) as followed:
            ending = endings.despite(outcomes._or_failed(lambda: flow.fn.__wrapped__(*arguments)), followed.trouble)
        assert SECRET not in ending.message
        return ending.name, ending.failed

    monkeypatch.setattr(base, "_runtime", world.runtime)
    monkeypatch.setattr(Task, "__call__", plainly)
    monkeypatch.setattr(upkeep.publish_report, "fn", lambda: None)
    return run


def raising(error):
    def step(*_):
        raise error

    return step


def test_message_ends_as_answered_as_left_for_later_or_as_given_up(run, store, monkeypatch):
    assert run(Name.INBOUND_DM, store("remind me to buy stamps"), "me") == ("AnsweredByRules", False)
    monkeypatch.setattr(inbound, "answer_by_rules", raising(OSError(errno.ENOSPC, SECRET)))
    assert run(Name.INBOUND_DM, waiting := store("thanks"), "me") == ("LeftInInbox", True)
    monkeypatch.setattr(inbound, "answer_by_rules", raising(ValueError(SECRET)))
    assert run(Name.INBOUND_DM, waiting, "me") == ("GaveUp", True)


def test_memo_that_is_not_audio_ends_as_declined(world, run, store, tmp_path):
    (page := tmp_path / "page").write_text("<html>Sign in</html>")
    with page.open("rb") as file:
        memo = store("", kind=InboundKind.VOICE, audio=voice.store_upload(world.runtime, file))
    assert run(Name.VOICE_MEMO, memo, "me") == ("Declined", False)


def test_due_run_ends_by_what_it_found(world, run, monkeypatch):
    for text in ("remind me at 3pm to stretch", "remind me to buy stamps", "snooze buy stamps until 4pm"):
        world.tell(text)
    assert run(Name.DELIVER_DUE) == ("NothingDue", False)
    assert run(Name.DELIVER_DUE, world.at("15:00")) == ("WrongTime", False)
    world.now = world.at("15:00")
    with monkeypatch.context() as broken:
        broken.setattr(queueing, "run", lambda *_: False)
        assert run(Name.DELIVER_DUE) == ("PartlyDone", True)
    assert run(Name.DELIVER_DUE) == ("Delivered", False)
    world.now = world.at("16:00")
    assert run(Name.WAKE_SNOOZED) == ("Woken", False)


def test_upkeep_names_a_failed_backup_apart_from_other_chores(run, monkeypatch):
    assert run(Name.BUILD_MED_SCHEDULE) == ("Planned", False)
    monkeypatch.setattr(memory, "fold_conversations", raising(ValueError(SECRET)))
    assert run(Name.BUILD_MED_SCHEDULE) == ("PartlyDone", True)
    monkeypatch.setattr(backups, "daily", raising(OSError(errno.EACCES, SECRET)))
    assert run(Name.BUILD_MED_SCHEDULE) == ("BackupFailed", True)


def test_review_ends_as_its_verdict_and_a_nudge_for_anyone_comes_first(world, run, monkeypatch):
    states = ["Nudged", "Silent", "Unchanged", "Quiet", "Capped", "BackingOff"]
    with world.runtime.database.write() as session:
        users.create(session, "sam", "UTC", world.now)
    for verdict, state in zip(Verdict, states, strict=True):
        given = {"me": Verdict.BACKING_OFF, "sam": verdict}
        monkeypatch.setattr(review, "review", lambda _, user, __, given=given: review.Outcome(given[user], world.now))
        assert run(Name.HOURLY_REVIEW) == (state, False)
    monkeypatch.setattr(review, "review", raising(ValueError(SECRET)))
    assert run(Name.HOURLY_REVIEW) == ("PartlyDone", True)
    monkeypatch.setattr(due_work, "user_ids", raising(ValueError(SECRET)))
    assert run(Name.HOURLY_REVIEW) == ("Failed", True)


def copy(status, error=None, channel=ChannelName.SLACK, mirror=False):
    return Copy(1, 1, channel, DeliveryStatus(status), mirror, error, refused=False)


@pytest.mark.parametrize(
    ("copies", "after_failing", "state"),
    [
        ([], False, "Delivered"),
        ([copy("sent")], False, "Delivered"),
        ([copy("withdrawn")], False, "Delivered"),
        ([copy("pending", "Slack is down.")], False, "Undelivered"),
        ([copy("pending", "Slack is down."), copy("sent", mirror=True)], False, "Undelivered"),
        ([copy("withdrawn", "Slack is down.")], True, "Undelivered"),
        ([copy("pending", "Slack is down."), copy("sent", channel=ChannelName.NTFY)], False, "PartlyDelivered"),
        ([copy("sent")], True, "DeliveredLate"),
    ],
)
def test_run_is_green_only_if_its_message_arrived_or_was_no_longer_needed(copies, after_failing, state):
    ending = endings.with_delivery(endings.done("Delivered"), copies, after_failing=after_failing)
    assert (ending.name, ending.failed) == (state, state == "Undelivered")
    assert all(one.error in ending.message for one in copies if one.error)


def test_late_delivery_does_not_hide_that_the_model_had_failed():
    failure = endings.failed("ModelFailed", "The model is overloaded.")
    assert endings.with_delivery(failure, [copy("sent")], after_failing=True) == failure


def test_lifeline_keeps_its_work_for_prefect_until_it_is_two_weeks_old(world, store, monkeypatch):
    store(f"remind me at 3pm to mention {SECRET}")
    lifeline.answer(world.runtime, world.rows(Inbound)[0])
    world.now = world.at("15:00")
    lifeline.queue_due(world.runtime, lambda at: False, lambda: None)
    lifeline.review_everyone(world.runtime)
    lifeline.back_up(world.runtime)
    monkeypatch.setattr(backups, "daily", raising(OSError(errno.ENOSPC, SECRET)))
    world.now += timedelta(hours=1)
    lifeline.back_up(world.runtime)
    kept = pending_runs.with_news(world.runtime, 10)
    assert [(run_names.name(world.runtime, one.kind, one.at), one.ending.name) for one in kept] == [
        ("message, Tue 7:00am", "AnsweredByRules"),
        ("reminder, Tue 3:00pm", "Delivered"),
        ("review, Tue 3:00pm", "Unchanged"),
        ("backup, Tue 3:00pm", "BackedUp"),
        ("backup, Tue 4:00pm", "BackupFailed"),
    ]
    assert "ENOSPC" in kept[-1].steps[0].failure and SECRET not in str(kept)
    world.now += timedelta(days=15)
    pending_runs.forget_old(world.runtime)
    assert not pending_runs.with_news(world.runtime, 10)


def test_coming_run_is_named_for_the_kinds_of_thing_due_then(world):
    for text in ("add med Lexapro at 8:30am daily", "remind me at 8:30am to stretch"):
        world.tell(text)
    kind = run_names.of_instant(world.runtime, at := world.at("08:30"), wakes=False)
    assert run_names.name(world.runtime, kind, at) == "dose + reminder, Tue 8:30am"


def test_daily_report_has_counts_lateness_failures_and_spend_but_no_words(world):
    for text in ("add med Lexapro at 8:30am daily", "remind me at 8am to stretch"):
        world.tell(text)
    world.until("08:20")
    world.down_until("08:40")
    world.until("08:41")
    report = daily_report.markdown(world.runtime, {"ModelFailed": 2})
    expected = ("text: 2", "dose: 1", "reminder: 1", "Median 300.0 s, worst 600.0 s", "ModelFailed: 2", "$0.00")
    assert [part for part in expected if part not in report] == []
    assert "Lexapro" not in report and "stretch" not in report
