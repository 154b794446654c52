"""The short fault run, and proof that its checker notices each kind of broken promise."""

from dataclasses import replace

import psutil
import pytest

from tests.e2e import prefect_tables
from tests.e2e.harness import eventually
from tests.faults.checker import LOST, REPEATED, TWICE, WRONG, check
from tests.faults.rig import Rig
from tests.faults.run import POST, Run, short_plan
from tests.faults.traffic import Kind
from tests.servers.slack import Fault

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="The tripwires and the file size limit are for Linux")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    prefect_tables.copy_into(folder / "home" / "prefect")
    with Rig(folder, KADE_WHISPER_MODEL="no-such-size") as rig:  # Doctor would load a real one.
        yield Run(rig, seed=1)


@pytest.fixture(scope="module")
def evidence(run):
    run.play(short_plan)
    return run.settle()


def verdicts(evidence, tag=None):
    return {finding.verdict for finding in check(evidence) if tag in (None, finding.tag)}


def test_nothing_is_lost_changed_twice_or_repeated(evidence):
    assert check(evidence) == []
    assert {errand.kind for errand in evidence.errands} == set(Kind)


def test_prefect_comes_back_by_itself(run, evidence):
    run.rig.kade.wait_for_prefect()


def test_health_and_doctor_say_when_the_runner_cannot_start_runs_and_it_recovers(run, evidence):
    kade = run.rig.kade
    kade.wait_for_prefect()
    with run.rig.raising("starting any run", "broken"):
        kade.run_by_hand("hourly-review")
        kade.wait_for_prefect("stalled")
        assert "fail before they begin" in kade.health()["prefect_trouble"]
        assert "It is not starting runs" in kade.cli("doctor").stdout
    kade.wait_for_prefect()


@pytest.mark.parametrize("kind", ["reply", "reminder", "dose"])
def test_checker_notices_a_post_that_is_missing_or_doubled(evidence, kind):
    post = next(post for post in evidence.posts if post.kind == kind)
    assert verdicts(replace(evidence, posts=[other for other in evidence.posts if other is not post])) == {LOST}
    assert verdicts(replace(evidence, posts=[*evidence.posts, post])) == {REPEATED}


@pytest.mark.parametrize("table", ["reminder", "todo", "note", "med", "change"])
def test_checker_notices_rows_that_are_missing_or_doubled(evidence, table):
    assert LOST in verdicts(replace(evidence, texts=evidence.texts | {table: []}))
    assert TWICE in verdicts(replace(evidence, texts=evidence.texts | {table: evidence.texts[table] * 2}))


def test_checker_notices_an_early_reminder(evidence):
    assert verdicts(replace(evidence, posts=[post._replace(at=0) for post in evidence.posts])) == {WRONG}


def test_checker_catches_a_kade_that_resends_without_looking(run, evidence):
    run.rig.set("looking for a copy", "skip")
    run.injuries.break_slack(POST, Fault.DROP_AFTER)
    eventually(lambda: not run.rig.is_set("looking for a copy"), "the look to be skipped")
    eventually(lambda: not (now := run.evidence()).unfinished and REPEATED in verdicts(now), "the repeat")


def test_checker_catches_a_kade_that_answers_twice(run, evidence):
    run.rig.set("closing", "skip")
    errand = run.user.ask(Kind.STOCK)
    eventually(lambda: {TWICE, REPEATED} <= verdicts(run.evidence(), errand.tag), "the second refill")


def test_checker_catches_a_kade_that_drops_a_reply(run, evidence):
    run.rig.set("posting a reply", "skip")
    errand = run.user.ask(Kind.NOTE)
    eventually(lambda: any(errand.tag in note for note in run.evidence().texts["note"]), "the note")
    eventually(lambda: not run.evidence().unfinished, "the outbox to empty")
    assert verdicts(run.evidence(), errand.tag) == {LOST}
