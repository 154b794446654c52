from datetime import UTC, datetime, timedelta
from uuid import uuid4

from kade.deployments import wakeups
from kade.deployments.catalogue import Name
from kade.deployments.wakeups import Plan, Run, WakeUp, plan, stranded

NOW = datetime(2027, 1, 12, 13, tzinfo=UTC)


def due(seconds):
    return WakeUp(Name.DELIVER_DUE, NOW + timedelta(seconds=seconds))


def run_for(wake_up, waiting=True):
    return Run(uuid4(), wake_up.job, wake_up.at, waiting, NOW, wake_up)


def review(hours, recurring=True):
    return Run(uuid4(), Name.HOURLY_REVIEW, NOW + timedelta(hours=hours), True, NOW, recurring=recurring)


def test_each_coming_dose_reminder_and_wake_wants_a_run(world):
    for text in ("add med Lexapro at 8:30am daily", "remind me at 3pm to stretch", "remind me to buy stamps"):
        world.tell(text)
    world.tell("snooze buy stamps for an hour")
    coming = wakeups.wanted(world.runtime)
    assert {WakeUp(Name.DELIVER_DUE, world.at(at)) for at in ("08:30", "15:00", "2027-01-13T08:30")} <= coming
    assert [one.at for one in coming if one.job is Name.WAKE_SNOOZED] == [world.at("08:00")]


def test_edit_replaces_only_the_run_that_moved():
    kept, moved = run_for(due(60)), run_for(due(120))
    assert plan({due(60), due(180)}, [kept, moved], NOW) == Plan(create=[due(180)], delete=[moved])


def test_run_that_is_already_waiting_for_its_instant_gets_no_twin():
    twin = run_for(due(3))
    assert plan({due(3)}, [twin, run_for(due(3), waiting=False)], NOW) == Plan(delete=[twin])


def test_what_is_due_too_soon_is_left_to_the_lifeline():
    assert plan({due(0.5)}, [], NOW) == Plan()


def test_overdue_runs_are_cancelled_but_a_slightly_late_one_may_still_start():
    overdue = run_for(due(-3600))
    assert plan(set(), [overdue, run_for(due(-2))], NOW) == Plan(cancel=[overdue])


def test_piled_up_reviews_make_one_and_a_run_by_hand_is_left_alone():
    late = [review(-2), review(-3)]
    assert plan(set(), [*late, review(-1), review(1), review(-5, recurring=False)], NOW) == Plan(cancel=late)


def test_run_from_before_a_restart_is_stranded_unless_a_worker_may_have_it():
    since = NOW + timedelta(seconds=5)
    dose, chat = run_for(due(0), waiting=False), Run(uuid4(), Name.INBOUND_DM, NOW, False, NOW)
    assert stranded(dose, since, since, pooled=False) and stranded(chat, since, since, pooled=True)
    assert not stranded(dose, since, since, pooled=True)
    assert stranded(dose, since, NOW + timedelta(hours=3), pooled=True)


def test_run_made_a_moment_ago_is_not_stranded():
    chat = Run(uuid4(), Name.INBOUND_DM, NOW, False, NOW)
    assert not stranded(chat, NOW - timedelta(hours=1), NOW + timedelta(seconds=1), pooled=False)
