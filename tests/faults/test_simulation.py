"""A short run of the fault simulation, and proof that it notices a broken Kade."""

import pytest

from kade.chat import replying
from kade.domain.outbox import send_results
from kade.models.choices import DeliveryStatus
from tests.faults.checker import LOST, REPEATED, TWICE
from tests.faults.simulation import services
from tests.faults.simulation.episode import run

SHORT = 8


def test_nothing_is_lost_or_done_twice_and_a_seed_plays_the_same_again():
    (episode, findings), (again, _) = (run(4, errands=SHORT) for _ in range(2))
    assert findings == []
    assert episode.fate.faults.total() > 15
    assert episode.fate.trace == again.fate.trace


def test_nothing_is_lost_or_done_twice_on_postgresql(postgres):
    assert run(3, postgres.new_database(), errands=SHORT)[1] == []


def _closing_late(close=replying.close):
    """The first answer to each message is committed without the mark that it is answered."""

    def broken(turn, now):
        turn.inbound.attempts += 1
        if turn.inbound.attempts > 1:
            close(turn, now)

    return broken


def _drop(scope, address, copy, wait):
    send_results.finish(copy, DeliveryStatus.WITHDRAWN)


PLANTED = {
    "it resends without looking": (services.Slack, "find", lambda *_: None, REPEATED),
    "it leaves a message open after answering": (replying, "close", _closing_late(), TWICE),
    "it drops a copy that failed": (send_results, "channel_failed", _drop, LOST),
}


@pytest.mark.parametrize("fault", PLANTED)
def test_the_checker_catches_a_planted_fault(fault, monkeypatch):
    owner, name, broken, verdict = PLANTED[fault]
    monkeypatch.setattr(owner, name, broken)
    assert any(verdict in {one.verdict for one in run(seed, errands=3)[1]} for seed in range(0, 60, 5))
