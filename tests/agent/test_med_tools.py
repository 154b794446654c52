"""Chained doses, dated changes, supply and corrections, as the model asks for them."""

from kade.models.meds import Dose, Effect
from tests.agent.solutions import at


def planned(chat, name):
    rows = sorted(chat.rows(Dose, Dose.name == name, Dose.status != "cancelled"), key=lambda dose: dose.due_at)
    return [f"{dose.due_at.astimezone(chat.zone):%a %H:%M} {dose.amount}" for dose in rows]


def test_a_change_from_a_date_or_for_some_days_leaves_the_other_doses_and_a_booster_follows(chat):
    chat.use("save_med", name="Vyvanse", amount="50mg", times=at("07:30"))
    chat.use("save_med", name="Adderall", times=[{"follows": {"med_id": 1, "hours": 5}, "not_after": "13:00"}])
    chat.use("save_med", id=1, times=at("09:00"), only_on=["wed"])
    chat.use("save_med", id=1, amount="60mg", starting="2027-01-15")
    assert planned(chat, "Vyvanse") == ["Tue 07:30 50mg", "Wed 09:00 50mg", "Thu 07:30 50mg", "Fri 07:30 60mg"]
    assert planned(chat, "Adderall") == ["Tue 12:30 ", "Thu 12:30 ", "Fri 12:30 "]


def test_a_taper_over_amounts_for_each_time_is_asked_about(chat):
    chat.use("save_med", name="Pred", times=[{"at": "08:00", "amount": "5mg"}, {"at": "20:00", "amount": "1mg"}])
    taper = [{"first": "2027-01-12", "last": "2027-01-20", "amount": "40mg"}]
    assert "Which sets the amount?" in chat.use("save_med", id=1, taper=taper)["kade_will_ask"]
    assert "5mg" not in chat.tell("the taper")


def test_a_taper_that_would_end_the_doses_until_it_starts_is_asked_about(chat):
    chat.use("save_med", name="Vyvanse", amount="50mg", times=at("07:30"))
    taper = [{"first": "2027-01-18", "last": "2027-02-20", "amount": "60mg"}]
    assert "no doses until Mon Jan 18" in chat.use("save_med", id=1, taper=taper)["kade_will_ask"]


def test_a_doubt_about_something_else_stops_no_report_and_a_retraction_reopens_it(chat):
    chat.use("save_med", name="Vyvanse", times=at("07:30"))
    chat.until("07:35")
    for said in ("took my vyvanse gonna shower now", "took vyvanse not the booster"):
        assert chat.use("log_dose", said=said, med_id=1)["ok"]
        assert chat.use("log_dose", said="wait no i didnt take it", med_id=1, status="reopened")["ok"]
    assert not chat.use("log_dose", said="took it 🤔", med_id=1)["ok"]
    assert chat.use("log_dose", said="no idea if i took it", med_id=1, status="unsure")["ok"]


def test_the_plain_form_of_a_drug_is_asked_about_while_only_another_form_is_open(chat):
    chat.use("save_med", name="Ritalin LA", times=at("07:10"))
    chat.use("save_med", name="Ritalin", times=at("08:30"))
    chat.until("07:15")
    assert "1. Ritalin LA" in chat.use("log_dose", said="took my ritalin", med_id=2)["kade_will_ask"]


def test_the_supply_and_side_effects_are_kept(chat):
    chat.use("save_med", name="Keppra", amount="250 mg", times=at("08:00"))
    calls = [{"left": 100, "unit": "ml"}, {"dose_uses": 2.5}, {"supply_days": 30}, {"refill": 50}]
    assert all(chat.use("set_stock", med_id=1, **call)["ok"] for call in [*calls, {"next_step": "pick_up"}])
    assert "150 ml left, about 60 days" in chat.use("show", what="stock")["data"][0]
    chat.use("log_effect", text="dizzy", at="-30m")
    assert [effect.text for effect in chat.rows(Effect)] == ["dizzy"]
