import pytest

from tests.doses.reading import statuses, taken, times


@pytest.fixture
def world(world):
    world.tell("add med Lexapro 10 mg at 8:30am daily with food")
    return world


def test_doses_due_together_share_a_message_that_says_when_each_was_last_taken(world):
    world.tell("add med Buspar at 8:30am daily")
    world.until("08:37")
    world.tell("took the lexapro")
    world.until("20:00")
    (prompt,) = world.until("08:30")
    _, lexapro, buspar = prompt.text.splitlines()
    assert all(fact in lexapro for fact in ("Lexapro 10 mg", "8:30am", "with food", "8:37am"))
    assert "nothing earlier" in buspar


@pytest.mark.parametrize(("own", "other"), [("lithium", "Librium"), ("amoxicillin", "ampicillin")])
def test_another_drug_is_not_read_as_a_slip_of_the_users_own(world, own, other):
    world.tell(f"add med {own} at 8:30am daily")
    world.until("08:35")
    assert other in world.tell(f"took my {other}")
    assert not any(dose["status"] == "taken" for dose in world.outcome()["doses"])
    assert own in world.tell(f"took my {own[:-2]}{own[-1]}")
    assert any(dose["status"] == "taken" for dose in world.outcome()["doses"])


def test_the_friendly_line_varies_and_nothing_says_not_taken(world):
    messages = world.wait(days=7)
    assert len({message.text.splitlines()[0] for message in messages if message.kind == "dose"}) == 7
    said = " ".join([*(message.text for message in messages), world.tell("show my adherence")]).lower()
    assert "not logged" in said and "not taken" not in said


def test_when_a_snooze_ends_the_sequence_restarts(world):
    world.until("08:50")
    world.tell("snooze for 3 hours")
    sent = [(message.kind, *times(world, [message], message.kind, "%H:%M")) for message in world.until("18:00")]
    assert sent == [("dose", "11:50"), ("follow_up", "12:05"), ("follow_up", "12:35"), ("missed", "13:50")]


def test_a_dose_snoozed_for_days_before_it_was_sent_still_comes(world):
    world.tell("snooze lexapro until Friday 3pm")
    assert "Fri 15:00" in times(world, world.wait(days=4))


def test_undoing_a_snooze_that_has_ended_does_not_prompt_again(world):
    world.down_until("12:00")
    world.wait(minutes=1)
    world.tell("snooze lexapro for 10 minutes")
    assert times(world, world.wait(minutes=11)) == ["Tue 12:11"]
    world.tell("undo")
    assert (times(world, world.until("20:00")), statuses(world)) == ([], ["missed"])


def test_follow_ups_can_be_changed_in_chat(world):
    world.tell("follow up on doses after 5 and 10 minutes")
    assert times(world, world.until("12:00"), "follow_up") == ["Tue 08:35", "Tue 08:40"]


def test_taken_up_to_two_hours_early_counts_for_the_coming_dose(world):
    world.tell("took my lexapro")
    assert (world.until("20:00"), taken(world)) == ([], [("Tue 08:30", "Tue 07:00")])


def test_an_early_report_is_asked_about_when_an_earlier_dose_is_unanswered(world):
    world.tell("add a dose of lexapro at 2pm")
    world.until("13:00")
    assert "?" in world.tell("took my lexapro") and taken(world) == []
    world.tell("the morning one")
    assert taken(world) == [("Tue 08:30", "Tue 13:00")]


def test_where_no_dose_fits_kade_asks(world):
    world.tell("add med Trazodone at 11pm daily")
    assert "?" in world.tell("took my trazodone") and taken(world) == []


def test_a_dose_that_was_not_logged_can_be_corrected_and_back_dated(world):
    world.until("15:00")
    assert statuses(world) == ["missed"]
    world.tell("took my lexapro at 9am")
    assert taken(world) == [("Tue 08:30", "Tue 09:00")]


def test_another_dose_is_recorded_with_a_warning(world):
    world.until("08:31")
    world.tell("took it")
    world.until("09:01")
    assert "30 min from another dose" in world.tell("I took another")
    assert statuses(world) == ["taken", "taken"]


def test_after_deactivating_a_sent_dose_can_be_answered_and_is_not_chased(world):
    world.until("08:31")
    world.tell("stop lexapro")
    assert world.until("08:50") == []
    assert "Lexapro" not in world.tell("what now?")
    world.tell("took it")
    assert (world.wait(days=3), statuses(world)) == ([], ["taken"])


@pytest.mark.parametrize(
    ("back", "kind", "status"), [("10:29", "dose", "pending"), ("10:30", "digest", "not_reminded")]
)
def test_two_hours_is_where_a_late_dose_goes_to_the_digest(world, back, kind, status):
    world.down_until(back)
    (message,) = world.wait(minutes=1)
    assert (message.kind, statuses(world), "late, was due" in message.text) == (kind, [status], kind == "dose")


def test_follow_ups_count_from_when_a_late_dose_was_sent(world):
    world.down_until("10:00")
    messages = world.until("13:00")
    assert times(world, messages, "follow_up") == ["Tue 10:15", "Tue 10:45"]
    assert times(world, messages, "missed") == ["Tue 12:00"]


def test_a_month_off_is_one_digest_with_every_dose_on_record(stored):
    stored.tell("add med Lexapro at 8:30am and 9pm daily")
    stored.down_until("2027-02-11T06:00")
    (digest,) = stored.wait(minutes=1)
    assert "60 doses" in digest.text and statuses(stored) == ["not_reminded"] * 60


def test_a_dose_snoozed_by_name_is_no_part_of_took_it(world):
    world.tell("add med Buspar at 8:30am daily")
    world.until("08:35")
    world.tell("snooze the buspar 20 min")
    world.tell("took it")
    assert statuses(world) == ["taken", "pending"]


def test_a_second_report_names_all_that_were_taken_together(world):
    world.tell("add med Buspar at 8:30am daily")
    world.until("08:35")
    world.tell("took it")
    assert "Lexapro 10 mg (8:30am) and Buspar (8:30am) are already logged" in world.tell("took it")
    assert "Which one" in world.tell("another")
    world.tell("buspar")
    assert [dose["med"] for dose in world.outcome()["doses"]] == ["Lexapro", "Buspar", "Buspar"]


@pytest.mark.parametrize("silence", ["quiet", "downtime"])
def test_a_dose_whose_time_ran_out_in_silence_is_no_rival_to_todays(world, silence):
    world.until("08:35")
    if silence == "quiet":
        world.tell("shut up till tomorrow")
        world.until("2027-01-13T08:35")
    else:
        world.down_until("2027-01-13T08:35")
    world.tell("took it")
    assert taken(world) == [("Wed 08:30", "Wed 08:35")]


def test_yes_to_a_prompt_says_that_the_dose_is_still_not_logged(world):
    world.until("08:31")
    assert "not logged: Lexapro" in world.tell("ok")
    assert "Not saved yet" in world.tell("yes")
    assert statuses(world) == ["pending"]


def test_a_report_is_never_offered_tomorrows_dose(world):
    world.until("09:00")
    world.tell("add med Buspar at 8am on wednesdays")
    assert world.tell("took my buspar").endswith("Log it as an extra dose?")
    world.tell("yes")
    assert taken(world) == [("Tue 09:00", "Tue 09:00")]


def test_last_nights_dose_is_still_in_view_next_morning(world):
    world.tell("add med Trazodone at 11pm daily")
    world.until("2027-01-13T07:00")
    assert "(Tue Jan 12, 11:00pm): not logged" in world.tell("did I take my trazodone?")
    world.tell("took my trazodone")
    world.tell("last night")
    assert taken(world) == [("Tue 23:00", "Tue 23:00")]
    assert "already logged" in world.tell("took my trazodone")


@pytest.mark.parametrize(("now", "said"), [("23:30", "took it at 9"), ("2027-01-13T07:00", "took it yesterday at 9")])
def test_an_hour_with_no_am_or_pm_is_the_one_near_the_dose(world, now, said):
    world.until(now)
    world.tell(said)
    assert taken(world) == [("Tue 08:30", "Tue 09:00")]


def test_an_hour_that_fits_two_doses_is_asked_about(world):
    world.tell("also take lexapro at 8:30pm")
    world.until("2027-01-13T07:00")
    assert world.tell("took my lexapro yesterday at 9").endswith("9:00pm?")
    world.tell("pm")
    assert taken(world) == [("Tue 20:30", "Tue 21:00")]


def test_a_med_stopped_today_is_still_in_the_log(world):
    world.until("08:35")
    world.tell("deactivate lexapro")
    world.until("11:00")
    world.tell("took it")
    assert "taken at 11:00am" in world.tell("did I take it?")
