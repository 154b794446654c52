import pytest

from kade.models.choices import InboundKind


def coming(kade):
    return [(row["text"], row["due_at"][:16]) for row in kade.outcome()["reminders"]]


def kinds(messages):
    return [message.kind for message in messages]


def test_the_receipt_gives_weekday_date_and_local_time(kade):
    assert "Tue Jan 12, 3:00pm" in kade.tell("remind me at 3pm to call mom")


def test_an_unanswered_reminder_follows_up_once_and_then_stays_under_overdue(kade):
    kade.tell("remind me at 9am to call mom")
    assert kinds(kade.wait(days=2)) == ["reminder", "follow_up"]
    assert "Overdue\n• call mom" in kade.tell("what's on today")


def test_nagging_goes_on_until_it_is_answered(kade):
    kade.tell("remind me at 9am to call mom, keep nagging me")
    assert kinds(kade.until("10:00")) == ["reminder"] + ["follow_up"] * 4
    kade.tell("done")
    assert kade.wait(hours=5) == []


@pytest.mark.parametrize(
    ("move", "due"),
    [
        ("to 4", "2027-01-13T16:00"),
        ("to in 2 days", "2027-01-14T15:00"),
        ("to friday", "2027-01-15T15:00"),
        ("to friday at 9am", "2027-01-15T09:00"),
    ],
)
def test_a_move_keeps_what_it_does_not_mention(kade, move, due):
    kade.tell("remind me tomorrow at 3pm to call mom")
    kade.tell(f"move call mom {move}")
    assert coming(kade) == [("call mom", due)]


def test_after_downtime_a_recurring_reminder_is_sent_once(kade):
    kade.tell("remind me every day at 9am to water the fern")
    kade.down_until("2027-01-15T12:00")
    assert kinds(kade.wait(minutes=1)) == ["reminder"]
    assert coming(kade) == [("water the fern", "2027-01-16T09:00")]


def test_monthly_on_the_31st_falls_on_each_last_day(kade):
    kade.tell("remind me on the 31st every month to pay rent")
    sent = [message for message in kade.until("2027-05-01T00:00") if message.kind == "reminder"]
    assert [f"{message.at.astimezone(kade.zone):%m-%d}" for message in sent] == ["01-31", "02-28", "03-31", "04-30"]


def test_a_message_is_read_as_of_when_it_was_sent(kade):
    sent_at = kade.now
    kade.down_until("12:00")
    kade.tell("remind me in 6 hours to call mom", sent_at=sent_at)
    assert coming(kade) == [("call mom", "2027-01-12T13:00")]


def test_a_reply_answers_the_reminder_it_replies_to(kade):
    kade.tell("remind me at 9am to call mom")
    kade.tell("remind me at 9:05am to feed the cat")
    first, _ = kade.until("09:06")
    assert "call mom" in kade.tell("done", replying_to=first)


def test_a_check_mark_answers_a_reminder_and_is_only_a_nod_elsewhere(kade):
    kade.tell("remind me at 9am to call mom")
    assert kade.tell("", replying_to=kade.last(), kind=InboundKind.CHECK_MARK) is None
    (reminder,) = kade.until("09:01")
    assert "Done: call mom" in kade.tell("", replying_to=reminder, kind=InboundKind.CHECK_MARK)


def test_yesterdays_button_does_not_answer_todays_occurrence(kade):
    kade.tell("remind me every day at 9am to water the fern")
    yesterday, *_, today = kade.until("2027-01-13T09:01")
    assert kade.card(yesterday).items[0].buttons == ()
    assert kade.card(today).items[0].buttons


def test_a_second_done_does_not_reach_back_to_something_snoozed(kade):
    kade.tell("remind me at 9am to call mom")
    kade.until("09:01")
    kade.tell("snooze until tomorrow")
    kade.tell("remind me to buy milk")
    kade.tell("milk done")
    assert "?" in kade.tell("done")
    assert coming(kade) == [("call mom", "2027-01-13T09:00")]


def test_cancelling_every_reminder_waits_for_a_yes(kade):
    kade.tell("remind me at 9am to call mom")
    kade.tell("remind me at 10am to feed the cat")
    assert "2 reminders?" in kade.tell("cancel all reminders")
    assert len(coming(kade)) == 2
    kade.tell("yes")
    assert coming(kade) == []
