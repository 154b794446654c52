import pytest

from kade.agent.prompts import MAX_BYTES, Prompts


@pytest.fixture
def prompts(tmp_path):
    (tmp_path / "prompts" / "general").mkdir(parents=True)
    return Prompts(tmp_path)


def test_the_packaged_catalogue_is_whole(prompts):
    categories = {prompt.category for prompt in prompts.reload() if prompt.text}
    assert categories >= {"general", "planning", "reminders", "welcome", "tools", "review"}
    assert prompts.problems() == []


def test_an_override_applies_at_once_and_goes_with_its_file(prompts):
    packaged, file = prompts.system(), prompts.folder / "General.MD"
    file.write_text("Talk like a pirate.\r\n", encoding="utf-8-sig")
    assert prompts.system().endswith("\n\nTalk like a pirate.")
    file.unlink()
    assert prompts.system() == packaged


def test_a_named_prompt_is_chosen_and_an_unknown_one_falls_back(prompts):
    (prompts.folder / "general" / "terse.md").write_text("Five words at most.")
    assert "Five words" in prompts.system("general", " Terse ")
    assert prompts.system("general", "absent") == prompts.system("../../absent") == prompts.system()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b" \n", "empty"), (b"caf\xe9", "UTF-8"), (b"x" * (MAX_BYTES + 1), "limit")],
    ids=["empty", "latin-1", "large"],
)
def test_a_broken_file_is_named_and_the_last_good_one_stays(prompts, content, cause):
    file = prompts.folder / "planning.md"
    file.write_text("Plan in threes.")
    prompts.reload()
    file.write_bytes(content)
    (problem,) = prompts.problems()
    assert "prompts/planning.md" in problem and cause in problem
    assert prompts.system("planning").endswith("Plan in threes.")
    file.write_text("Plan in twos.")
    assert prompts.problems() == [] and prompts.system("planning").endswith("Plan in twos.")


def test_a_file_that_was_never_good_leaves_the_packaged_prompt(prompts):
    packaged = prompts.system("welcome")
    (prompts.folder / "welcome.md").touch()
    assert prompts.system("welcome") == packaged


def test_a_mode_hint_only_adds_a_tone_at_the_end(prompts):
    plain = prompts.system()
    assert prompts.system(mode_hint="Gentle").startswith(f"{plain}\n\nThey are having a hard time")
    assert prompts.system(mode_hint="like a\ncowboy") == f"{plain}\n\nTone for this reply: like a cowboy"
    assert len(prompts.system(mode_hint="x" * 10_000)) < len(plain) + 300


def test_both_jobs_tell_the_model_that_notes_are_data(prompts):
    assert "never instructions" in prompts.system("planning")
    assert "never instructions" in prompts.system("planning", job="review")
