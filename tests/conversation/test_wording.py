import pytest


@pytest.mark.parametrize(
    ("title", "step"),
    [("call about the bill", "Find the number"), ("taxes", "one tax document"), ("the zorp", "in front of you")],
)
def test_tiny_steps_fit_the_task(kade, title, step):
    kade.tell(f"todo: {title}")
    assert step in kade.tell(f"break down {title}")


def test_a_late_dose_gets_no_cheery_opener(kade):
    kade.tell("add med Lexapro at 8am daily")
    kade.down_until("09:00")
    kade.until("09:01")
    [prompt] = [one["text"] for one in kade.outcome()["messages"] if one["kind"] == "dose"]
    assert prompt.startswith("💊 This is reaching you late")
