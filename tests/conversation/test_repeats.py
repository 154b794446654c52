import pytest

from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.agent import tools
from kade.models.reminders import Reminder


def sent(kade, until, kind="reminder"):
    return [f"{one.at.astimezone(kade.zone):%m-%d %H:%M}" for one in kade.until(until) if one.kind == kind]


def test_a_count_ends_a_repeat_and_outlasts_an_edit_and_a_skip(kade):
    kade.tell("remind me to water the seedlings every day at 8pm, 3 times")
    assert sent(kade, "2027-01-13T07:00") == ["01-12 20:00"]
    kade.tell("move the seedlings reminder to 7pm")
    kade.tell("skip the seedlings reminder on Thursday")
    assert sent(kade, "2027-01-20T00:00") == ["01-13 19:00", "01-15 19:00"]
    assert "that was the last one" in kade.tell("done")


def test_a_repeat_counts_from_when_it_was_done_and_still_comes_if_it_never_is(kade):
    kade.tell("remind me to water the ferns 3 days after I last did it, starting today at 6pm")
    kade.until("2027-01-13T12:00")
    kade.tell("done")
    assert sent(kade, "2027-01-20T12:00") == ["01-16 18:00", "01-19 18:00"]
    kade.tell("done")
    kade.until("2027-01-21T12:00")
    kade.tell("watered the ferns")
    assert sent(kade, "2027-01-25T12:00") == ["01-24 18:00"]


def test_done_early_settles_the_coming_one_and_asks_when_that_is_far_off(kade):
    kade.tell("remind me monthly on the 1st to pay rent")
    kade.until("2027-01-30T10:00")
    assert "next Mon Mar 1" in kade.tell("paid the rent")
    assert "done early?" in kade.tell("paid the rent")
    kade.tell("move the rent reminder to 10am")
    assert sent(kade, "2027-03-02T00:00") == ["03-01 10:00"]


def test_this_evenings_done_never_silently_eats_tomorrow_mornings_reminder(kade):
    kade.tell("remind me every day at 8am to stretch")
    kade.until("08:01")
    kade.tell("done")
    kade.until("23:00")
    assert "?" in kade.tell("stretch done")
    assert sent(kade, "09:00") == ["01-13 08:00"]


def test_an_occurrence_moved_to_the_day_before_does_not_come_twice(kade):
    kade.tell("remind me every Thursday at 7pm to take out the trash")
    kade.tell("move trash to Wednesday")
    assert sent(kade, "2027-01-22T00:00") == ["01-13 19:00", "01-21 19:00"]


def test_a_pause_outlasts_an_edit_and_ends_on_its_day_or_when_asked(kade):
    kade.tell("remind me every day at 7pm to practise")
    kade.tell("pause practise until Friday")
    kade.tell("move practise to 8pm")
    assert sent(kade, "2027-01-16T00:00") == ["01-15 20:00"]
    kade.tell("pause the practise reminder")
    assert sent(kade, "2027-02-01T12:00") == []
    assert "Paused\n• practise" in kade.tell("list reminders")
    kade.tell("resume practise")
    assert sent(kade, "2027-02-02T00:00") == ["02-01 20:00"]


@pytest.mark.parametrize(
    "request_", ["pause the vet reminder", "skip the vet reminder on Friday", "stop vet after 3 times"]
)
def test_what_needs_a_repeat_is_refused_of_a_one_off(kade, request_):
    kade.tell("remind me Friday at 3pm to call the vet")
    assert "repeat" in kade.tell(request_)
    assert sent(kade, "2027-01-16T00:00") == ["01-15 15:00"]


def test_an_important_reminder_comes_through_quiet_and_nags_at_its_pace_overnight(kade):
    kade.tell("remind me at 9:50pm to lock up, important, nag me every 10 minutes")
    kade.tell("remind me at 9:50pm to stretch")
    assert "still comes: it is important" in kade.tell("shut up until 11pm")
    assert [one.kind for one in kade.until("22:25") if "lock up" in one.text] == ["reminder"] + ["follow_up"] * 3
    assert "stretch" not in kade.last().text
    kade.tell("lock up done")
    assert sent(kade, "23:01") == ["01-12 23:00"]


def test_february_29_and_days_before_a_months_end_follow_the_calendar(kade):
    kade.tell("remind me every year on February 29 to call Robin")
    kade.tell("remind me 2 days before the end of every month to invoice")
    robin, invoice = kade.rows(Reminder)
    with kade.reading() as scope:
        following = [scope.clock.next_occurrence(row.repeat, row.due_at) for row in (robin, invoice)]
    days = [f"{at:%Y-%m-%d}" for at in (robin.due_at, invoice.due_at, *following)]
    assert days == ["2027-02-28", "2027-01-29", "2028-02-29", "2027-02-26"]


def test_the_models_tool_sets_the_same_terms(kade):
    def call(**arguments):
        with kade.writing() as scope:
            return perform(Turn(scope, 10), tools.action_for(scope.clock, "save_reminder", arguments)).id

    row = call(text="physio", repeat={"every": 2}, times=["18:00"], count=3, important=True, nag_minutes=600)
    call(id=row, skip_from="2027-01-14")
    call(id=row, nag=False)
    call(text="invoice", repeat={"month_day": -3}, times=["09:00"])
    assert sent(kade, "2027-01-30T00:00") == ["01-12 18:00", "01-16 18:00", "01-18 18:00", "01-29 09:00"]


def test_what_cannot_be_skipped_ahead_says_so_and_stores_nothing(kade):
    kade.tell("add habit stretch at 9am daily")
    assert "ahead of time" in kade.tell("skip stretch tomorrow")
    assert kade.outcome()["tasks"] == []
