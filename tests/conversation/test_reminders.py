import pytest

from kade.models.choices import InboundKind
from tests.conversation.playing import after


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


def test_a_reminder_can_be_named_by_its_time(kade):
    kade.tell("remind me at 3pm to call mom")
    kade.tell("remind me at 4pm to call dad")
    kade.tell("cancel the 3pm reminder")
    assert coming(kade) == [("call dad", "2027-01-12T16:00")]


def test_a_snooze_never_spends_a_reminder_before_its_time(kade):
    kade.tell("remind me at 3pm to call mom")
    assert "No changes" in kade.tell("snooze call mom for an hour")
    assert coming(kade) == [("call mom", "2027-01-12T15:00")]


def test_an_occurrence_brought_forward_does_not_come_again_at_its_usual_time(kade):
    kade.tell("remind me every day at 9am to stand")
    kade.tell("move it to today at 8am")
    assert kinds(kade.until("08:20")) == ["reminder", "follow_up"]
    assert not kade.until("12:00") and coming(kade) == [("stand", "2027-01-13T09:00")]


def test_a_snooze_past_the_next_occurrence_comes_back_when_it_said(kade):
    kade.tell("remind me every hour to drink water")
    kade.until("08:01")
    assert "11:01am" in kade.tell("snooze 3 hours")
    assert not kade.until("11:00") and kinds(kade.until("11:01")) == ["reminder"]


def test_done_after_a_downtime_answers_the_latest_occurrence(kade):
    kade.tell("remind me every day at 9am to stand")
    kade.down_until("2027-01-14T10:00")
    assert "next Fri Jan 15" in kade.tell("stand done")
    assert not kade.wait(hours=1)


def test_undoing_yesterdays_answer_leaves_todays_prompt_alone(kade):
    kade.tell("remind me every day at 9am to stand")
    kade.until("09:01")
    kade.tell("done")
    (prompt,) = kade.until("2027-01-13T09:05")
    kade.tell("undo")
    assert not kade.until("09:14") and "Done: stand" in kade.press(prompt, "Done")


def test_a_long_interval_is_given_in_days(kade):
    assert "every 3 days" in kade.tell("remind me every 72 hours to water the fern")


def test_a_second_reminder_with_some_of_the_same_words_moves_no_first():
    assert len(after("remind me at 5pm to buy 🥛", "remind me at 5pm to buy 🍞")[0]) == 2
    assert len(after("remind me at 3pm to call mom", "remind me at 6pm to call mom")[0]) == 2
    assert len(after("remind me at 3pm to check the oven", "remind me at 4pm to check the oven")[0]) == 2
